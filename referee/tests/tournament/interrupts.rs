//! The referee's own troubles cost no engine a game, and lose no finished one.

use std::process::Child;
use std::time::Duration;

use rand::{Rng, SeedableRng};
use rustix::process::Signal;

use crate::class::{Class, TIERS, for_each_at_once};
use crate::support::{REFEREE, Ran, signal, wait_until};

/// Two engines that think for a second of their three, and then resign, with a child that would run
/// for ever.
fn thinkers(tier: &str) -> Class {
    let class = Class::in_tier(tier, "[limits]\nmove = '3s'");
    let body = format!(
        "read -r q; setsid sleep {} & sleep 1; echo loss",
        class.mark()
    );
    class.script("a", &body).script("b", &body);
    class
}

fn start_and_wait_for_the_second_game(class: &Class) -> Child {
    let referee = class.start();
    wait_until("the second game is on", || {
        class.games_so_far() == 1 && class.marked_processes() > 0
    });
    referee
}

fn assert_ends_fairly(class: &Class) {
    class.assert_nothing_is_left();
    class.run();
    let reasons: Vec<_> = class
        .journalled()
        .iter()
        .map(|game| game["verdict"]["reason"].clone())
        .collect();
    assert_eq!(reasons, ["resigned", "resigned"]);
}

#[test]
fn ctrl_c_sigterm_and_a_closed_terminal_stop_the_run_with_130() {
    for_each_at_once(&[Signal::INT, Signal::TERM, Signal::HUP], |&stop| {
        let class = thinkers("full");
        let referee = start_and_wait_for_the_second_game(&class);
        signal(&referee, stop);
        Ran::from(referee.wait_with_output().unwrap())
            .assert_stops(130, "Every finished game is kept");
        assert!(class.results().join("standings.json").exists());
        assert_ends_fairly(&class);
    });
}

#[test]
fn no_engine_survives_kill_9_in_any_tier() {
    for_each_at_once(&[&TIERS[..], &["off"]].concat(), |tier| {
        let class = thinkers(tier);
        let mut referee = start_and_wait_for_the_second_game(&class);
        referee.kill().unwrap();
        referee.wait().unwrap();
        assert_ends_fairly(&class);
    });
}

#[test]
fn a_game_is_played_again_after_ctrl_z_or_sigstop() {
    for_each_at_once(&[Signal::TSTP, Signal::STOP], |&pause| {
        let class = thinkers("full");
        let referee = class.start();
        wait_until("a game is on", || class.marked_processes() > 0);
        signal(&referee, pause);
        std::thread::sleep(Duration::from_secs(4));
        signal(&referee, Signal::CONT);
        assert!(
            Ran::from(referee.wait_with_output().unwrap())
                .ok()
                .stderr
                .contains("will be played again")
        );
        assert_ends_fairly(&class);
    });
}

#[test]
fn sigusr1_stops_after_the_game_in_progress() {
    let class = thinkers("full");
    let referee = class.start();
    wait_until("a game is on", || class.marked_processes() > 0);
    signal(&referee, Signal::USR1);
    Ran::from(referee.wait_with_output().unwrap())
        .assert_stops(130, "Stopping after the games in progress");
    assert_eq!(class.journalled().len(), 1);
}

#[test]
fn a_second_run_is_refused_and_a_reader_is_not() {
    let class = thinkers("full");
    let referee = start_and_wait_for_the_second_game(&class);
    signal(&referee, Signal::STOP);
    let (second, reader) = (
        class.referee(&["run", "roster.toml"]),
        class.referee(&["standings", "results/roster"]),
    );
    signal(&referee, Signal::CONT);
    Ran::from(referee.wait_with_output().unwrap()).ok();
    assert_eq!((second.code, reader.code), (3, 0), "{second:?} {reader:?}");
}

fn random_players(settings: &str, count: usize) -> Class {
    let class = Class::new(settings);
    (0..count).for_each(|number| _ = class.builtin(&format!("e{number}"), "random"));
    class
}

/// Each game's id, result and moves, which the seeds fix.
fn outcomes(class: &Class) -> Vec<String> {
    let tell = |game: &serde_json::Value| {
        let answers: Vec<_> = game["exchanges"]
            .as_array()
            .unwrap()
            .iter()
            .map(|exchange| &exchange["answer"])
            .collect();
        format!(
            "{} {} {answers:?}",
            game["fixture"]["id"], game["verdict"]["result"]
        )
    };
    let mut outcomes: Vec<String> = class.journalled().iter().map(tell).collect();
    outcomes.sort();
    outcomes
}

fn unbroken(count: usize) -> Vec<String> {
    let class = random_players("", count);
    class.run();
    outcomes(&class)
}

/// `REFEREE_TEST_KILLS` asks for a longer trial.
#[test]
fn kills_at_random_moments_lose_nothing_and_count_nothing_twice() {
    let kills: usize =
        std::env::var("REFEREE_TEST_KILLS").map_or(12, |kills| kills.parse().unwrap());
    let engines = 4 + 2 * kills.isqrt();
    let expected = unbroken(engines);
    let class = random_players("", engines);
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    let mut before = Vec::new();
    for _ in 0..kills {
        let mut referee = class.start();
        std::thread::sleep(Duration::from_micros(random.random_range(0..150_000)));
        referee.kill().unwrap();
        referee.wait().unwrap();
        if !before.is_empty() || class.games_so_far() > 0 {
            let after = class.journalled();
            assert!(after.starts_with(&before));
            before = after;
        }
    }
    eprintln!(
        "{} of {} games were played between the kills",
        before.len(),
        expected.len()
    );
    class.run();
    assert_eq!(outcomes(&class), expected);
}

#[test]
fn a_torn_last_line_is_set_aside_and_its_game_is_played_again() {
    let class = random_players("", 3);
    class.run();
    let (whole, journal) = (outcomes(&class), class.results().join("journal.jsonl"));
    let file = std::fs::OpenOptions::new()
        .write(true)
        .open(&journal)
        .unwrap();
    file.set_len(file.metadata().unwrap().len() - 100).unwrap();
    assert!(class.run().stderr.contains("set aside"));
    assert_eq!(outcomes(&class), whole);
}

#[test]
fn a_lack_of_descriptors_or_of_room_for_the_journal_stops_the_run_with_3() {
    let expected = unbroken(4);
    for_each_at_once(
        &[
            ("-n 8", "ulimit -n"),
            ("-n 40", "ulimit -n"),
            ("-f 20", "journal"),
        ],
        |(limit, words)| {
            let class = random_players("[limits]\ndisk = '4KiB'", 4);
            let script = format!("ulimit {limit}; exec \"$0\" run roster.toml");
            Ran::from(
                class
                    .command("sh")
                    .args(["-c", &script, REFEREE])
                    .output()
                    .unwrap(),
            )
            .assert_stops(3, words);
            class.run();
            assert_eq!(outcomes(&class), expected);
        },
    );
}

#[test]
#[ignore = "needs Linux with user namespaces"]
fn a_full_temporary_folder_costs_no_engine_a_game() {
    let class = Class::in_tier("basic", "");
    let body = "read -r q; head -c 3000000 /dev/zero >table || exit; echo loss";
    class.script("a", body).script("b", body);
    let script = "mount -t tmpfs -o size=2m tmpfs \"$TMPDIR\" && exec \"$0\" run roster.toml -j1";
    Ran::from(
        class
            .command("unshare")
            .args(["--map-root-user", "--mount", "sh", "-c", script, REFEREE])
            .output()
            .unwrap(),
    )
    .assert_stops(3, "free some disk space");
    assert_ends_fairly(&class);
}
