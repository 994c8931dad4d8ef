//! `referee worker`.

use crate::failure::{Exit, Failure};

#[derive(clap::Args)]
#[command(hide = true)]
pub(super) struct Args {}

pub(super) fn run(_args: Args) -> Exit {
    Err(Failure::input("`referee worker` is not built yet"))
}
