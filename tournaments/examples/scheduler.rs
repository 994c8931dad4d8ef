//! Prints how busy the real planner and queue keep many cores, in each format.
//!
//! `cargo run --release -p referee-tournaments --example scheduler`
//!
//! Time is simulated. An engine's mean time for a game is log-normal, and so is each game's time
//! about that mean, up to what the default clocks allow.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::io::{self, Write};
use std::time::Duration;

use referee_protocols::{Answer, BySide, Reply, Side, Tier};
use referee_tournaments::digest::Digest;
use referee_tournaments::formats::{Format, Stage};
use referee_tournaments::journal::{Exchange, Fixture, GameRecord, History, Record, Venue};
use referee_tournaments::roster::{Engine, Roster, Source};
use referee_tournaments::schedule::{Pace, Queue, Schedule};

/// The median of the engines' means, in seconds of thinking in a game.
const MEDIAN: f64 = 30.0;
/// Standard deviations of the logarithm: between engines, and between one engine's games.
const BETWEEN_ENGINES: f64 = 1.2;
const BETWEEN_GAMES: f64 = 0.5;
/// 32 moves at 20 s.
const MAX_THINKING: f64 = 640.0;
const SEEDS: u64 = 3;

fn main() -> io::Result<()> {
    let stage = |format| Stage {
        format,
        ..Stage::default()
    };
    let opponents = |count| Stage {
        opponents: Some(count),
        ..Stage::default()
    };
    let groups = stage(Format::Groups { size: 10 });
    let divisions = stage(Format::Divisions);
    let cases = [
        ("Round robin", 300, vec![stage(Format::RoundRobin)]),
        ("`opponents = 20`", 300, vec![opponents(20)]),
        ("`opponents = 20`", 1000, vec![opponents(20)]),
        ("`opponents = 40`", 1000, vec![opponents(40)]),
        ("Groups of 10, then divisions", 300, vec![groups, divisions]),
        (
            "Gauntlet of 5 baselines",
            300,
            vec![stage(Format::Gauntlet)],
        ),
        ("Swiss", 300, vec![stage(Format::Swiss { rounds: None })]),
        (
            "Knockout",
            300,
            vec![stage(Format::Knockout { tie_break_pairs: 2 })],
        ),
    ];
    let mut out = io::stdout().lock();
    writeln!(out, "| Format | Engines | Games | 64 cores | 1,000 cores |")?;
    writeln!(out, "| --- | --- | --- | --- | --- |")?;
    for (title, engines, stages) in cases {
        let roster = |seed| roster(engines, &stages, seed);
        let mut cells = Vec::new();
        let mut games = 0;
        for cores in [64, 1000] {
            let runs: Vec<Run> = (0..SEEDS)
                .map(|seed| simulate(roster(seed), cores))
                .collect();
            let mean =
                |share: fn(&Run) -> f64| 100.0 * runs.iter().map(share).sum::<f64>() / SEEDS as f64;
            cells.push(format!(
                "{:.1}% ({:.0}%)",
                mean(|run| run.busy),
                mean(|run| run.ceiling)
            ));
            games = runs[0].games;
        }
        writeln!(
            out,
            "| {title} | {engines} | {games} | {} |",
            cells.join(" | ")
        )?;
    }
    Ok(())
}

fn roster(engines: u32, stages: &[Stage], seed: u64) -> Roster {
    let engine = |number| Engine {
        name: format!("engine-{seed}-{number}"),
        source: Source::Builtin(format!("alphabeta:{number}")),
        baseline: stages[0].format == Format::Gauntlet && number < 5,
        ..Engine::default()
    };
    let mut roster = Roster::new("Simulation", (0..engines).map(engine).collect());
    roster.stages = stages.to_vec();
    roster
}

struct Run {
    games: usize,
    /// The share of the cores' time that went to games.
    busy: f64,
    /// No order of play could do better, since the run lasts as long as its longest game.
    ceiling: f64,
}

