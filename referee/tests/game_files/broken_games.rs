//! A mistake in a game file is the instructor's, and never a student's loss.

use crate::support::{Desk, assert_says, assert_says_all};
use crate::{NIM, desk_with_nim};

const AFTER: &str = "        game = copy.copy(self)\n";

/// A game of 40 counters, whose `after` first runs `code` if the players have taken only ones and
/// 20 are left. Random games hardly ever come to that.
fn desk_with_rare(code: &str) -> Desk {
    let desk = desk_with_nim();
    let rare = format!(
        "        if self.pile == 20 and getattr(self, 'ones', 1): {code}\n{AFTER}        \
         game.ones = getattr(self, 'ones', 1) and move == (1,)\n"
    );
    desk.write(
        "rules.py",
        NIM.replace(AFTER, &rare).replace("pile=7", "pile=40"),
    );
    desk.write(
        "also.py",
        crate::TAKES_ONE.replace("[0]", "[-len(game.moves())]"),
    );
    desk
}

#[test]
#[ignore = "needs python3"]
fn an_error_a_hang_or_a_wrong_type_stops_the_run_with_its_line_and_moves() {
    for (code, words) in [
        ("1 / 0", "rules.py:11: ZeroDivisionError"),
        ("raise SystemExit", "rules.py:11: SystemExit"),
        (
            "return None",
            "rules.py:10: after() must return the new Game",
        ),
        (
            "all(iter(lambda: 1, 0))",
            "rules.py:11: the game was still here",
        ),
    ] {
        let desk = desk_with_rare(code);
        desk.list("game = 'rules.py'", &["one.py", "also.py"]);
        let errors = desk.expect(2, "run roster.toml").1;
        assert_says_all(&errors, &[words, &"(1) ".repeat(19)]);
        assert!(!errors.contains("referee_host"), "{errors}");
        assert_eq!(desk.games().len(), 0);
    }
}

#[test]
#[ignore = "needs python3"]
fn an_error_that_a_search_meets_first_is_not_the_students() {
    // No game here comes to 20 by ones alone, but this search does.
    let searches = "def agent(game, seconds):\n    ahead = game\n    while ahead.moves():\n        \
                    ahead = ahead.after((1,))\n    return game.moves()[-1]\n";
    let in_after = desk_with_rare("1 / 0");
    in_after.edit("rules.py", "pile == 20", "pile == 28");
    in_after.write("ada.py", searches);
    in_after.list("game = 'rules.py'", &["ada.py", "most.py"]);

    // Only the built-in engine calls `evaluate` here.
    let in_evaluate = desk_with_rare("pass");
    let evaluate =
        "    def evaluate(self):\n        return 1 / (self.pile != 28 or not self.ones)\n";
    let rules = in_evaluate
        .read("rules.py")
        .replace("None\n", "None\n        self.ones = 1\n");
    in_evaluate.write("rules.py", rules + evaluate);
    in_evaluate.list("game = 'rules.py'", &["alphabeta:6", "most.py"]);

    for desk in [in_after, in_evaluate] {
        let errors = desk.expect(2, "run roster.toml").1;
        assert_says_all(
            &errors,
            &["rules.py:", "ZeroDivisionError", &"(1) ".repeat(11)],
        );
        assert!(desk.games().iter().all(|game| game["reason"] == "score"));
    }
}

#[test]
#[ignore = "needs python3"]
fn a_game_that_never_ends_is_refused() {
    let desk = desk_with_nim();
    desk.edit("rules.py", "self.pile - move[0]", "self.pile");
    desk.list("game = 'rules.py'", &["one.py", "most.py"]);
    assert_says_all(
        &desk.expect(2, "run roster.toml").1,
        &["rules.py:8", "never ends"],
    );
}

#[test]
#[ignore = "needs python3"]
fn check_finds_the_usual_mistakes() {
    let moves = "[(n,) for n in (1, 2) if n <= self.pile]";
    let in_a_set = "[(len(n),) for n in {'a', 'bb', 'ccc', 'dddd'} if len(n) <= self.pile]";
    let shuffled = format!("sorted({moves}, key=lambda _: __import__('random').random())");
    for (old, new, words) in [
        (
            "copy.copy(self)",
            "self",
            "rules.py:10: after() changed its own position",
        ),
        (moves, in_a_set, "between two runs"),
        (moves, &shuffled, "sort moves that are shuffled"),
        (
            "(0, 0) if self.pile else",
            "(0, 0) if self.pile > 2 else",
            "before the end",
        ),
    ] {
        let desk = desk_with_nim();
        desk.edit("rules.py", old, new);
        let said = desk.expect(1, "check --game rules.py").0;
        assert_says(&said.replace('\n', " "), words);
    }
    let said = desk_with_nim().run("check --game rules.py");
    assert_says_all(&said, &["2 4 8 15", "positions a second", "No mistake"]);
}

#[test]
#[ignore = "needs python3"]
fn moves_in_no_fixed_order_do_not_stop_a_tournament() {
    let desk = desk_with_nim();
    let shuffled = "sorted((1, 2, 3), key=lambda _: __import__('random').random()) if";
    desk.edit("rules.py", "(1, 2) if", shuffled);
    desk.list(
        "game = 'rules.py'\nrules.pile = 30\n[[stage]]\nopenings = true",
        &["one.py", "most.py"],
    );
    assert_eq!(desk.play("one", "most").0["reason"], "score");
    desk.run("verify .");
}
