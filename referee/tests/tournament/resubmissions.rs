//! Running again after the class has changed, and playing a disputed game again.

use std::fs;

use crate::class::{Class, ONE_MOVE, assert_verdict};

fn class_of_five() -> Class {
    let class = Class::new("");
    ["ada", "bob", "cy", "di"]
        .iter()
        .for_each(|name| _ = class.script(name, ONE_MOVE));
    class.builtin("staff", "random").run();
    assert_eq!(class.journalled().len(), 20);
    class
}

#[test]
fn one_resubmission_replays_just_its_own_games_and_says_so() {
    let class = class_of_five();
    class.write("class/bob.sh", "#!/bin/sh\necho loss");
    assert!(
        class
            .referee(&["run", "roster.toml", "--dry-run"])
            .ok()
            .stdout
            .contains("8 games to play; 12 already played.")
    );
    assert!(class.run().stderr.contains("bob"));
    assert_eq!(
        (class.journalled().len(), class.games().len()),
        (20 + 2 * (5 - 1), 20)
    );
    assert_verdict(&class.game("bob", "ada"), "0-1", "resigned", "");
    assert_eq!(
        fs::read_dir(class.results().join("submissions"))
            .unwrap()
            .count(),
        5
    );
}

#[test]
fn paths_order_times_and_scoring_replay_nothing() {
    let class = class_of_five();
    fs::remove_file(class.path("class/ada.sh")).unwrap();
    class.write("class/moved/ada.sh", format!("#!/bin/sh\n{ONE_MOVE}\n"));
    class.write("class/moved/__pycache__/litter", "");
    class.edit_roster(|roster| {
        let mut engines: Vec<&str> = roster.split("[[engine]]").skip(1).collect();
        engines.reverse();
        format!(
            "lisp = 'ecl'\nscoring.win = 3\n[[engine]]{}",
            engines.join("[[engine]]").replace("'ada.sh'", "'moved'")
        )
    });
    class.run();
    assert_eq!(class.journalled().len(), 20);
}

#[test]
fn a_newcomer_plays_its_own_games_and_a_leavers_stop_counting() {
    let class = class_of_five();
    class.edit_roster(|roster| roster.replace("name = 'cy'", "name = 'eve'"));
    class.run();
    assert_eq!((class.journalled().len(), class.games().len()), (28, 20));
}

#[test]
fn changed_limits_are_refused_with_the_difference_and_change_nothing() {
    let class = class_of_five();
    let journal = fs::read(class.results().join("journal.jsonl")).unwrap();
    class.edit_roster(|roster| format!("limits.move = 25\n{roster}"));
    let ran = class.referee(&["run", "roster.toml"]);
    ran.assert_stops(2, "limits.move");
    ran.assert_stops(2, "--out");
    assert_eq!(
        fs::read(class.results().join("journal.jsonl")).unwrap(),
        journal
    );
}

#[test]
fn rerun_uses_the_kept_code_and_counts_only_when_told() {
    let class = class_of_five();
    let id = class.game("ada", "staff")["id"]
        .as_str()
        .unwrap()
        .to_owned();
    fs::remove_file(class.path("class/ada.sh")).unwrap();
    assert!(
        class
            .referee(&["rerun", "results/roster", &id])
            .ok()
            .stdout
            .contains("Every reply was the same.")
    );
    assert_eq!(
        class
            .referee(&["rerun", "results/roster", &id, "--count"])
            .code,
        2
    );
    assert_eq!(class.journalled().len(), 20);

    class
        .referee(&[
            "rerun",
            "results/roster",
            &id,
            "--count",
            "--why",
            "a backup was running",
        ])
        .ok();
    assert_eq!((class.journalled().len(), class.games().len()), (21, 20));
    assert!(
        class
            .referee(&["show", "results/roster", &id])
            .ok()
            .stdout
            .contains("a backup was running")
    );

    for kept in fs::read_dir(class.results().join("submissions")).unwrap() {
        fs::write(kept.unwrap().path().join("extra"), "").unwrap();
    }
    class
        .referee(&["rerun", "results/roster", &id])
        .assert_stops(2, "has been changed");
}
