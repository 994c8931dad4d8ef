//! One core each, frozen in between, and no loss to a busy machine.

use crate::class::{Class, ONE_MOVE, TIERS, assert_verdict, for_each_at_once};
use crate::support::{Background, REFEREE, Ran};

const SPIN: &str = "while :; do :; done";

#[test]
fn an_engine_and_its_children_stand_still_while_the_opponent_thinks() {
    for_each_at_once(&TIERS, |tier| {
        let class = Class::in_tier(tier, "");
        let ticker = "setsid sh -c 'while sleep 0.02; do echo >>ticks; done' & until [ -s ticks ]; do sleep 0.02; done";
        class.script(
            "busy",
            &format!("{ticker}; read -r q; : >ticks; echo '(4 4 nil)'; read -r q; wc -l <ticks; echo loss"),
        );
        class
            .script(
                "slow",
                "read -r q; [ \"$q\" = nil ] && echo loss; sleep 2; echo '(5 5 nil)'",
            )
            .run();
        let ticks: u32 = class.log_of("busy").trim().parse().unwrap();
        assert!(ticks < 20, "{ticks} of 100 ticks in the {tier} tier");
    });
}

#[test]
fn an_engine_that_answers_at_once_and_then_thinks_on_is_frozen_too() {
    for_each_at_once(&TIERS, |tier| {
        let class = Class::in_tier(tier, "");
        let moves = "read -r q; echo '(4 4 nil)'; read -r q; echo '(4 5 nil)'";
        let ticker = "while sleep 0.02; do echo >>ticks; done &";
        class.script(
            "busy",
            &format!(": >ticks; {moves}; {ticker} read -r q; wc -l <ticks; echo loss"),
        );
        let slow = "read -r q; [ \"$q\" = nil ] && echo loss; echo '(5 5 nil)'; read -r q; sleep 2; echo '(6 6 nil)'";
        class.script("slow", slow).run();
        let ticks: u32 = class.log_of("busy").trim().parse().unwrap();
        assert!(ticks < 20, "{ticks} of 100 ticks in the {tier} tier");
    });
}

#[test]
fn both_engines_of_a_game_have_the_same_one_core() {
    let class = Class::new("");
    let body = format!("grep Cpus_allowed_list /proc/self/status; {ONE_MOVE}");
    class.script("a", &body).script("b", &body).run();
    assert_eq!(class.log_of("a"), class.log_of("b"));
    assert!(
        class
            .log_of("a")
            .split_whitespace()
            .nth(1)
            .unwrap()
            .parse::<u32>()
            .is_ok()
    );
}

#[test]
fn cpu_time_counts_children_and_not_sleep() {
    for_each_at_once(&["full", "off"], |tier| {
        let class = Class::in_tier(tier, "");
        // The child spins until the kernel ends it, after one second of CPU time.
        let body = format!(
            "read -r q; sleep 1; echo '(4 4 nil)'; read -r q; (ulimit -t 1; {SPIN}); echo '(4 5 nil)'"
        );
        class
            .script("timed", &body)
            .script(
                "other",
                "read -r q; [ \"$q\" = nil ] && echo loss; echo '(1 1 nil)'; read -r q; echo loss",
            )
            .run();
        let moves = class.game("timed", "other")["moves"].clone();
        let [asleep, spinning] =
            [0, 2].map(|index| ["ms", "cpu_ms"].map(|key| moves[index][key].as_f64().unwrap()));
        assert!(
            asleep[0] > 500.0 && asleep[1] < 300.0 && (700.0..1500.0).contains(&spinning[1]),
            "{moves}"
        );
    });
}

#[test]
#[ignore = "needs cc"]
fn an_engine_that_wakes_itself_loses() {
    let class = Class::new("");
    class.file("waker.c", include_str!("engines/waker.c"));
    class
        .script(
            "slow",
            "read -r q; [ \"$q\" = nil ] && echo loss; sleep 3; echo '(5 5 nil)'",
        )
        .run();
    assert_verdict(
        &class.game("waker", "slow"),
        "0-1",
        "resources",
        "woke itself",
    );
}

/// Runs the referee on one core, which `SPIN` keeps busy too.
fn run_beside_a_busy_process(class: &Class) -> Ran {
    let core = rustix::thread::sched_getcpu().to_string();
    let _busy = Background(
        class
            .command("taskset")
            .args(["-c", &core, "sh", "-c", &format!("ulimit -t 120; {SPIN}")])
            .spawn()
            .unwrap(),
    );
    class
        .command("taskset")
        .args(["-c", &core, REFEREE, "run", "roster.toml"])
        .output()
        .unwrap()
        .into()
}

