//! The one writer of a tournament's journal: it plans games from the journal, and appends their
//! results to it.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;
use std::time::{Duration, Instant};

use referee_protocols::BySide;
use referee_tournaments::digest::Digest;
use referee_tournaments::journal::{Fixture, GameRecord, History, Journal, JournalError, Record};
use referee_tournaments::schedule::changes::{self, Changes};
use referee_tournaments::schedule::{Schedule, Tournament};
use referee_tournaments::standings::Standings;

use super::{Event, GameSource, Pace, Runner, Setup, results_folder};
use crate::class::Class;
use crate::driver::Played;
use crate::error::{CliError, Context};
use crate::submission::Store;

/// During a run, the standings files are written no more often than this, and take at most one
/// part in the next number of one core's time.
const STANDINGS_PERIOD: Duration = Duration::from_secs(5);
const STANDINGS_SHARE: u32 = 100;

/// What a session shows while it runs.
pub(crate) enum Progress<'a> {
    /// New games can be played. The numbers are of games with a result, playable now, and expected
    /// in later rounds.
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

/// How a run ended, once it had begun to play.
pub(crate) struct RunOutcome {
    /// With every finished game, even after an error.
    pub(crate) history: History,
    pub(crate) standings: Result<Standings, CliError>,
    /// The folder's journal lacks games, and the error says where they are.
    pub(crate) is_journal_lost: bool,
}

impl RunOutcome {
    /// Of the games whose verdicts count.
    pub(crate) fn starved_games(&self) -> usize {
        let tournament = Tournament::of(&self.history);
        let played = tournament.counted().filter(|game| game.ruling.is_none());
        played.filter(|game| game.is_starved()).count()
    }
}

pub(super) struct Options {
    pub(super) regroup: bool,
    /// The folder will be deleted, so it gets no logs, standings or report.
    pub(super) is_temporary: bool,
    /// A whole tournament is played on this machine.
    pub(super) plays_many_here: bool,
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
    /// When the standings files may next be written, and how many games they hold.
    standings_due: Instant,
    games_in_standings: usize,
}

impl<'a> Session<'a> {
    /// Says what the class's changes mean, keeps the submissions, and then the roster that names
    /// them.
    pub(super) fn begin(
        class: &'a Class,
        folder: &'a Path,
        (mut journal, history): (Journal, History),
        changes: Changes,
        options: Options,
        show: &'a mut dyn FnMut(Progress<'_>),
    ) -> Result<Session<'a>, CliError> {
        for note in &changes.notes {
            show(Progress::Note(note));
        }
        if !options.is_temporary {
            journal.keep_backup();
        }
        Store::submissions(folder).sweep();
        Store::builds(folder).sweep();
        if changes.has_new_granted_files() {
            // A build may have used them, and so may the trial that chose how to start it.
            Store::builds(folder)
                .clear()
                .context("remove the old builds")?;
        }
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
            standings_due: Instant::now() + STANDINGS_PERIOD,
            games_in_standings: 0,
        };
        session.write(changes.records)?;
        Ok(session)
    }

    /// Plays until nothing is left that can be played.
    pub(super) fn play(&mut self, runner: &mut dyn Runner) -> Result<(), CliError> {
        let roster = &self.class.roster;
        let mut programs = self.class.programs(&roster.engines, self.folder)?;
        if self.options.plays_many_here {
            programs.share_a_lisp_image();
        }
        let setup = Setup {
            settings: &roster.settings,
            programs: &programs,
            pace: Pace::of(self.history.games()),
        };
        runner.play(setup, self)
    }

    pub(super) fn history(&self) -> &History {
        &self.history
    }

    /// Makes a match only as long as it turned out to need, so that the folder holds a whole one.
    pub(super) fn shorten_match(&mut self, games: u32) -> Result<(), CliError> {
        let mut roster = self.history.roster().clone();
        roster.stages[0].games = games;
        self.write(vec![Record::Roster(roster)])
    }

    /// Writes everything that is derived from the journal, and closes it. `played` is what
    /// [`play`](Session::play) gave.
    pub(super) fn end(mut self, played: Result<(), CliError>) -> RunOutcome {
        let standings = self.check_journal().and_then(|()| {
            if self.options.is_temporary {
                return Ok(Standings::of(&Tournament::of(&self.history)));
            }
            let report = results_folder::refresh(self.folder, &self.history)?;
            Ok(report.standings().clone())
        });
        let (is_journal_lost, standings) = match self.journal.close() {
            // Any other error may be a result of this one.
            Err(loss @ JournalError::Lost(_)) => (true, Err(loss.into())),
            closed => (
                false,
                played.and(closed.map_err(CliError::from)).and(standings),
            ),
        };
        RunOutcome {
            history: self.history,
            standings,
            is_journal_lost,
        }
    }

    /// The result is worth keeping even if its logs cannot be.
    fn keep(&mut self, mut played: Played) -> Result<(), CliError> {
        (self.show)(Progress::Finished(&played.record));
        let key = played.record.fixture.key();
        played.record.rerun = self.history.pending_rerun(key);
        let mut logged = Ok(());
        if !self.options.is_temporary && played.logs != BySide::default() {
            // Writing them would make a deleted results folder again.
            logged = self
                .check_journal()
                .and_then(|()| played.write_logs(self.folder));
        }
        self.write(vec![Record::Game(played.record)])?;
        self.given.remove(&key);
        self.is_plan_stale = true;
        logged
    }

    fn write(&mut self, records: Vec<Record>) -> Result<(), CliError> {
        if !records.is_empty() {
            self.journal.append_all(&records)?;
        }
        records
            .into_iter()
            .for_each(|record| self.history.add(record));
        Ok(())
    }

    fn check_journal(&mut self) -> Result<(), CliError> {
        self.journal.check()?;
        if let Some(restoration) = self.journal.take_restoration() {
            let kept = restoration.other_version.map_or(String::new(), |path| {
                format!(
                    ". That program's version is in {}, and does not count",
                    path.display()
                )
            });
            (self.show)(Progress::Warning(&format!(
                "another program replaced, changed or deleted the journal, and it has been put back with every game{kept}"
            )));
        }
        Ok(())
    }

    fn write_standings_if_stale(&mut self) -> Result<(), CliError> {
        let (started, games) = (Instant::now(), self.history.games().len());
        if self.options.is_temporary
            || started < self.standings_due
            || games == self.games_in_standings
        {
            return Ok(());
        }
        // Writing them would make a deleted results folder again.
        self.check_journal()?;
        let standings = Standings::of(&Tournament::of(&self.history));
        self.games_in_standings = games;
        self.standings_due = started + STANDINGS_PERIOD.max(started.elapsed() * STANDINGS_SHARE);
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
        for note in changes::review_line_ups(&self.history, &schedule.line_ups) {
            (self.show)(Progress::Note(&note));
        }
        self.write(schedule.line_ups.into_iter().map(Record::LineUp).collect())?;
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
            Event::Note(note) => (self.show)(Progress::Note(&note)),
            Event::Warning(warning) => (self.show)(Progress::Warning(&warning)),
            Event::Tick { time_left } => {
                (self.show)(Progress::TimeLeft(time_left));
                self.check_journal()?;
            }
            Event::FreeCore => self.write_standings_if_stale()?,
        }
        Ok(())
    }
}
