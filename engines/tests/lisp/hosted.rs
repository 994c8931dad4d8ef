//! Runs the host on a real Lisp, in a folder of its own.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Output, Stdio};

use referee_engines::hosts::lisp::{
    COMPILED_FOLDER, Hints, Lisp, Loading, Probe, Program, Remedies, Task,
};
use referee_protocols::{EngineEnv, Question, Reply, Side};
use tempfile::TempDir;

/// A correct program with the suffix `ada`, 26 lines long. A later `pick-ada` replaces its own.
pub(crate) const PLAYER: &str = include_str!("player.lisp");

pub(crate) const TOLERANT: Remedies = Remedies {
    helpers: false,
    tolerant: true,
    from_top: false,
};

pub(crate) fn write_files(folder: &Path, files: &[(impl AsRef<Path>, impl AsRef<[u8]>)]) {
    for (path, bytes) in files {
        let path = folder.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
}

/// It is loaded the plain way, unless [`Hosted::with`] says otherwise.
pub(crate) struct Hosted {
    folder: TempDir,
    lisp: Lisp,
    program: Program,
    remedies: Remedies,
    pub(crate) engine_env: EngineEnv,
    pub(crate) memory: u64,
}

impl Hosted {
    pub(crate) fn folder(lisp: Lisp, files: &[(&str, &[u8])]) -> Hosted {
        let folder = tempfile::Builder::new()
            .prefix("a [folder] ")
            .tempdir()
            .unwrap();
        write_files(folder.path(), files);
        let hosted = Hosted {
            program: Program::read(folder.path(), Hints::default()).unwrap(),
            folder,
            lisp,
            remedies: Remedies::default(),
            engine_env: EngineEnv::default(),
            memory: 1 << 30,
        };
        hosted.with(Remedies::default())
    }

    pub(crate) fn with(mut self, remedies: Remedies) -> Hosted {
        self.remedies = remedies;
        write_files(self.path(), &self.loading().host_files(self.lisp));
        self
    }

    pub(crate) fn path(&self) -> &Path {
        self.folder.path()
    }

    fn loading(&self) -> Loading<'_> {
        let mut loadings = self.program.loadings().into_iter();
        loadings
            .find(|loading| loading.remedies() == self.remedies)
            .unwrap()
    }

    pub(crate) fn file(lisp: Lisp, source: impl AsRef<[u8]>) -> Hosted {
        Hosted::folder(lisp, &[("ada.lisp", source.as_ref())])
    }

    /// [`PLAYER`], with more from line 27 on.
    pub(crate) fn player_and(lisp: Lisp, more: &str) -> Hosted {
        Hosted::file(lisp, format!("{PLAYER}{more}"))
    }

    fn command(&self, task: Task<'_>) -> Command {
        // A host that spins fails its test, rather than hanging it.
        let mut command = Command::new("sh");
        command.args(["-c", r#"ulimit -t 30; exec "$@""#, "sh"]);
        command
            .args(
                self.loading()
                    .command(self.lisp, self.lisp.name(), task, self.memory),
            )
            .current_dir(&self.folder);
        command
            .env_clear()
            .env("PATH", env!("PATH"))
            .envs(self.engine_env.to_variables());
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        command
    }

    pub(crate) fn run(&self, task: Task<'_>, input: &str) -> Output {
        let mut child = self.command(task).stderr(Stdio::piped()).spawn().unwrap();
        // It may have failed and gone already.
        _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        child.wait_with_output().unwrap()
    }

    /// What it says on the protocol to some questions.
    pub(crate) fn replies(&self, questions: &str) -> String {
        let output = self.run(Task::Play, questions);
        eprintln!("{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout)
            .unwrap()
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
    }

    pub(crate) fn probe(&self) -> Probe {
        Probe::parse(&self.run(Task::Probe, "").stdout)
    }

    /// Plays a whole game, as it is and then, where that differs, compiled ahead. Returns the log
    /// of the first.
    pub(crate) fn plays(&self) -> String {
        let log = self.game();
        if self.lisp.compiles_ahead() {
            self.compile();
            self.game();
        }
        log
    }

    /// In a copy, as the referee does, so that the files which the program writes are not kept.
    pub(crate) fn compile(&self) {
        if !self.lisp.compiles_ahead() {
            return;
        }
        let copy = |from: &Path, to: &Path| {
            assert!(
                Command::new("cp")
                    .arg("-RT")
                    .args([from, to])
                    .status()
                    .unwrap()
                    .success()
            )
        };
        let scratch = tempfile::tempdir().unwrap();
        copy(self.path(), scratch.path());
        let output = self
            .command(Task::Compile)
            .current_dir(&scratch)
            .output()
            .unwrap();
        assert!(
            matches!(Probe::parse(&output.stdout), Probe::Loaded(_)),
            "{output:?}"
        );
        copy(
            &scratch.path().join(COMPILED_FOLDER),
            &self.path().join(COMPILED_FOLDER),
        );
    }

    /// Moves first against an opponent that fills the board from the top. Each line must be the
    /// right reply.
    fn game(&self) -> String {
        let log = tempfile::NamedTempFile::new().unwrap();
        let read_log = || String::from_utf8_lossy(&fs::read(&log).unwrap()).into_owned();
        let mut child = self
            .command(Task::Play)
            .stderr(log.reopen().unwrap())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let (mut position, mut question) =
            (self.engine_env.rules.start().unwrap(), Question::Begin);
        loop {
            _ = writeln!(child.stdin.as_ref().unwrap(), "{question}");
            let line = lines.next().map(Result::unwrap).unwrap_or_default();
            match Reply::parse(line.as_bytes()) {
                Some(Reply::Loss) => {
                    assert_eq!(position.ending().unwrap().winner, Some(Side::Second))
                }
                Some(Reply::Move { played, claims_win }) => {
                    position.play(&played).unwrap();
                    assert_eq!(claims_win, position.ending().is_some());
                }
                _ => panic!("it said {line:?}, with the log:\n{}", read_log()),
            }
            let Some(answer) = position.legal_moves().pop() else {
                break;
            };
            position.play(&answer).unwrap();
            question = Question::After(answer);
        }
        assert!(child.wait().unwrap().success(), "{}", read_log());
        assert!(lines.next().is_none());
        read_log()
    }
}
