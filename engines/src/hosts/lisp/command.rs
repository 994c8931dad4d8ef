//! The three Lisps, and how to start the host on each.

use std::fmt;

use super::loading::Loading;

/// Where the host's files go, inside a copy of the submission.
pub(super) const FOLDER: &str = ".referee";
/// Where [`Task::Compile`] leaves its files.
pub const COMPILED_FOLDER: &str = ".referee/compiled";
const MIB: u64 = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lisp {
    Sbcl,
    Ecl,
    Clisp,
}

#[derive(Clone, Copy, Debug)]
pub enum Task<'a> {
    /// One game on the line protocol.
    Play,
    /// Loads the program, calls its `init-`, and prints a [`Probe`](super::Probe).
    Probe,
    /// A probe that only loads, for a program that need not be able to play.
    Load,
    /// Fills [`COMPILED_FOLDER`], which later tasks use if they find it. Prints as a probe does.
    Compile,
    /// Evaluates a form with a person on the standard streams.
    Demonstrate { form: &'a str, show_value: bool },
}

impl Lisp {
    /// In order of preference.
    pub const ALL: [Lisp; 3] = [Lisp::Sbcl, Lisp::Ecl, Lisp::Clisp];

    /// Its name in a roster, which is also that of its executable and of Debian's package.
    pub fn name(self) -> &'static str {
        match self {
            Lisp::Sbcl => "sbcl",
            Lisp::Ecl => "ecl",
            Lisp::Clisp => "clisp",
        }
    }

    pub fn named(name: &str) -> Option<Lisp> {
        Lisp::ALL
            .into_iter()
            .find(|lisp| lisp.name().eq_ignore_ascii_case(name))
    }

    /// Whether [`Task::Compile`] does anything for it.
    pub fn compiles_ahead(self) -> bool {
        self != Lisp::Clisp
    }

    /// Whether a program runs slowly without [`Task::Compile`]. On SBCL it only starts later.
    pub fn needs_compiling(self) -> bool {
        self == Lisp::Ecl
    }

    pub(super) fn options(self, memory: u64) -> String {
        let heap = self.heap(memory);
        match self {
            Lisp::Sbcl => format!(
                "--noinform --disable-ldb --dynamic-space-size {}MB --control-stack-size 16MB \
                 --end-runtime-options --no-sysinit --no-userinit --non-interactive",
                heap / MIB
            ),
            Lisp::Ecl => format!("--norc --nodebug -q --heap-size {heap}"),
            Lisp::Clisp => "-q -q -norc -E utf-8 -on-error debug".to_owned(),
        }
    }

    /// The option before a file to load, and the one before a form to evaluate.
    fn load_and_evaluate(self) -> [&'static str; 2] {
        match self {
            Lisp::Sbcl | Lisp::Ecl => ["--load", "--eval"],
            Lisp::Clisp => ["-i", "-x"],
        }
    }

    fn heap(self, memory: u64) -> u64 {
        let memory = memory.clamp(64 * MIB, 64 << 30);
        match self {
            // SBCL dies with no report if a collection finds no room to copy into. So it gets
            // address space to spare, and the host stops it when it holds `memory`.
            Lisp::Sbcl => memory * 5 / 2,
            // ECL collects more as it nears its heap's end, so that must come before the limit.
            Lisp::Ecl | Lisp::Clisp => memory - 32 * MIB - memory / 16,
        }
    }

    pub(super) fn host_path(self) -> String {
        format!("{FOLDER}/host-{}.lisp", self.name())
    }

    /// Each with its path.
    pub(super) fn host_files(self) -> Vec<(String, String)> {
        if self != Lisp::Sbcl {
            return vec![(self.host_path(), self.host_source())];
        }
        let start = include_str!("runtime/sbcl-start.lisp");
        vec![
            (self.host_path(), start.to_owned()),
            (format!("{FOLDER}/host-source.lisp"), self.host_source()),
        ]
    }

    /// All of the host, as one file.
    pub fn host_source(self) -> String {
        let own = match self {
            Lisp::Sbcl => concat!(
                include_str!("runtime/sbcl.lisp"),
                include_str!("runtime/sbcl-compiler.lisp")
            ),
            Lisp::Ecl => concat!(
                include_str!("runtime/ecl.lisp"),
                include_str!("runtime/ecl-compiler.lisp")
            ),
            Lisp::Clisp => include_str!("runtime/clisp.lisp"),
        };
        [
            include_str!("runtime/package.lisp"),
            include_str!("runtime/forms.lisp"),
            own,
            include_str!("runtime/streams.lisp"),
            include_str!("runtime/guard.lisp"),
            include_str!("runtime/tolerance.lisp"),
            include_str!("runtime/loader.lisp"),
            include_str!("runtime/files.lisp"),
            include_str!("runtime/doubts.lisp"),
            include_str!("runtime/tasks.lisp"),
        ]
        .join("\n")
    }
}

impl Loading<'_> {
    /// The command for a task, to be run in a folder that holds the submission and its
    /// [`host_files`](Loading::host_files). `memory` is the limit on resident bytes.
    pub fn command(
        &self,
        lisp: Lisp,
        executable: &str,
        task: Task<'_>,
        memory: u64,
    ) -> Vec<String> {
        let script = format!(
            r#"cd "./$1" && shift && export LC_ALL=C.UTF-8 && exec "$@" {}"#,
            task.redirections()
        );
        let folder = self.folder().to_string_lossy();
        let host = "../".repeat(self.folder().iter().count()) + &lisp.host_path();
        let (options, call) = (lisp.options(memory), task.call());
        let [load, evaluate] = lisp.load_and_evaluate();
        (["/bin/sh", "-c", &script, "sh", &folder, executable].into_iter())
            .chain(options.split(' '))
            .chain([load, &host, evaluate, &call])
            .map(str::to_owned)
            .collect()
    }
}

impl fmt::Display for Lisp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name().to_uppercase())
    }
}

impl Task<'_> {
    /// Moves the protocol to descriptors 3 and 4, away from whatever a program reads or prints.
    fn redirections(self) -> &'static str {
        match self {
            Task::Play | Task::Demonstrate { .. } => "3<&0 4>&1 0</dev/null 1>&2",
            Task::Probe | Task::Load | Task::Compile => "3<&0 4>&1 0</dev/null 1>/dev/null 2>&1",
        }
    }

    fn call(self) -> String {
        match self {
            Task::Play => "(referee-host:play)".to_owned(),
            Task::Probe => "(referee-host:probe)".to_owned(),
            Task::Load => "(referee-host:probe-load)".to_owned(),
            Task::Compile => "(referee-host:compile-ahead)".to_owned(),
            Task::Demonstrate { form, show_value } => {
                format!(
                    "(referee-host:demonstrate {} {})",
                    string(form),
                    if show_value { "t" } else { "nil" }
                )
            }
        }
    }
}

/// Text as a Lisp string.
pub(super) fn string(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}
