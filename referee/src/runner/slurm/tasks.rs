//! Dividing games among tasks, and what each task asks of Slurm.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::Duration;

use referee_protocols::Limits;
use referee_tournaments::journal::Fixture;
use referee_tournaments::roster::Settings;

use crate::runner::Pace;

/// About as many cores as one person gets at a time. More tasks would only wait, and burden the
/// scheduler.
const WANTED_TASKS: usize = 200;
/// Slurm takes seconds to start a task, so each gets games enough to last this long at full clocks.
const MIN_TASK_TIME: Duration = Duration::from_secs(10 * 60);
/// Where the roster gives no `time`. Most partitions allow this much.
const MAX_TASK_TIME: Duration = Duration::from_secs(4 * 60 * 60);
/// For a task to start, test its confinement and write its files.
const SPARE_TIME: Duration = Duration::from_secs(2 * 60);
/// For the worker and its supervisors, in bytes.
const SPARE_MEMORY: u64 = 256 << 20;

/// How long tasks may and do take.
pub(super) struct Budget {
    /// The roster's `time`.
    limit: Option<Duration>,
    /// A game that fills the board at full clocks.
    full_game: Duration,
    /// A game with every allowance used.
    longest_game: Duration,
}

impl Budget {
    pub(super) fn new(settings: &Settings, minutes: Option<u32>) -> Budget {
        Budget {
            limit: minutes.map(|minutes| Duration::from_secs(u64::from(minutes) * 60)),
            full_game: settings.game_at_full_clocks().max(Duration::from_secs(1)),
            longest_game: settings.longest_game(),
        }
    }

    /// The time limit of a task. It is enough for all its games at full clocks, and for one that
    /// takes far longer.
    pub(super) fn minutes_for(&self, games: usize) -> u64 {
        let needed = self.full_game * games as u32 + self.longest_game + SPARE_TIME;
        self.limit.unwrap_or(needed).as_secs().div_ceil(60)
    }

    /// How long a match can take, if that is more than the roster's `time`.
    pub(super) fn shortfall(&self) -> Option<Duration> {
        Some(self.full_game * 2).filter(|&needed| self.limit.is_some_and(|limit| limit < needed))
    }

    /// Even, so that the two games of a pair stay together.
    fn games_within(&self, time: Duration) -> usize {
        (time.div_duration_f64(self.full_game) as usize / 2 * 2).max(2)
    }

    /// Divides the games, longest first. A match is split only if it is too long for a task, and
    /// then into pairs.
    pub(super) fn divide<'a>(
        &self,
        games: impl IntoIterator<Item = &'a Fixture>,
        pace: &Pace,
    ) -> Vec<Vec<Fixture>> {
        let most = self.games_within(
            self.limit
                .unwrap_or(MAX_TASK_TIME)
                .saturating_sub(self.longest_game + SPARE_TIME),
        );
        let mut matches: BTreeMap<_, Vec<Fixture>> = BTreeMap::new();
        for game in games {
            let part = (game.number as usize).saturating_sub(1) / most;
            matches
                .entry((match_of(game), part))
                .or_default()
                .push(game.clone());
        }
        let mut matches: Vec<Vec<Fixture>> = matches.into_values().collect();
        matches
            .iter_mut()
            .for_each(|games| games.sort_by_key(|game| game.number));
        // Among equals the ids decide, which spreads each engine's games over the tasks.
        matches
            .sort_by_cached_key(|games| (Reverse(pace.estimate(&games[0])), games[0].id.clone()));

        let total: usize = matches.iter().map(Vec::len).sum();
        let share = total
            .div_ceil(WANTED_TASKS)
            .max(self.games_within(MIN_TASK_TIME))
            .min(most);
        let mut tasks: Vec<Vec<Fixture>> = Vec::new();
        for games in matches {
            match tasks.last_mut() {
                Some(task) if task.len() + games.len() <= share => task.extend(games),
                _ => tasks.push(games),
            }
        }
        tasks
    }
}

/// What the games of one match have in common.
pub(super) fn match_of(game: &Fixture) -> (u32, &str, &str) {
    let (first, second) = (game.names.first.as_str(), game.names.second.as_str());
    (game.stage, first.min(second), first.max(second))
}

/// What a task needs with both engines at their limits. Their files are kept in memory too.
pub(super) fn mebibytes(limits: &Limits) -> u64 {
    limits
        .memory
        .saturating_add(limits.disk)
        .saturating_mul(2)
        .saturating_add(SPARE_MEMORY)
        .div_ceil(1 << 20)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use proptest::prelude::*;
    use referee_tournaments::journal::History;
    use referee_tournaments::journal::Record;
    use referee_tournaments::roster::{Engine, Roster};
    use referee_tournaments::schedule::Schedule;

    use super::*;

    fn round_robin(engines: usize, games: u32) -> Vec<Fixture> {
        let engines = (0..engines).map(|number| Engine {
            name: format!("e{number}"),
            ..Engine::default()
        });
        let mut roster = Roster::new("", engines.collect());
        roster.stages[0].games = games;
        let mut history = History::default();
        history.add(Record::Roster(roster));
        Schedule::of(&history, false).playable
    }

    #[test]
    fn a_class_of_sixty_gets_the_tasks_that_the_manual_gives() {
        let games = round_robin(60, 2);
        for (time, tasks, size, minutes) in [(None, 443, 8, 238), (Some(12 * 60), 197, 18, 720)] {
            let budget = Budget::new(&Settings::default(), time);
            let divided = budget.divide(&games, &Pace::default());
            assert_eq!(
                (divided.len(), divided[0].len(), budget.minutes_for(size)),
                (tasks, size, minutes)
            );
        }
        assert_eq!(mebibytes(&Limits::default()), 2816);
    }

    proptest! {
        #[test]
        fn each_game_is_in_one_task_with_its_pair_and_fits(
            engines in 2..12_usize,
            pairs in 1..8_u32,
            move_ms in 10..60_000_u32,
            minutes in proptest::option::of(1..600_u32),
            played in proptest::collection::vec(any::<bool>(), 1..20),
        ) {
            let mut settings = Settings::default();
            (settings.clocks.move_ms, settings.clocks.average_ms) = (Some(move_ms), Some(move_ms));
            let games = round_robin(engines, 2 * pairs);
            let missing: Vec<&Fixture> =
                games.iter().zip(played.iter().cycle()).filter(|(_, played)| !**played).map(|(game, _)| game).collect();
            let budget = Budget::new(&settings, minutes);
            let tasks = budget.divide(missing.iter().copied(), &Pace::default());

            let mut given: Vec<&Fixture> = tasks.iter().flatten().collect();
            given.sort_by_key(|game| missing.iter().position(|other| other == game));
            prop_assert_eq!(given, missing);
            let mut seen = HashSet::new();
            for task in &tasks {
                let pairs: HashSet<_> = task.iter().map(|game| (match_of(game), game.number.div_ceil(2))).collect();
                prop_assert!(pairs.into_iter().all(|pair| seen.insert(pair)));
                let fits = settings.game_at_full_clocks() * task.len() as u32
                    <= Duration::from_secs(60 * budget.minutes_for(task.len()));
                prop_assert!(fits || (task.len() <= 2 && budget.shortfall().is_some()));
            }
        }
    }
}
