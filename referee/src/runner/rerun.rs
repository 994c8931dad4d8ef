//! Playing one recorded game again, from the submissions that its results folder keeps.

use std::path::Path;

use referee_engines::builtin::Builtin;
use referee_protocols::{BySide, Side};
use referee_text::escape::printable;
use referee_tournaments::journal::{Fixture, History};
use referee_tournaments::roster::{Engine, Roster, Source};

use super::{Batch, Event, LocalRunner, Pace, Runner, WorkerPool};
use crate::class::Class;
use crate::driver::Played;
use crate::error::CliError;
use crate::submission::Store;

pub(crate) fn play_again(
    fixture: &Fixture,
    history: &History,
    folder: &Path,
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
    let pool = WorkerPool::new(class.confinement(folder)?, 1)?;
    let programs = class.programs([engines.first, engines.second], folder)?;

    let mut finished = None;
    let batch = Batch {
        fixtures: vec![fixture.clone()],
        settings,
        programs: &programs,
        pace: Pace::default(),
    };
    LocalRunner {
        pool: &pool,
        live: None,
    }
    .play(batch, &mut |event| {
        match event {
            Event::Finished(played) => finished = Some(*played),
            Event::Warning(warning) => tracing::warn!("{warning}"),
            Event::Tick { .. } => {}
        }
        Ok(())
    })?;
    finished.ok_or_else(|| CliError::machine("the game was not played"))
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
