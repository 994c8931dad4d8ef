//! The Lisp kit plays a person, on a bare Lisp with no host.

use referee_engines::kits::Language;

use crate::built::Folder;

const LISPS: [&str; 3] = ["sbcl --script", "ecl --norc --shell", "clisp -q -norc"];

/// What each Lisp prints, when the computer always takes its first legal move.
fn dialogues(game: &str, call: &str, input: &str) -> [String; 3] {
    let folder = Folder::with_kit(Language::Lisp, game);
    let search = "(defun choose-move-xyzzz () (first (legal-moves-xyzzz)))";
    folder.write("go.lisp", &format!("(load \"xyzzz.lisp\") {search} {call}"));
    LISPS.map(|lisp| folder.shell(&format!("{lisp} go.lisp"), input))
}

#[track_caller]
fn assert_in_order(text: &str, parts: &[&str]) {
    parts.iter().fold(text, |rest, part| {
        rest.split_once(part)
            .unwrap_or_else(|| panic!("no {part:?} in:\n{text}"))
            .1
    });
}

#[test]
#[ignore = "needs sbcl, ecl and clisp"]
fn main_keeps_the_assignments_order() {
    let input = "what\ny\ny\ny\n8 1\n8,2\nhello\n(8 3)\n84\n8 5\nn\ny\nn\n1 1\nn\nn\n";
    let parts = [
        "Welcome",
        "see the rules?",
        "see the rules?",
        "such as 4 5",
        "play a game?",
        "move first?",
        "It is X's turn",
        " 8 [X] .",
        "X played (8 1)",
        " 1 [O] .",
        "That is not a move",
        "You win.",
        "see the rules?",
        "You are O.",
        "(1 1) is illegal, so you forfeit. I win.",
        "play a game?",
        "Goodbye.",
    ];
    dialogues("five-in-a-row", "(main-xyzzz)", input)
        .iter()
        .for_each(|text| assert_in_order(text, &parts));
}

#[test]
#[ignore = "needs sbcl, ecl and clisp"]
fn play_konane_lets_either_start_and_ends_with_its_input() {
    let parts = [
        "You are O.",
        "X played (2 3)",
        "O played (2 2)",
        "X played (4 3 2 3)",
        "Your move?",
        "You are X.",
    ];
    for text in dialogues("konane", "(playKonane 4 2 0) (playKonane 4 2 1)", "22\n") {
        assert_in_order(&text, &parts);
    }
}
