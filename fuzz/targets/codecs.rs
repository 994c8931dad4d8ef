//! Any lines from an engine that speaks Gomocup or JSON, or from the Python host, with questions in
//! between.
#![no_main]

#[allow(dead_code)]
#[path = "../../referee/src/driver/codec/mod.rs"]
mod codec;

use std::time::Duration;

use codec::{Dialect, Heard};
use referee_protocols::{Answer, Notation, Prompt, Question, Reply, Side};
use referee_tournaments::roster::Settings;

const DIALECTS: [Dialect; 3] = [
    Dialect::Gomocup,
    Dialect::Json,
    Dialect::Agent { is_builtin: false },
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let settings = Settings::default();
    let opening = if bytes.len().is_multiple_of(2) {
        Vec::new()
    } else {
        settings.rules.random_opening(0)
    };
    let start = settings.rules.start().unwrap();
    for dialect in DIALECTS {
        let mut codec = codec::for_dialect(dialect, &settings, &*start, opening.clone()).unwrap();
        for line in bytes.split(|&byte| byte == b'\n') {
            if let Some(question) = Question::parse(line) {
                let prompt = Prompt {
                    side: Side::First,
                    question,
                    limit: Duration::from_secs(1),
                    time_left: None,
                    is_last_word: false,
                };
                codec.ask(&prompt).unwrap();
            } else if let Heard::Answer(answer) = codec.hear(line)
                && let Answer::Reply(reply) = codec.complete(answer, Duration::ZERO).unwrap()
            {
                // The journal must be able to read back whatever is said for an engine.
                let read = Reply::parse_in(Notation::Lists, reply.to_string().as_bytes());
                assert_eq!(read, Some(reply));
            }
        }
    }
});
