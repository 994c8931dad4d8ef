//! `referee handout`.

use std::path::PathBuf;
use std::process::ExitCode;

use referee_protocols::Grants;
use referee_tournaments::roster;

use crate::error::{CliError, CommandResult};
use crate::{console, game_file, handout};

/// Write what students need: the rules and limits, their pages and the starter kits
///
/// It holds no seed, name or id, so it is fit to post. Run it again after changing a rule or a
/// limit: kits that you have edited are kept.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  referee handout class/roster.toml --to handout")]
pub(super) struct Args {
    /// The roster, or the class folder; it needs no engines yet
    #[arg(value_parser = super::flags::roster_or_class())]
    roster: PathBuf,
    /// The folder to write: a new or empty one, or an earlier handout
    #[arg(long, value_name = "DIR")]
    to: PathBuf,
}

pub(super) fn run(args: Args) -> CommandResult {
    let mut class = roster::load_class_settings(&args.roster).map_err(CliError::input)?;
    let private = [
        args.roster.clone(),
        args.roster.with_file_name("submissions"),
    ];
    game_file::load(&mut class, &private, false)?;
    handout::write(&class, &args.to)?;
    if class.grants != Grants::default() {
        tracing::warn!(
            "`[grant]` was left out, as it may hold secrets; tell students yourself what it gives them"
        );
    }
    console::print(format_args!(
        "Wrote {}. Students start with its README.md.\n",
        args.to.display()
    ))?;
    Ok(ExitCode::SUCCESS)
}
