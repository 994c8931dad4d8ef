//! The student's own way to build: a Makefile, a CMake project or a build script.

use std::collections::HashSet;
use std::io;
use std::path::Path;

use super::c::{LENIENT_CPP, OLD_C};
use super::executable::{self, line_buffered};
use super::{java, script};
use crate::build::command::Command;
use crate::build::draft::{Draft, Edit};
use crate::build::project::Project;
use crate::build::runtimes::Missing;
use crate::build::search::{Built, Search, Stop};
use crate::build::source::{
    self, Language, MAX_TEXT_BYTES, SourceFile, extension, folder_of, join, name_of, stem,
};
use crate::submission::{OUR_FOLDER, Submission};

const MAX_BUILD_FILES: usize = 3;
const MAX_PRODUCTS: usize = 4;
const MAX_START_SCRIPTS: usize = 2;
/// One command, since CMake records where it was run, and each command has a folder of its own.
/// An IDE writes its own CMake's version as the least that will do, so that line is relaxed.
const CMAKE: &str = r#"
version=$(cmake --version | sed -n 's/^cmake version \([0-9]*\.[0-9]*\).*/\1/p')
wanted=$(sed -n 's/^cmake_minimum_required *( *VERSION *\([0-9]*\.[0-9]*\).*/\1/Ip' CMakeLists.txt)
if [ "$(printf '%s\n' "$version" "$wanted" | sort -V | tail -n 1)" != "$version" ]; then
    sed -i "s/^cmake_minimum_required.*/cmake_minimum_required(VERSION $version)/I" CMakeLists.txt
fi
cmake -S . -B cmake-build --no-warn-unused-cli -DCMAKE_BUILD_TYPE=Release -DCMAKE_BUILD_RPATH_USE_ORIGIN=ON \
    -DCMAKE_POLICY_VERSION_MINIMUM=3.5 -DBUILD_TESTING=OFF && cmake --build cmake-build -- -k
status=$?
find cmake-build -name CMakeFiles -prune -exec rm -r {} +
exit $status
"#;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Tool {
    Make,
    CMake,
    Script,
}

#[derive(Debug)]
pub(in crate::build) struct BuildFile {
    tool: Tool,
    path: String,
}

impl BuildFile {
    /// The nearest to the top first.
    pub(in crate::build) fn all_in(project: &Project) -> Vec<BuildFile> {
        let is_generated = |path: &str| project.has_file(&join(folder_of(path), "CMakeCache.txt"));
        let tool_of = |path: &str| match name_of(path).to_lowercase().as_str() {
            "makefile" | "gnumakefile" | "makefile.txt" if !is_generated(path) => Some(Tool::Make),
            "cmakelists.txt" if name_of(path) == "CMakeLists.txt" => Some(Tool::CMake),
            "build.sh" | "compile.sh" | "make.sh" => Some(Tool::Script),
            _ => None,
        };
        let paths = project
            .paths
            .iter()
            .filter(|path| !source::is_in_tool_folder(path));
        let mut found: Vec<BuildFile> = paths
            .filter_map(|&path| {
                Some(BuildFile {
                    tool: tool_of(path)?,
                    path: path.to_owned(),
                })
            })
            .take(100)
            .collect();
        found.sort_by_key(|file| (file.path.matches('/').count(), file.tool));
        found.truncate(MAX_BUILD_FILES);
        found
    }

