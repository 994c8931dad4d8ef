//! Limits that the referee inherits from its shell decide no game.

use std::os::unix::fs::lchown;
use std::os::unix::process::CommandExt;

use crate::class::{Class, for_each_at_once};
use crate::support::{REFEREE, Ran, assert_says};

/// Root is not bound by `ulimit -u`.
const ORDINARY_USER: u32 = 54_322;

/// Two engines that say what limits they have.
fn class() -> Class {
    let class = Class::new("");
    let body = "read -r q; grep -E 'cpu|file size|data|address' /proc/self/limits | grep -v core; echo loss";
    class.script("a", body).script("b", body);
    class
}

fn run_under(class: &Class, ulimit: &str, jobs: u32) -> Ran {
    let referee = class.path("referee");
    assert!(
        class
            .command("cp")
            .arg(REFEREE)
            .arg(&referee)
            .status()
            .unwrap()
            .success()
    );
    let mut command = class.command("bash");
    command
        .args([
            "-c",
            &format!("ulimit {ulimit} && exec \"$0\" run roster.toml -j{jobs}"),
        ])
        .arg(referee);
    if rustix::process::geteuid().is_root() {
        for entry in walkdir::WalkDir::new(class.path("")) {
            lchown(
                entry.unwrap().path(),
                Some(ORDINARY_USER),
                Some(ORDINARY_USER),
            )
            .unwrap();
        }
        command.uid(ORDINARY_USER).gid(ORDINARY_USER);
    }
    Ran::from(command.output().unwrap())
}

#[test]
fn soft_limits_are_raised() {
    let class = class();
    run_under(&class, "-S -t 100 -v 900000 -d 800000 -f 1000 -u 20", 1).ok();
    let log = class.log_of("a");
    for line in log.lines() {
        let soft = line
            .split("  ")
            .filter(|cell| !cell.is_empty())
            .nth(1)
            .unwrap()
            .trim();
        assert!(
            soft == "unlimited" || soft.parse::<u64>().unwrap() >= 256 << 20,
            "{log}"
        );
    }
    assert_eq!(log.lines().count(), 4);
}

#[test]
fn a_hard_limit_that_could_decide_a_game_is_named_before_the_first() {
    for_each_at_once(
        &["-t 60", "-v 1500000", "-d 500000", "-f 1000", "-u 150"],
        |ulimit| {
            let class = class();
            run_under(&class, ulimit, 1).assert_stops(3, &format!("`ulimit {}`", &ulimit[..2]));
            assert!(!class.results().exists());
        },
    );
}

#[test]
fn a_hard_limit_with_room_for_fewer_games_plays_fewer_at_once() {
    let class = class();
    let ran = run_under(&class, "-n 100", 2).ok();
    assert_says(
        &ran.stderr,
        "`ulimit -n` leaves room for only 1 of 2 games at once",
    );
    assert_eq!(class.journalled().len(), 2);
}
