//! `referee new`: a starter engine, or a game file.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use referee_engines::kits::{Kit, Language, Suffix};
use referee_protocols::Rules;
use referee_tournaments::roster::shell_word;

use crate::error::{CliError, CommandResult, Context};
use crate::{console, game_file};

/// Write a starter engine, which plays a legal game at random, or a game file
///
/// An engine has one marked place for your search. No file is ever overwritten.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  referee new lisp ada --suffix aalov && referee check ada\n  \
                        referee new python bot --game konane\n  referee new game rules.py"
)]
pub(super) struct Args {
    /// lisp, python, java, c, javascript or rust; or `game`
    #[arg(value_parser = parse_subject)]
    language: Subject,
    /// The folder to write an engine in, which is made if need be; or the game's file
    #[arg(value_name = "DIR|FILE")]
    folder: PathBuf,
    /// The game to play: a name, or a game file [default: five-in-a-row]. With it, a Python engine
    /// is one function, `agent`
    #[arg(long)]
    game: Option<String>,
    /// For Python and a built-in game, write an engine that speaks the line protocol itself
    #[arg(long)]
    lines: bool,
    /// For Lisp, what every name ends in: your initials and up to three letters of your last name
    /// [default: xyzzz]
    #[arg(long)]
    suffix: Option<Suffix>,
}

#[derive(Clone, Copy)]
enum Subject {
    Engine(Language),
    Game,
}

fn parse_subject(word: &str) -> Result<Subject, String> {
    if word.eq_ignore_ascii_case("game") {
        return Ok(Subject::Game);
    }
    (word.parse().map(Subject::Engine)).map_err(|error| format!("{error}; or `game`"))
}

pub(super) fn run(
    Args {
        language,
        folder,
        game,
        lines,
        suffix,
    }: Args,
) -> CommandResult {
    let Subject::Engine(language) = language else {
        game_file::write_template(&folder)?;
        let (shown, file) = (folder.display(), shell_word(&folder));
        console::print(format!(
            "Wrote {shown}, which plays noughts and crosses. Change its rules. Then:\n  referee check --game {file}\n  referee play {file}\n"
        ))?;
        return Ok(ExitCode::SUCCESS);
    };
    if suffix.is_some() && language != Language::Lisp {
        return Err(CliError::input(
            "only a Lisp engine has a suffix; leave out --suffix",
        ));
    }
    let named = game.as_deref().map(Rules::named).transpose();
    let rules = named.map_err(CliError::input)?.unwrap_or_default();
    let is_agent = language == Language::Python && game.is_some();
    let kit = match rules.file() {
        Some(_) if lines || suffix.is_some() => {
            return Err(CliError::input(
                "--lines and --suffix are for five-in-a-row and Konane; leave them out",
            ));
        }
        None if lines || !is_agent => language
            .kit(rules.game_name(), &suffix.unwrap_or_default())
            .map_err(CliError::input)?,
        _ => language.kit_for_any_game(),
    };
    if let Some(path) = rules.path().filter(|path| !path.is_file()) {
        return Err(CliError::Input(format!(
            "there is no game file called {}; `referee new game FILE` writes one",
            path.display()
        )));
    }
    refuse_to_overwrite(&kit, &folder)?;
    write(&kit, &folder).context(format_args!("write the engine in {}", folder.display()))?;

    let paths: Vec<String> = kit
        .files
        .iter()
        .map(|(file, _)| folder.join(file).display().to_string())
        .collect();
    let flag = (game.filter(|_| rules != Rules::default())).map_or(String::new(), |game| {
        format!(" --game {}", shell_word(Path::new(&game)))
    });
    let engine = shell_word(&Path::new(".").join(&folder));
    console::print(format!(
        "Wrote {}.\nPut your search in `{}`, in {}. Then:\n  referee check {engine}{flag}\n  referee match {engine} greedy{flag}\n",
        paths.join(", "),
        kit.search,
        paths[0],
    ))?;
    Ok(ExitCode::SUCCESS)
}

fn refuse_to_overwrite(kit: &Kit, folder: &Path) -> Result<(), CliError> {
    if let Some(file) = folder
        .ancestors()
        .find(|path| path.exists() && !path.is_dir())
    {
        return Err(CliError::Input(format!(
            "{} is a file; name a folder for the engine",
            file.display()
        )));
    }
    match kit
        .files
        .iter()
        .map(|(name, _)| folder.join(name))
        .find(|path| path.symlink_metadata().is_ok())
    {
        Some(path) => Err(CliError::Input(format!(
            "{} exists already, so nothing was written; name another folder",
            path.display()
        ))),
        None => Ok(()),
    }
}

/// Writes every file or none, since half a kit would stand in the way of the next try.
fn write(kit: &Kit, folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let mut made = Vec::new();
    let written = kit.files.iter().try_for_each(|(name, text)| {
        let mut file = File::create_new(folder.join(name))?;
        made.push(folder.join(name));
        file.write_all(text.as_bytes())
    });
    written.inspect_err(|_| made.iter().for_each(|path| _ = fs::remove_file(path)))
}
