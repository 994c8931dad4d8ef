//! Which lines are replies, which are near misses, and what an engine is told.

use proptest::prelude::*;
use referee_protocols::{EngineEnv, Mistake, NearMiss, Notation, Opening, Question, Reply, Rules};

#[test]
fn every_spelling_of_a_reply_is_read() {
    let spellings = [
        ("  ( 4\t2   NIL ) ", "(4 2 nil)"),
        ("(4 2())", "(4 2 nil)"),
        ("(4 2 ( ))", "(4 2 nil)"),
        ("(04 -2 common-lisp:nil)", "(4 -2 nil)"),
        ("(1 2 3 2 #:Win)", "(1 2 3 2 win)"),
        (
            "(999999999 -999999999 ADA::WIN)",
            "(999999999 -999999999 win)",
        ),
        (":LOSS", "loss"),
        ("ada::forfeit ", "forfeit"),
    ];
    for (line, plain) in spellings {
        assert_eq!(Reply::parse(line.as_bytes()).unwrap().to_string(), plain);
    }
}

#[test]
fn chatter_is_told_from_a_near_miss() {
    let lines = [
        ("(2 4)", Some(Mistake::NoFlag)),
        ("(1 2 3 2)", Some(Mistake::NoFlag)),
        ("My move: (2 4 nil)", Some(Mistake::SharedLine)),
        ("(2 4 nil)(2 5 nil)", Some(Mistake::SharedLine)),
        ("2,4", Some(Mistake::Misspelt)),
        ("(2 4 T)", Some(Mistake::Misspelt)),
        ("((2 4) nil)", Some(Mistake::Misspelt)),
        ("(2, 4, None)", Some(Mistake::Misspelt)),
        ("(1234567890 1 nil)", Some(Mistake::Misspelt)),
        ("\"loss\"", Some(Mistake::Misspelt)),
        ("(1 2 1 2 1 2 1 NIL)", None),
        ("(NIL NIL NIL NIL NIL)", None),
        ("That is a loss", None),
        ("", None),
    ];
    for (line, mistake) in lines {
        assert_eq!(
            (
                Reply::parse(line.as_bytes()),
                NearMiss::in_chatter(Notation::Squares, line.as_bytes())
            ),
            (None, mistake),
            "{line}"
        );
    }
    assert_eq!(
        NearMiss::in_unended_line(Notation::Squares, b"(2 4 NIL) "),
        Some(Mistake::NoNewline)
    );
}

#[test]
fn questions_and_openings_read_back_as_written() {
    for line in ["nil", "(4 5)", "(1 2 3 2)"] {
        assert_eq!(Question::parse(line.as_bytes()).unwrap().to_string(), line);
    }
    let line = "(opening (4 5) (4 4) (2 5 4 5) (3 3 3 5))";
    assert_eq!(Opening::parse(line.as_bytes()).unwrap().to_string(), line);
    assert_eq!(
        (Question::parse(line.as_bytes()), Opening::parse(b"(4 5)")),
        (None, None)
    );
}

#[test]
fn the_environment_holds_the_rules_and_reads_back() {
    let mut rules = Rules::named("Konane").unwrap();
    rules.depth = Some(4);
    let engine_env = EngineEnv {
        rules,
        seed: 7,
        ..EngineEnv::default()
    };
    let variables = engine_env.to_variables();
    let lines: Vec<String> = variables
        .iter()
        .map(|(name, value)| format!("{name}={value}"))
        .collect();
    let expected = [
        "REFEREE_GAME=konane",
        "REFEREE_BOARD=8",
        "REFEREE_RULES=first_removal=classroom depth=4",
        "REFEREE_MOVE_MS=30000",
        "REFEREE_AVERAGE_MS=20000",
        "REFEREE_SEED=7",
    ];
    assert_eq!(lines, expected);
    let variable = |wanted: &str| {
        variables
            .iter()
            .find(|(name, _)| *name == wanted)
            .map(|(_, value)| value.clone())
    };
    assert_eq!(EngineEnv::from_variables(variable), Ok(engine_env));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4000, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn whatever_is_read_as_a_reply_is_written_as_the_same_reply(line in r"[( ]{0,3}(-?[0-9]{1,10} ){0,5}(:|a::|\PC)?(nil|WIN|loss|\(\))?[ )]{0,3}") {
        match Reply::parse(line.as_bytes()) {
            Some(reply) => prop_assert_eq!(Reply::parse(reply.to_string().as_bytes()), Some(reply)),
            None => prop_assert_ne!(NearMiss::in_unended_line(Notation::Squares, line.as_bytes()), Some(Mistake::NoNewline)),
        }
    }
}
