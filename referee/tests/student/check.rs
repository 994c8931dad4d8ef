use crate::support::{Desk, assert_says};
use crate::{Steps, desk_with, json_of};

/// The engine with the flaw of a step's name fails that step and no other.
#[track_caller]
fn assert_fails_only(step: &str, flags: &str, words: &str) -> Steps {
    let desk = desk_with(&[step]);
    desk.write("small.toml", "[limits]\nmemory = \"32MiB\"");
    let steps = Steps::of(&desk, 1, &format!("{step}.sh{flags}"));
    assert_eq!(steps.with("failed"), [step], "{:#?}", steps.0);
    assert_says(steps.detail(step), words);
    steps
}

#[test]
fn a_correct_engine_reaches_and_passes_every_step() {
    Steps::of(&desk_with(&["none"]), 0, "none.sh").assert_all_passed();
}

#[test]
fn even_a_random_engine_gets_a_win_to_claim_under_any_rules() {
    for rules in [
        "--game gomoku",
        "--option illegal_moves=strict --option exact_five=true",
        "--board 15",
        "--game konane",
        "--game konane --board 6 --option first_removal=traditional",
    ] {
        Steps::of(&Desk::new(), 0, &format!("random {rules}")).assert_all_passed();
    }
}

#[test]
fn an_engine_that_cannot_be_beaten_skips_conceding() {
    let steps = Steps::of(&Desk::new(), 0, "alphabeta:2 --board 5");
    assert!(steps.with("skipped").contains(&"concedes-loss"));
    assert_says(steps.detail("concedes-loss"), "could not beat it");
}

#[test]
fn loads() {
    assert_eq!(
        assert_fails_only("loads", "", "cannot find board.txt")
            .with("skipped")
            .len(),
        9
    );
}

#[test]
fn the_other_steps_are_reached_in_spite_of_these_flaws() {
    for (step, words) in [
        (
            "moves-first",
            "exited with code 1 without replying on move 1",
        ),
        (
            "moves-second",
            "exited with code 1 without replying on move 2",
        ),
        ("claims-win", "flagged its winning move `nil`"),
        ("concedes-loss", "where it should answer `loss`"),
        (
            "calls-occupied",
            "to (1 1), which was illegal, where it should answer `forfeit`",
        ),
        (
            "calls-off-board",
            "to (9 1), which was illegal, where it should answer `forfeit`",
        ),
    ] {
        assert_eq!(
            assert_fails_only(step, "", words).with("passed").len(),
            9,
            "{step}"
        );
    }
}

#[test]
fn plays_legally() {
    assert_fails_only("plays-legally", "", "(0 0) is off the board");
}

#[test]
fn keeps_time() {
    assert_fails_only("keeps-time", " --move 1s", "did not reply within 1 s");
}

#[test]
#[cfg(target_os = "linux")]
fn within_limits() {
    assert_fails_only(
        "within-limits",
        " --rules small.toml",
        "more than its 32 MiB of memory",
    );
}

#[test]
fn a_slow_average_fails_to_keep_time() {
    let steps = Steps::of(&desk_with(&["dawdles"]), 1, "dawdles.sh --average 10ms");
    assert_eq!(steps.with("failed"), ["keeps-time"]);
    assert_says(steps.detail("keeps-time"), "over the limit of 10 ms");
}

#[test]
fn a_false_win_fails_claiming() {
    assert_eq!(
        Steps::of(&desk_with(&["boasts"]), 1, "boasts.sh").with("failed"),
        ["claims-win"]
    );
}

#[test]
fn a_crash_at_every_second_question_is_blamed_once() {
    let desk = desk_with(&["crashes"]);
    desk.edit(
        "crashes.sh",
        "turn=$((turn + 1))",
        "turn=$((turn + 1)); [ $turn = 2 ] && exit 1",
    );
    assert_eq!(
        Steps::of(&desk, 1, "crashes.sh").with("failed"),
        ["plays-legally"]
    );
}

#[test]
fn resigning_and_a_slow_last_word_are_only_warnings() {
    for (flaw, words) in [
        ("resigns", "resigned on move"),
        ("slow-to-concede", "the referee waits only 2 s"),
    ] {
        let steps = Steps::of(&desk_with(&[flaw]), 0, &format!("{flaw}.sh"));
        assert_eq!(steps.with("warning"), ["concedes-loss"]);
        assert_says(steps.detail("concedes-loss"), words);
    }
}