/// Adds an engine that takes `ms` of its own time over its first move, in one of the ways of
/// `timed.c`.
fn add_timed(class: &Class, name: &str, way: &str, ms: u32) {
    if !class.path("class/timed/timed").exists() {
        let source = class.write("class/timed/timed.c", include_str!("engines/timed.c"));
        let mut cc = class.command("cc");
        cc.args(["-pthread", "-o", "timed/timed"]).arg(source);
        Ran::from(cc.output().unwrap()).ok();
    }
    class.engine(
        name,
        &format!("path = 'timed'\ncommand = './timed {way} {ms}'"),
    );
}

#[test]
#[ignore = "needs cc"]
fn load_causes_no_loss_and_no_replay_and_an_endless_loop_still_loses() {
    for_each_at_once(&["full", "no-namespaces", "basic", "off"], |tier| {
        let class = Class::in_tier(tier, "[limits]\nmove = '200ms'");
        add_timed(&class, "careful", "work", 170);
        add_timed(&class, "endless", "work", 600_000);
        let ran = run_beside_a_busy_process(&class).ok();
        assert!(!ran.stderr.contains("played again"), "{ran:?}");
        assert_verdict(&class.game("endless", "careful"), "0-1", "move-time", "");
        let game = class.game("careful", "endless");
        assert_verdict(&game, "1-0", "move-time", "");
        let [ms, wall_ms] = ["ms", "wall_ms"].map(|key| game["moves"][0][key].as_f64().unwrap());
        assert!(ms <= 200.0 && wall_ms > 200.0, "{tier}: {game}");
        assert_eq!(game["starved"], true, "{tier}");
    });
}

#[test]
#[ignore = "needs cc"]
fn threads_children_and_sleep_are_all_charged_on_a_busy_core() {
    let ways = [
        "threads",
        "children",
        "discarded-children",
        "sleep",
        "naps",
        "threads-and-naps",
    ];
    for_each_at_once(&ways, |way| {
        let class = Class::new("[limits]\nmove = '300ms'");
        // The referee may be slow to see when a sleep begins and ends.
        add_timed(&class, "late", way, if *way == "sleep" { 900 } else { 450 });
        class.script("other", ONE_MOVE);
        run_beside_a_busy_process(&class).ok();
        let game = class.game("late", "other");
        assert_eq!(game["reason"], "move-time", "{way}: {game}");
    });
}

#[test]
#[ignore = "needs cc"]
fn threads_children_and_sleep_lose_nothing_to_a_busy_core() {
    let class = Class::new("[limits]\nmove = '500ms'");
    add_timed(&class, "threads", "threads", 350);
    add_timed(&class, "children", "children", 250);
    add_timed(&class, "sleep", "sleep", 350);
    run_beside_a_busy_process(&class).ok();
    for game in class.games() {
        assert_verdict(&game, "0-1", "resigned", "");
    }
}

#[test]
#[ignore = "needs cc"]
fn an_engine_that_watches_the_wall_clock_on_a_busy_core_is_marked_as_starved() {
    let class = Class::new("");
    add_timed(&class, "watcher", "wall-clock", 400);
    add_timed(&class, "other", "work", 0);
    run_beside_a_busy_process(&class).ok();
    let record = &class.journalled()[0];
    let side = if record["fixture"]["names"]["first"] == "watcher" {
        "first"
    } else {
        "second"
    };
    assert_eq!(record["players"][side]["starved"], true, "{record}");
}

#[test]
fn waiting_counts_neither_towards_the_average_nor_towards_start_up() {
    // Uses that many milliseconds of CPU time.
    let work = "work() { read -r start _ </proc/self/schedstat; \
        while read -r now _ </proc/self/schedstat && [ $((now - start)) -lt ${1}000000 ]; do :; done; }";
    let class = Class::new("[limits]\naverage = '60ms'\nstartup = '300ms'");
    for (name, row) in [("a", 1), ("b", 2)] {
        let play = format!(
            "while read -r q; do work 35; m=$((m+1)); [ $m = 5 ] && end=win; echo \"({row} $m ${{end:-nil}})\"; done"
        );
        class.script(name, &format!("{work}; work 200; {play}"));
    }
    run_beside_a_busy_process(&class).ok();
    assert_verdict(&class.game("a", "b"), "1-0", "five", "");
    assert_verdict(&class.game("b", "a"), "1-0", "five", "");
}
