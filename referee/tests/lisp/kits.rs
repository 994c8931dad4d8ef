//! `new`, and what it writes.

use referee_engines::kits::Language;

use crate::support::{Desk, assert_says};
use crate::{assert_well_played, games, records, write_roster};

#[test]
fn new_never_overwrites() {
    let desk = Desk::new();
    desk.write("bot/game.py", "mine");
    assert_says(
        &desk.refusal("new python bot"),
        "bot/game.py exists already, so nothing was written",
    );
    assert_eq!(
        (desk.files("bot"), desk.read("bot/game.py")),
        (vec!["game.py".to_owned()], "mine".to_owned())
    );

    assert_says(
        &desk.run("new Lisp bot --suffix ada --game konane"),
        "referee check ./bot --game konane",
    );
    assert_eq!(desk.files("bot"), ["ada.lisp", "game.py"]);
}

#[test]
fn new_names_the_mend_for_a_bad_command_line() {
    let desk = Desk::new();
    desk.write("file", "");
    assert_says(
        &desk.refusal("new cobol bot"),
        "choose `lisp`, `python`, `java`, `c`, `javascript` or `rust`",
    );
    assert_says(
        &desk.refusal("new c bot --suffix ada"),
        "leave out --suffix",
    );
    assert_says(
        &desk.refusal("new lisp bot --suffix ../ada"),
        "starts with a letter",
    );
    assert_says(&desk.refusal("new c file/bot"), "file is a file");
    assert_eq!(desk.files(""), ["file"]);
}

fn all_kits_meet(game: &str) {
    let desk = Desk::new();
    let names = Language::ALL.map(|language| language.to_string());
    names
        .iter()
        .for_each(|name| _ = desk.run(&format!("new {name} {name} --game {game}")));
    write_roster(
        &desk,
        &format!("game = '{game}'"),
        &names
            .each_ref()
            .map(|name| (name.as_str(), name.as_str(), "")),
    );
    let (_, errors) = desk.expect(0, "run roster.toml");
    assert!(
        !names
            .iter()
            .any(|name| errors.contains(&format!("warning: {name} "))),
        "{errors}"
    );
    let games = games(&desk, "results/roster");
    assert_eq!(games.len(), 30);
    assert_well_played(&games);
    assert_ne!(
        records(&desk)[0]["venue"]["confinement"].as_str().unwrap(),
        "off"
    );
    assert!(!desk.run("check roster.toml").contains("warn"));
}

#[test]
#[ignore = "needs sbcl, python3, javac, cc and node"]
fn every_kit_plays_five_in_a_row_in_one_tournament() {
    all_kits_meet("five-in-a-row");
}

#[test]
#[ignore = "needs sbcl, python3, javac, cc and node"]
fn every_kit_plays_konane_in_one_tournament() {
    all_kits_meet("konane");
}
