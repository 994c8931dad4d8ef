//! The order of play: the games likely to be longest first, so that no core is left with one at the
//! end.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use referee_protocols::{BySide, Side};

use crate::digest::Digest;
use crate::journal::{Fixture, GameRecord};

/// How long each engine thinks in a game, as far as its games so far show.
#[derive(Clone, Default)]
pub struct Pace {
    by_version: HashMap<Digest, Mean>,
    everyone: Mean,
}

#[derive(Clone, Copy, Default)]
struct Mean {
    total: Duration,
    count: u32,
}

impl Mean {
    fn add(&mut self, time: Duration) {
        (self.total, self.count) = (self.total.saturating_add(time), self.count + 1);
    }

    fn get(&self) -> Option<Duration> {
        self.total.checked_div(self.count)
    }

    /// Higher for few games. They may have been unusually short, as the first to end always are.
    fn upper_bound(&self) -> Option<Duration> {
        let margin = 1.0 + 3.0 / f64::from(self.count).sqrt();
        let seconds = self.get()?.as_secs_f64() * margin;
        Some(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
    }
}

impl Pace {
    pub fn of(records: &[GameRecord]) -> Pace {
        let mut pace = Pace::default();
        records.iter().for_each(|record| pace.note(record));
        pace
    }

    pub fn note(&mut self, record: &GameRecord) {
        let times = record.thinking_times();
        for side in Side::BOTH {
            let time = times[side];
            self.by_version
                .entry(record.fixture.versions[side])
                .or_default()
                .add(time);
            self.everyone.add(time);
        }
    }

    /// How many of a game's engines have yet to play, and how long it should take. Longer games
    /// compare as greater.
    pub fn estimate(&self, fixture: &Fixture) -> (usize, Duration) {
        let known = Side::BOTH.map(|side| {
            self.by_version
                .get(&fixture.versions[side])
                .and_then(Mean::get)
        });
        let times = known.map(|time| time.or(self.everyone.get()).unwrap_or_default());
        (
            known.iter().filter(|time| time.is_none()).count(),
            times[0].saturating_add(times[1]),
        )
    }

    /// Greater for a game that could run longer: one with more engines that have yet to play, and
    /// then by its slower engine, whose time varies most.
    fn priority(&self, fixture: &Fixture) -> impl Ord + use<> {
        let bound = |side| self.by_version.get(&fixture.versions[side])?.upper_bound();
        let [one, other] = Side::BOTH.map(|side| bound(side).unwrap_or(Duration::MAX));
        (one.max(other), one.min(other))
    }
}

pub struct Queue {
    /// The next game is last.
    waiting: Vec<Arc<Fixture>>,
    pace: Pace,
    /// The time that a game takes beyond its engines' thinking.
    overhead: Mean,
    unfinished: usize,
    finished_since_sorting: usize,
}

impl Queue {
    pub fn new(pace: Pace) -> Queue {
        Queue {
            waiting: Vec::new(),
            pace,
            overhead: Mean::default(),
            unfinished: 0,
            finished_since_sorting: 0,
        }
    }

    /// Games with the same priority are played in the order of arrival.
    pub fn add(&mut self, fixtures: Vec<Fixture>) {
        if !fixtures.is_empty() {
            self.unfinished += fixtures.len();
            self.waiting
                .splice(..0, fixtures.into_iter().rev().map(Arc::new));
            self.sort();
        }
    }

    /// The longest game that can start at once.
    pub fn next(&mut self, can_start: impl Fn(&Fixture) -> bool) -> Option<Arc<Fixture>> {
        let place = self
            .waiting
            .iter()
            .rposition(|fixture| can_start(fixture))?;
        Some(self.waiting.remove(place))
    }

    pub fn has_any(&self, can_start: impl Fn(&Fixture) -> bool) -> bool {
        self.waiting().any(can_start)
    }

    /// In the order of play.
    pub fn waiting(&self) -> impl Iterator<Item = &Fixture> {
        self.waiting.iter().rev().map(Arc::as_ref)
    }

    /// Learns from a game that took `elapsed` in all.
    pub fn note(&mut self, record: &GameRecord, elapsed: Duration) {
        self.pace.note(record);
        let BySide { first, second } = record.thinking_times();
        (self.overhead).add(elapsed.saturating_sub(first).saturating_sub(second));
        self.unfinished -= 1;
        self.finished_since_sorting += 1;
        // Often while few are left, which is when the order matters, and seldom while sorting is
        // slow.
        if self.finished_since_sorting > self.waiting.len() / 50 {
            self.sort();
        }
    }

    /// The time that the unfinished games should take on one core. Those in progress count as half
    /// an average one.
    pub fn work_left(&self) -> Option<Duration> {
        let overhead = self.overhead.get()?;
        let sample = self.waiting.iter().step_by(self.waiting.len() / 200 + 1);
        let mut waiting = Mean::default();
        sample.for_each(|fixture| waiting.add(self.pace.estimate(fixture).1));
        let in_progress = (self.unfinished - self.waiting.len()) as u32;
        let for_waiting = (waiting.get().unwrap_or_default().saturating_add(overhead))
            .saturating_mul(self.waiting.len() as u32);
        Some(for_waiting.saturating_add(self.pace.everyone.get()?.saturating_mul(in_progress)))
    }

    fn sort(&mut self) {
        self.waiting
            .sort_by_cached_key(|fixture| self.pace.priority(fixture));
        self.finished_since_sorting = 0;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::Stage;
    use crate::roster::{Engine, Roster};
    use crate::schedule::single_game;

    #[test]
    fn unknown_engines_go_first_and_then_the_games_that_could_run_longest() {
        // Each engine's version, its mean in seconds, and the number of games behind that.
        let known = [(1, 100, 36), (2, 60, 36), (3, 1, 36), (4, 50, 1)];
        let mut pace = Pace::default();
        for (version, seconds, count) in known {
            let total = Duration::from_secs(seconds) * count;
            (pace.by_version).insert(Digest(version), Mean { total, count });
        }
        let (settings, anyone) = (Roster::new("", Vec::new()).settings, Engine::default());
        let anyone = BySide::new(&anyone, &anyone);
        let game = |[first, second]: [u64; 2]| Fixture {
            versions: BySide::new(Digest(first), Digest(second)),
            ..single_game(0, &Stage::default(), &settings, anyone, 1)
        };
        let order = [[8, 9], [3, 9], [4, 3], [1, 2], [3, 1], [2, 2], [3, 3]];

        let mut queue = Queue::new(pace);
        queue.add(order.into_iter().rev().map(game).collect());
        assert!(queue.waiting().eq(&order.map(game)));
    }
}
