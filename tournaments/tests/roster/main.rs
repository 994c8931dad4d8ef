//! Loading rosters from files.

mod arena;
mod as_saved;
mod defaults;
mod limits;
mod manual;
mod mistakes;
mod programs;
mod values;

use std::fs;
use std::path::PathBuf;

use referee_tournaments::roster::{self, Resolved, Roster, WrittenRoster};
use tempfile::TempDir;

const TWO_ENGINES: &str = "
[[engine]]
name = 'one'
builtin = 'random'
[[engine]]
name = 'two'
builtin = 'greedy'
";

/// A folder with a few submissions in it.
struct Class(TempDir);

impl Class {
    fn new() -> Class {
        let class = Class(TempDir::new().unwrap());
        let students = [
            "ada/ada.lisp",
            "bob/main.py",
            "bob/src/bot.py",
            "carol.py",
            "tom/t.lisp",
            "zoë/z.lisp",
        ];
        let files = students.map(|file| format!("submissions/{file}"));
        for file in files
            .iter()
            .map(String::as_str)
            .chain(["library/book.txt", "bot"])
        {
            fs::create_dir_all(class.path(file).parent().unwrap()).unwrap();
            fs::write(class.path(file), "").unwrap();
        }
        class
    }

    fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    fn save(&self, text: impl AsRef<[u8]>) -> PathBuf {
        fs::write(self.path("roster.toml"), text).unwrap();
        self.path("roster.toml")
    }

    fn try_read(&self, text: impl AsRef<[u8]>) -> Result<WrittenRoster, String> {
        let builtin = |name: &str| match name {
            "random" | "greedy" | "master" | "alphabeta:2" => Ok(name.to_owned()),
            _ => Err(format!("there is no built-in engine called `{name}`")),
        };
        let folder = format!("{}/", self.0.path().display());
        roster::load(&self.save(text), &builtin)
            .map_err(|errors| errors.to_string().replace(&folder, ""))
    }

    fn try_load(&self, text: impl AsRef<[u8]>) -> Result<Roster, String> {
        let as_lisp = Resolved {
            is_lisp: true,
            ..Resolved::default()
        };
        Ok(self.try_read(text)?.resolve(|_, _| as_lisp))
    }

    #[track_caller]
    fn load(&self, text: impl AsRef<[u8]>) -> Roster {
        self.try_load(text)
            .unwrap_or_else(|errors| panic!("{errors}"))
    }
}

/// Loads some lines, with two engines after them.
#[track_caller]
fn load(lines: &str) -> Roster {
    Class::new().load(format!("{lines}{TWO_ENGINES}"))
}

/// Checks that some lines, with two engines after them, have one mistake, where it is and what is
/// said.
#[track_caller]
fn assert_mistake(lines: &str, line: usize, words: &str) {
    let errors = Class::new()
        .try_load(format!("{lines}{TWO_ENGINES}"))
        .expect_err(lines);
    assert!(
        errors.starts_with(&format!("roster.toml has 1 mistake\n\nroster.toml:{line}:")),
        "{errors}"
    );
    assert!(errors.lines().nth(2).unwrap().contains(words), "{errors}");
}
