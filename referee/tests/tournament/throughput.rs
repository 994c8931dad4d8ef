//! What keeps the cores busy, and must change no game.

use std::fs;
use std::io::{BufRead, BufReader};

use rustix::process::Signal;

use crate::class::{Class, ONE_MOVE, assert_verdict};
use crate::support::{Ran, signal, wait_until};

#[test]
fn games_start_while_another_engine_is_still_being_built() {
    let class = Class::in_tier("off", "");
    let journal = class.results().join("journal.jsonl");
    // The build ends only once both of the other engines' games are over.
    let build = format!(
        "until [ $(grep -c verdict {}) -ge 2 ]; do sleep 0.05; done",
        journal.display()
    );
    class.write("class/slow/engine.sh", format!("#!/bin/sh\n{ONE_MOVE}"));
    class.engine(
        "slow",
        &format!("path = 'slow'\nbuild = ['timeout', '30', 'sh', '-c', '{build}']"),
    );
    class.script("a", ONE_MOVE).builtin("b", "random");
    class.referee(&["run", "roster.toml", "--jobs", "2"]).ok();
    assert_eq!(class.games().len(), 6);
    assert_verdict(&class.game("slow", "b"), "0-1", "resigned", "");
}

#[test]
fn an_idle_core_gets_games_ready_and_plays_none() {
    let class = Class::in_tier("off", "");
    let diary = class.path("diary").display().to_string();
    let body =
        format!("read -r q; echo starts >>{diary}; sleep 0.2; echo ends >>{diary}; echo loss");
    ["a", "b", "c", "d"]
        .iter()
        .for_each(|name| _ = class.script(name, &body));
    class.run();
    // In each of the 12 games the first player resigns, so the second is asked to earn its win.
    assert_eq!(
        fs::read_to_string(class.path("diary")).unwrap(),
        "starts\nends\n".repeat(2 * 12)
    );
}

#[test]
fn a_game_that_is_only_ready_does_not_start_after_sigusr1() {
    let class = Class::in_tier("off", "");
    let go = class.path("go");
    let body = format!(
        "read -r q; sleep {} & until [ -e {} ]; do sleep 0.05; done; echo loss",
        class.mark(),
        go.display()
    );
    class.script("a", &body).script("b", &body);
    let mut referee = class.start();
    wait_until("a game is on", || class.marked_processes() > 0);
    signal(&referee, Signal::USR1);
    let mut lines = BufReader::new(referee.stderr.as_mut().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().starts_with("Stopping after")));
    fs::write(go, "").unwrap();
    Ran::from(referee.wait_with_output().unwrap()).with_code(130);
    assert_eq!(class.journalled().len(), 1);
    class.assert_nothing_is_left();
}

#[test]
fn a_trusted_engine_cannot_spoil_its_files_for_its_next_game() {
    let class = Class::in_tier("off", "");
    class.write("class/vandal/shell", fs::read("/bin/sh").unwrap());
    class.write("class/vandal/book", "clean\n");
    let script = "read -r q; cat book; echo spoilt >book; echo spoilt >shell; rm shell; echo loss";
    class.engine(
        "vandal",
        &format!("path = 'vandal'\ncommand = ['./shell', '-c', '{script}']"),
    );
    class
        .script("a", ONE_MOVE)
        .script("b", ONE_MOVE)
        .script("c", ONE_MOVE)
        .run();
    let log = class.log_of("vandal");
    assert_eq!(
        (log.matches("clean").count(), log.matches("busy").count()),
        (3, 3),
        "{log}"
    );
}
