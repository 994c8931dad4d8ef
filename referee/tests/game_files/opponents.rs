//! The built-in engines, on game files.

use crate::support::Desk;
use crate::{NIM, desk_with_nim};

fn points(desk: &Desk, words: &str) -> f64 {
    let summary: serde_json::Value = desk.run(&format!("match {words} --json")).parse().unwrap();
    summary["engines"][0]["points"].as_f64().unwrap()
}

/// From 6 counters only the extra turn wins. Then 1 must be taken.
#[test]
#[ignore = "needs python3"]
fn every_search_takes_the_extra_turn_that_wins() {
    for engine in ["alphabeta:3", "mcts:200", "master"] {
        let desk = desk_with_nim();
        desk.write("rules.py", NIM.replace("=7", "=6"));
        desk.list("game = 'rules.py'", &[engine, "most.py"]);
        let (game, shown) = desk.play(engine, "most");
        assert_eq!(crate::moves_of(&game), "[2][1][2][1]", "{shown}");
    }
}

#[test]
#[ignore = "needs python3"]
fn deeper_searches_win_more() {
    let desk = Desk::new();
    for pair in ["greedy random", "alphabeta:2 greedy", "mcts:100 random"] {
        let words = format!("{pair} --game mancala --games 20 --openings");
        assert!(points(&desk, &words) >= 15.0, "{pair}");
    }
}

#[test]
#[ignore = "needs python3"]
fn master_keeps_to_a_total() {
    let desk = Desk::new();
    let words = "master random --game hex --board 5 --total 3s --games 2";
    assert_eq!(points(&desk, words), 2.0);
}
