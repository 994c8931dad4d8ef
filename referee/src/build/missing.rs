//! What this machine lacks for a submission: a language that we do not know, a program or a
//! package.
//!
//! That is the instructor's to settle, so each is named, with what to install or which key to add.

use referee_protocols::StartFailure;

use super::project::Project;
use super::runtimes::install_hint;
use super::search::Attempt;
use super::source::{Language, extension, folder_of, is_in_tool_folder, name_of, relative, stem};
use super::trial::Stage;

/// A language's extension and name, the Debian package for it, and roster keys that run `FILE`,
/// which is in `FOLDER`.
const OTHER_LANGUAGES: [(&str, &str, &str, &str); 22] = [
    (
        "go",
        "Go",
        "golang-go",
        r#"build = "sh -c 'go build -o engine FOLDER/*.go'", command = "./engine""#,
    ),
    (
        "cs",
        "C#",
        "mono-mcs",
        r#"build = "mcs -out:engine.exe -recurse:*.cs", command = "mono engine.exe""#,
    ),
    (
        "ts",
        "TypeScript",
        "node-typescript",
        r#"build = "tsc FILE", entry = "STEM.js""#,
    ),
    (
        "ipynb",
        "a Jupyter notebook",
        "jupyter-nbconvert",
        r#"build = "jupyter-nbconvert --to script FILE", entry = "STEM.py""#,
    ),
    (
        "kt",
        "Kotlin",
        "kotlin",
        r#"build = "kotlinc . -include-runtime -d engine.jar", entry = "engine.jar""#,
    ),
    ("scala", "Scala", "scala", r#"command = "scala FILE""#),
    (
        "hs",
        "Haskell",
        "ghc",
        r#"build = "ghc -O -o engine FILE", command = "./engine""#,
    ),
    ("ml", "OCaml", "ocaml", r#"command = "ocaml FILE""#),
    (
        "swift",
        "Swift",
        "swiftlang",
        r#"build = "swiftc -O -o engine FILE", command = "./engine""#,
    ),
    (
        "zig",
        "Zig",
        "",
        r#"build = "zig build-exe -femit-bin=engine FILE", command = "./engine""#,
    ),
    ("dart", "Dart", "", r#"command = "dart FILE""#),
    ("jl", "Julia", "", r#"command = "julia FILE""#),
    ("rb", "Ruby", "ruby", r#"command = "ruby FILE""#),
    (
        "pl",
        "Perl or Prolog",
        "",
        r#"command = "perl FILE" or command = "swipl FILE""#,
    ),
    ("lua", "Lua", "lua5.4", r#"command = "lua FILE""#),
    ("php", "PHP", "php-cli", r#"command = "php FILE""#),
    ("r", "R", "r-base-core", r#"command = "Rscript FILE""#),
    ("m", "MATLAB", "octave", r#"command = "octave FILE""#),
    ("rkt", "Racket", "racket", r#"command = "racket FILE""#),
    ("scm", "Scheme", "guile-3.0", r#"command = "guile FILE""#),
    ("clj", "Clojure", "clojure", r#"command = "clojure FILE""#),
    (
        "pas",
        "Pascal",
        "fp-compiler",
        r#"build = "fpc -oengine FILE", command = "./engine""#,
    ),
];

/// Python modules whose package has another name.
const PYTHON_PACKAGES: [(&str, &str); 5] = [
    ("cv2", "opencv-python"),
    ("PIL", "pillow"),
    ("sklearn", "scikit-learn"),
    ("yaml", "pyyaml"),
    ("pyspiel", "open_spiel"),
];
/// Nothing that can be installed here provides these, so the fault is the program's.
const WINDOWS_ONLY: [&str; 7] = [
    "conio.h",
    "windows.h",
    "stdafx.h",
    "pch.h",
    "tchar.h",
    "msvcrt",
    "winsound",
];
pub(super) const MAX_NAME_CHARS: usize = 80;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Python,
    Node,
    Java,
    Crate,
    Header,
    Library,
    Program,
}

/// What tools print before and after the name of something that they cannot find.
const MESSAGES: [(Kind, &str, &str); 14] = [
    (Kind::Python, "Error: No module named '", "'"),
    (Kind::Node, "Cannot find module '", "'"),
    (Kind::Node, "Cannot find package '", "'"),
    (Kind::Java, "error: package ", " does not exist"),
    (Kind::Crate, "no matching package named `", "`"),
    (Kind::Header, "fatal error: ", ": No such file or directory"),
    (Kind::Header, "fatal error: '", "' file not found"),
    (Kind::Library, "cannot find -l", ":"),
    (Kind::Library, "error while loading shared libraries: ", ":"),
    (Kind::Library, "Could NOT find ", " "),
    (Kind::Library, "configuration file provided by \"", "\""),
    (Kind::Program, ": ", ": command not found"),
    (Kind::Program, ": ", ": not found"),
    (Kind::Program, "make: ", ": No such file or directory"),
];

/// What the machine lacks, if that is why an attempt failed. The sentence starts with "it".
pub(super) fn behind(
    attempt: &Attempt,
    all: &[Attempt],
    project: &Project,
    is_known_language: bool,
) -> Option<String> {
    let of = |attempt: &Attempt| match &attempt.program {
        Err(StartFailure::Unsupported(why)) => Some(why.to_string()),
        Err(_) => Some(format!(
            "it {}",
            in_output(&attempt.outcome.log, project, false)?
        )),
        Ok(program) => Some(format!(
            "it {} (it was {})",
            in_output(&attempt.outcome.log, project, true)?,
            program.description
        )),
    };
    let stage = attempt.outcome.stage;
    if !is_known_language
        && stage < Stage::Loading
        && let Some(sentence) = other_language(project, stage == Stage::DidNothing)
    {
        return Some(format!("it {sentence}"));
    }
    match stage {
        Stage::Passed | Stage::Loading => None,
        // A later way to build may fail in other words for the same reason.
        Stage::NotBuilt => all
            .iter()
            .filter(|other| other.entry == attempt.entry)
            .find_map(of),
        _ => of(attempt),
    }
}

/// Names the language that most of the source is in, if we do not know it.
pub(super) fn other_language(project: &Project, has_no_program: bool) -> Option<String> {
    let is_known = |path: &str| project.sources.iter().any(|file| file.path == path);
    let files_in = |wanted: &str| -> Vec<&str> {
        let paths = project.paths.iter().copied();
        paths
            .filter(|path| extension(path) == wanted && !is_known(path) && !is_in_tool_folder(path))
            .collect()
    };
    let languages = OTHER_LANGUAGES
        .iter()
        .rev()
        .map(|language| (files_in(language.0), language));
    let (files, (_, name, package, keys)) = languages.max_by_key(|(files, _)| files.len())?;
    let known = project.sources.iter().filter(|file| {
        !matches!(file.language, Language::Script | Language::Native) && !file.is_tool()
    });
    // A notebook beside a program is mostly its author's analysis.
    let is_mostly_other = files.len() > known.count() || project.sources.is_empty();
    if !(is_mostly_other || has_no_program) {
        return None;
    }
    let main = files
        .iter()
        .find(|path| stem(path).eq_ignore_ascii_case("main"))
        .or(files.first())?;
    let keys = keys
        .replace("STEM", main.rsplit_once('.')?.0)
        .replace("FILE", main)
        .replace("FOLDER", &relative(folder_of(main), ""));
    let install = if package.is_empty() {
        String::new()
    } else {
        format!(" (on Debian or Ubuntu: apt install {package})")
    };
    Some(format!(
        "is written in {name}, which the referee does not build by itself; install its tools{install}, \
         and give the engine roster keys such as {keys}"
    ))
}

/// A running program may report something optional as missing and go on, so only its last lines
/// count.
fn in_output(output: &str, project: &Project, has_run: bool) -> Option<String> {
    if output.contains("UnsupportedClassVersionError")
        || output.contains("class file has wrong version")
    {
        return Some("was compiled for a newer Java than this machine has; install one, and put it first on the PATH".to_owned());
    }
    // A class is only started if it has a `main`, so this Java is too old to know that kind.
    if output.contains("Error: Main method is not static")
        || output.contains("Error: Main method not found")
    {
        return Some("has a `main` that is not `public static void main(String[])`, which needs Java 25; install that, and put it first on the PATH".to_owned());
    }
    let last_line = output
        .lines()
        .rfind(|line| !line.trim().is_empty())
        .unwrap_or_default();
    MESSAGES.iter().find_map(|&(kind, before, after)| {
        let text = if has_run && matches!(kind, Kind::Python | Kind::Program) {
            last_line
        } else {
            output
        };
        text.lines().find_map(|line| {
            let name = match kind {
                Kind::Program => line.strip_suffix(after)?.rsplit_once(before)?.1,
                _ => line.split_once(before)?.1.split_once(after)?.0,
            };
            describe(kind, name, project)
        })
    })
}

/// Nothing, if the name is that of one of the student's own files, or is no package's name.
pub(super) fn describe(kind: Kind, name: &str, project: &Project) -> Option<String> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-+./@".contains(c);
    if name.is_empty()
        || name.len() > MAX_NAME_CHARS
        || !name.chars().all(is_plain)
        || name.starts_with(['.', '/', '-'])
    {
        return None;
    }
    let top = name.split('.').next()?;
    let has_path = |name: &str| {
        project
            .paths
            .iter()
            .flat_map(|path| path.split('/'))
            .any(|part| stem(part).eq_ignore_ascii_case(name))
    };
    let has_text = |text: String| project.sources.iter().any(|file| file.text.contains(&text));
    let is_own = match kind {
        Kind::Python => has_path(top),
        Kind::Java => {
            has_text(format!("package {name};"))
                || (!name.contains('.') && !has_text(format!("import {name}.")))
        }
        Kind::Header => {
            has_path(stem(name)) || (has_text(format!("\"{name}\"")) && !name.contains('/'))
        }
        Kind::Program => name.contains('/') || has_path(stem(name_of(name))),
        Kind::Node => has_path(name),
        Kind::Crate | Kind::Library => false,
    };
    if is_own
        || WINDOWS_ONLY
            .iter()
            .any(|windows| name.eq_ignore_ascii_case(windows))
    {
        return None;
    }
    Some(match kind {
        Kind::Python if ["tkinter", "_tkinter"].contains(&top) => {
            "imports `tkinter`, which is not installed; install it (on Debian or Ubuntu: apt install python3-tk)".to_owned()
        }
        Kind::Python => {
            let package = PYTHON_PACKAGES.iter().find(|(module, _)| *module == top).map_or(top, |(_, package)| package);
            format!(
                "imports the Python module `{top}`, which is not installed or among its files; if it is a package that you \
                 allow, run `python3 -m pip install {package}` in a virtual environment, and run the referee in that"
            )
        }
        Kind::Node => format!("needs the Node package `{name}`, which is not installed; if you allow it, run `npm install {name}` in the submission's folder"),
        Kind::Java => format!("imports the Java package `{name}`, which is not installed or among its files; if you allow it, put its jar in the submission's lib/ folder"),
        Kind::Crate => format!(
            "needs the crate `{name}`, and builds have no network; if you allow it, run `cargo vendor` in the submission's \
             folder, and save what that prints as .cargo/config.toml"
        ),
        Kind::Header => format!("includes `{name}`, which is not installed; if you allow it, install the -dev package that holds it"),
        Kind::Library => format!("needs the library `{name}`, which is not installed; if you allow it, install its -dev package"),
        Kind::Program => format!("runs `{name}`, which engines cannot find; install it under /usr{}, or set `command`", install_hint(name)),
    })
}
