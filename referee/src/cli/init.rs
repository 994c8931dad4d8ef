//! `referee init`: a roster to start from.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use referee_protocols::{GAMES, Rules};
use referee_tournaments::roster;

use crate::console;
use crate::error::{CliError, CommandResult, Context};

const EXAMPLE_ENGINES: &str = r#"
# These four are built in, so the roster runs as it is. The strongest built-in engine is "master".

[[engine]]
name = "random"
builtin = "random"

[[engine]]
name = "greedy"
builtin = "greedy"

[[engine]]
name = "shallow"
builtin = "alphabeta:1"

[[engine]]
name = "staff"
builtin = "alphabeta:2"
baseline = true

# A student's program is an executable, a source file or a folder. `referee import` adds a whole class.
# [[engine]]
# name = "ada"
# path = "submissions/ada"
# id = "1001"              # for the gradebook
"#;

/// Write a commented roster with example engines
#[derive(clap::Args)]
#[command(after_help = "Example:\n  referee init class && referee run class/roster.toml")]
pub(super) struct Args {
    /// The folder to write roster.toml in; it is made if need be
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The game to play
    #[arg(long, value_parser = Rules::named, default_value = GAMES[0].name())]
    game: Rules,
}

pub(super) fn run(Args { folder, game }: Args) -> CommandResult {
    if folder.exists() && !folder.is_dir() {
        return Err(CliError::Input(format!(
            "{} is a file; name a folder for the roster",
            folder.display()
        )));
    }
    fs::create_dir_all(&folder).context(format!("make the folder {}", folder.display()))?;
    let path = folder.join("roster.toml");
    let shown = path.display();
    let text = roster::template(&game, &folder, None) + EXAMPLE_ENGINES;
    let mut file = match File::create_new(&path) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            return Err(CliError::Input(format!(
                "{shown} exists already, and was left alone; name another folder"
            )));
        }
        file => file.context(format!("write {shown}"))?,
    };
    // Half a roster would stand in the way of the next try.
    file.write_all(text.as_bytes())
        .inspect_err(|_| _ = fs::remove_file(&path))
        .context(format!("write {shown}"))?;
    console::print(format!(
        "Wrote {shown}. Play it with:\n  referee run {}\n",
        roster::shell_word(&path)
    ))?;
    Ok(ExitCode::SUCCESS)
}
