//! The one writer of a tournament's journal: it plans games from the journal, and appends their results to it.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;
use std::time::{Duration, Instant};

use referee_protocols::BySide;
use referee_tournaments::digest::Digest;
use referee_tournaments::journal::{Fixture, GameRecord, History, Journal, Record};
use referee_tournaments::schedule::{Schedule, Tournament, changes};
use referee_tournaments::standings::Standings;

use super::{Event, GameSource, Pace, Runner, Setup, results_folder};
use crate::class::Class;
use crate::driver::Played;
use crate::error::CliError;
use crate::submission::Store;

/// How stale the standings files may get during a run.
const MAX_STANDINGS_AGE: Duration = Duration::from_secs(30);

/// What a session shows while it runs.
pub(crate) enum Progress<'a> {
    /// New games can be played. The numbers are of games with a result, playable now, and expected in later rounds.
    Planned {
        done: usize,
        now: usize,
        later: usize,
    },
    Finished(&'a GameRecord),
    Note(&'a str),
    Warning(&'a str),
    TimeLeft(Option<Duration>),
}

pub(super) struct Options {
    pub(super) regroup: bool,
    /// The folder will be deleted, so it gets no logs, standings or report.
    pub(super) is_temporary: bool,
}

pub(super) struct Session<'a> {
    class: &'a Class,
    folder: &'a Path,
    options: Options,
    show: &'a mut dyn FnMut(Progress<'_>),
    journal: Journal,
    history: History,
    /// The keys of the games that the runner has been given, and has not finished.
    given: HashSet<Digest>,
    /// Whether a result has come since the last plan.
    is_plan_stale: bool,
    warnings_shown: BTreeSet<String>,
    standings_written: Instant,
}

impl<'a> Session<'a> {
    /// Says what the class's changes mean, keeps the submissions, and then the roster that names them.
    pub(super) fn begin(
        class: &'a Class,
        folder: &'a Path,
        journal: Journal,
        history: History,
        options: Options,
        show: &'a mut dyn FnMut(Progress<'_>),
    ) -> Result<Session<'a>, CliError> {
        let roster = class.roster.following(history.roster());
        for change in changes::review(&history, &roster).map_err(CliError::input)? {
            show(Progress::Note(&change));
        }
        Store::submissions(folder).sweep();
        Store::builds(folder).sweep();
        class.keep_submissions(folder)?;
        let mut session = Session {
            class,
            folder,
            options,
            show,
            journal,
            history,
            given: HashSet::new(),
            is_plan_stale: true,
            warnings_shown: BTreeSet::new(),
            standings_written: Instant::now(),
        };
        if *session.history.roster() != roster {
            session.write(Record::Roster(roster))?;
        }
        Ok(session)
    }

    /// Plays until nothing is left that can be played.
    pub(super) fn play(&mut self, runner: &mut dyn Runner) -> Result<(), CliError> {
        let roster = &self.class.roster;
        let setup = Setup {
            settings: &roster.settings,
            programs: &self.class.programs(&roster.engines, self.folder)?,
            pace: Pace::of(self.history.games()),
        };
        runner.play(setup, self)
    }

    /// Writes everything that is derived from the journal, and closes it.
    pub(super) fn end(self) -> (History, Result<Standings, CliError>) {
        let standings = if self.options.is_temporary {
            Ok(Standings::of(&Tournament::of(&self.history)))
        } else {
            results_folder::refresh(self.folder, &self.history)
                .map(|report| report.standings().clone())
        };
        let closed = self.journal.close().map_err(CliError::from);
        (self.history, closed.and(standings))
    }

    /// The result is worth keeping even if its logs cannot be.
    fn keep(&mut self, mut played: Played) -> Result<(), CliError> {
        (self.show)(Progress::Finished(&played.record));
        if self.options.is_temporary {
            played.logs = BySide::default();
        }
        let logged = played.write_logs(self.folder);
        let key = played.record.fixture.key();
        self.write(Record::Game(played.record))?;
        self.given.remove(&key);
        self.is_plan_stale = true;
        logged
    }

    fn write(&mut self, record: Record) -> Result<(), CliError> {
        self.journal.append(&record)?;
        self.history.add(record);
        Ok(())
    }

    fn write_standings_if_stale(&mut self) -> Result<(), CliError> {
        if self.options.is_temporary || self.standings_written.elapsed() < MAX_STANDINGS_AGE {
            return Ok(());
        }
        let standings = Standings::of(&Tournament::of(&self.history));
        self.standings_written = Instant::now();
        results_folder::write_standings(self.folder, &standings)
    }
}

impl GameSource for Session<'_> {
    fn next_games(&mut self) -> Result<Vec<Fixture>, CliError> {
        if !std::mem::take(&mut self.is_plan_stale) {
            return Ok(Vec::new());
        }
        let schedule = Schedule::of(&self.history, self.options.regroup);
        for warning in schedule.warnings {
            if self.warnings_shown.insert(warning.clone()) {
                (self.show)(Progress::Warning(&warning));
            }
        }
        for line_up in schedule.line_ups {
            self.write(Record::LineUp(line_up))?;
        }
        let mut games = schedule.playable;
        games.retain(|game| self.given.insert(game.key()));
        if !games.is_empty() {
            (self.show)(Progress::Planned {
                done: schedule.counted,
                now: self.given.len(),
                later: schedule.later_games,
            });
        }
        Ok(games)
    }

    fn handle(&mut self, event: Event) -> Result<(), CliError> {
        match event {
            Event::Finished(played) => self.keep(*played)?,
            Event::Warning(warning) => (self.show)(Progress::Warning(&warning)),
            Event::Tick { time_left } => {
                (self.show)(Progress::TimeLeft(time_left));
                self.write_standings_if_stale()?;
            }
        }
        Ok(())
    }
}
