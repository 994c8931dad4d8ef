//! The Lisp assignment's conventions, which are read from the source rather than played.

use std::path::Path;

use referee_engines::hosts::lisp::{Hints, Program};
use referee_text::escape::printable;
use referee_text::words::count;
use referee_tournaments::roster::Engine;

use super::step::{Finding, Step};
use crate::build::Plan;
use crate::build::runtimes::Runtimes;
use crate::class::Class;
use crate::error::{CliError, Context};
use crate::submission::Store;

const MAX_NAMES_SHOWN: usize = 12;

/// Nothing, for an engine that the Lisp host does not run. Its submission must have been kept in
/// `results`.
pub(super) fn of(
    engine: &Engine,
    class: &Class,
    results: &Path,
    runtimes: &Runtimes,
) -> Result<Vec<Finding>, CliError> {
    let is_lisp = |files| {
        Plan::make(engine, files, &class.roster.settings, runtimes).is_ok_and(|plan| plan.is_lisp())
    };
    let Some(digest) = engine
        .submission
        .filter(|_| class.submission(&engine.name).is_some_and(is_lisp))
    else {
        return Ok(Vec::new());
    };
    let hints = Hints {
        entry: engine.recipe.entry.as_deref(),
        suffix: engine.recipe.suffix.as_deref(),
    };
    let program = Program::read(&Store::submissions(results).path_of(digest), hints)
        .context(format_args!("read {}'s source", printable(&engine.name)))?;
    Ok(vec![routines(&program), suffixes(&program)])
}

fn routines(program: &Program) -> Finding {
    let missing: Vec<String> = program
        .missing_routines()
        .iter()
        .map(|name| format!("`{}`", printable(name)))
        .collect();
    if missing.is_empty() {
        return Step::LispRoutines.passed("");
    }
    let obstacle = program.obstacle().map_or(String::new(), |obstacle| {
        format!(" It cannot play: {obstacle}.")
    });
    Step::LispRoutines.failed(format!(
        "The program does not define {}.{obstacle}",
        missing.join(", ")
    ))
}

fn suffixes(program: &Program) -> Finding {
    let Some(suffix) = program.suffix().map(printable) else {
        return Step::LispSuffixes.skipped("No suffix was found.");
    };
    let bare = program.names_without_suffix();
    if bare.is_empty() {
        return Step::LispSuffixes.passed("");
    }
    let shown = bare.iter().take(MAX_NAMES_SHOWN);
    let shown: Vec<String> = shown
        .map(|found| format!("`{}` ({})", printable(&found.name), found.place))
        .collect();
    let rest = if bare.len() > shown.len() {
        ", and more"
    } else {
        ""
    };
    Step::LispSuffixes.warned(format!(
        "The suffix `{suffix}` is missing from {}: {}{rest}.",
        count(bare.len(), "name"),
        shown.join(", ")
    ))
}
