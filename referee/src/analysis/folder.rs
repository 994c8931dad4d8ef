//! Analysing the games of a results folder, on every core. It reads the journal and never locks it.

use std::collections::HashSet;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;

use parking_lot::Mutex;

use referee_protocols::Cause;
use referee_protocols::analysis::Analysis;
use referee_sandbox::machine;
use referee_tournaments::analysis::{Analyses, AnalysisFile, FILE_NAME, Stored};
use referee_tournaments::digest::Digest;
use referee_tournaments::journal::{GameRecord, History};
use referee_tournaments::schedule::Tournament;

use super::Analyser;
use crate::error::{CliError, Context};
use crate::runner::{Interrupts, live};

/// How soon a request to stop is noticed.
const POLL: Duration = Duration::from_millis(50);

#[derive(Clone, Copy)]
pub(crate) struct Options {
    /// For each game.
    pub(crate) budget_ms: u32,
    /// How many games to analyse at once.
    pub(crate) jobs: usize,
}

pub(crate) enum Progress {
    /// The number of distinct games to analyse now, and of those that need nothing more.
    Planned {
        now: usize,
        done: usize,
    },
    Finished,
    Warning(String),
}

/// What the workers share.
struct Work {
    analyser: Analyser,
    folder: PathBuf,
    budget: Duration,
    games: Mutex<std::vec::IntoIter<(Digest, GameRecord)>>,
}

type Finished = (Digest, String, Result<Option<Analysis>, CliError>);

/// Analyses each distinct game that has no analysis, or an unproven one from a smaller budget. Each
/// is kept as soon as it is done.
pub(crate) fn analyse_all(
    folder: &Path,
    history: &History,
    options: Options,
    interrupts: &Interrupts,
    mut show: impl FnMut(Progress),
) -> Result<(), CliError> {
    let path = folder.join(FILE_NAME);
    let (mut file, stored) = AnalysisFile::open(folder).map_err(|error| match error.kind() {
        ErrorKind::WouldBlock => CliError::input(format!(
            "another referee is analysing {}; wait for it to end",
            folder.display()
        )),
        _ => CliError::could_not(format_args!("write to {}", path.display()), &error),
    })?;
    let is_done = |key: &Digest| {
        let stored = stored.get(key);
        stored.is_some_and(|old| old.budget_ms >= options.budget_ms || old.analysis.is_settled())
    };
    let distinct = distinct_games(history);
    let total = distinct.len();
    let games: Vec<_> = (distinct.into_iter().filter(|(key, _)| !is_done(key)))
        .map(|(key, record)| (key, record.clone()))
        .collect();
    let now = games.len();
    show(Progress::Planned {
        now,
        done: total - now,
    });
    if now > 0 && live::is_playing_here(folder) {
        show(Progress::Warning(
            "`referee run` is playing timed games in this folder. The analysis runs at a low priority, \
             but takes some of their cores: the waiting is not charged, and an engine that watches the \
             clock searches less. Stop with Ctrl-C to analyse afterwards"
                .to_owned(),
        ));
    }

    let roster = history.roster();
    let work = Arc::new(Work {
        analyser: Analyser::new(&roster.settings, roster.sandbox, &roster.grants)?,
        folder: folder.to_owned(),
        budget: Duration::from_millis(options.budget_ms.into()),
        games: Mutex::new(games.into_iter()),
    });
    // The workers are not joined, so that a stop need not wait for a long search.
    let (sender, finished) = mpsc::channel();
    for _ in 0..options.jobs.min(now) {
        let (work, sender) = (Arc::clone(&work), sender.clone());
        std::thread::Builder::new()
            .spawn(move || work.run(&sender))
            .context("start a thread")?;
    }
    drop(sender);
    loop {
        match finished.recv_timeout(POLL) {
            Ok((key, _, Ok(Some(analysis)))) => {
                let budget_ms = options.budget_ms;
                (file.append(
                    key,
                    Stored {
                        budget_ms,
                        analysis,
                    },
                ))
                .context(format_args!("write to {}", path.display()))?;
                show(Progress::Finished);
            }
            Ok((_, _, Ok(None))) => show(Progress::Finished),
            Ok((_, id, Err(error))) => {
                show(Progress::Warning(format!(
                    "game {id} was not analysed: {error}"
                )));
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
        }
        interrupts.check()?;
    }
}

/// One record for each key. Games lost on the board come first, since they have the most to tell.
fn distinct_games(history: &History) -> Vec<(Digest, &GameRecord)> {
    let tournament = Tournament::of(history);
    let counted = (tournament.games.iter()).filter(|game| game.ruling.is_none());
    let mut seen = HashSet::new();
    let mut games: Vec<_> = (counted.filter_map(|game| game.record))
        .filter(|record| Analyses::is_wanted(record))
        .map(|record| (Analyses::key(record), record))
        .filter(|&(key, _)| seen.insert(key))
        .collect();
    games.sort_by_key(|(_, record)| {
        !matches!(&record.verdict.cause, Cause::Board(ending) if ending.winner.is_some())
    });
    games
}

impl Work {
    fn run(&self, finished: &Sender<Finished>) {
        let mut has_given_way = false;
        loop {
            let Some((key, record)) = self.games.lock().next() else {
                return;
            };
            if !has_given_way && live::is_playing_here(&self.folder) {
                machine::lower_this_threads_priority();
                has_given_way = true;
            }
            let analysis = self.analyser.analyse(&record, self.budget);
            if finished
                .send((key, record.fixture.id.to_string(), analysis))
                .is_err()
            {
                return;
            }
        }
    }
}