    pub(in crate::build) async fn offer(
        &self,
        project: &Project<'_>,
        search: &mut Search<'_>,
    ) -> Result<(), Stop> {
        let Some(command) = self.command(project)? else {
            return Ok(());
        };
        let draft = search.edited(&project.root, &self.edits(project))?;
        let mut built = search
            .build(&draft, &command.clone().in_folder(self.folder()))
            .await?;

        if !built.has_succeeded && project.has_c() {
            let draft = search.edited(&draft, &lenient_compilers(project))?;
            let with_path = [
                "/bin/sh",
                "-c",
                &format!(r#"PATH="$PWD/{OUR_FOLDER}/bin:$PATH" exec "$@""#),
                "sh",
            ];
            let lenient = search
                .build(
                    &draft,
                    &command.clone().in_folder(self.folder()).under(with_path),
                )
                .await?;
            if lenient.has_succeeded
                || products(&built, &draft)?.len() < products(&lenient, &draft)?.len()
            {
                built = lenient;
            }
        }
        // The first target may only print help, or clean.
        if built.has_succeeded
            && products(&built, &draft)?.is_empty()
            && let Some(target) = self.target(&["all", "build"], project)
        {
            built = search
                .build(
                    &draft,
                    &command.clone().args([target]).in_folder(self.folder()),
                )
                .await?;
        }

        let made = products(&built, &draft)?;
        if built.has_succeeded || !made.is_empty() {
            self.offer_products(&made, project, &built.draft, search)
                .await?;
        }
        if let Some(target) = self
            .target(&["run", "play"], project)
            .filter(|_| built.has_succeeded)
        {
            let command = line_buffered(command.quiet_args(["-s"]).args([target]), project);
            search
                .start(&built.draft, command.in_folder(self.folder()))
                .await?;
        }
        Ok(())
    }

    /// The student's start script knows best how to run what was built.
    async fn offer_products(
        &self,
        made: &[SourceFile],
        project: &Project<'_>,
        draft: &Draft,
        search: &mut Search<'_>,
    ) -> Result<(), Stop> {
        let (mains, _) = source::rank(&project.sources, false);
        let scripts = mains.into_iter().filter(|file| {
            script::is_shell_script(file) && !file.is_tool() && file.path != self.path
        });
        for file in scripts.take(MAX_START_SCRIPTS).chain(made) {
            match file.language {
                Language::Native => {
                    let mut folders = project.working_folders(&self.path);
                    folders.sort_by_key(|folder| *folder != self.folder());
                    folders.extend(Some(file.folder()).filter(|folder| !folders.contains(folder)));
                    executable::offer_in(&folders, &file.path, project, draft, search).await?;
                }
                Language::Jar => java::offer_jar(&file.path, project, draft, search).await?,
                _ => script::offer(file, project, draft, search).await?,
            }
        }
        Ok(())
    }

    fn folder(&self) -> &str {
        folder_of(&self.path)
    }

    fn command(&self, project: &Project) -> Result<Option<Command>, Missing> {
        let name = name_of(&self.path);
        let command = match self.tool {
            // `-k` goes on past a target, such as the tests, that cannot be built here.
            Tool::Make => project.runtime("make")?.quiet_args(["-k", "-f", name]),
            Tool::CMake => {
                project.runtime("make")?;
                let mut command = project
                    .runtime("sh")?
                    .quiet_args(["-c", CMAKE])
                    .shown_as("cmake");
                project
                    .runtimes
                    .find("cmake")?
                    .lend_to(&mut command.invocation);
                command
            }
            Tool::Script => {
                let Some(file) = project.sources.iter().find(|file| file.path == self.path) else {
                    return Ok(None);
                };
                return Ok(script::interpreter(file, project)?
                    .ok()
                    .map(|shell| shell.file(name)));
            }
        };
        Ok(Some(script::lend_runtimes(
            command,
            &project.text_of(&self.path),
            project,
        )))
    }

    /// The first of these targets that a Makefile has.
    fn target(&self, names: &[&'static str], project: &Project) -> Option<&'static str> {
        let text = if self.tool == Tool::Make {
            project.text_of(&self.path)
        } else {
            String::new()
        };
        let has = |name: &&str| {
            text.lines().any(|line| {
                line.split_once(':')
                    .is_some_and(|(target, _)| target.trim_end() == *name)
            })
        };
        names.iter().copied().find(has)
    }

    /// What was built on the student's machine goes, or `make` would take it to be up to date.
    fn edits(&self, project: &Project) -> Vec<Edit> {
        let stems: HashSet<&str> = project
            .sources
            .iter()
            .filter(|file| file.language != Language::Native)
            .map(SourceFile::stem)
            .collect();
        let executables: HashSet<&str> = project
            .sources_in(Language::Native)
            .map(|file| file.path.as_str())
            .collect();
        let is_stale = |path: &&&str| match extension(path).as_str() {
            "o" | "d" | "class" | "gch" => {
                stems.contains(stem(path)) || stems.contains(stem(stem(path)))
            }
            "exe" => true,
            _ => name_of(path) == "CMakeCache.txt" || executables.contains(**path),
        };
        let mut edits = script::unix_edits(project);
        edits.extend(
            project
                .paths
                .iter()
                .filter(is_stale)
                .map(|&path| Edit::Remove(path.to_owned())),
        );
        let saved_as = project.saved_as(&self.path);
        if saved_as.carriage_returns || saved_as.byte_order_mark {
            edits.push(Edit::Recode(self.path.clone()));
        }
        edits
    }
}

/// Stand-ins for the compilers, which accept what older ones did and take no warning for an error.
fn lenient_compilers(project: &Project) -> Vec<Edit> {
    let compilers = [
        ("cc", ["cc", "gcc", "clang"], OLD_C),
        ("c++", ["c++", "g++", "clang++"], LENIENT_CPP),
    ];
    let mut edits = Vec::new();
    for (runtime, names, flags) in compilers {
        if let Ok(compiler) = project.runtimes.find(runtime) {
            let text = format!(
                "#!/bin/sh\nexec '{}' {flags} \"$@\" -w -lm -pthread\n",
                compiler.path.display()
            );
            edits.extend(names.map(|name| Edit::Write {
                path: format!("{OUR_FOLDER}/bin/{name}"),
                text: text.clone(),
            }));
        }
    }
    edits
}

/// The programs that a build has added to the draft, the likeliest first.
fn products(built: &Built, before: &Draft) -> io::Result<Vec<SourceFile>> {
    let files = Submission::in_folder(built.draft.path())?;
    let is_new = |path: &&Path| {
        !path.starts_with(OUR_FOLDER) && before.path().join(path).symlink_metadata().is_err()
    };
    let is_internal = |path: &&str| {
        path.split('/')
            .any(|name| ["CMakeFiles", "deps", "site-packages"].contains(&name))
            || path.contains(".so.")
    };
    let new = files
        .files()
        .filter(is_new)
        .filter_map(Path::to_str)
        .filter(|path| !is_internal(path));
    let new = new.filter_map(|path| SourceFile::read(&files, path, MAX_TEXT_BYTES));
    let new: Vec<SourceFile> = new
        .filter(|file| {
            matches!(
                file.language,
                Language::Native | Language::Jar | Language::Script
            )
        })
        .take(100)
        .collect();
    let (ranked, _) = source::rank(&new, true);
    let has_program = ranked.first().is_some_and(|file| !file.is_tool());
    Ok(ranked
        .into_iter()
        .filter(|file| !(has_program && file.is_tool()))
        .take(MAX_PRODUCTS)
        .cloned()
        .collect())
}
