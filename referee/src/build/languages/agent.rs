//! A Python file that defines `agent(game, seconds)`, which our host calls. For a game file, the
//! built-in engines are such agents too.

use std::path::Path;

use referee_protocols::{AGENT_HOST, HOST_PACKAGE};

use super::python;
use crate::build::command::Command;
use crate::build::draft::{Draft, Edit};
use crate::build::project::Project;
use crate::build::search::{Search, Stop};
use crate::build::source::{Language, SourceFile};
use crate::driver::Dialect;
use crate::submission::OUR_FOLDER;

const MAX_COMPILED_FILES: usize = 100;
/// By hash, since a game's copy has new dates. A file that does not compile fails when it is loaded.
const COMPILE: &str = "import sys, py_compile as p\n\
    for file in sys.argv[1:]: p.compile(file, quiet=2, invalidation_mode=p.PycInvalidationMode.CHECKED_HASH)";

/// Whether the file seems to give the name `agent` a value at its top level.
pub(in crate::build) fn is_defined_in(file: &SourceFile) -> bool {
    let defines = |line: &str| {
        let is_separator = |c: char| !c.is_alphanumeric() && c != '_';
        let words: Vec<&str> = line
            .split(is_separator)
            .filter(|word| !word.is_empty())
            .collect();
        !line.starts_with(['#', ' ', '\t'])
            && match words.as_slice() {
                ["def", "agent", ..] | ["async", "def", "agent", ..] => true,
                ["agent", ..] => line["agent".len()..].trim_start().starts_with(['=', ':']),
                ["from", .., "agent"] => true,
                _ => false,
            }
    };
    let mut lines = (file.text.split(['\n', '\r'])).filter(|line| line.contains("agent"));
    file.language == Language::Python && lines.any(defines)
}

pub(in crate::build) async fn offer(
    file: &SourceFile,
    project: &Project<'_>,
    search: &mut Search<'_>,
) -> Result<(), Stop> {
    let environments: Vec<&str> = (project.submission.virtual_environments())
        .filter_map(Path::to_str)
        .collect();
    let mut edits = python::recodings(project);
    let removals = environments
        .iter()
        .map(|folder| Edit::Remove((*folder).to_owned()));
    edits.extend(removals);
    let draft = with_host(project, edits, search).await?;
    for folder in project.working_folders(&file.path) {
        let command = host(project, search)?.args([file.path.clone(), format!("./{folder}")]);
        let description = format!("called as `agent` in `{}`", file.path);
        let program = search.program(command, Dialect::Agent { is_builtin: false }, description);
        let outcome = search.offer(&draft, program).await?;
        if !outcome.log.contains("FileNotFoundError") {
            break;
        }
    }
    Ok(())
}

/// `name` has its number written out.
pub(in crate::build) async fn offer_builtin(
    name: &str,
    project: &Project<'_>,
    search: &mut Search<'_>,
) -> Result<(), Stop> {
    let draft = with_host(project, Vec::new(), search).await?;
    let command = host(project, search)?.args([name]);
    let program = search.program(command, Dialect::Agent { is_builtin: true }, String::new());
    search.skips_trial = true;
    search.offer(&draft, program).await.map(drop)
}

/// A copy that has the host, and all its Python compiled, so that no game has to do that.
async fn with_host(
    project: &Project<'_>,
    mut edits: Vec<Edit>,
    search: &mut Search<'_>,
) -> Result<Draft, Stop> {
    let rules = &search.builder.settings.rules;
    let host = AGENT_HOST.map(|(name, text)| (format!("{HOST_PACKAGE}/{name}"), text.to_owned()));
    // A game file is given to every engine anyway.
    let game = rules.in_python().filter(|_| rules.file().is_none());
    let game = game
        .into_iter()
        .flat_map(|game| game.files)
        .map(|(name, contents)| {
            (
                format!("game/{name}"),
                String::from_utf8_lossy(contents.bytes()).into_owned(),
            )
        });
    let mut compiled = Vec::new();
    for (name, text) in host.into_iter().chain(game) {
        let path = format!("{OUR_FOLDER}/{name}");
        compiled.push(path.clone());
        edits.push(Edit::Write { path, text });
    }
    let own = project
        .sources_in(Language::Python)
        .take(MAX_COMPILED_FILES);
    compiled.extend(own.map(|file| file.path.clone()));

    let draft = search.edited(&project.root, &edits)?;
    let compile = (project.runtime("python3")?)
        .quiet_args(["-I", "-c", COMPILE])
        .quiet_args(compiled);
    Ok(search
        .build_if_possible(&draft, &compile)
        .await?
        .unwrap_or(draft))
}

fn host(project: &Project, search: &Search) -> Result<Command, Stop> {
    // The host's folder takes the place of the student's, where a file could hide a library.
    let program = format!(
        "import os, sys; sys.path[0] = os.path.abspath('{OUR_FOLDER}'); \
         from {HOST_PACKAGE}.agent import main; main()"
    );
    let mut command = (project.runtime("python3")?)
        .quiet_args(["-B", "-c", &program])
        .env("PYTHONHASHSEED", "0")
        .env("PYTHONUTF8", "1");
    let rules = &search.builder.settings.rules;
    if let Some(game) = rules.in_python().filter(|_| rules.file().is_none()) {
        for (name, value) in game.variables(&format!("{OUR_FOLDER}/game")) {
            command = command.env(name, &value);
        }
    }
    Ok(command)
}
