//! The three Lisps, and how to start the host on each.

use std::fmt;

/// Where the host's files go, inside a copy of the submission.
pub(super) const FOLDER: &str = ".referee";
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
    /// Loads the program, calls its `init-`, and prints what [`Trial::parse`](super::Trial::parse) reads.
    Trial,
    /// A trial that only loads, for a program that need not be able to play.
    Load,
    /// Writes [`Lisp::compiled_path`], which later tasks use if they find it. Prints as a trial does.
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

    /// Where [`Task::Compile`] leaves machine code, if this Lisp's compiler is too slow to run for each game.
    pub fn compiled_path(self) -> Option<String> {
        (self == Lisp::Ecl).then(|| format!("{FOLDER}/compiled.fas"))
    }

    /// The command for a task, to be run in a folder that holds the submission and its
    /// [`host_files`](super::Program::host_files). `memory` is the limit on resident bytes.
    pub fn command(self, executable: &str, task: Task<'_>, memory: u64) -> Vec<String> {
        let (host, call) = (self.host_path(), task.call());
        let heap = self.heap(memory);
        let arguments = match self {
            Lisp::Sbcl => format!(
                "--noinform --disable-ldb --dynamic-space-size {}MB --control-stack-size 16MB --end-runtime-options \
                 --no-sysinit --no-userinit --non-interactive --load {host} --eval",
                heap / MIB
            ),
            Lisp::Ecl => format!("--norc --nodebug -q --heap-size {heap} --load {host} --eval"),
            Lisp::Clisp => format!("-q -q -norc -E utf-8 -Efile iso-8859-1 -i {host} -x"),
        };
        let words = ["/bin/sh", "-c", task.redirections(), "sh", executable].into_iter();
        words
            .chain(arguments.split(' '))
            .chain([call.as_str()])
            .map(str::to_owned)
            .collect()
    }

    fn heap(self, memory: u64) -> u64 {
        let memory = memory.clamp(64 * MIB, 64 << 30);
        match self {
            // SBCL dies without a word to us if a collection finds no room to copy into. So it gets address space to
            // spare, and the host stops it when it holds `memory`.
            Lisp::Sbcl => memory * 5 / 2,
            // ECL collects harder as it nears its heap's end, so that end must come before the limit.
            Lisp::Ecl | Lisp::Clisp => memory - 32 * MIB - memory / 16,
        }
    }

    pub(super) fn host_path(self) -> String {
        format!("{FOLDER}/host-{}.lisp", self.name())
    }

    pub(super) fn host_source(self) -> String {
        let own = match self {
            Lisp::Sbcl => include_str!("runtime/sbcl.lisp"),
            Lisp::Ecl => include_str!("runtime/ecl.lisp"),
            Lisp::Clisp => include_str!("runtime/clisp.lisp"),
        };
        [
            include_str!("runtime/package.lisp"),
            own,
            include_str!("runtime/streams.lisp"),
            include_str!("runtime/guard.lisp"),
            include_str!("runtime/names.lisp"),
            include_str!("runtime/loader.lisp"),
            include_str!("runtime/tasks.lisp"),
        ]
        .join("\n")
    }
}

impl fmt::Display for Lisp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name().to_uppercase())
    }
}

impl Task<'_> {
    /// Moves the protocol to descriptors 3 and 4, out of the reach of whatever a program reads or prints.
    fn redirections(self) -> &'static str {
        match self {
            Task::Play | Task::Demonstrate { .. } => r#"exec "$@" 3<&0 4>&1 0</dev/null 1>&2"#,
            Task::Trial | Task::Load | Task::Compile => {
                r#"exec "$@" 3<&0 4>&1 0</dev/null 1>/dev/null 2>&1"#
            }
        }
    }

    fn call(self) -> String {
        match self {
            Task::Play => "(referee-host:play)".to_owned(),
            Task::Trial => "(referee-host:trial)".to_owned(),
            Task::Load => "(referee-host:trial-load)".to_owned(),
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
