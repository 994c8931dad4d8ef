//! A command to build or start a program, with the short form of it that people are shown.

use crate::driver::Invocation;

/// A longer text is cut in the middle, so that it leaves room in a verdict for the error.
const MAX_TEXT_CHARS: usize = 120;

/// The game file's path is relative to the folder that is left.
const ENTER_FOLDER: &str = r#"REFEREE_GAME_FILE=${REFEREE_GAME_FILE:+$PWD/$REFEREE_GAME_FILE}; cd "./$1" && shift && exec "$@""#;

const MAX_FILES_SHOWN: usize = 2;

#[derive(Clone, Debug)]
pub(super) struct Command {
    pub(super) invocation: Invocation,
    text: String,
}

impl Command {
    pub(super) fn new(text: impl Into<String>, invocation: Invocation) -> Command {
        Command {
            invocation,
            text: text.into(),
        }
    }

    /// An executable file of the submission.
    pub(super) fn own(path: &str) -> Command {
        let path = format!("./{path}");
        Command::new(&path, Invocation::new(&path))
    }

    pub(super) fn args(
        mut self,
        arguments: impl IntoIterator<Item = impl Into<String>>,
    ) -> Command {
        for argument in arguments {
            let argument = argument.into();
            self.text = format!("{} {argument}", self.text);
            self.invocation.argv.push(argument);
        }
        self
    }

    /// Adds arguments that say nothing about the student's program, and are not shown.
    pub(super) fn quiet_args(
        mut self,
        arguments: impl IntoIterator<Item = impl Into<String>>,
    ) -> Command {
        self.invocation = self.invocation.with(arguments);
        self
    }

    /// Adds a file's path, in a form that no program can take for an option.
    pub(super) fn file(mut self, path: &str) -> Command {
        self.text = format!("{} {path}", self.text);
        self.quiet_args([format!("./{path}")])
    }

    /// Only the first few are shown.
    pub(super) fn files<'a>(self, paths: impl IntoIterator<Item = &'a str>) -> Command {
        let mut paths = paths.into_iter().peekable();
        let mut command = paths
            .by_ref()
            .take(MAX_FILES_SHOWN)
            .fold(self, Command::file);
        if paths.peek().is_some() {
            command.text += " …";
        }
        command.quiet_args(paths.map(|path| format!("./{path}")))
    }

    pub(super) fn env(mut self, name: &str, value: &str) -> Command {
        self.invocation
            .env
            .push((name.to_owned(), value.to_owned()));
        self
    }

    pub(super) fn shown_as(self, text: impl Into<String>) -> Command {
        Command::new(text, self.invocation)
    }

    /// The same command, started by another whose last words it becomes.
    pub(super) fn under(mut self, prefix: impl IntoIterator<Item = impl Into<String>>) -> Command {
        self.invocation
            .argv
            .splice(..0, prefix.into_iter().map(Into::into));
        self
    }

    /// The same command, run in a folder of the submission. The top is "".
    pub(super) fn in_folder(self, folder: &str) -> Command {
        if folder.is_empty() {
            return self;
        }
        let text = format!("cd {folder} && {}", self.text);
        self.under(["/bin/sh", "-c", ENTER_FOLDER, "sh", folder])
            .shown_as(text)
    }

    /// Its short form, in backquotes.
    pub(super) fn quoted(&self) -> String {
        let characters: Vec<char> = self.text.chars().collect();
        if characters.len() <= MAX_TEXT_CHARS {
            return format!("`{}`", self.text);
        }
        let half = MAX_TEXT_CHARS / 2;
        let [start, end] =
            [&characters[..half], &characters[characters.len() - half..]].map(String::from_iter);
        format!("`{start}…{end}`")
    }
}
