//! Playing games on a Slurm cluster.

use std::num::NonZeroUsize;
use std::path::Path;

use crate::class::Class;
use crate::failure::Failure;
use crate::runner::{Crew, LocalRunner, Runner};

pub(crate) fn runner(_: &Class, _: &Path, _: &Crew, _: Option<NonZeroUsize>) -> Result<Box<dyn Runner>, Failure> {
    Err(Failure::input("--slurm is not built yet"))
}

pub(crate) fn after_collecting<'a>(_: &Path, local: LocalRunner<'a>) -> Box<dyn Runner + 'a> {
    Box::new(local)
}
