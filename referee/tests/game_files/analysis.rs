//! `analyse` on a game file, held to a plain solver of the same game.

use serde_json::Value;

use crate::desk_with_nim;
use crate::support::assert_says;

/// Whether the player to move wins, by the rules of `NIM`.
fn wins(pile: u64) -> bool {
    (1..=pile.min(2)).any(|taken| move_wins(pile, taken))
}

fn move_wins(pile: u64, taken: u64) -> bool {
    match (pile, taken) {
        (6, 2) => wins(4),
        _ => !wins(pile - taken),
    }
}

#[test]
#[ignore = "needs python3"]
fn each_turning_point_is_the_losers_last_move_from_a_won_position() {
    let desk = desk_with_nim();
    let settings = "game = 'rules.py'\nrules.pile = 11\n[[stage]]\ngames = 12\nopenings = true";
    desk.list(settings, &["random", "one.py", "most.py"]);
    desk.run("run roster.toml");
    desk.run("analyse . --budget 5s");

    let (mut turning_points, mut lost_throughout) = (0, 0);
    for game in desk.games() {
        let loser = &game[if game["result"] == "1-0" {
            "second"
        } else {
            "first"
        }];
        let opening = game["opening"].as_array().map_or(&[][..], Vec::as_slice);
        let mut pile = 11 - (opening.iter().map(|played| played[0].as_u64().unwrap())).sum::<u64>();
        let mut expected = None;
        for (number, played) in (opening.len() + 1..).zip(game["moves"].as_array().unwrap()) {
            let (side, taken) = (
                played["side"].as_str().unwrap(),
                played["move"][0].as_u64().unwrap(),
            );
            if game[side] == *loser && wins(pile) {
                expected = Some((number, 3 - taken));
            }
            pile -= taken;
        }
        let found = &game["turning_point"];
        let Some((number, better)) = expected else {
            assert_eq!(*found, Value::Null, "{game}");
            lost_throughout += 1;
            continue;
        };
        assert!(
            found["move"] == number && found["better"][0] == better,
            "{game}"
        );
        assert!(
            found["proven"] == true && found["engine"] == *loser,
            "{game}"
        );
        turning_points += 1;
    }
    assert!(turning_points >= 5 && lost_throughout >= 1);
}

#[test]
#[ignore = "needs python3"]
fn a_match_names_the_threat_that_was_left() {
    let desk = desk_with_nim();
    let said = desk.run("match one.py alphabeta:2 --game connect-four --games 4 --analyse");
    assert_says(&said, "Proven: ");
    assert_says(
        &said,
        "In 4 of 4 losses one left a threat that wins within two",
    );
}
