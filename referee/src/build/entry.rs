//! Telling what each file of a submission is, and which one is the program.

use std::path::Path;

use referee_text::decode::decode;

use crate::submission::Submission;

/// How much of a file is searched for signs of a main program.
const MAX_READ: u64 = 1 << 20;
const USUAL_NAMES: [&str; 7] = ["main", "run", "engine", "player", "agent", "bot", "index"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Language {
    Native,
    /// Anything else with a `#!` line, or a `.sh` file.
    Script,
    Python,
    JavaScript,
    Java,
    Jar,
    C,
    Cpp,
    Rust,
}

/// A file that could be, or be part of, the program.
#[derive(Clone, Debug)]
pub(super) struct SourceFile {
    pub(super) path: String,
    pub(super) language: Language,
    /// The start of its text.
    pub(super) text: String,
    pub(super) is_utf8: bool,
}

impl SourceFile {
    pub(super) fn read(submission: &Submission, path: &Path) -> Option<SourceFile> {
        let start = submission.read(path, 8).ok()?;
        let start = start.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&start);
        let extension = path
            .extension()
            .and_then(|extension| extension.to_str())
            .unwrap_or_default();
        let language = match extension.to_ascii_lowercase().as_str() {
            "o" | "so" | "dylib" => return None,
            _ if start.starts_with(b"\x7fELF") || start.starts_with(b"\xcf\xfa\xed\xfe") => {
                Language::Native
            }
            "py" => Language::Python,
            "js" | "mjs" | "cjs" => Language::JavaScript,
            "java" => Language::Java,
            "jar" => Language::Jar,
            "c" => Language::C,
            "cpp" | "cc" | "cxx" | "c++" => Language::Cpp,
            "rs" => Language::Rust,
            "sh" => Language::Script,
            _ if start.starts_with(b"#!") => Language::Script,
            _ => return None,
        };
        let is_text = !matches!(language, Language::Native | Language::Jar);
        let bytes = if is_text {
            submission.read(path, MAX_READ).ok()?
        } else {
            Vec::new()
        };
        let text = decode(&bytes).trim_start_matches('\u{feff}').to_owned();
        Some(SourceFile {
            path: path.to_str()?.to_owned(),
            language,
            text,
            is_utf8: str::from_utf8(&bytes).is_ok(),
        })
    }

    /// Its path as an argument, which no program can take for an option.
    pub(super) fn argument(&self) -> String {
        format!("./{}", self.path)
    }

    pub(super) fn stem(&self) -> &str {
        Path::new(&self.path)
            .file_stem()
            .and_then(|stem| stem.to_str())
            .unwrap_or_default()
    }

    /// Whether it could be run, as far as its text shows.
    pub(super) fn could_be_main(&self) -> bool {
        let declares = |words: &[&str]| {
            self.text.match_indices("main").any(|(start, _)| {
                let (before, after) = (&self.text[..start], &self.text[start + 4..]);
                after.trim_start().starts_with('(')
                    && words.iter().any(|word| before.trim_end().ends_with(word))
            })
        };
        match self.language {
            Language::C | Language::Cpp => {
                declares(&["int", "void", "auto"]) || self.text.contains("\nmain(")
            }
            Language::Java => declares(&["void"]),
            Language::Rust => declares(&["fn"]),
            _ => true,
        }
    }

    /// Whether another file imports, includes or starts this one.
    fn is_used_by(&self, other: &SourceFile) -> bool {
        let name = self.path.rsplit('/').next().unwrap_or_default();
        let mentions = |line: &str, wanted: &str| {
            line.split(|c: char| !c.is_alphanumeric() && !"_-".contains(c))
                .any(|word| word == wanted)
        };
        other.path != self.path
            && other.text.lines().any(|line| match other.language {
                Language::Script => line.contains(name),
                _ => {
                    ["import", "require", "#include"]
                        .iter()
                        .any(|word| line.contains(word))
                        && mentions(line, self.stem())
                }
            })
    }
}

/// The likeliest main file, and those that are just as likely. After a build, what it made comes first.
pub(super) fn choose(sources: &[SourceFile], is_built: bool) -> Option<(&SourceFile, Vec<&str>)> {
    // Comparing every file with every other is for submissions of a usual size.
    let users = if sources.len() <= 100 { sources } else { &[] };
    let merit = |file: &SourceFile| {
        let stem = file.stem().to_lowercase();
        let is_aside = ["test", "setup", "build", "compile"]
            .iter()
            .any(|word| stem.starts_with(word) || stem.ends_with(word));
        (
            !is_aside,
            // A binary beside its sources was probably built for the student's own machine.
            matches!(file.language, Language::Native | Language::Jar) == is_built,
            !users.iter().any(|other| {
                file.is_used_by(other) && !other.stem().to_lowercase().contains("test")
            }),
            USUAL_NAMES.iter().rev().position(|name| *name == stem),
            std::cmp::Reverse(file.path.matches('/').count()),
            file.text.contains("__main__") || file.text.starts_with("#!"),
        )
    };
    let ranked: Vec<_> = sources
        .iter()
        .filter(|file| file.could_be_main())
        .map(|file| (merit(file), file))
        .collect();
    let best = ranked.iter().map(|(merit, _)| merit).max()?;
    let mut equals = ranked
        .iter()
        .filter(|(merit, _)| merit == best)
        .map(|&(_, file)| file);
    Some((
        equals.next()?,
        equals.map(|file| file.path.as_str()).collect(),
    ))
}
