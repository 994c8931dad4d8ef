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
    let class = Class::alone("");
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

#[test]
#[ignore = "needs cc"]
fn an_engine_that_crowds_its_own_core_earns_no_replay() {
    let class = Class::alone("[limits]\nmove = '1s'");
    class
        .file("crowder.c", include_str!("engines/crowder.c"))
        .script(
            "forker",
            &format!("read -r q; ({SPIN}) & ({SPIN}) & {SPIN}"),
        );
    class.run();
    assert_verdict(&class.game("crowder", "forker"), "0-0", "move-time", "");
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

#[test]
fn a_loss_on_time_on_an_overloaded_machine_is_played_again_and_then_stops_the_run() {
    let count_to = |limit| {
        format!(
            "while read -r q; do n=0; while [ $n -lt {limit} ]; do n=$((n+1)); done; m=$((m+1)); echo \"($ROW $m nil)\"; done"
        )
    };
    for (limit, body) in [
        ("move = '500ms'", format!("read -r q; {SPIN}")),
        ("average = '10ms'", count_to(50_000)),
    ] {
        let class = Class::alone(&format!("[limits]\n{limit}"));
        class
            .script("a", &format!("ROW=1; {body}"))
            .script("b", &format!("ROW=2; {body}"));
        let ran = run_beside_a_busy_process(&class);
        ran.assert_stops(
            3,
            "stopped after 4 tries, because the machine was overloaded",
        );
        assert_eq!(
            (
                ran.stderr.matches("will be played again").count(),
                class.journalled().len()
            ),
            (3, 0)
        );
    }
}

#[test]
fn an_engine_that_sleeps_past_its_deadline_loses_even_on_a_busy_machine() {
    let class = Class::alone("[limits]\nmove = '1s'");
    class
        .script("sleeper", "read -r q; sleep 9")
        .script("other", ONE_MOVE);
    run_beside_a_busy_process(&class).ok();
    assert_verdict(&class.game("sleeper", "other"), "0-1", "move-time", "");
}
