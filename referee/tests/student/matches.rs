use serde_json::{Value, json};

use crate::support::{Desk, assert_says};
use crate::{desk_with, json_of};

fn each_game(played: &Value, field: &str) -> Vec<Value> {
    played["games"]
        .as_array()
        .unwrap()
        .iter()
        .map(|game| game[field].clone())
        .collect()
}

#[test]
fn it_tells_each_game_each_fault_and_the_score() {
    let desk = desk_with(&["plays-legally"]);
    let text = desk.run("match plays-legally.sh random --games 4");
    assert_eq!(
        text.matches("was illegal because (0 0) is off the board")
            .count(),
        4,
        "{text}"
    );
    assert_says(&text, "4 illegal-move");
    assert_says(
        &text,
        "plays-legally scored 0 of 4 against random: 0.0% (95% interval 0.0% to 49.0%).",
    );
    assert_eq!(desk.files(""), ["plays-legally.sh"]);
}

#[test]
fn an_engine_can_meet_itself_and_a_namesake() {
    let desk = desk_with(&["none"]);
    let firsts = |words| each_game(&json_of(&desk, 0, words), "first");
    assert_eq!(firsts("match none.sh none.sh --json"), ["none-1", "none-2"]);
    desk.write("old/none.sh", desk.read("none.sh"));
    assert_eq!(
        firsts("match none.sh old/none.sh --json"),
        ["none.sh", "old/none.sh"]
    );
}

#[test]
fn repeated_games_count_once_and_symmetries_vary_them() {
    let desk = desk_with(&["none"]);
    assert_eq!(
        json_of(&desk, 0, "match none.sh none.sh --games 8 --json")["distinct"],
        2
    );
    assert_eq!(
        json_of(
            &desk,
            0,
            "match none.sh none.sh --games 8 --json --symmetries"
        )["distinct"],
        8
    );
}

#[test]
fn the_seed_fixes_the_openings_and_each_is_played_from_both_sides() {
    let openings = |seed| {
        let words =
            format!("match greedy random --game konane --games 4 --openings --json --seed {seed}");
        each_game(&json_of(&Desk::new(), 0, &words), "opening")
    };
    let first = openings(1);
    assert!(first[0] != json!([]) && first[0] == first[1] && first[1] != first[2]);
    assert_eq!(first, openings(1));
    assert_ne!(first, openings(2));
}

#[test]
fn a_kept_match_is_a_results_folder_that_can_be_made_longer() {
    let desk = Desk::new();
    desk.run("match random greedy --out kept");
    assert_says(
        &desk.expect(0, "match random greedy --out kept --games 6").1,
        "4 games, after the 2 already played",
    );
    assert_eq!(
        json_of(&desk, 0, "standings kept --format json")["progress"]["counted"],
        6
    );
    desk.run("verify kept");

    let journal = desk.read("kept/journal.jsonl");
    assert_says(
        &desk.refusal("match random master --out kept"),
        "holds the games of other engines",
    );
    assert_eq!(desk.read("kept/journal.jsonl"), journal);
}

#[test]
fn an_engine_can_speak_gomocup() {
    let desk = Desk::new();
    let script = "#!/bin/sh\nx=0\nwhile read -r word _; do case $word in\n\
                  START) echo OK ;; BEGIN* | TURN) echo $x,0; x=$((x + 1)) ;; esac; done\n";
    desk.write("top-row.sh", script);
    desk.write("none.sh", include_str!("engine.sh"));
    assert_says(
        &desk.run("match gomocup:top-row.sh none.sh"),
        "top-row made five from (8 1) to (8 5) on move 9.",
    );
}

#[test]
fn a_sequential_test_stops_at_its_verdict_however_many_jobs_play() {
    let desk = Desk::new();
    let words = "match random greedy --sprt -200,0 --json";
    let alone = json_of(&desk, 0, &format!("{words} --jobs 1 --out kept"));
    assert_eq!(alone["sprt"]["verdict"], "h0");
    assert!(alone["sprt"]["llr"].as_f64().unwrap() < -2.94 && alone["complete"] == true);
    let played = || {
        desk.read("kept/journal.jsonl")
            .matches("{\"game\":{")
            .count()
    };
    assert_eq!(played(), each_game(&alone, "id").len());
    for flags in ["--jobs 2", "--out kept"] {
        let again = json_of(&desk, 0, &format!("{words} {flags}"));
        assert_eq!(again["sprt"], alone["sprt"]);
        assert_eq!(each_game(&again, "id"), each_game(&alone, "id"));
    }
    assert_eq!(played(), each_game(&alone, "id").len());
    assert_says(
        &desk.run("match greedy random --sprt 0,200"),
        "SPRT: H1. greedy's lead over random is +200 Elo or more",
    );
}

#[test]
fn a_sequential_test_is_undecided_on_repeated_games_and_at_its_limit() {
    let desk = desk_with(&["none"]);
    let text = desk.run("match none.sh none.sh --sprt 0,50");
    assert_says(&text, "undecided, and stopped because the games repeat");
    assert_says(
        &text,
        "no new evidence, so that leaves out 5 pairs. --symmetries",
    );
    let capped = json_of(&desk, 0, "match random random --sprt 0,5 --games 4 --json");
    assert_eq!(capped["sprt"]["verdict"], "undecided");
    assert_eq!(each_game(&capped, "id").len(), 4);
    assert_says(&desk.refusal("match random random --sprt 5,0"), "below");
    assert_says(
        &desk.refusal("match random random --sprt 0,5 --games 3"),
        "even",
    );
}
