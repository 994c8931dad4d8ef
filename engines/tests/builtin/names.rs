//! The engines' names.

use referee_engines::builtin::Builtin;

#[test]
fn a_name_is_read_in_any_case_and_written_in_one() {
    let names = [
        ("Random", "random"),
        (" GREEDY ", "greedy"),
        ("AlphaBeta", "alphabeta"),
        ("alpha-beta: 04", "alphabeta:4"),
        ("MCTS:0200", "mcts:200"),
        ("mcts", "mcts:1000"),
        ("master", "master"),
    ];
    for (typed, canonical) in names {
        assert_eq!(typed.parse::<Builtin>().unwrap().to_string(), canonical);
    }
}

#[test]
fn a_wrong_name_gets_the_mend() {
    for typed in ["", "minimax", "master:3", "greedy:"] {
        assert!(
            typed
                .parse::<Builtin>()
                .unwrap_err()
                .to_string()
                .contains("choose random, greedy, alphabeta:D")
        );
    }
    for typed in [
        "alphabeta:0",
        "alphabeta:D",
        "alphabeta:-1",
        "alphabeta:",
        "mcts:0",
        "mcts:N",
        "alphabeta:99999999999",
    ] {
        assert!(
            typed
                .parse::<Builtin>()
                .unwrap_err()
                .to_string()
                .contains("a whole number from 1 up")
        );
    }
}
