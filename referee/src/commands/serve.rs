//! `referee serve`.

use crate::failure::{Exit, Failure};

#[derive(clap::Args)]
#[command(hide = true)]
pub(super) struct Args {}

pub(super) fn run(_args: Args) -> Exit {
    Err(Failure::input("`referee serve` is not built yet"))
}

/// The server's flags, which `run` takes too.
#[derive(clap::Args)]
pub(super) struct Options {}

/// Serves until the value is dropped. The folder may not exist yet.
pub(super) fn start_beside_a_run(_folder: &std::path::Path, _options: &Options) -> Result<(), Failure> {
    Err(Failure::input("--serve is not built yet"))
}
