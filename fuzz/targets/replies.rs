//! Any bytes on an engine's standard output, in any pieces.
#![no_main]

#[allow(dead_code)]
#[path = "../../referee/src/driver/lines.rs"]
mod lines;

use lines::{LineSplitter, Piece};
use referee_protocols::{NearMiss, Notation, Opening, Question, Quote, Reply};

fn read(line: &[u8]) {
    assert!(!Quote::new(line).to_string().contains(char::is_control));
    match Reply::parse(line) {
        Some(reply) => assert_eq!(Reply::parse(reply.to_string().as_bytes()), Some(reply)),
        None => assert_eq!(
            NearMiss::in_unended_line(Notation::Squares, line),
            NearMiss::in_chatter(Notation::Squares, line)
        ),
    }
    if let Some(question) = Question::parse(line) {
        assert_eq!(
            Question::parse(question.to_string().as_bytes()),
            Some(question)
        );
    }
    if let Some(opening) = Opening::parse(line) {
        assert_eq!(
            Opening::parse(opening.to_string().as_bytes()),
            Some(opening)
        );
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut splitter = LineSplitter::new(false);
    for chunk in bytes.chunks(1 + bytes.len() % 16).chain([&[][..]]) {
        splitter.split(chunk, |(Piece::Line(line) | Piece::Overflow(line))| {
            read(line)
        });
    }
});
