//! The words of the protocol.

use referee_engines::builtin::Builtin;
use referee_protocols::{Clocks, EngineEnv};

use crate::samples::rules;

const ENGINES: [Builtin; 5] = [
    Builtin::Random,
    Builtin::Greedy,
    Builtin::AlphaBeta(Some(1)),
    Builtin::Mcts(100),
    Builtin::Master,
];

fn converse(engine: Builtin, game: &str, input: &str) -> Result<String, String> {
    let clocks = Clocks {
        move_ms: Some(50),
        ..Clocks::default()
    };
    let engine_env = EngineEnv {
        rules: rules(game, 8, &[]),
        clocks,
        seed: 0,
    };
    let mut output = Vec::new();
    engine
        .converse(&engine_env, input.as_bytes(), &mut output)
        .map_err(|error| error.to_string())?;
    Ok(String::from_utf8(output).unwrap())
}

const FOURS: &str = "(opening (1 1) (8 1) (1 2) (8 2) (1 3) (8 3) (1 4) (8 4))\n";

#[test]
fn every_illegal_move_is_called() {
    for engine in ENGINES {
        for illegal in [
            "(1 1)",
            "(8 1)",
            "(0 3)",
            "(3 9)",
            "(-999999999 999999999)",
            "(2 2 2 4)",
        ] {
            assert_eq!(
                converse(engine, "five-in-a-row", &format!("{FOURS}{illegal}\n")).unwrap(),
                "forfeit\n"
            );
        }
        for illegal in ["(2 3)", "(9 9)", "(1 2 3 2)"] {
            assert_eq!(converse(engine, "konane", illegal).unwrap(), "forfeit\n");
        }
    }
}

#[test]
fn a_loss_is_admitted() {
    for engine in ENGINES {
        assert_eq!(
            converse(engine, "five-in-a-row", &format!("{FOURS}(1 5)\n")).unwrap(),
            "loss\n"
        );
    }
}

#[test]
fn a_win_is_claimed() {
    for &engine in &ENGINES[1..] {
        assert_eq!(
            converse(engine, "five-in-a-row", &format!("{FOURS}\r\n NIL \r\n")).unwrap(),
            "(1 5 win)\n"
        );
    }
}

#[test]
fn what_is_not_the_protocol_is_named() {
    let error = |input: &str| converse(Builtin::Greedy, "five-in-a-row", input).unwrap_err();
    assert!(error("4 5\n").starts_with("`4 5` is no question; write nil"));
    assert!(error(&"x".repeat(1 << 20)).len() < 200);
    assert_eq!(
        error("(opening (1 1) (1 1))\n"),
        "the opening cannot be played, because (1 1) is already taken"
    );
}
