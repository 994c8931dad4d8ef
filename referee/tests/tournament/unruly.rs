//! Engines that misuse their pipes, their children and their exits.

use std::fs;
use std::process::Stdio;

use crate::class::{Class, ONE_MOVE, assert_verdict, for_each_at_once};
use crate::support::REFEREE;

const QUICK: &str = "[limits]\nmove = '1s'\naverage = '1s'\nstartup = '3s'";

/// Plays `body` first against an engine that makes one legal move, in a confined tier and with
/// none.
fn assert_first_gets(body: &str, result: &str, reason: &str, words: &str) {
    for_each_at_once(&["full", "off"], |tier| {
        let class = Class::in_tier(tier, QUICK);
        class
            .script("unruly", &body.replace("MARK", &class.mark()))
            .script(
                "polite",
                "read -r q; echo '(8 8 nil)'; read -r q; echo loss",
            )
            .run();
        assert_verdict(&class.game("unruly", "polite"), result, reason, words);
        class.assert_nothing_is_left();
    });
}

#[test]
fn a_reply_without_its_flag_is_quoted() {
    assert_first_gets(
        "read -r q; echo '(2 4)'; echo '1 2 3 4'; sleep MARK",
        "0-1",
        "move-time",
        "`(2 4)` lacks `nil` or `win`",
    );
}

#[test]
fn a_reply_without_a_newline_is_quoted() {
    assert_first_gets(
        "read -r q; printf '\\n(2 4 NIL) '; sleep MARK",
        "0-1",
        "move-time",
        "`(2 4 NIL)` was written with no newline",
    );
}

#[test]
fn a_reply_on_standard_error_is_quoted() {
    assert_first_gets(
        "read -r q; echo '(2 4 nil)' >/dev/stderr; sleep MARK",
        "0-1",
        "move-time",
        "went to standard error",
    );
}

#[test]
fn an_engine_that_never_flushes_is_told_to() {
    // sed holds back its output when that is a pipe.
    assert_first_gets(
        "sed 's/.*/(4 4 nil)/'",
        "0-1",
        "move-time",
        "flush standard output",
    );
}

#[test]
fn an_engine_that_never_reads_has_not_started() {
    assert_first_gets(
        "sleep MARK",
        "0-1",
        "no-start",
        "did not read its first question",
    );
}

#[test]
fn an_engine_that_never_reads_may_still_reply() {
    assert_first_gets(
        "echo '(4 4 nil)'; echo '(4 5 nil)'; sleep MARK",
        "1-0",
        "resigned",
        "",
    );
}

#[test]
fn closing_the_output_is_a_crash() {
    assert_first_gets(
        "read -r q; exec >&-; sleep MARK",
        "0-1",
        "crash",
        "closed its standard output",
    );
}

#[test]
fn the_end_of_the_stream_ends_a_reply() {
    assert_first_gets(
        "read -r q; echo '(4 4 nil)'; read -r q; printf '(4 5 nil)'",
        "1-0",
        "resigned",
        "",
    );
}

#[test]
fn a_child_that_holds_the_pipe_neither_hides_a_crash_nor_outlives_the_game() {
    assert_first_gets(
        "read -r q; sleep MARK & setsid sleep MARK & exit 3",
        "0-1",
        "crash",
        "exited with code 3",
    );
}

#[test]
fn a_crash_quotes_the_error() {
    let body = "read -r q; printf 'Traceback:\\n  line 3\\nKeyError: \\033[31m7\\nbye\\n' >&2; kill -SEGV $$";
    assert_first_gets(
        body,
        "0-1",
        "crash",
        "segmentation fault) without replying on move 1, after printing `KeyError: \\u{1b}[31m7`",
    );
}

#[test]
fn an_error_printed_straight_after_a_reply_is_quoted() {
    assert_first_gets(
        "read -r q; echo '(4 4 nil)'; echo oops >&2",
        "0-1",
        "crash",
        "after printing `oops`",
    );
}

#[test]
fn chatter_does_not_stretch_the_deadline() {
    let body =
        "read -r q; for n in 1 2 3 4 5 6; do echo thinking; sleep 0.4; done; echo '(4 4 nil)'";
    assert_first_gets(body, "0-1", "move-time", "`thinking`");
}

#[test]
fn bytes_that_are_not_utf8_are_chatter() {
    assert_first_gets(
        "while read -r q; do printf '\\377\\376\\0\\n' | tee /dev/stderr; n=$((n+1)); echo \"(4 $n nil)\"; done",
        "1-0",
        "resigned",
        "",
    );
}

