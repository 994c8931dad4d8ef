//! A copy of a submission is used again, and still no game sees what an earlier one did.

use std::collections::BTreeSet;

use crate::class::{Class, ONE_MOVE, TIERS, assert_verdict, for_each_at_once};

const CHANGES: &str = "nothing overwrite hide map link replace remake add rename mode lock";

/// A small submission with folders is given no overlay, so each has `spare_files` too.
fn play_meddlers(tier: &str, temporary: Option<&str>, changes: &str, spare_files: u32) -> Class {
    let mut class = Class::in_tier(tier, "[[stage]]\nformat = 'gauntlet'\ngames = 8");
    class
        .env
        .extend(temporary.map(|folder| ("TMPDIR", folder.to_owned())));
    class.engine("random", "builtin = 'random'\nbaseline = true");
    for change in changes.split(' ') {
        for number in 0..spare_files {
            class.write(&format!("class/{change}/spare/{number}"), "");
        }
        class.write(
            &format!("class/{change}/main.py"),
            include_str!("engines/meddler.py"),
        );
        class.write(&format!("class/{change}/data/book"), "book");
        class.write(&format!("class/{change}/change"), change);
        class.engine(change, &format!("path = '{change}'"));
    }
    class.run();
    for change in changes.split(' ') {
        let log = class.log_of(change);
        let found: Vec<_> = log
            .lines()
            .filter(|line| !line.starts_with("copy"))
            .collect();
        assert_eq!(found, ["found ['book'] book True"; 4], "{tier}, {change}");
    }
    class
}

#[test]
fn every_change_is_gone_by_the_next_game_and_an_untouched_copy_is_used_again() {
    for_each_at_once(&[&TIERS[..], &["off"]].concat(), |tier| {
        let class = play_meddlers(tier, None, CHANGES, if *tier == "full" { 2000 } else { 0 });
        let log = class.log_of("nothing");
        let copies: BTreeSet<_> = log
            .lines()
            .filter(|line| line.starts_with("copy"))
            .collect();
        assert!((1..4).contains(&copies.len()), "{tier}: {log}");
        class.assert_nothing_is_left();
    });
}

#[test]
fn a_write_through_a_memory_map_is_gone_on_a_tmpfs_too() {
    let temporary = tempfile::tempdir_in("/dev/shm").unwrap();
    play_meddlers("no-namespaces", temporary.path().to_str(), CHANGES, 0);
}

#[test]
fn a_folder_that_was_handed_in_can_be_renamed() {
    for_each_at_once(&TIERS, |tier| {
        let class = play_meddlers(tier, None, "move", 0);
        assert_verdict(&class.game("move", "random"), "0-1", "resigned", "move");
    });
}

#[test]
fn an_engine_cannot_reach_the_kept_copy_of_a_rival() {
    for_each_at_once(&["full", "no-namespaces"], |tier| {
        let class = Class::in_tier(tier, "[[stage]]\ngames = 4");
        class.write("class/rival/run.sh", format!("#!/bin/sh\n{ONE_MOVE}"));
        class.write("class/rival/rivals-book", "book");
        let search = "read -r q; touch own-book; \
            find . ../.. /proc/$PPID/fd/*/ /proc/$PPID/cwd/ -maxdepth 4 -name '*-book' 2>/dev/null \
            | xargs -n 1 basename | sort -u; echo loss";
        class
            .engine("rival", "path = 'rival'")
            .script("spy", search)
            .script("third", ONE_MOVE)
            .run();
        assert_eq!(class.log_of("spy"), "own-book\n".repeat(4), "{tier}");
    });
}

#[test]
fn changing_a_large_file_of_the_submission_is_within_the_disk_limit_and_copying_it_is_not() {
    for_each_at_once(&TIERS, |tier| {
        let class = Class::in_tier(tier, "[limits]\ndisk = '2MiB'");
        let works = [
            ("learner", "echo more >>book"),
            ("copier", "head -c 9000000 book >part"),
        ];
        for (name, work) in works {
            class.write(&format!("class/{name}/book"), vec![1; 30 << 20]);
            let script = format!("#!/bin/sh\nread -r q; {work}; sleep 1; echo loss");
            class.write(&format!("class/{name}/run.sh"), script);
            class.engine(name, &format!("path = '{name}'"));
        }
        class.run();
        let words = "copier lost too, as it wrote more than its 2 MiB";
        assert_verdict(&class.game("learner", "copier"), "0-0", "resigned", words);
    });
}
