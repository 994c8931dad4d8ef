//! Games whose rules are a Python file.
//!
//! [`load`] reads the file and what it imports, tries it, and leaves plain data in the [`Rules`].
//! [`start`] runs that data in a confined [`process`], behind the same [`Position`] as a built-in
//! game. The Python half is the package in `protocols/games/host`.

mod examine;
mod files;
mod load;
mod position;
mod process;
mod python;

use std::cell::RefCell;

use referee_protocols::{Position, Rules};
use referee_sandbox::SandboxPool;

pub(crate) use examine::{Examination, examine};
pub(crate) use files::{compare_with_kept, give_to_engine, keep, write, write_template};
pub(crate) use load::{load, with_sandboxes};
pub(crate) use position::FilePosition;
pub(crate) use python::add_to_engine;

use crate::error::RetryableError;
use process::Process;

/// Then Python starts afresh, so that a file which caches without limit does no harm.
const MAX_GAMES_IN_A_PROCESS: u32 = 200;

thread_local! {
    /// Starting Python would cost more than a quick game, so each thread keeps one. It shares the
    /// thread's core, and runs only while the engines are frozen.
    static KEPT: RefCell<Option<(Process, u32)>> = const { RefCell::new(None) };
}

/// The first position of any game.
pub(crate) async fn start(
    rules: &Rules,
    sandboxes: &mut SandboxPool,
) -> Result<Box<dyn Position>, RetryableError> {
    Ok(match start_file(rules, sandboxes).await? {
        Some(position) => Box::new(position),
        None => rules.start()?,
    })
}

/// The first position of a game file, or nothing for a built-in game.
pub(crate) async fn start_file(
    rules: &Rules,
    sandboxes: &mut SandboxPool,
) -> Result<Option<FilePosition>, RetryableError> {
    let Some(file) = rules.file() else {
        return Ok(None);
    };
    let (process, games) = match KEPT.take() {
        Some((process, games)) if games < MAX_GAMES_IN_A_PROCESS && process.runs(file) => {
            (process, games)
        }
        _ => (
            Process::start(file, process::HASH_SEED, sandboxes).await?,
            0,
        ),
    };
    let position = FilePosition::start(&process, file.outline.drawing.clone())?;
    KEPT.set(Some((process, games + 1)));
    Ok(Some(position))
}
