//! The copies in a class, once an import has been saved.

use std::path::Path;

use referee_tournaments::roster::{Copies, Source};

use super::class_folder::SUBMISSIONS;
use super::plan::Plan;
use crate::submission::Submission;

impl Plan {
    /// In the whole class, since a late program may be a copy of an earlier one.
    pub(super) fn copies(&self) -> Copies<'_> {
        let listed = (self.class.engines.iter().filter(|engine| !engine.excused))
            .filter_map(|engine| Some((&*engine.name, engine.path.clone()?)));
        let new = (self
            .placements
            .iter()
            .filter(|placement| placement.status.is_written()))
        .map(|placement| {
            (
                &*placement.name,
                Path::new(SUBMISSIONS).join(&placement.folder),
            )
        });
        Copies::among(listed.chain(new).filter_map(|(name, path)| {
            let files = Submission::named_by(&Source::Path(path), &self.class.folder, &[]);
            Some((name, files.ok()?.fingerprint()?))
        }))
    }
}
