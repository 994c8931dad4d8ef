//! A script with a `#!` line, or a shell script such as the student's own `run.sh`.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use referee_sandbox::is_system_path;

use super::executable::line_buffered;
use super::{c, start_each};
use crate::build::command::Command;
use crate::build::draft::{Draft, Edit};
use crate::build::project::Project;
use crate::build::runtimes::{Missing, family_of};
use crate::build::search::{Search, Stop};
use crate::build::source::{Language, SourceFile, name_of, relative};

pub(super) async fn offer(
    script: &SourceFile,
    project: &Project<'_>,
    draft: &Draft,
    search: &mut Search<'_>,
) -> Result<(), Stop> {
    let interpreter = match interpreter(script, project)? {
        Ok(interpreter) => interpreter,
        Err(why) => return search.fail_to_launch(why),
    };
    // The build that made the draft has had these edits, and may have changed the files since.
    let edits = if draft.builds == project.root.builds {
        unix_edits(project)
    } else {
        Vec::new()
    };
    let draft = search.edited(draft, &edits)?;
    let mut folders = project.working_folders(&script.path);
    if is_shell_script(script) {
        folders.sort_by_key(|folder| *folder != script.folder());
    }
    let command = |folder: &&str| {
        let command = interpreter.clone().file(&relative(&script.path, folder));
        line_buffered(command, project).in_folder(folder)
    };
    start_each(&draft, folders.iter().map(command), search).await
}

pub(in crate::build) fn is_shell_script(file: &SourceFile) -> bool {
    file.language == Language::Script
        && first_line(file)
            .first()
            .is_some_and(|name| name.ends_with("sh"))
}

/// Edits for the scripts, and the C that they may compile, whose bytes a Unix tool would misread.
pub(super) fn unix_edits(project: &Project) -> Vec<Edit> {
    let mut edits = project.recode(Language::Script, needs_recoding);
    edits.extend(c::portability_edits(project));
    edits
}

/// A shell takes CR for part of each command. A script with an archive in it must stay as it is.
pub(super) fn needs_recoding(script: &SourceFile) -> bool {
    (script.saved_as.carriage_returns || script.saved_as.byte_order_mark)
        && !script.text.contains('\0')
}

/// The interpreter and its options. We read the `#!` line ourselves: it may end in CRLF, or name
/// the place of Python on the student's own laptop. The inner error is the student's.
pub(super) fn interpreter(
    script: &SourceFile,
    project: &Project,
) -> Result<Result<Command, String>, Missing> {
    let words = first_line(script);
    let (path, options) = words
        .split_first()
        .map_or(("sh", &[][..]), |(path, options)| (*path, options));
    let name = name_of(path);
    let found = match family_of(name) {
        _ if is_system_program(path) => project.runtime(path).ok(),
        Some(family) => Some(project.runtime(family)?),
        None => project
            .runtime(name)
            .ok()
            .filter(|found| found.invocation.readable.is_empty()),
    };
    let Some(mut command) = found else {
        return Ok(Err(format!(
            "the #! line of {} names {path}, which is not on this machine",
            script.path
        )));
    };
    if is_shell_script(script) {
        command = lend_runtimes(command, &script.text, project);
    }
    Ok(Ok(command.shown_as(name).args(options.iter().copied())))
}

/// Lets a shell or `make` start by name the runtimes that `text` names and that the sources need.
/// A script that starts `python3` needs the same Python that a `.py` file gets.
pub(super) fn lend_runtimes(mut command: Command, text: &str, project: &Project) -> Command {
    let mut families: Vec<&str> = text
        .split(|c: char| !c.is_alphanumeric())
        .filter_map(family_of)
        .collect();
    if project.has_c() || families.contains(&"cargo") {
        families.extend(["cc", "c++"]);
    }
    families.sort_unstable();
    families.dedup();
    for runtime in families
        .into_iter()
        .filter_map(|family| project.runtimes.find(family).ok())
    {
        runtime.lend_to(&mut command.invocation);
        runtime.pass_options_to(&mut command.invocation, &project.limits);
    }
    command
}

fn first_line(script: &SourceFile) -> Vec<&str> {
    let line = script
        .text
        .lines()
        .next()
        .and_then(|line| line.strip_prefix("#!"));
    let mut words = line.unwrap_or("bash").split_whitespace().peekable();
    if words.next_if(|word| word.ends_with("/env")).is_some() {
        while words.next_if(|word| word.starts_with('-')).is_some() {}
    }
    words.collect()
}

/// Whether every confined program can run it.
fn is_system_program(path: &str) -> bool {
    let Ok(real) = Path::new(path).canonicalize() else {
        return false;
    };
    let is_open = |path: &Path| {
        path.metadata()
            .is_ok_and(|found| found.permissions().mode() & 0o001 != 0)
    };
    path.starts_with('/')
        && is_system_path(Path::new(path))
        && is_system_path(&real)
        && real.is_file()
        && real.ancestors().all(is_open)
}
