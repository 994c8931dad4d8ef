//! What a file of a submission is, and which files are the likeliest to be the program.
//!
//! The text only orders the candidates. The trial decides between them.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::Path;

use referee_text::decode::decode;

use crate::submission::Submission;

/// How much of a file is searched.
pub(super) const MAX_TEXT_BYTES: u64 = 1 << 20;
/// Keeps the search for `main` quick in a file of one long line.
const MAX_MENTIONS: usize = 1000;
const MAIN_NAMES: [&str; 8] = [
    "__main__", "main", "run", "engine", "player", "agent", "bot", "index",
];
/// A file with one of these words in its name is for working on the program.
const TOOL_WORDS: [&str; 10] = [
    "test",
    "tests",
    "setup",
    "build",
    "compile",
    "install",
    "gradlew",
    "mvnw",
    "conftest",
    "configure",
];
const TOOL_FOLDERS: [&str; 9] = [
    "test", "tests", "testing", "benches", "examples", "doc", "docs", "gradle", "old",
];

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
    pub(super) saved_as: SavedAs,
}

/// What a compiler or interpreter could object to in a file's bytes.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct SavedAs {
    pub(super) not_utf8: bool,
    pub(super) utf16: bool,
    pub(super) byte_order_mark: bool,
    pub(super) carriage_returns: bool,
}

impl SavedAs {
    pub(super) fn of(bytes: &[u8]) -> SavedAs {
        let utf16 = bytes.starts_with(b"\xff\xfe") || bytes.starts_with(b"\xfe\xff");
        SavedAs {
            // A character that the end of a partial read has cut is no error.
            not_utf8: str::from_utf8(bytes).is_err_and(|error| error.error_len().is_some()),
            utf16,
            byte_order_mark: utf16 || bytes.starts_with("\u{feff}".as_bytes()),
            carriage_returns: bytes.contains(&b'\r'),
        }
    }
}

impl Language {
    pub(super) fn of(submission: &Submission, path: &Path) -> Option<Language> {
        let start = submission.read(path, 8).ok()?;
        let start = start.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&start);
        Some(match extension(path.to_str()?).as_str() {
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
        })
    }

    pub(super) fn is_c(self) -> bool {
        matches!(self, Language::C | Language::Cpp)
    }

    fn is_compiled_file(self) -> bool {
        matches!(self, Language::Native | Language::Jar)
    }
}

impl SourceFile {
    /// Reads up to `max_bytes` of its text.
    pub(super) fn read(submission: &Submission, path: &str, max_bytes: u64) -> Option<SourceFile> {
        let language = Language::of(submission, Path::new(path))?;
        let max_bytes = if language.is_compiled_file() {
            0
        } else {
            max_bytes
        };
        let bytes = submission.read(Path::new(path), max_bytes).ok()?;
        Some(SourceFile {
            path: path.to_owned(),
            language,
            text: unix_text(&bytes),
            saved_as: SavedAs::of(&bytes),
        })
    }

    pub(super) fn folder(&self) -> &str {
        folder_of(&self.path)
    }

    pub(super) fn stem(&self) -> &str {
        stem(&self.path)
    }

    /// Whether it could be run. It errs towards yes.
    pub(super) fn could_be_main(&self) -> bool {
        let declares = |words: &[&str]| {
            self.text
                .match_indices("main")
                .take(MAX_MENTIONS)
                .any(|(start, _)| {
                    let (before, after) = (&self.text[..start], &self.text[start + 4..]);
                    let line = before.rsplit('\n').next().unwrap_or_default().trim_start();
                    after.trim_start().starts_with('(')
                        && !line.starts_with("//")
                        && words.iter().any(|word| before.trim_end().ends_with(word))
                })
        };
        match self.language {
            Language::C | Language::Cpp => {
                declares(&["int", "void", "auto", "signed", "_t"]) || self.text.contains("\nmain(")
            }
            Language::Java => declares(&["void"]),
            Language::Rust => declares(&["fn"]),
            Language::Python => self.stem() != "__init__" || self.text.contains("__main__"),
            _ => true,
        }
    }

    /// Whether it is a test, a build script or a library, and so only a last resort.
    pub(super) fn is_tool(&self) -> bool {
        let is_library = self.language == Language::Jar
            && self.folder().split('/').any(|name| name.starts_with("lib"));
        is_library
            || is_in_tool_folder(&self.path)
            || name_words(self.stem())
                .iter()
                .any(|word| TOOL_WORDS.contains(&word.as_str()))
    }

    fn reads_input(&self) -> bool {
        [
            "stdin",
            "input(",
            "System.in",
            "IO.readln",
            "cin",
            "scanf",
            "getchar",
        ]
        .iter()
        .any(|sign| self.text.contains(sign))
    }

    /// Whether it seems to read the questions of the JSON protocol.
    pub(super) fn mentions_json(&self) -> bool {
        let has = |sign: &str| self.text.contains(sign);
        ["\"legal\"", "\"legal\\\"", "'legal'"].into_iter().any(has)
            || (has("JSON.parse") && has("legal"))
    }

