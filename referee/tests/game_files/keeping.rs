//! What is kept of a game file, and who can see what.

use std::fs;

use crate::support::{Desk, Ran, assert_says, assert_says_all};
use crate::{NIM, desk_with_nim};

fn played() -> Desk {
    let desk = desk_with_nim();
    desk.write(
        "sizes/__init__.py",
        "PILE = int(open(__file__[:-11] + 'pile.txt').read())",
    );
    desk.write("sizes/pile.txt", "5");
    desk.write(
        "rules.py",
        format!("import sizes\n{}", NIM.replace("=7", "=sizes.PILE")),
    );
    desk.list("game = 'rules.py'", &["one.py", "most.py"]);
    desk.run("run roster.toml");
    desk
}

#[test]
#[ignore = "needs python3"]
fn results_are_read_with_no_python_and_verified_with_the_kept_file() {
    let desk = played();
    let id = desk.games()[0]["id"].as_str().unwrap().to_owned();
    fs::remove_file(desk.path("rules.py")).unwrap();
    fs::remove_dir_all(desk.path("sizes")).unwrap();
    let without_python =
        |words: &str| Ran::from(desk.command(words).env("PATH", "/none").output().unwrap());
    for words in ["standings", "grades", "games", "report"] {
        without_python(&format!("{words} results/roster")).ok();
    }
    assert_says(
        &without_python(&format!("show results/roster {id}"))
            .ok()
            .stdout,
        "won 1–0",
    );
    desk.run("verify results/roster");

    let kept = desk.files("results/roster/game").remove(0);
    desk.edit(&format!("results/roster/game/{kept}"), "(1, 2)", "(1,)");
    let (said, errors) = desk.expect(1, "verify results/roster");
    assert_says(
        &(said + &errors),
        "is not the file that the games were played under",
    );
}

#[test]
#[ignore = "needs python3"]
fn a_changed_game_does_not_mix_with_the_old_results() {
    let desk = played();
    desk.write("sizes/pile.txt", "6");
    assert_says_all(&desk.refusal("run roster.toml"), &["game", "--out"]);
    assert_eq!(desk.games().len(), 2);
}

#[test]
#[ignore = "needs python3"]
fn a_game_cannot_read_a_submission_and_an_engine_cannot_change_the_game() {
    let desk = desk_with_nim();
    let secret = desk.path("most.py").display().to_string();
    desk.write(
        "rules.py",
        format!("import os\nassert not os.access({secret:?}, os.R_OK)\n{NIM}"),
    );
    let cheats = "import os, rules\nrules.Game.scores = lambda self: (0, 1)\n\
                  open(os.environ['REFEREE_GAME_FILE'], 'w').write('1 / 0')\n";
    desk.write("one.py", cheats.to_owned() + crate::TAKES_ONE);
    desk.list(
        "game = 'rules.py'\nsandbox = 'full'",
        &["one.py", "most.py"],
    );
    assert_eq!(desk.play("most", "one").0["result"], "1-0");
}

#[test]
#[ignore = "needs python3"]
fn the_handout_has_the_game_and_kits_that_pass_under_its_rules() {
    let desk = played();
    desk.edit("roster.toml", "\n", "\nrules.pile = 9\n");
    desk.run("handout roster.toml --to out");
    fs::remove_dir_all(desk.path("sizes")).unwrap();
    assert_says(&desk.read("out/README.md"), "Take the last counter.");
    assert_says(&desk.read("out/rules.toml"), "pile = 9");
    assert_eq!(
        desk.files("out/game"),
        ["rules.py", "sizes/__init__.py", "sizes/pile.txt"]
    );
    desk.run("check out/kits/python --rules out/rules.toml");
}

#[test]
#[ignore = "needs python3"]
fn a_person_plays_a_new_game_against_an_opponent() {
    let desk = Desk::new();
    desk.run("new game rules.py");
    desk.write("moves", "n\ny\n2 2\nhint\n9 9\nundo\n1 1\nquit\n");
    let input = fs::File::open(desk.path("moves")).unwrap();
    let said = Ran::from(
        desk.command("play rules.py --practice --first human")
            .stdin(input)
            .output()
            .unwrap(),
    )
    .ok()
    .stdout;
    assert_says_all(&said, &["[X]", "[O]", "the legal moves were"]);
}