/// As `run` does, it plans again only when a core is free and no game is waiting.
fn simulate(roster: Roster, cores: usize) -> Run {
    let mut history = History::default();
    history.add(Record::Roster(roster));
    let (mut queue, mut given) = (Queue::new(Pace::default()), HashSet::new());
    let mut playing: BTreeMap<Reverse<(Duration, Digest)>, GameRecord> = BTreeMap::new();
    let (mut now, mut worked, mut longest) = (Duration::ZERO, Duration::ZERO, Duration::ZERO);
    let mut is_all_planned = false;
    loop {
        if !is_all_planned && !queue.has_any(|_| true) {
            let mut schedule = Schedule::of(&history, false);
            let has_matches_to_come = history
                .roster()
                .stages
                .iter()
                .any(|stage| matches!(stage.format, Format::Knockout { .. }));
            is_all_planned = schedule.later_games == 0 && !has_matches_to_come;
            (schedule.line_ups.into_iter())
                .for_each(|line_up| history.add(Record::LineUp(line_up)));
            schedule.playable.retain(|game| given.insert(game.key()));
            queue.add(schedule.playable);
        }
        while playing.len() < cores
            && let Some(fixture) = queue.next(|_| true)
        {
            let game = game(&fixture, history.roster());
            playing.insert(Reverse((now + length(&game), fixture.key())), game);
        }
        let Some((Reverse((end, _)), game)) = playing.pop_last() else {
            break;
        };
        (now, worked, longest) = (end, worked + length(&game), longest.max(length(&game)));
        queue.note(&game, length(&game));
        history.add(Record::Game(game));
    }
    let per_core = worked.as_secs_f64() / cores as f64;
    Run {
        games: history.games().len(),
        busy: per_core / now.as_secs_f64(),
        ceiling: (per_core / longest.as_secs_f64()).min(1.0),
    }
}

fn length(game: &GameRecord) -> Duration {
    let BySide { first, second } = game.thinking_times();
    first + second
}

/// A record that holds only each side's time, and a win for the one that thought longer.
fn game(fixture: &Fixture, roster: &Roster) -> GameRecord {
    let exchange = |side: Side| {
        let name = &*fixture.names[side];
        let spread =
            BETWEEN_ENGINES * normal(&[name]) + BETWEEN_GAMES * normal(&[name, &fixture.id]);
        Exchange {
            side,
            answer: Reply::Loss.into(),
            us: ((MEDIAN * spread.exp()).min(MAX_THINKING) * 1e6) as u64,
            cpu_us: 0,
            waited_us: 0,
            effect: None,
        }
    };
    let exchanges = Side::BOTH.map(exchange);
    let mut judge = (fixture.judge(&roster.settings)).expect("there is no opening");
    let loser = if exchanges[0].us < exchanges[1].us {
        Side::First
    } else {
        Side::Second
    };
    while let Some(prompt) = judge.prompt() {
        let answer: Answer = match judge.position().legal_moves().pop() {
            Some(played) if prompt.side != loser => Reply::Move {
                played,
                claims_win: false,
            }
            .into(),
            _ => Reply::Loss.into(),
        };
        (judge.hear(&answer, Duration::ZERO)).expect("a built-in game has no errors");
    }
    let venue = Venue {
        host: "simulated".into(),
        cpu: "simulated".into(),
        confinement: Tier::Full,
    };
    GameRecord {
        fixture: fixture.clone(),
        exchanges: exchanges.to_vec().into(),
        verdict: judge.verdict().expect("the game is over").clone().into(),
        players: BySide::default(),
        venue: venue.into(),
        finished_at: 0,
        rerun: None,
    }
}

/// A standard normal number that `words` fix, as the sum of twelve uniform ones.
fn normal(words: &[&str]) -> f64 {
    let uniform = |draw: u8| {
        let parts = words
            .iter()
            .map(|word| word.as_bytes().to_vec())
            .chain([vec![draw]]);
        f64::from(Digest::of(parts).0 as u32) / f64::from(u32::MAX)
    };
    (0..12).map(uniform).sum::<f64>() - 6.0
}
