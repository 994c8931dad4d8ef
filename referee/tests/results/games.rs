//! `referee games`.

use serde_json::json;

use crate::{Folder, assert_says_all};

#[test]
fn a_json_line_tells_a_game() {
    let game = Folder::finished().game("sr5g6fr9nv");
    let keys = [
        "stage",
        "round",
        "first",
        "second",
        "result",
        "reason",
        "explanation",
        "remarks",
        "symmetry",
    ];
    let explanation = "ada made five from (1 6) to (5 2) on move 11.";
    assert_eq!(
        json!(keys.map(|key| &game[key])),
        json!([
            2,
            2,
            "ada",
            "bob",
            "1-0",
            "five",
            explanation,
            [],
            "mirror-diagonal"
        ])
    );
    assert_eq!(game["opening"], json!([[4, 3], [2, 1], [5, 1], [2, 3]]));
    assert_eq!(game["moves"].as_array().unwrap().len(), 7);
    assert_eq!(
        game["moves"][6],
        json!({"move": [1, 6], "side": "first", "ms": 0.109, "cpu_ms": 0.034, "wall_ms": 0.109})
    );
    assert_eq!(game["starved"], false);
}

#[test]
fn an_overruled_game_keeps_its_moves_and_first_verdict() {
    let game = Folder::finished().game("xv4xz2cqh8");
    assert_eq!(
        json!([game["result"], game["reason"], game["overruled"]["reason"]]),
        json!(["1/2-1/2", "recorded", "crash"])
    );
    assert_eq!(game["moves"].as_array().unwrap().len(), 3);
}

#[test]
fn only_the_games_that_count_are_listed() {
    let folder = Folder::finished();
    assert_eq!(folder.games(&[]).len(), 16);
    assert_eq!(folder.games(&["--engine", "CY"]).len(), 8);
    assert_eq!(folder.games(&["--waiting"]).len(), 0);
    assert_says_all(
        &folder.prints(&["games"]),
        &["xv4xz2cqh8  stage 1, group A  bob    cy      1/2-1/2  recorded"],
    );
    assert_says_all(
        &folder.exits(2, &["games", "--engine", "adda"]).stderr,
        &["the nearest name is `ada`"],
    );
}

#[test]
fn waiting_games_say_what_they_wait_for() {
    let folder = Folder::waiting();
    let waiting = folder.games(&["--waiting"]);
    assert!(
        waiting.len() == 6
            && waiting
                .iter()
                .all(|game| game["manual"] == true && game["result"].is_null())
    );
    assert_says_all(
        &folder.prints(&["games", "--waiting"]),
        &["c99xwt5mjc  stage 1, group A  ada    dee     referee record"],
    );
}