#[test]
fn a_line_over_64_kib_is_chatter() {
    assert_first_gets(
        "read -r q; printf '%70000s\\n' loss; echo '(4 4 nil)'; read -r q; echo '(4 5 nil)'",
        "1-0",
        "resigned",
        "",
    );
}

#[test]
fn past_64_early_replies_the_rest_are_chatter() {
    let class = Class::new(QUICK);
    let illegal = "while read -r q; do echo '(0 0 nil)'; done";
    // One answers the first question, and 64 are early. The board is large so that the turn limit
    // stays far off.
    class.edit_roster(|roster| format!("board = 20\n{roster}"));
    class
        .script(
            "eager",
            "read -r q; yes '(0 0 nil)' | head -n 100 >all; cat all; sleep 9",
        )
        .script("other", illegal)
        .run();
    let moves = class.game("eager", "other")["moves"]
        .as_array()
        .unwrap()
        .clone();
    assert_eq!(moves.len(), 2 * 65);
    assert!(
        moves
            .iter()
            .step_by(2)
            .skip(1)
            .all(|played| played["ms"] == 0.0)
    );
}

#[test]
fn an_engine_sees_the_end_of_its_input_and_a_fresh_copy_of_a_path_with_spaces() {
    let class = Class::new("");
    let body = format!(
        "#!/bin/sh\ncat 'my notes'; echo spoilt >'my notes'; {ONE_MOVE}; cat >/dev/null; echo goodbye"
    );
    class.write("class/a folder/my engine.sh", body);
    let notes = class.write("class/a folder/my notes", "fresh\n");
    class
        .engine("spaced", "path = 'a folder'")
        .builtin("a", "random")
        .builtin("b", "random")
        .run();
    assert_eq!(class.log_of("spaced"), "fresh\ngoodbye\n".repeat(2));
    assert_eq!(fs::read_to_string(notes).unwrap(), "fresh\n");
}

#[test]
fn an_engine_that_wrecks_its_folders_spoils_neither_the_next_game_nor_what_it_links_to() {
    for_each_at_once(&["no-namespaces", "off"], |tier| {
        let class = Class::in_tier(tier, "");
        let precious = class.write("precious/file", "kept");
        let wreck = format!(
            "ls -A . \"$TMPDIR\" | wc -l; mkdir -p a/b; rmdir \"$TMPDIR\"; ln -s {:?} \"$TMPDIR\"",
            class.path("precious")
        );
        class
            .script("wrecker", &format!("{wreck}; {ONE_MOVE}"))
            .script("a", ONE_MOVE)
            .script("b", ONE_MOVE)
            .script("c", ONE_MOVE)
            .run();
        // Two headings, the blank line between them, and its own script.
        assert_eq!(
            (
                class.log_of("wrecker"),
                fs::read_to_string(precious).unwrap()
            ),
            ("4\n".repeat(3), "kept".to_owned())
        );
        class.assert_nothing_is_left();
    });
}

#[test]
fn floods_cost_the_referee_little_memory_and_the_other_games_go_on() {
    let class = Class::new(QUICK);
    class
        .script("lines", "read -r q; yes")
        .script("endless", "read -r q; exec cat /dev/zero");
    class.script(
        "errors",
        "yes oops >&2 & read -r q; echo '(4 4 nil)'; read -r q; echo '(4 5 nil)'; read -r q; echo loss",
    );
    class.builtin("random", "random");

    let mut referee = class
        .command(REFEREE)
        .args(["run", "roster.toml", "-j1"])
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut peak_kib = 0;
    while referee.try_wait().unwrap().is_none() {
        let status =
            fs::read_to_string(format!("/proc/{}/status", referee.id())).unwrap_or_default();
        let peak = status.lines().find_map(|line| {
            line.strip_prefix("VmHWM:")?
                .trim()
                .strip_suffix(" kB")?
                .parse()
                .ok()
        });
        peak_kib = peak.unwrap_or(peak_kib);
        std::thread::sleep(std::time::Duration::from_millis(50));
    }
    assert!((1..50_000).contains(&peak_kib), "{peak_kib} KiB");

    class.run();
    assert_eq!(class.games().len(), 12);
    assert_verdict(&class.game("lines", "random"), "0-1", "move-time", "`y`");
    assert_verdict(&class.game("endless", "random"), "0-1", "move-time", "");
    assert_verdict(&class.game("errors", "lines"), "1-0", "move-time", "");
    let mut logs = fs::read_dir(class.results().join("logs")).unwrap();
    assert!(logs.all(|log| log.unwrap().metadata().unwrap().len() < 70_000));
    assert!(class.log_of("lines").contains("left out]"));
}
