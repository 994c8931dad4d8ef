//! `referee report`.

use crate::failure::{Exit, Failure};

#[derive(clap::Args)]
#[command(hide = true)]
pub(super) struct Args {}

pub(super) fn run(_args: Args) -> Exit {
    Err(Failure::input("`referee report` is not built yet"))
}

/// Writes the results folder's own report.
pub(super) fn write(
    _folder: &std::path::Path,
    _history: &referee_tournaments::history::History,
) -> Result<(), Failure> {
    Ok(())
}
