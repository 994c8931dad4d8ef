use crate::{Class, assert_mistake};

#[test]
fn all_mistakes_are_listed_at_once_under_their_lines() {
    let text = "game = 'konane'\nboard = 7\n\n[limits]\nmvoe = 5\n
[[engine]]\nname = 'ada'\npath = 'submissions/adda'\n\n[[engine]]\nname = 'Ada'\nbuiltin = 'greedy'";
    let expected = "roster.toml has 4 mistakes

roster.toml:2:9: konane cannot be played on a board of 7; choose an even size from 4 to 20
  |
2 | board = 7
  |         ^

roster.toml:5:1: unknown key `mvoe`; did you mean `move`?
  |
5 | mvoe = 5
  | ^^^^

roster.toml:9:8: `submissions/adda` does not exist; did you mean `submissions/ada`?
  |
9 | path = 'submissions/adda'
  |        ^^^^^^^^^^^^^^^^^^

roster.toml:12:8: the name `Ada` is used twice, first on line 8; give each engine its own
   |
12 | name = 'Ada'
   |        ^^^^^";
    assert_eq!(Class::new().try_load(text).unwrap_err(), expected);
}

#[test]
fn a_wrong_key_gets_its_mend() {
    for (lines, line, words) in [
        ("colour = 1", 1, "here you can use `name`, `game`"),
        ("[[stages]]", 1, "did you mean `stage`?"),
        ("move = 5", 1, "move it under `[limits]`"),
        ("exact_five = true", 1, "move it under `[rules]`"),
        ("[limits]\nboard = 9", 2, "move it to the top"),
        (
            "[rules]\nexact_fiev = true",
            2,
            "did you mean `exact_five`?",
        ),
        (
            "[rules]\nfirst_removal = 'classroom'",
            2,
            "a rule of konane, but the game is five-in-a-row",
        ),
        ("seed = 1\nSeed = 2", 1, "spelled in two ways"),
        (
            "[[engine]]\nnmae = 'a'\nbuiltin = 'random'",
            2,
            "did you mean `name`?",
        ),
        ("[[engine]]\nbuiltin = 'random'", 1, "has no name"),
        ("[stage]\nformat = 'swiss'", 1, "write `[[stage]]`"),
        ("[[limits]]", 1, "single brackets"),
    ] {
        assert_mistake(lines, line, words);
    }
}

