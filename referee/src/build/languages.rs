//! How a program in each language is built and run.

use std::path::Path;

use referee_protocols::{Limits, Quote, StartFailure};
use referee_sandbox::is_system_path;

use super::entry::{Language, SourceFile};
use super::runtimes::{KNOWN, Missing, Runtimes, family_of};
use super::{Method, Steps};
use crate::driver::Invocation;
use crate::submission::{OUR_FOLDER, Submission};

/// What is known while a submission's steps are being worked out.
pub(super) struct Planner<'a> {
    pub(super) submission: &'a Submission,
    pub(super) sources: &'a [SourceFile],
    pub(super) runtimes: &'a Runtimes,
    pub(super) limits: &'a Limits,
}

impl Planner<'_> {
    pub(super) fn for_file(&self, main: &SourceFile) -> Result<Method, Missing> {
        let run = |runtime| Ok(Steps::run(self.runtime(runtime)?.with([main.argument()])));
        let steps = match main.language {
            Language::Native if !self.is_for_this_machine(main) => {
                return Ok(unlaunchable(format!(
                    "{} was built for another kind of machine; hand in its source",
                    main.path
                )));
            }
            Language::Native => Steps::run(Invocation::new(main.argument())),
            Language::Script => return self.script(main, &[]),
            Language::Python => run("python3")?,
            Language::JavaScript => run("node")?,
            Language::Jar => Steps::run(self.runtime("java")?.with(["-jar", &main.argument()])),
            Language::Java => self.java(main)?,
            Language::C | Language::Cpp => self.c(main)?,
            Language::Rust => self.rust(main)?,
        };
        Ok(Method::Steps(steps))
    }

    /// A command from the roster. Its program is a file of the submission, or else one of the instructor's.
    pub(super) fn for_command(&self, words: &[String], is_built: bool) -> Result<Method, Missing> {
        let Some((program, arguments)) = words.split_first() else {
            return Ok(unlaunchable("its command is empty".to_owned()));
        };
        let own_path = program.trim_start_matches("./");
        let is_own = self
            .submission
            .files()
            .any(|file| file == Path::new(own_path));
        if let Some(script) = self
            .sources
            .iter()
            .find(|file| file.path == own_path && file.text.starts_with("#!"))
        {
            return self.script(script, arguments);
        }
        let own = Invocation::new(format!("./{own_path}"));
        let mut invocation = match self.runtime(program) {
            _ if is_own || (program.contains('/') && !program.starts_with('/')) => own,
            Err(_) if is_built && family_of(program).is_none() => own,
            found => found?,
        };
        self.lend_runtimes_named_in(&arguments.join(" "), &mut invocation);
        let named_files = arguments
            .iter()
            .map(Path::new)
            .filter(|path| path.is_absolute() && path.is_file());
        invocation.readable.extend(
            named_files
                .filter(|path| !is_system_path(path))
                .map(Path::to_owned),
        );
        Ok(Method::Steps(Steps::run(invocation.with(arguments))))
    }

    fn runtime(&self, command: &str) -> Result<Invocation, Missing> {
        Ok(self.runtimes.find(command)?.invocation(self.limits))
    }

    /// We read the `#!` line ourselves: it may end in CRLF, or name the place of Python on the student's own laptop.
    fn script(&self, script: &SourceFile, arguments: &[String]) -> Result<Method, Missing> {
        let first_line = script
            .text
            .lines()
            .next()
            .and_then(|line| line.strip_prefix("#!"));
        let mut words = first_line.unwrap_or("bash").split_whitespace();
        let mut interpreter = words.next().unwrap_or("sh");
        if interpreter.ends_with("/env") {
            interpreter = words.find(|word| !word.starts_with('-')).unwrap_or("sh");
        }
        let name = interpreter.rsplit('/').next().unwrap_or_default();
        let is_there = Path::new(interpreter)
            .canonicalize()
            .is_ok_and(|path| interpreter.starts_with('/') && is_system_path(&path));
        let on_system_path = || {
            self.runtime(name)
                .ok()
                .filter(|found| found.readable.is_empty())
        };
        let mut invocation = match family_of(name) {
            _ if is_there => self.runtime(interpreter)?,
            Some(family) => self.runtime(family)?,
            None => match on_system_path() {
                Some(invocation) => invocation,
                None => {
                    return Ok(unlaunchable(format!(
                        "the #! line of {} names {interpreter}, which is not on this machine",
                        script.path
                    )));
                }
            },
        };
        if name.ends_with("sh") {
            self.lend_runtimes_named_in(&script.text, &mut invocation);
        }
        let mut steps = Steps::run(
            invocation
                .with(words)
                .with([script.argument()])
                .with(arguments),
        );
        if script.text.contains("\r\n") {
            steps.needs_unix_lines = Some(script.path.clone());
        }
        Ok(Method::Steps(steps))
    }

    /// A shell script that starts `python3` needs the same Python that a `.py` file gets.
    fn lend_runtimes_named_in(&self, text: &str, invocation: &mut Invocation) {
        let named: Vec<&str> = text
            .split(|c: char| !c.is_alphanumeric())
            .filter_map(family_of)
            .collect();
        let runtimes = KNOWN
            .iter()
            .filter(|(name, _)| named.contains(name))
            .filter_map(|(name, _)| self.runtimes.find(name).ok());
        runtimes.for_each(|runtime| runtime.lend_to(invocation));
    }

    fn java(&self, main: &SourceFile) -> Result<Steps, Missing> {
        let sources = || {
            self.sources
                .iter()
                .filter(|file| file.language == Language::Java)
        };
        // Unit tests need libraries that are not here, and the engine does not need them.
        let files = sources()
            .filter(|file| !file.text.contains("org.junit"))
            .map(SourceFile::argument);
        let encoding = if sources().all(|file| file.is_utf8) {
            "UTF-8"
        } else {
            "ISO-8859-1"
        };
        let build = self
            .runtime("javac")?
            .with(["-nowarn", "-encoding", encoding, "-d", OUR_FOLDER])
            .with(files);
        let package = main
            .text
            .lines()
            .find_map(|line| line.trim().strip_prefix("package ")?.split(';').next());
        let class = format!(
            "{}{}",
            package.map_or(String::new(), |package| format!("{}.", package.trim())),
            main_class(main)
        );
        Ok(Steps::built(
            build,
            self.runtime("java")?
                .with(["-cp", &format!("{OUR_FOLDER}:."), &class]),
        ))
    }

    fn c(&self, main: &SourceFile) -> Result<Steps, Missing> {
        let is_included = |file: &SourceFile| {
            let name = format!("{}\"", file.path.rsplit('/').next().unwrap_or_default());
            self.sources
                .iter()
                .flat_map(|other| other.text.lines())
                .any(|line| line.starts_with("#include") && line.contains(&name))
        };
        let is_part = |file: &&SourceFile| {
            file.language == main.language && !file.could_be_main() && !is_included(file)
        };
        let files = [main]
            .into_iter()
            .chain(self.sources.iter().filter(is_part))
            .map(SourceFile::argument);
        let compiler = if main.language == Language::C {
            self.runtime("cc")?.with(["-x", "c"])
        } else {
            self.runtime("c++")?.with(["-std=gnu++2a", "-x", "c++"])
        };
        let build = compiler
            .with(["-O2", "-I.", "-Iinclude", "-o", &compiled()])
            .with(files)
            .with(["-lm", "-pthread"]);
        // C holds back its output on a pipe, which a student who tests on a terminal never sees.
        let run = self
            .runtime("stdbuf")
            .map_or(Invocation::new(compiled()), |stdbuf| {
                stdbuf.with(["-oL", &compiled()])
            });
        Ok(Steps::built(build, run))
    }

    fn rust(&self, main: &SourceFile) -> Result<Steps, Missing> {
        let manifest = self
            .submission
            .files()
            .find(|file| file.ends_with("Cargo.toml"));
        let manifest = manifest
            .and_then(|file| self.submission.read(file, 1 << 16).ok())
            .unwrap_or_default();
        let edition = if String::from_utf8_lossy(&manifest).contains("edition = \"2024\"") {
            "2024"
        } else {
            "2021"
        };
        // rustc links with it.
        self.runtime("cc")?;
        let options = [
            "-O",
            "-Cstrip=symbols",
            "--crate-name",
            "engine",
            "--edition",
            edition,
            "-o",
            &compiled(),
            &main.argument(),
        ];
        Ok(Steps::built(
            self.runtime("rustc")?.with(options),
            Invocation::new(compiled()),
        ))
    }

    /// Whether a binary has the same format and processor as the referee.
    fn is_for_this_machine(&self, binary: &SourceFile) -> bool {
        let header = self
            .submission
            .read(Path::new(&binary.path), 20)
            .unwrap_or_default();
        match std::env::consts::ARCH {
            _ if cfg!(target_os = "macos") => !header.starts_with(b"\x7fELF"),
            "x86_64" => header.starts_with(b"\x7fELF") && header.ends_with(&[62, 0]),
            "aarch64" => header.starts_with(b"\x7fELF") && header.ends_with(&[183, 0]),
            _ => true,
        }
    }
}

fn compiled() -> String {
    format!("./{OUR_FOLDER}/engine")
}

/// The last top-level class that opens before `main`. It need not have the name of its file.
fn main_class(file: &SourceFile) -> &str {
    let before_main = file.text.split("void main").next().unwrap_or_default();
    let declarations = before_main
        .lines()
        .filter(|line| !line.starts_with([' ', '\t', '/', '*']));
    let classes: Vec<&str> = declarations
        .filter_map(|line| line.split("class ").nth(1)?.split([' ', '{', '<']).next())
        .collect();
    classes.last().copied().unwrap_or(file.stem())
}

pub(super) fn unlaunchable(why: String) -> Method {
    Method::Broken(StartFailure::Launch(Quote::new(why)))
}
