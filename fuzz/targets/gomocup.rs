//! Any lines from a Gomocup engine, with questions in between.
#![no_main]

#[allow(dead_code)]
#[path = "../../referee/src/driver/codec/mod.rs"]
mod codec;
#[allow(dead_code)]
#[path = "../../referee/src/driver/program.rs"]
mod program;

use codec::Heard;
use program::Dialect;
use referee_protocols::{Answer, Question, Reply};
use referee_tournaments::roster::Settings;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let settings = Settings::default();
    let opening = if bytes.len().is_multiple_of(2) {
        Vec::new()
    } else {
        settings.rules.random_opening(0)
    };
    let mut codec = codec::for_dialect(Dialect::Gomocup, &settings, opening).unwrap();
    for line in bytes.split(|&byte| byte == b'\n') {
        if let Some(question) = Question::parse(line) {
            codec.ask(&question);
        } else if let Heard::Answer(Answer::Reply(reply)) = codec.hear(line) {
            // The journal must be able to read back whatever the adapter says for an engine.
            assert_eq!(Reply::parse(reply.to_string().as_bytes()), Some(reply));
        }
    }
});
