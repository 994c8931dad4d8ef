//! `run --replay`, and the games that a corrected roster plays again by itself.

use std::fs;

use rustix::process::Signal;
use serde_json::Value;

use crate::class::{Class, ONE_MOVE, assert_verdict};
use crate::support::{Ran, assert_says, assert_says_all, signal, wait_until};

/// `ada` crashes, unless `lib/book` is granted and says "fine".
fn class_with_a_crash(settings: &str) -> Class {
    let class = Class::new(settings);
    let book = class.write("class/lib/book", "torn");
    let body = format!("read -r q; grep -q fine {book:?} || exit 1; echo loss");
    class.script("ada", &body).script("bob", ONE_MOVE);
    class.builtin("cy", "random").run();
    assert_eq!((class.journalled().len(), crashes(&class)), (6, 4));
    class
}

fn crashes(class: &Class) -> usize {
    games_ended_in(class, "crash")
}

fn games_ended_in(class: &Class, reason: &str) -> usize {
    let games = class.games();
    games.iter().filter(|game| game["reason"] == reason).count()
}

fn replay(class: &Class, words: &str) -> Ran {
    let command = format!("run roster.toml --jobs 1 --replay {words}");
    class.referee(&command.split(' ').collect::<Vec<_>>())
}

fn rule(class: &Class, first: &str, second: &str) -> String {
    let id = class.game(first, second)["id"].as_str().unwrap().to_owned();
    let words = ["record", "results/roster", &id, "draw", "--why", "appeal"];
    class.referee(&words).ok();
    id
}

fn journal(class: &Class) -> String {
    fs::read_to_string(class.results().join("journal.jsonl")).unwrap()
}

#[test]
fn an_engine_a_reason_or_starved_selects_its_games_and_the_new_ones_count() {
    let class = class_with_a_crash("");
    assert_says(&replay(&class, "bob").ok().stderr, "4 games to play again");
    assert_eq!(class.journalled().len(), 6 + 4);
    replay(&class, "crash").ok();
    assert_eq!(class.journalled().len(), 10 + 4);
    let numbers = |pair: [&str; 2]| -> Vec<Value> {
        let is_theirs = |game: &Value| {
            let names = &game["fixture"]["names"];
            names["first"] == pair[0] && names["second"] == pair[1]
        };
        let games = class.journalled().into_iter().filter(is_theirs);
        games.map(|game| game["rerun"]["number"].clone()).collect()
    };
    assert_eq!(numbers(["ada", "bob"]), [Value::Null, 1.into(), 2.into()]);
    let id = class.game("ada", "bob")["id"].clone();
    let shown = class.referee(&["show", "results/roster", id.as_str().unwrap()]);
    assert_says(&shown.ok().stdout, "--replay crash");
    class.referee(&["verify", "results/roster"]).ok();
}

#[test]
fn starved_games_are_counted_at_the_end_and_can_be_replayed() {
    let class = class_with_a_crash("");
    // A busy machine may have starved others, so the marks are set here.
    let mut games_seen = 0;
    let mark = |line: &str| {
        let mut record: Value = line.parse().unwrap();
        if let Some(game) = record.get_mut("game") {
            games_seen += 1;
            game["players"]["first"]["starved"] = (games_seen <= 2).into();
            game["players"]["second"]["starved"] = false.into();
        }
        format!("{record}\n")
    };
    let marked: String = journal(&class).lines().map(mark).collect();
    fs::write(class.results().join("journal.jsonl"), marked).unwrap();
    assert_says_all(&class.run().stderr, &["2 games", "--replay starved"]);
    replay(&class, "starved").ok();
    let ids: Vec<Value> = (class.journalled().iter())
        .map(|game| game["fixture"]["id"].clone())
        .collect();
    assert!(ids.len() == 8 && ids[6..].iter().all(|id| ids[..2].contains(id)));
}

#[test]
fn a_dry_run_and_a_mistaken_word_change_nothing() {
    let class = class_with_a_crash("");
    let before = journal(&class);
    let ran = replay(&class, "ada --dry-run").ok();
    assert_says(&ran.stdout, "4 games to play; 2 already played.");
    replay(&class, "ada --replay eda").assert_stops(2, "--replay eda: the roster has no such");
    assert_says(
        &replay(&class, "move-time").ok().stderr,
        "no game to play again",
    );
    class.builtin("crash", "random");
    replay(&class, "crash").assert_stops(2, "write engine:crash or reason:crash");
    assert_eq!(journal(&class), before);
    assert_says(
        &replay(&class, "reason:crash").ok().stderr,
        "4 games to play again",
    );
}

#[test]
fn a_ruling_outlasts_a_replay_and_is_named_when_a_resubmission_sets_it_aside() {
    let class = class_with_a_crash("");
    let id = rule(&class, "ada", "bob");
    let said = replay(&class, "ada").ok().stderr;
    assert_says(
        &said,
        "3 games to play again; leaving out 1 game with a ruling",
    );
    assert_verdict(&class.game("ada", "bob"), "1/2-1/2", "recorded", "appeal");

    class.write("class/ada.sh", "#!/bin/sh\necho loss");
    let note = format!("the ruling on game {id} is set aside: ada 1/2-1/2 bob, \"appeal\"");
    assert_says(&class.run().stderr, &note);
}

