//! Playing games on a Slurm cluster.

use std::path::Path;

use referee_tournaments::roster::Roster;

use crate::failure::Failure;
use crate::runner::{Interrupts, Runner};

pub(crate) fn runner(_roster: &Roster, _results: &Path, _interrupts: Interrupts) -> Result<Box<dyn Runner>, Failure> {
    Err(Failure::input("--slurm is not built yet"))
}
