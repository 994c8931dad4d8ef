//! Runs the host on a real Lisp, in a folder of its own.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Output, Stdio};

use referee_engines::hosts::lisp::{Hints, Lisp, Program, Task, Trial};
use referee_protocols::{EngineEnv, Question, Reply, Side};
use tempfile::TempDir;

/// A correct program with the suffix `ada`, 26 lines long. A later `pick-ada` replaces its own.
pub(crate) const PLAYER: &str = include_str!("player.lisp");

pub(crate) struct Hosted {
    folder: TempDir,
    lisp: Lisp,
    pub(crate) engine_env: EngineEnv,
    pub(crate) memory: u64,
}

impl Hosted {
    pub(crate) fn folder(lisp: Lisp, files: &[(&str, &[u8])]) -> Hosted {
        let folder = tempfile::Builder::new()
            .prefix("a [folder] ")
            .tempdir()
            .unwrap();
        let write = |path: &str, bytes: &[u8]| {
            let path = folder.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, bytes).unwrap();
        };
        files.iter().for_each(|(path, bytes)| write(path, bytes));
        let program = Program::read(folder.path(), Hints::default()).unwrap();
        program
            .host_files(lisp)
            .iter()
            .for_each(|(path, text)| write(path, text.as_bytes()));
        Hosted {
            folder,
            lisp,
            engine_env: EngineEnv::default(),
            memory: 1 << 30,
        }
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
            .args(self.lisp.command(self.lisp.name(), task, self.memory))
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

    pub(crate) fn trial(&self) -> Trial {
        Trial::parse(&self.run(Task::Trial, "").stdout).unwrap()
    }

    /// Plays a whole game, as it is and then, where that differs, compiled ahead. Returns the log of the first.
    pub(crate) fn plays(&self) -> String {
        let log = self.game();
        if self.lisp.compiled_path().is_some() {
            self.compile();
            self.game();
        }
        log
    }

    pub(crate) fn compile(&self) {
        let output = self.run(Task::Compile, "");
        assert!(
            matches!(Trial::parse(&output.stdout), Some(Trial::Loaded { .. })),
            "{output:?}"
        );
    }

    /// Moves first against an opponent that fills the board from the top. Each line must be the right reply.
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