#[test]
fn a_spent_budget_skips_and_never_fails() {
    let steps = Steps::of(&desk_with(&["keeps-time"]), 0, "keeps-time.sh --budget 3s");
    assert_says(steps.detail("claims-win"), "time ran out");
}

#[test]
fn an_engine_that_was_never_seen_to_move_is_not_said_to_pass() {
    let desk = Desk::new();
    desk.write("mute.sh", "#!/bin/sh\nread -r question; read -r never");
    desk.write(
        "class.toml",
        "engine = [{ name = 'ada', path = 'mute.sh' }, { name = 'staff', builtin = 'random' }]",
    );
    assert_says(
        &desk.run("check mute.sh --budget 2s"),
        "mute could not be checked",
    );
    let text = desk.run("check class.toml --budget 2s");
    assert_says(&text, "0 of 1 engine passed");
    assert_says(&text, "No move was seen from ada");
}

#[test]
fn a_failure_is_told_with_its_mend_its_game_and_harmless_output() {
    let desk = desk_with(&["calls-occupied"]);
    desk.edit(
        "calls-occupied.sh",
        "turn=0",
        r"turn=0; printf 'I am \033[2Jready\n'",
    );
    let (text, _) = desk.expect(1, "check calls-occupied.sh");
    for words in [
        "Calls an occupied move: FAILED",
        "To fix it: Before",
        "(1 1) (1 1)",
        "!X!",
        r"\u{1b}[2Jready",
    ] {
        assert_says(&text, words);
    }
}

#[test]
fn a_roster_gets_one_table() {
    let desk = desk_with(&["none", "claims-win"]);
    desk.write(
        "class.toml",
        "board = 9\nengine = [{ name = 'ada', path = 'none.sh' }, { name = 'bob', path = 'claims-win.sh' },\n\
         { name = 'cy', manual = true }, { name = 'staff', builtin = 'master' }]",
    );
    let (text, _) = desk.expect(1, "check class.toml");
    let row = |name| {
        text.lines()
            .find(|line| line.starts_with(name))
            .unwrap()
            .split_whitespace()
            .collect::<Vec<_>>()
    };
    assert_eq!(row("ada").join(" "), "ada ok ok ok ok ok ok ok ok ok ok");
    assert_eq!(row("bob").join(" "), "bob ok ok ok ok FAIL ok ok ok ok ok");
    assert_says(&text, "1 of 2 engines passed");

    let json = json_of(&desk, 1, "check class.toml --format json");
    assert_eq!(
        (&json["passed"], &json["board"]),
        (&false.into(), &9.into())
    );
    assert_eq!(json["unchecked"], serde_json::json!(["cy", "staff"]));
    assert_eq!(
        Steps::of_engine(&json["engines"][1]).with("failed"),
        ["claims-win"]
    );
    assert!(!desk.path("results").exists());
}

#[test]
fn flags_override_the_roster_that_gives_the_rules() {
    let desk = Desk::new();
    desk.write(
        "class.toml",
        "game = 'konane'\nboard = 6\n[limits]\nmove = 7\naverage = 5",
    );
    assert_says(
        &desk.run("check random --rules class.toml --move 9s"),
        "konane on 6×6, with 9 s for a move and 5 s",
    );
}

#[test]
fn bad_arguments_are_refused_with_the_mend() {
    let desk = desk_with(&["none"]);
    for (words, mend) in [
        ("gredy", "choose random, greedy"),
        ("ada.lisp", "no file or folder called `ada.lisp`"),
        (
            "random --game chess",
            "choose `five-in-a-row`, `konane`, `othello`",
        ),
        ("random --game konane --board 7", "an even size"),
        ("random --move soon", "is not a time"),
        ("random --option exact=true", "`exact_five`"),
        ("random --rules none.toml", "there is no such file"),
        ("gomocup:none.sh --game konane", "for five-in-a-row only"),
    ] {
        assert_says(&desk.refusal(&format!("check {words}")), mend);
    }
}
