//! The ways to build and start a program in each language, in the order in which they are tried.
//!
//! To add a language, name it in [`Language`], and write an `offer` for it.

pub(super) mod agent;
mod build_file;
mod c;
mod executable;
mod java;
mod javascript;
mod python;
pub(super) mod roster_command;
mod rust;
mod script;

pub(super) use build_file::BuildFile;
pub(super) use java::offer_classes;
pub(super) use python::imports as python_imports;
pub(super) use script::is_shell_script;

use super::command::Command;
use super::draft::Draft;
use super::project::Project;
use super::runtimes::Missing;
use super::search::{Search, Stop};
use super::source::{Language, SourceFile};
use super::trial::Stage;

pub(super) async fn offer(
    main: &SourceFile,
    project: &Project<'_>,
    search: &mut Search<'_>,
) -> Result<(), Stop> {
    match main.language {
        Language::Native => executable::offer(&main.path, project, &project.root, search).await,
        Language::Script => script::offer(main, project, &project.root, search).await,
        Language::Python => python::offer(main, project, search).await,
        Language::JavaScript => javascript::offer(main, project, search).await,
        Language::Java => java::offer(main, project, search).await,
        Language::Jar => java::offer_jar(&main.path, project, &project.root, search).await,
        Language::C | Language::Cpp => c::offer(main, project, search).await,
        Language::Rust => rust::offer(main, project, search).await,
    }
}

/// Fails if the machine lacks a program that every way of running `main` needs.
pub(super) fn check_runtimes(main: &SourceFile, project: &Project) -> Result<(), Missing> {
    let needed: &[&str] = match main.language {
        Language::Native => &[],
        Language::Script => return script::interpreter(main, project).map(drop),
        Language::Python => &["python3"],
        Language::JavaScript => &["node"],
        Language::Java => &["javac", "java"],
        Language::Jar => &["java"],
        Language::C => &["cc"],
        Language::Cpp => &["c++"],
        // rustc links with `cc`.
        Language::Rust => &["cc", "rustc"],
    };
    needed
        .iter()
        .try_for_each(|name| project.runtimes.find(name).map(drop))
}

/// Tries ways of starting one program, until one shows that the way of starting is not what is
/// wrong.
async fn start_each(
    draft: &Draft,
    commands: impl IntoIterator<Item = Command>,
    search: &mut Search<'_>,
) -> Result<(), Stop> {
    for command in commands {
        let outcome = search.start(draft, command).await?;
        if outcome.stage == Stage::Loading
            || outcome
                .fault
                .as_ref()
                .is_none_or(|fault| fault.is_about_time())
        {
            break;
        }
    }
    Ok(())
}
