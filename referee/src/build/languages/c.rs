//! C and C++ with no build file, or with one that does not work here.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use super::executable;
use crate::build::command::Command;
use crate::build::draft::{Draft, Edit};
use crate::build::project::Project;
use crate::build::runtimes::Missing;
use crate::build::search::{Search, Stop};
use crate::build::source::{
    Language, SourceFile, extension, folder_of, join, name_of, sort_by_nearness,
};
use crate::submission::OUR_FOLDER;

/// What compilers accepted before gcc 10, 14 and 15 each made some of it an error.
pub(super) const OLD_C: &str = "-std=gnu17 -fcommon -fgnu89-inline -fpermissive -Wno-implicit-function-declaration \
    -Wno-implicit-int -Wno-int-conversion -Wno-incompatible-pointer-types";
/// Headers that other standard libraries bring in unasked.
pub(super) const LENIENT_CPP: &str =
    "-fpermissive -include algorithm -include climits -include cstdint -include cstring";
const HEADERS: [&str; 7] = ["h", "hh", "hpp", "hxx", "tpp", "inl", "inc"];
const MAX_INCLUDE_FOLDERS: usize = 50;

/// Compiles each file after the first by itself, into an archive. The linker then takes only those
/// that the program needs, and of two that define a name it takes the first. Their own `main`s are
/// renamed.
const LINK_NEEDED: &str = r#"
main=$1; shift; number=1000
compile() {
    case $1 in *.c) cc $CFLAGS $3 -x c -c "$1" -o "$2" ;; *) c++ $CXXFLAGS $3 -x c++ -c "$1" -o "$2" ;; esac
}
compile "$main" "$TMPDIR/main.o" || exit
for file; do number=$((number + 1)); compile "$file" "$TMPDIR/part$number.o" -Dmain=main$number; done
ar rcs "$TMPDIR/parts.a" "$TMPDIR"/part*.o 2>/dev/null && parts=$TMPDIR/parts.a
$LINK "$TMPDIR/main.o" $parts -o .referee/engine -lm -pthread
"#;

/// One main file, and the files that may be its other parts.
struct Unit<'a> {
    project: &'a Project<'a>,
    main: &'a SourceFile,
    parts: Vec<&'a SourceFile>,
    draft: Draft,
}

pub(super) async fn offer(
    main: &SourceFile,
    project: &Project<'_>,
    search: &mut Search<'_>,
) -> Result<(), Stop> {
    let draft = search.edited(&project.root, &portability_edits(project))?;
    let unit = Unit {
        project,
        main,
        parts: parts_of(main, project),
        draft,
    };
    let standards = match main.language {
        Language::C => [
            String::new(),
            OLD_C.to_owned(),
            "-std=gnu2x -include stdbool.h".to_owned(),
        ],
        _ => [
            "-std=gnu++2a".to_owned(),
            format!("-std=gnu++14 {LENIENT_CPP}"),
            format!("-std=gnu++2b {LENIENT_CPP}"),
        ],
    };
    let has_both_languages = unit
        .parts
        .iter()
        .any(|part| part.language != main.language && !part.could_be_main());

    for standard in &standards {
        if (!has_both_languages && unit.try_build(Unit::all_together, standard, search).await?)
            || (!unit.parts.is_empty()
                && unit.try_build(Unit::only_needed, standard, search).await?)
        {
            break;
        }
    }
    Ok(())
}

