//! A kit in a folder of its own.

use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};

use referee_engines::hosts::lisp::{Hints, Lisp, Program, Task};
use referee_engines::kits::{Kit, Language, Suffix};
use tempfile::TempDir;

pub(crate) struct Folder(TempDir);

impl Folder {
    pub(crate) fn with_kit(language: Language, game: &str) -> Folder {
        Folder::with(&language.kit(game, &Suffix::default()).unwrap())
    }

    pub(crate) fn with(kit: &Kit) -> Folder {
        let folder = Folder(TempDir::new().unwrap());
        kit.files
            .iter()
            .for_each(|(name, text)| folder.write(name, text));
        folder
    }

    pub(crate) fn write(&self, name: &str, text: &str) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// Adds the host, and gives the command that plays.
    pub(crate) fn host(&self, lisp: Lisp) -> Vec<String> {
        let program = Program::read(self.0.path(), Hints::default()).unwrap();
        let loading = program.loadings()[0];
        loading
            .host_files(lisp)
            .iter()
            .for_each(|(path, text)| self.write(path, text));
        loading.command(lisp, lisp.name(), Task::Play, 1 << 30)
    }

    pub(crate) fn command(&self, words: &[String]) -> Command {
        let mut command = Command::new(&words[0]);
        command
            .args(&words[1..])
            .current_dir(&self.0)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        command
    }

    /// Runs a shell command that must succeed, and gives its output.
    #[track_caller]
    pub(crate) fn shell(&self, script: &str, input: &str) -> String {
        let mut child = self
            .command(&["sh", "-c", script].map(String::from))
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        child
            .stdin
            .take()
            .unwrap()
            .write_all(input.as_bytes())
            .unwrap();
        let output = child.wait_with_output().unwrap();
        let [out, errors] = [&output.stdout, &output.stderr]
            .map(|bytes| String::from_utf8_lossy(bytes).into_owned());
        assert!(output.status.success(), "{script}\n{out}{errors}");
        out
    }
}
