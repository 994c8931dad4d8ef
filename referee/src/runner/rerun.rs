//! Playing one recorded game again, from the submissions that its results folder keeps.

use std::path::Path;

use referee_engines::builtin::Builtin;
use referee_protocols::{BySide, Side};
use referee_text::escape::printable;
use referee_tournaments::journal::{Fixture, GameRecord, History, Record, Rerun};
use referee_tournaments::roster::{Engine, Roster, Source};
use referee_tournaments::schedule::{GameView, Names, Tournament};

use super::capacity::{Work, jobs_for};
use super::results_folder::{self, Amended};
use super::{Interrupts, Pace, Setup, WorkerPool, local};
use crate::class::Class;
use crate::driver::Played;
use crate::error::CliError;
use crate::submission::Store;

/// A game as it was recorded, and as it went this time.
pub(crate) struct Comparison {
    /// Each verdict, in words.
    pub(crate) before: String,
    pub(crate) now: String,
    /// The number of the first move with another reply.
    pub(crate) first_difference: Option<usize>,
    /// Only if the new result was to count.
    pub(crate) amended: Option<Result<Amended, CliError>>,
}

/// Plays the game whose id starts with `id` again. With a reason, the new result replaces the old
/// one.
pub(crate) fn rerun(
    folder: &Path,
    id: &str,
    why: Option<String>,
    interrupts: &Interrupts,
) -> Result<Comparison, CliError> {
    let (journal, mut history) = match why {
        Some(_) => results_folder::open_existing(folder)
            .map(|(journal, history)| (Some(journal), history))?,
        None => (None, History::read(folder)?),
    };
    let tournament = Tournament::of(&history);
    let game = tournament
        .find(id, &results_folder::aliases(folder, &history))
        .map_err(CliError::input)?;
    let earlier = game.record.ok_or_else(|| {
        CliError::Input(format!(
            "the engines have not played game {}; `referee run` plays what is missing",
            game.fixture.id
        ))
    })?;
    let mut played = play_again(&earlier.fixture, &history, folder, interrupts)?;
    let comparison = compare(game, earlier, &played.record);

    let amended = journal.zip(why).map(|(mut journal, why)| {
        let number = history.next_rerun(played.record.fixture.key());
        played.record.rerun = Some(Box::new(Rerun { number, why }));
        played.write_logs(folder)?;
        let record = Record::Game(played.record);
        journal.append(&record)?;
        history.add(record);
        results_folder::finish_amending(folder, journal, &history)
    });
    Ok(Comparison {
        amended,
        ..comparison
    })
}

fn compare(game: &GameView, earlier: &GameRecord, now: &GameRecord) -> Comparison {
    let describe = |GameRecord { verdict, .. }: &GameRecord| {
        let explanation = game.explain(verdict, &Names::Real);
        format!("{} ({}). {explanation}", verdict.result, verdict.reason)
    };
    let mut pairs =
        (earlier.exchanges.read_answers().into_iter()).zip(now.exchanges.read_answers());
    let index = pairs.position(|(earlier, now)| earlier.answer != now.answer);
    Comparison {
        before: describe(earlier),
        now: describe(now),
        first_difference: index.map(|index| earlier.fixture.opening.len() + index + 1),
        amended: None,
    }
}

fn play_again(
    fixture: &Fixture,
    history: &History,
    folder: &Path,
    interrupts: &Interrupts,
) -> Result<Played, CliError> {
    let engines = BySide::new(
        kept_engine(fixture, Side::First, history, folder)?,
        kept_engine(fixture, Side::Second, history, folder)?,
    );
    let settings = history
        .settings(fixture.settings)
        .ok_or_else(|| CliError::input("the journal lacks this game's settings"))?;
    let class = Class::from_results(Roster {
        settings: settings.clone(),
        ..history.roster().clone()
    });
    let jobs = jobs_for(&class, Work::Games, 1)?;
    let pool = WorkerPool::new(class.confinement(folder)?, jobs, interrupts);
    let setup = Setup {
        settings,
        programs: &class.programs([engines.first, engines.second], folder)?,
        pace: Pace::default(),
    };
    local::play_one(&pool, setup, fixture.clone())
}

/// The engine as it played this game, if its files are still as they were.
fn kept_engine<'h>(
    fixture: &Fixture,
    side: Side,
    history: &'h History,
    folder: &Path,
) -> Result<&'h Engine, CliError> {
    let name = printable(&fixture.names[side]);
    let engine = history.engine(&fixture.names[side], fixture.versions[side]);
    let engine = engine
        .ok_or_else(|| CliError::Input(format!("the journal does not say how {name} was run")))?;
    if let Source::Builtin(builtin) = &engine.source
        && builtin.parse().ok().and_then(Builtin::revision) != engine.revision
    {
        return Err(CliError::Input(format!(
            "{name} played this game as another release's `{builtin}`; use that release to play it again"
        )));
    }
    let store = Store::submissions(folder);
    match engine
        .submission
        .filter(|&digest| store.find(digest).is_none())
    {
        Some(digest) => Err(CliError::Input(format!(
            "{name}'s submission in {} is missing or has been changed; `referee run` puts it back from the original",
            store.path_of(digest).display()
        ))),
        None => Ok(engine),
    }
}
