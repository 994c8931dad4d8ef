//! The roster's `build` and `command`, which are run as they are written.

use std::path::Path;

use referee_sandbox::is_system_path;

use super::script;
use crate::build::command::Command;
use crate::build::draft::{Draft, Edit};
use crate::build::project::Project;
use crate::build::runtimes::{Missing, family_of};
use crate::build::search::{Search, Stop};
use crate::build::source::{MAX_TEXT_BYTES, SourceFile};

/// A command with the edit that its script needs, or why the student's files cannot run it.
type Resolved = Result<(Command, Option<Edit>), String>;

/// Fails if the command needs a program that the machine lacks.
pub(in crate::build) fn check(
    words: &[String],
    project: &Project,
    is_built: bool,
) -> Result<(), Missing> {
    resolve(words, project, is_built).map(drop)
}

/// What the build made, if it succeeded.
pub(in crate::build) async fn build(
    words: &[String],
    project: &Project<'_>,
    search: &mut Search<'_>,
) -> Result<Option<Draft>, Stop> {
    let (command, edit) = match resolve(words, project, false)? {
        Ok(resolved) => resolved,
        Err(why) => return search.fail_to_launch(why).map(|()| None),
    };
    let draft = search.edited(&project.root, edit.as_slice())?;
    let built = search.build(&draft, &command).await?;
    Ok(built.has_succeeded.then_some(built.draft))
}

pub(in crate::build) async fn offer(
    words: &[String],
    project: &Project<'_>,
    search: &mut Search<'_>,
) -> Result<(), Stop> {
    match resolve(words, project, project.is_built())? {
        Ok((command, edit)) => {
            let draft = search.edited(&project.root, edit.as_slice())?;
            search.start(&draft, command).await.map(drop)
        }
        Err(why) => search.fail_to_launch(why),
    }
}

/// Its program is a file of the submission, or else one of the instructor's.
fn resolve(words: &[String], project: &Project, is_built: bool) -> Result<Resolved, Missing> {
    let Some((program, arguments)) = words.split_first() else {
        return Ok(Err("its command is empty".to_owned()));
    };
    let own_path = program.trim_start_matches("./");
    let own_file = SourceFile::read(project.submission, own_path, MAX_TEXT_BYTES);
    if let Some(file) = own_file.filter(|file| file.text.starts_with("#!")) {
        let edit = script::needs_recoding(&file).then(|| Edit::Recode(file.path.clone()));
        return Ok(script::interpreter(&file, project)?
            .map(|command| (command.file(own_path).args(arguments), edit)));
    }

    let is_own = project
        .submission
        .files()
        .any(|file| file == Path::new(own_path));
    let command = match project.runtime(program) {
        _ if is_own || (program.contains('/') && !program.starts_with('/')) => {
            Command::own(own_path)
        }
        Err(_) if is_built && family_of(program).is_none() => Command::own(own_path),
        found => found?,
    };
    let mut command = script::lend_runtimes(command, &arguments.join(" "), project);
    let named_files = arguments
        .iter()
        .map(Path::new)
        .filter(|path| path.is_absolute() && path.is_file());
    command.invocation.readable.extend(
        named_files
            .filter(|path| !is_system_path(path))
            .map(Path::to_owned),
    );
    Ok(Ok((command.args(arguments), None)))
}
