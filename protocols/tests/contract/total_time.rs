//! A total for the game, with and without an increment.

use std::time::Duration;

use referee_protocols::{Answer, BySide, Clocks, EngineEnv, Judge, Reply, Rules, Side, Verdict};

fn with_increment(total_ms: u32, increment_ms: u32) -> Clocks {
    Clocks {
        increment_ms: Some(increment_ms),
        ..Clocks::per_game(total_ms)
    }
}

fn reply(line: &str) -> Answer {
    Reply::parse(line.as_bytes()).unwrap().into()
}

/// The first player makes five in a row, taking these microseconds over its moves.
fn win_taking(clocks: Clocks, times_us: [u64; 5]) -> Verdict {
    let mut judge = Judge::new(Rules::default().start().unwrap(), clocks);
    for (column, us) in (1..).zip(times_us) {
        for (row, us) in [(4, us), (1, 0)] {
            let answer = reply(&format!("({row} {column} nil)"));
            judge.hear(&answer, Duration::from_micros(us)).unwrap();
        }
    }
    judge.verdict().unwrap().clone()
}

#[test]
fn a_total_has_no_tolerance_and_lifts_the_other_limits() {
    let clocks = Clocks::per_game(180_000);
    let in_time = win_taking(clocks, [100_000_000, 0, 0, 0, 80_000_000]);
    assert_eq!(in_time.reason, "five");
    let late = win_taking(clocks, [100_000_000, 0, 0, 0, 80_000_001]);
    assert_eq!(late.fault_of(Side::First, None), Some("total-time"));
    assert_eq!(late.result.winner(), Some(Side::Second));
    let told = late.explain(&Rules::default(), &clocks, BySide::new("ada", "bob"));
    let start = "ada used up its 180 s for the game on move 9, which it began with 80 s left";
    assert!(told.starts_with(start), "{told}");
}

#[test]
fn an_increment_comes_after_the_move() {
    let reason = |times_us| win_taking(with_increment(1, 2), times_us).reason;
    assert_eq!(reason([1000, 2000, 2000, 2000, 2000]), "five");
    assert_eq!(reason([0, 0, 0, 0, 9000]), "five");
    assert_eq!(reason([1001, 0, 0, 0, 0]), "total-time");
    assert_eq!(reason([0, 0, 0, 0, 9001]), "total-time");
}

#[test]
fn the_limit_that_passes_first_names_the_verdict() {
    let clocks = Clocks {
        move_ms: Some(4),
        average_ms: Some(1),
        ..Clocks::per_game(10)
    };
    let reason = |times_us| win_taking(clocks, times_us).reason;
    assert_eq!(reason([0, 11_000, 0, 0, 0]), "move-time");
    assert_eq!(reason([4000, 4000, 5000, 0, 0]), "total-time");
    assert_eq!(reason([4000, 4000, 0, 0, 0]), "average-time");
}

#[test]
fn a_second_player_that_is_late_for_its_walkover_is_out_of_time() {
    let mut judge = Judge::new(Rules::default().start().unwrap(), Clocks::per_game(10));
    let late = reply("(4 4 nil)");
    for _ in Side::BOTH {
        judge.hear(&late, Duration::from_millis(11)).unwrap();
    }
    let verdict = judge.verdict().unwrap();
    assert_eq!(verdict.result.to_string(), "0-0");
    assert_eq!(
        verdict.fault_of(Side::Second, Some(&late)),
        Some("total-time")
    );
}

#[test]
fn an_engine_that_knows_only_the_older_variables_keeps_to_a_total() {
    let with_move = Clocks {
        move_ms: Some(30_000),
        ..Clocks::per_game(64_000)
    };
    for (clocks, told) in [
        (Clocks::per_game(64_000), ["2000", "2000", "total"]),
        (with_increment(34_000, 2000), ["3000", "3000", "total"]),
        (with_increment(100, 2000), ["100", "100", "total"]),
        (with_move, ["30000", "2000", "move total"]),
    ] {
        let engine_env = EngineEnv {
            clocks,
            ..EngineEnv::default()
        };
        let variables = engine_env.to_variables();
        let variable = |wanted: &str| {
            let found = variables.iter().find(|(name, _)| *name == wanted);
            found.map(|(_, value)| value.clone())
        };
        let names = ["REFEREE_MOVE_MS", "REFEREE_AVERAGE_MS", "REFEREE_LIMITS"];
        assert_eq!(names.map(|name| variable(name).unwrap()), told);
        assert_eq!(EngineEnv::from_variables(variable), Ok(engine_env));

        let pace = Duration::from_millis(told[1].parse().unwrap());
        assert!((0..32).all(|moves| clocks.time_left(moves, pace * moves) >= Some(pace)));
    }
}
