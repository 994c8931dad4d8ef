//! Reading a game file and trying it, before anything is played.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use referee_protocols::{
    Drawing, Effect, GameError, GameFile, Grants, Move, Outline, Position, SandboxMode,
};
use referee_sandbox::{Confinement, SandboxPool, machine};
use referee_tournaments::roster::ClassSettings;
use serde::Deserialize;
use serde_json::json;

use super::FilePosition;
use super::examine::RandomGames;
use super::files::Reader;
use super::process::{HASH_SEED, LOAD_TIMEOUT, Process};
use crate::error::CliError;

/// Enough that a long match seldom has the same one twice.
const OPENINGS: u32 = 100;
const TRIAL_TIME: Duration = Duration::from_secs(1);

#[derive(Deserialize)]
struct Described {
    text: Vec<String>,
    drawing: Arc<Drawing>,
    openings: Vec<Vec<Move>>,
}

/// Makes the class's game ready to play, if it is a file. Nothing in `private` is taken as part of
/// it.
pub(crate) fn load(
    class: &mut ClassSettings,
    private: &[PathBuf],
    needs_openings: bool,
) -> Result<(), CliError> {
    if class.settings.rules.file().is_none() {
        return Ok(());
    }
    let file = with_sandboxes(class.sandbox, &class.grants, async |sandboxes| {
        let (mut file, process) = read(class, private, sandboxes).await?;
        file.outline = outline(&process, needs_openings)?;
        // One game shows most mistakes, and those that raise no error would spoil the verdicts.
        let trial = RandomGames::play(&process, 0, 1, TRIAL_TIME)?;
        if let Some(mistake) = trial
            .mistakes
            .into_iter()
            .find(|mistake| mistake.spoils_verdicts)
        {
            return Err(GameError(mistake.text).into());
        }
        file.outline.sample_length = trial.lengths.first().copied();
        Ok(file)
    })?;
    class.settings.rules.set_file(file);
    Ok(())
}

/// Does some work outside any pool of workers.
pub(crate) fn with_sandboxes<T>(
    mode: SandboxMode,
    grants: &Grants,
    work: impl AsyncFnOnce(&mut SandboxPool) -> Result<T, CliError>,
) -> Result<T, CliError> {
    let mut sandboxes = SandboxPool::new(Confinement::choose(mode, grants, &[])?);
    machine::async_runtime()?.block_on(async move { work(&mut sandboxes).await })
}

/// The class's game with all its files, and a process that has them.
pub(super) async fn read(
    class: &ClassSettings,
    private: &[PathBuf],
    sandboxes: &mut SandboxPool,
) -> Result<(GameFile, Process), CliError> {
    let rules = &class.settings.rules;
    let built_in = || {
        CliError::Input(format!(
            "{} is built in, and has no game file",
            rules.game_name()
        ))
    };
    let named = rules.file().ok_or_else(built_in)?;
    let process = Process::start(named, HASH_SEED, sandboxes).await?;
    let mut file = GameFile::clone(named);
    if let Some(path) = rules.path() {
        Reader::new(path, private, &process).read_into(&mut file)?;
    }
    Ok((file, process))
}

pub(super) fn outline(process: &Process, needs_openings: bool) -> Result<Outline, GameError> {
    let wanted = if needs_openings { OPENINGS } else { 0 };
    let timeout = LOAD_TIMEOUT + Duration::from_secs(wanted.into());
    let mut described: Described = process.ask("outline", json!({"openings": wanted}), timeout)?;
    let start = FilePosition::start(process, described.drawing.clone())?;
    described.openings.retain(|opening| !opening.is_empty());
    described.openings.sort();
    described.openings.dedup();
    let openings = described.openings.iter().map(|moves| follow(&start, moves));
    Ok(Outline {
        openings: openings.collect::<Result<_, _>>()?,
        text: described.text,
        drawing: described.drawing,
        start: start.board().clone(),
        sample_length: None,
    })
}

fn follow(start: &FilePosition, opening: &[Move]) -> Result<Vec<(Move, Effect)>, GameError> {
    let (mut position, mut moves) = (start.duplicate(), Vec::new());
    for played in opening {
        if let Some(why) = position.try_move(played)? {
            return Err(GameError(format!(
                "{played} was legal, but in the same position again {why}; a game must use no chance"
            )));
        }
        moves.extend(position.effect().map(|effect| (played.clone(), effect)));
    }
    Ok(moves)
}
