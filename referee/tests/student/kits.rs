use crate::Steps;
use crate::support::Desk;

#[track_caller]
fn assert_passes_in_both_games(language: &str) {
    for game in ["five-in-a-row", "konane"] {
        let desk = Desk::new();
        desk.run(&format!("new {language} bot --game {game}"));
        Steps::of(&desk, 0, &format!("bot --game {game}")).assert_all_passed();
    }
}

#[test]
#[ignore = "needs sbcl"]
fn lisp() {
    assert_passes_in_both_games("lisp");
}

#[test]
#[ignore = "needs python3"]
fn python() {
    assert_passes_in_both_games("python");
}

#[test]
#[ignore = "needs a JDK"]
fn java() {
    assert_passes_in_both_games("java");
}

#[test]
#[ignore = "needs cc"]
fn c() {
    assert_passes_in_both_games("c");
}

#[test]
#[ignore = "needs node"]
fn javascript() {
    assert_passes_in_both_games("javascript");
}

#[test]
fn rust() {
    assert_passes_in_both_games("rust");
}