    /// Whether it seems to answer questions of any protocol itself.
    pub(super) fn speaks_a_protocol(&self) -> bool {
        self.reads_input() && (self.text.contains("nil") || self.mentions_json())
    }

    /// The words by which it imports, includes or starts other files.
    fn references(&self) -> impl Iterator<Item = &str> {
        let is_script = self.language == Language::Script;
        let refers = move |line: &&str| {
            is_script
                || ["import", "require", "#include"]
                    .iter()
                    .any(|word| line.contains(word))
        };
        let is_separator =
            move |c: char| !(c.is_alphanumeric() || "_-".contains(c) || (is_script && c == '.'));
        self.text
            .lines()
            .filter(refers)
            .flat_map(move |line| line.split(is_separator))
    }
}

/// The files that could be the program, the likeliest first, and how many are as likely as the
/// first. After the roster's build, what it made comes first.
pub(super) fn rank(sources: &[SourceFile], is_built: bool) -> (Vec<&SourceFile>, usize) {
    // Two users of a word are enough to tell that one is another file.
    let mut users: HashMap<&str, [&str; 2]> = HashMap::new();
    for file in sources.iter().filter(|file| !file.is_tool()) {
        for word in file.references() {
            users.entry(word).or_insert([&file.path; 2])[1] = &file.path;
        }
    }
    let is_used = |file: &SourceFile| {
        // A C file's stem is also its header's.
        let names = [
            name_of(&file.path),
            if file.language.is_c() {
                "/"
            } else {
                file.stem()
            },
        ];
        names
            .iter()
            .filter_map(|name| users.get(name))
            .flatten()
            .any(|user| *user != file.path)
    };
    let merit = |file: &SourceFile| {
        let stem = file.stem().to_lowercase();
        (
            !file.is_tool(),
            // A binary beside its sources was probably built for the student's own machine.
            file.language.is_compiled_file() == is_built,
            !is_used(file),
            MAIN_NAMES.iter().rev().position(|name| *name == stem),
            Reverse(file.path.matches('/').count()),
            file.text.contains("__main__") || file.text.starts_with("#!"),
            file.reads_input(),
        )
    };
    let mut ranked: Vec<_> = sources
        .iter()
        .filter(|file| file.could_be_main())
        .map(|file| (merit(file), file))
        .collect();
    ranked.sort_by_key(|(merit, _)| Reverse(*merit));
    let equals = ranked
        .iter()
        .take_while(|(merit, _)| *merit == ranked[0].0)
        .count();
    (ranked.into_iter().map(|(_, file)| file).collect(), equals)
}

pub(super) fn is_in_tool_folder(path: &str) -> bool {
    folder_of(path).split('/').any(|name| {
        TOOL_FOLDERS
            .iter()
            .any(|tool| name.eq_ignore_ascii_case(tool))
    })
}

/// The lower-case words of `run_tests`, `BoardTest` or `test2`.
fn name_words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (before, letter) in std::iter::once(' ').chain(name.chars()).zip(name.chars()) {
        if before.is_lowercase() && letter.is_uppercase() {
            spaced.push(' ');
        }
        spaced.extend(letter.to_lowercase());
    }
    spaced
        .split(|c: char| !c.is_alphabetic())
        .map(str::to_owned)
        .collect()
}

/// The top is "".
pub(super) fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub(super) fn name_of(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub(super) fn stem(path: &str) -> &str {
    Path::new(path)
        .file_stem()
        .and_then(|stem| stem.to_str())
        .unwrap_or_default()
}

/// In lower case.
pub(super) fn extension(path: &str) -> String {
    Path::new(path)
        .extension()
        .and_then(|extension| extension.to_str())
        .unwrap_or_default()
        .to_ascii_lowercase()
}

/// The folders that hold a file, from its own up to the top.
pub(super) fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder_of(path)), |folder| {
        (!folder.is_empty()).then(|| folder_of(folder))
    })
}

pub(super) fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() {
        name.to_owned()
    } else {
        format!("{folder}/{name}")
    }
}

/// How to reach `path` from `folder`.
pub(super) fn relative(path: &str, folder: &str) -> String {
    match Path::new(path).strip_prefix(folder) {
        Ok(rest) if rest.as_os_str().is_empty() => ".".to_owned(),
        Ok(rest) => rest.display().to_string(),
        Err(_) => format!("../{}", relative(path, folder_of(folder))),
    }
}

/// Puts the files that share most of their folder with `main` first, and plain names before those
/// of copies.
pub(super) fn sort_by_nearness(files: &mut [&SourceFile], main: &SourceFile) {
    files.sort_by_cached_key(|file| {
        let shared = file
            .folder()
            .split('/')
            .zip(main.folder().split('/'))
            .take_while(|(a, b)| a == b)
            .count();
        (
            file.path != main.path,
            file.is_tool(),
            Reverse(shared),
            file.path.len(),
        )
    });
}

/// A source file's text, with LF line ends.
pub(super) fn unix_text(bytes: &[u8]) -> String {
    decode(bytes).replace("\r\n", "\n")
}