#[test]
fn an_interrupted_replay_goes_on_with_or_without_the_flag() {
    for again in ["run roster.toml", "run roster.toml --replay a"] {
        let class = Class::new("");
        let body = format!("read -r q; sleep {} & sleep 1; echo loss", class.mark());
        class.script("a", &body).script("b", &body).run();
        let mut command = class.command(crate::support::REFEREE);
        command.args(["run", "roster.toml", "-j1", "--replay", "a"]);
        let mut referee = command.stderr(std::process::Stdio::null()).spawn().unwrap();
        wait_until("the second game is on again", || {
            class.journalled().len() == 3 && class.marked_processes() > 0
        });
        signal(&referee, Signal::INT);
        assert_eq!(referee.wait().unwrap().code(), Some(130));
        assert_eq!(class.games().len(), 1);

        class.referee(&again.split(' ').collect::<Vec<_>>()).ok();
        let games = class.journalled();
        assert!(
            games.len() == 4 && games[3]["rerun"]["number"] == 1,
            "{games:?}"
        );
    }
}

#[test]
fn a_new_grant_or_granted_file_replays_only_the_failures() {
    let class = class_with_a_crash("");
    class.edit_roster(|roster| format!("grant.paths = ['lib']\n{roster}"));
    let words = ["[grant] has changed: 4 games that", "the other 2 stand"];
    assert_says_all(&class.run().stderr, &words);
    assert_eq!((class.journalled().len(), crashes(&class)), (10, 4));

    class.write("class/lib/book", "torn");
    class.run();
    assert_eq!(class.journalled().len(), 10);

    rule(&class, "ada", "bob");
    class.write("class/lib/book", "fine");
    assert_says(&class.run().stderr, "a granted file has changed: 3 games");
    assert_eq!((class.journalled().len(), crashes(&class)), (13, 0));
}

#[test]
fn a_program_is_built_again_from_a_granted_file_that_has_changed() {
    let class = Class::new("grant.paths = ['lib']");
    let library = class.write(
        "class/lib/library.sh",
        "echo '(4 4 nil)'; read -r q; exit 1",
    );
    class.write("class/ada/main.sh", "read -r q; . ./linked.sh");
    let keys = format!(
        "path = 'ada'\nbuild = ['cp', {library:?}, 'linked.sh']\ncommand = ['sh', 'main.sh']"
    );
    class.engine("ada", &keys).builtin("bob", "random").run();
    assert_eq!(class.game("ada", "bob")["reason"], "crash");
    class.write("class/lib/library.sh", "echo loss");
    class.run();
    assert_eq!(class.game("ada", "bob")["reason"], "resigned");
}

#[test]
fn failures_that_do_not_count_during_a_correction_are_replayed_when_they_would() {
    let class = class_with_a_crash("grant.paths = ['lib']");
    class.write("class/lib/book", "fine");
    class.edit_roster(|roster| roster.replace("name = 'ada'", "excused = true\nname = 'ada'"));
    class.run();
    class.edit_roster(|roster| roster.replace("excused = true\n", ""));
    class.run();
    assert_eq!((class.games().len(), crashes(&class)), (6, 0));
}

#[test]
fn a_moved_class_folder_and_a_journal_with_no_hash_of_its_grant_replay_nothing() {
    let class = class_with_a_crash("grant.paths = ['lib']");
    let written = journal(&class);
    let lines = written.split_inclusive('\n');
    let as_released: String = lines
        .filter(|line| !line.contains("granted-files"))
        .collect();
    assert_ne!(as_released, written);
    let elsewhere = as_released.replace("/class/lib\"", "/last-year/lib\"");
    assert_ne!(elsewhere, as_released);
    fs::write(class.results().join("journal.jsonl"), elsewhere).unwrap();
    class.run();
    assert_eq!(class.journalled().len(), 6);
}

#[test]
fn turning_an_engines_openings_off_replays_the_games_that_it_failed_in() {
    let class = Class::new("stage = [{ format = 'round-robin', openings = true }]");
    let body = "read -r q; case $q in *opening*) exit 1;; esac; echo loss";
    class.script("ada", body);
    class.edit_roster(|roster| format!("{roster}openings = true\n"));
    class.builtin("bob", "random").builtin("cy", "random").run();
    assert_eq!(games_ended_in(&class, "no-start"), 4);
    class.edit_roster(|roster| roster.replace("openings = true\n", ""));
    assert_says(
        &class.run().stderr,
        "`openings` has changed for ada: 4 games",
    );
    assert_eq!(class.journalled().len(), 10);
    assert_eq!(games_ended_in(&class, "resigned"), 4);
}

#[test]
fn the_classs_lisp_does_not_touch_a_manual_engines_results() {
    let class = Class::new("");
    class
        .engine("ada", "manual = true")
        .builtin("bob", "random")
        .run();
    let waiting = class.referee(&["games", "results/roster", "--waiting", "--json"]);
    for game in waiting.stdout.lines() {
        let game: Value = game.parse().unwrap();
        let id = game["id"].as_str().unwrap();
        (class.referee(&["record", "results/roster", id, "ada", "--why", "by hand"])).ok();
    }
    class.edit_roster(|roster| format!("lisp = 'ecl'\n{roster}"));
    assert!(!class.run().stderr.contains("set aside"));
    assert_eq!(class.games().len(), 2);
}
