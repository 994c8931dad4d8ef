//! `referee engine`, as a process of its own.

use assert_cmd::Command;
use referee_protocols::{Reply, Rules};

fn engine(name: &str, variables: &[(&str, &str)], input: &str) -> (Option<i32>, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_referee"));
    command
        .args(["engine", name])
        .env_clear()
        .envs(variables.iter().copied())
        .write_stdin(input);
    let output = command.output().unwrap();
    (
        output.status.code(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

#[test]
fn each_engine_opens_legally_under_the_rules_in_its_environment() {
    let mut rules = Rules::named("konane").unwrap();
    rules.set_board(12).unwrap();
    let variables = [
        ("REFEREE_GAME", "konane"),
        ("REFEREE_BOARD", "12"),
        ("REFEREE_MOVE_MS", "50"),
    ];
    for name in ["random", "greedy", "alphabeta:2", "Master"] {
        let (code, output, errors) = engine(name, &variables, "nil\n");
        assert_eq!((code, errors.as_str()), (Some(0), ""));
        let Some(Reply::Move {
            played,
            claims_win: false,
        }) = Reply::parse(output.as_bytes())
        else {
            panic!("{name} replied {output:?}");
        };
        assert_eq!(rules.start().unwrap().play(&played), Ok(()));
    }
}

#[test]
fn the_seed_makes_a_reply_repeatable() {
    let reply = |seed| engine("random", &[("REFEREE_SEED", seed)], "nil\n").1;
    assert_eq!(reply("1"), reply("1"));
    assert_ne!(reply("1"), reply("2"));
}

#[test]
fn bad_input_is_explained_with_exit_code_2() {
    let cases = [
        (engine("minimax", &[], ""), "choose random, greedy"),
        (
            engine("greedy", &[("REFEREE_BOARD", "3")], ""),
            "REFEREE_BOARD",
        ),
        (engine("greedy", &[], "hello\n"), "`hello` is no question"),
    ];
    for ((code, output, errors), expected) in cases {
        assert_eq!((code, output.as_str()), (Some(2), ""));
        assert!(errors.contains(expected), "{errors}");
    }
}
