//! A run's work on its results folder: ask what to play, play it, write it down, and ask again.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::{Duration, Instant};

use referee_tournaments::journal::{History, Journal, Record};
use referee_tournaments::schedule::{Schedule, Tournament, changes};
use referee_tournaments::standings::Standings;

use super::progress::Progress;
use super::{Batch, Event, Pace, Runner, results_folder};
use crate::class::Class;
use crate::driver::Played;
use crate::error::CliError;
use crate::submission::Store;

/// How stale the standings files may get during a run.
const STANDINGS_LIFE: Duration = Duration::from_secs(30);

pub(crate) struct Session<'a> {
    class: &'a Class,
    folder: &'a Path,
    journal: Journal,
    history: History,
    standings_written: Instant,
}

impl<'a> Session<'a> {
    /// Says what the class's changes mean, keeps the submissions, and then the roster that names them.
    pub(crate) fn begin(
        class: &'a Class,
        folder: &'a Path,
        journal: Journal,
        history: History,
    ) -> Result<Session<'a>, CliError> {
        results_folder::warn_of_torn_line(&journal);
        let roster = class.roster.following(history.roster());
        for change in changes::review(&history, &roster).map_err(CliError::input)? {
            tracing::info!("{change}");
        }
        Store::submissions(folder).sweep();
        Store::builds(folder).sweep();
        class.keep_submissions(folder)?;
        let mut session = Session {
            class,
            folder,
            journal,
            history,
            standings_written: Instant::now(),
        };
        if *session.history.roster() != roster {
            session.write(Record::Roster(roster))?;
        }
        Ok(session)
    }

    /// Plays until nothing is left that can be played.
    pub(crate) fn play(&mut self, runner: &mut dyn Runner, regroup: bool) -> Result<(), CliError> {
        let programs = self
            .class
            .programs(&self.class.roster.engines, self.folder)?;
        let mut warned = BTreeSet::new();
        loop {
            let Schedule {
                line_ups,
                playable,
                counted,
                later_games,
                warnings,
                ..
            } = Schedule::of(&self.history, regroup);
            for warning in warnings
                .into_iter()
                .filter(|warning| warned.insert(warning.clone()))
            {
                tracing::warn!("{warning}");
            }
            line_ups
                .into_iter()
                .try_for_each(|line_up| self.write(Record::LineUp(line_up)))?;
            if playable.is_empty() {
                return Ok(());
            }
            let mut progress = Progress::start(counted, playable.len(), later_games);
            let pace = Pace::of(self.history.games());
            let batch = Batch {
                fixtures: playable,
                settings: &self.class.roster.settings,
                programs: &programs,
                pace,
            };
            runner.play(batch, &mut |event| {
                progress.show(&event);
                match event {
                    Event::Finished(played) => self.keep(*played),
                    Event::Tick { .. } if self.standings_written.elapsed() > STANDINGS_LIFE => {
                        self.write_standings()
                    }
                    _ => Ok(()),
                }
            })?;
        }
    }

    /// Writes everything that is derived from the journal, and closes it.
    pub(crate) fn end(self) -> Result<Standings, CliError> {
        let standings = results_folder::refresh(self.folder, &self.history)
            .map(|report| report.standings().clone());
        self.journal.close()?;
        standings
    }

    /// The result is worth keeping even if its logs cannot be.
    fn keep(&mut self, played: Played) -> Result<(), CliError> {
        let logged = played.write_logs(self.folder);
        self.write(Record::Game(played.record))?;
        logged
    }

    fn write(&mut self, record: Record) -> Result<(), CliError> {
        self.journal.append(&record)?;
        self.history.add(record);
        Ok(())
    }

    fn write_standings(&mut self) -> Result<(), CliError> {
        let standings = Standings::of(&Tournament::of(&self.history));
        self.standings_written = Instant::now();
        results_folder::write_standings(self.folder, &standings)
    }
}
