//! Arguments that several commands share: ROSTER, DIR, `--out` and `--jobs`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::builder::{PathBufValueParser, TypedValueParser};
use referee_protocols::SandboxMode;
use referee_sandbox::machine;
use referee_text::words::count;
use referee_tournaments::journal;
use referee_tournaments::roster::Roster;

/// Reads a ROSTER, for which a class folder can stand.
pub(crate) fn roster_or_class() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().map(|path| class_roster(&path).unwrap_or(path))
}

/// Reads a results DIR, for which a class folder can stand.
pub(crate) fn results_or_class() -> impl TypedValueParser<Value = PathBuf> {
    let has_journal = |folder: &PathBuf| folder.join(journal::FILE_NAME).exists();
    PathBufValueParser::new().map(move |path| {
        let roster = class_roster(&path).filter(|_| !has_journal(&path));
        let results = roster.map(|roster| default_results(&roster));
        results.filter(has_journal).unwrap_or(path)
    })
}

/// The roster in `folder`, if that is a class folder.
pub(crate) fn class_roster(folder: &Path) -> Option<PathBuf> {
    Some(folder.join("roster.toml")).filter(|roster| roster.is_file())
}

/// Where `run` writes without `--out`.
pub(crate) fn default_results(roster: &Path) -> PathBuf {
    roster
        .with_file_name("results")
        .join(roster.file_stem().unwrap_or_default())
}

/// Reads `--out`.
pub(crate) fn out_folder() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| {
        if path.is_file() {
            Err("it is a file; give --out a folder")
        } else {
            Ok(path)
        }
    })
}

#[derive(Clone, Copy, Default, clap::Args)]
pub(crate) struct Jobs {
    /// How many games to play at once [default: one for each physical core, or fewer if memory is
    /// short]
    #[arg(short, long, value_name = "N", value_parser = parse_jobs)]
    pub(crate) jobs: Option<NonZeroUsize>,
}

pub(crate) fn parse_jobs(text: &str) -> Result<NonZeroUsize, String> {
    const MAX_JOBS: usize = 1024;
    text.parse()
        .ok()
        .filter(|jobs: &NonZeroUsize| jobs.get() <= MAX_JOBS)
        .ok_or(format!("give a number from 1 to {MAX_JOBS}"))
}

impl Jobs {
    pub(crate) fn choose(self, roster: &Roster) -> usize {
        let jobs = self.jobs.map_or_else(
            || machine::default_jobs(&roster.settings.limits),
            usize::from,
        );
        let cores = machine::physical_cores().len();
        if jobs > cores && roster.sandbox != SandboxMode::Off {
            tracing::warn!(
                "{jobs} games at once must share {}, so their engines will slow each other",
                count(cores, "core")
            );
        }
        jobs
    }
}