#[test]
fn a_wrong_value_gets_its_mend() {
    for (lines, words) in [
        (
            "game = 'chess'\nboard = 3",
            "choose `five-in-a-row`, `konane`, `othello`",
        ),
        ("board = '8x9'", "the board is square"),
        ("seed = 1.5", "a whole number"),
        ("name = ['a']", "one value"),
        (r#"name = "a\u001b[2J""#, "no control characters"),
        ("sandbox = 'on'", "choose `auto`, `full` or `off`"),
        ("rules.illegal_moves = 'lax'", "choose `called` or `strict`"),
        ("limits.move = 'soon'", "such as \"30s\""),
        ("limits.move = 0", "the least is 1 ms"),
        ("limits.memory = 512", "needs a unit"),
        ("limits.memory = '1,5 GB'", "is not a size"),
        ("scoring = { win = 0 }", "must score more than a loss"),
        ("scoring.win = nan", "a number from"),
        ("slurm.time = 90", "such as \"90m\""),
        ("grant.paths = ['libary']", "did you mean `library`?"),
        ("grant.env.REFEREE_SEED = 1", "for the referee to set"),
        ("stage = [{ games = 3 }]", "must be even"),
        ("stage = [{ size = 3 }]", "only for `format = \"groups\"`"),
        ("stage = [{ format = 'grups', size = 3 }]", "`groups`"),
        (
            "stage = [{ format = 'divisions' }]",
            "put a `groups` stage first",
        ),
        (
            "stage = [{ format = 'swiss', opponents = 3 }]",
            "only for `format = \"round-robin\"`",
        ),
        ("stage = [{ opponents = 0 }]", "from 1 to 1000"),
        ("stage = [{ advance = 2 }]", "move it to the next stage"),
        ("stage = [{ format = 'gauntlet' }]", "`baseline = true`"),
        ("stage = [{ openings = 'maybe' }]", "`true` or `false`"),
        ("grading.floor = 16", "from 0 to 15"),
        (
            "grading = { by = 'thresholds' }",
            "needs a `[[grading.threshold]]`",
        ),
        (
            "grading.threshold = [{ against = 'one', share = 0.5, points = 9 }]",
            "is not a baseline",
        ),
    ] {
        assert_mistake(lines, 1, words);
    }
}

#[test]
fn text_that_is_not_toml_has_its_cause_named() {
    for (lines, line, words) in [
        ("name = “Fall”", 1, "curly quotes"),
        ("name = \"Fall”", 1, "curly quotes"),
        ("board\u{a0}= 8", 1, "U+00A0"),
        ("game = konane", 1, "write `game = \"konane\"`"),
        ("[limits]\nmove = 30s # a move", 2, "write `move = \"30s\"`"),
        ("[[engine]]\nid = 007", 2, "write `id = \"007\"`"),
        ("game: konane", 1, "puts `=` after a key"),
        ("// the fall class", 1, "starts with `#`"),
        ("[scoring]\ndraw = 0,5", 2, "such as 0.5"),
        ("[rules]\nexact_five = True", 2, "small letters"),
        ("name = \"Fall", 1, "no closing quote"),
        ("```toml", 1, "remove the line"),
        ("name =", 1, "has no value"),
        ("seed = 1\nseed = 2", 2, "given twice"),
        ("[limits]\n[limits]", 2, "stands twice"),
    ] {
        assert_mistake(lines, line, words);
    }
}

#[test]
fn single_brackets_for_engines_are_named() {
    let one = "[engine]\nname = 'a'\nbuiltin = 'random'\n";
    for text in [
        one.to_owned(),
        one.repeat(2),
        format!("{one}[[engine]]\nname = 'b'"),
    ] {
        let errors = Class::new().try_load(&text).unwrap_err();
        assert!(
            errors.contains("write `[[engine]]`, with two brackets"),
            "{errors}"
        );
    }
}

#[test]
fn a_file_that_is_no_roster_is_named_for_what_it_is() {
    let class = Class::new();
    for (bytes, words) in [
        (&b""[..], "needs two engines"),
        (b"PK\x03\x04", "a zip"),
        (br"{\rtf1", "rich text"),
    ] {
        assert!(
            class.try_load(bytes).unwrap_err().contains(words),
            "{words}"
        );
    }
    for (file, words) in [("gone.toml", "no such file"), ("library", "it is a folder")] {
        let errors =
            referee_tournaments::roster::load_class_settings(&class.path(file)).unwrap_err();
        assert!(errors.to_string().contains(words), "{errors}");
    }
}

#[test]
fn a_gomocup_engine_cannot_play_konane() {
    assert_mistake(
        "game = 'konane'\n[[engine]]\nname = 'brain'\ncommand = 'true'\nprotocol = 'gomocup'",
        5,
        "five-in-a-row only",
    );
}

#[test]
fn a_penalty_is_a_share_and_an_adjustment_has_its_reason() {
    for penalty in ["1", "2", "'-5%'", "'2 points'"] {
        assert_mistake(
            &format!("[grading]\nlate_penalty = {penalty}"),
            2,
            "such as \"10%\"",
        );
    }
    let engine = "[[engine]]\nname = 'ada'\nbuiltin = 'random'\nadjust = ";
    for adjust in ["-2", "{ points = -2 }", "{ why = 'No report.' }"] {
        assert_mistake(
            &format!("{engine}{adjust}"),
            4,
            "needs its points and its reason",
        );
    }
    assert_mistake(
        &format!("{engine}{{ points = nan, why = 'x' }}"),
        4,
        "a number from",
    );
    assert_mistake(
        &format!("{engine}{{ points = 1, why = ' ' }}"),
        4,
        "is empty",
    );
}
