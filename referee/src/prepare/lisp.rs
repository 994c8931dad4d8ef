//! Preparing a Lisp submission for the host.

use std::path::Path;

use referee_tournaments::roster::Recipe;

use super::Workshop;
use super::runtimes::{Missing, Runtimes};
use crate::confine::Cells;
use crate::program::Prepared;
use crate::submission::Submission;
use crate::trouble::Trouble;

pub(super) enum Plan {}

impl Plan {
    /// Nothing, if this is not a Lisp submission.
    pub(super) fn make(_recipe: &Recipe, _files: &Submission, _runtimes: &Runtimes) -> Result<Option<Plan>, Missing> {
        Ok(None)
    }

    /// Turns `draft`, a copy of the submission, into the folder that each game copies. `Program::files` is set for it.
    pub(super) async fn carry_out(
        &self,
        _draft: &Path,
        _workshop: &Workshop<'_>,
        _cells: &mut Cells,
    ) -> Result<Prepared, Trouble> {
        match *self {}
    }
}
