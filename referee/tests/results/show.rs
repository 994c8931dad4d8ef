//! `referee show`.

use std::fs;

use crate::{Folder, assert_says_all};

const LOG: &str = "logs/xpgg9v8g55.b3610a4deec821ec.first.log";

#[test]
fn a_game_is_told_with_its_opening_moves_board_and_symmetry() {
    let told = Folder::finished().prints(&["show", "SR5"]);
    let parts = [
        "ada (X) v bob (O); stage 2, round 2",
        "(opening (4 3) (2 1) (5 1) (2 3))",
        "  11  X ada   (1 6 win)",
        " 1  .  .  .  .  . [X]\n    1  2  3  4  5  6",
        "1-0 (five): ada made five",
        "bob saw the board with rows and columns swapped",
    ];
    assert_says_all(&told, &parts);
    assert_eq!(
        Folder::finished()
            .prints(&["show", "sr5", "--boards"])
            .matches(" plays (")
            .count(),
        7
    );
}

#[test]
fn an_overruled_game_shows_every_earlier_result() {
    let told = Folder::finished().prints(&["show", "xv4"]);
    let earlier = [
        "1-0 (crash, with other code): cy exited with code 3",
        "1-0 (crash): cy exited with code 4",
    ];
    assert_says_all(&told, &["the lab lost power.", earlier[0], earlier[1]]);
}

#[test]
fn a_log_stays_text_and_is_cut_unless_asked_for() {
    let folder = Folder::finished();
    assert_says_all(
        &folder.prints(&["show", "xpg"]),
        &[r"  | thinking about nil \u{1b}[31m"],
    );
    fs::write(
        folder.path(LOG),
        (1..=50)
            .map(|line| format!("line {line}\n"))
            .collect::<String>(),
    )
    .unwrap();
    assert_says_all(
        &folder.prints(&["show", "xpg"]),
        &["after 30 lines, which --logs shows\n  | line 31\n"],
    );
    assert_says_all(
        &folder.prints(&["show", "xpg", "--logs"]),
        &["  | line 1\n"],
    );
    fs::remove_file(folder.path(LOG)).unwrap();
    assert_says_all(
        &folder.prints(&["show", "xpg"]),
        &["0-1 (crash)", "could not be read"],
    );
}

#[test]
fn an_id_must_name_one_game() {
    let folder = Folder::waiting();
    assert_says_all(
        &folder.exits(2, &["show", "x"]).stderr,
        &["3 games have an id that starts with `x`"],
    );
    assert_says_all(
        &folder.exits(2, &["show", "../x"]).stderr,
        &["no game of this tournament has the id"],
    );
    assert_says_all(
        &folder.prints(&["show", "c99"]),
        &["no result yet: `referee record` enters it"],
    );
}
