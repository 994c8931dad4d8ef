//! `referee import`.

use crate::failure::{Exit, Failure};

#[derive(clap::Args)]
#[command(hide = true)]
pub(super) struct Args {}

pub(super) fn run(_args: Args) -> Exit {
    Err(Failure::input("`referee import` is not built yet"))
}