impl Unit<'_> {
    /// Says whether it compiled.
    async fn try_build(
        &self,
        build: fn(&Self, &str) -> Result<Command, Missing>,
        standard: &str,
        search: &mut Search<'_>,
    ) -> Result<bool, Stop> {
        let folders = self.project.working_folders(&self.main.path);
        // A missing `return` or an uninitialised variable may do no harm until it is optimised.
        for level in ["-O2", "-O0"] {
            let command = build(self, &format!("{level} {standard}"))?;
            let built = search.build(&self.draft, &command).await?;
            if !built.has_succeeded {
                return Ok(level == "-O0");
            }
            executable::offer_in(
                &folders,
                &format!("{OUR_FOLDER}/engine"),
                self.project,
                &built.draft,
                search,
            )
            .await?;
        }
        Ok(true)
    }

    fn all_together(&self, flags: &str) -> Result<Command, Missing> {
        let (compiler, language) = if self.main.language == Language::C {
            ("cc", "c")
        } else {
            ("c++", "c++")
        };
        let command = self
            .project
            .runtime(compiler)?
            .quiet_args(flags.split_whitespace());
        let command = self
            .with_headers(command)
            .shown_as(format!("{compiler} {}", summary(flags)));
        let command = command.quiet_args(["-o", &format!("{OUR_FOLDER}/engine"), "-x", language]);
        Ok(command
            .files(self.paths(|part| !part.could_be_main()))
            .quiet_args(["-lm", "-pthread"]))
    }

    fn only_needed(&self, flags: &str) -> Result<Command, Missing> {
        let has_cpp = self
            .parts
            .iter()
            .chain([&self.main])
            .any(|file| file.language == Language::Cpp);
        let linker = if has_cpp { "c++" } else { "cc" };
        let mut command = self
            .project
            .runtime("sh")?
            .quiet_args(["-c", LINK_NEEDED, "sh"]);
        for name in ["cc", linker] {
            self.project
                .runtimes
                .find(name)?
                .lend_to(&mut command.invocation);
        }
        let level = flags.split(' ').next().unwrap_or_default();
        let (c_flags, cpp_flags) = match self.main.language {
            Language::C => (flags.to_owned(), level.to_owned()),
            _ => (format!("{level} {OLD_C}"), flags.to_owned()),
        };
        let command = command.env("LINK", linker);
        let command = command.env("CFLAGS", &c_flags).env("CXXFLAGS", &cpp_flags);
        Ok(self
            .with_headers(command)
            .shown_as(format!("{linker} {}", summary(flags)))
            .files(self.paths(|_| true)))
    }

    fn paths(&self, is_wanted: fn(&&SourceFile) -> bool) -> impl Iterator<Item = &str> {
        let parts = self.parts.iter().copied().filter(is_wanted);
        [self.main]
            .into_iter()
            .chain(parts)
            .map(|file| file.path.as_str())
    }

    /// Every folder of headers is searched, except one whose `time.h`, say, would hide the
    /// system's.
    fn with_headers(&self, command: Command) -> Command {
        let headers = || self.project.paths.iter().filter(|path| is_header(path));
        let is_system = |path: &&&str| Path::new("/usr/include").join(name_of(path)).exists();
        let hiding: BTreeSet<&str> = headers()
            .filter(is_system)
            .map(|path| folder_of(path))
            .collect();
        let folders: BTreeSet<&str> = headers()
            .flat_map(|path| [folder_of(path), folder_of(folder_of(path))])
            .collect();
        let folders = folders
            .difference(&hiding)
            .copied()
            .filter(|folder| !folder.is_empty())
            .take(MAX_INCLUDE_FOLDERS);
        command.env(
            "CPATH",
            &[".", "include"]
                .into_iter()
                .chain(folders)
                .collect::<Vec<_>>()
                .join(":"),
        )
    }
}

/// The optimisation level and the standard.
fn summary(flags: &str) -> String {
    flags
        .split_whitespace()
        .take(2)
        .collect::<Vec<_>>()
        .join(" ")
}

fn is_header(path: &str) -> bool {
    HEADERS.contains(&extension(path).as_str())
}

fn parts_of<'a>(main: &SourceFile, project: &'a Project) -> Vec<&'a SourceFile> {
    let included = included_names(project);
    let is_part = |file: &&SourceFile| {
        file.language.is_c() && file.path != main.path && !included.contains(name_of(&file.path))
    };
    let mut parts: Vec<&SourceFile> = project.sources.iter().filter(is_part).collect();
    sort_by_nearness(&mut parts, main);
    parts.sort_by_cached_key(|part| part.could_be_main());
    parts
}

fn c_paths<'a>(project: &'a Project) -> impl Iterator<Item = &'a str> {
    const MAX_HEADERS: usize = 1000;
    let sources = project
        .sources
        .iter()
        .filter(|file| file.language.is_c())
        .map(|file| file.path.as_str());
    sources.chain(
        project
            .paths
            .iter()
            .copied()
            .filter(|path| is_header(path))
            .take(MAX_HEADERS),
    )
}

/// The names of the files that are included in quotes, without their folders.
fn included_names(project: &Project) -> BTreeSet<String> {
    const MAX_EACH: usize = 100;
    let quoted = |line: &str| {
        Some(
            name_of(
                line.trim_start()
                    .strip_prefix("#include")?
                    .split('"')
                    .nth(1)?,
            )
            .to_owned(),
        )
    };
    let of_file = |path| -> Vec<String> {
        project
            .text_of(path)
            .lines()
            .filter_map(quoted)
            .take(MAX_EACH)
            .collect()
    };
    c_paths(project).flat_map(of_file).collect()
}

/// Edits for what Windows and macOS accept: UTF-16, and a header named in another letter case.
pub(super) fn portability_edits(project: &Project) -> Vec<Edit> {
    let wide = c_paths(project).filter(|path| project.saved_as(path).utf16);
    let mut edits: Vec<Edit> = wide.map(|path| Edit::Recode(path.to_owned())).collect();

    let names: BTreeSet<&str> = c_paths(project).map(name_of).collect();
    let by_lower_case: HashMap<String, &str> = c_paths(project)
        .map(|path| (name_of(path).to_lowercase(), path))
        .collect();
    for name in included_names(project)
        .iter()
        .filter(|name| !names.contains(name.as_str()))
    {
        if let Some(real) = by_lower_case.get(&name.to_lowercase()) {
            edits.push(Edit::Link {
                path: join(folder_of(real), name),
                target: name_of(real).to_owned(),
            });
        }
    }
    edits
}
