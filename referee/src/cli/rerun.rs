//! `referee rerun`.

use std::path::PathBuf;
use std::process::ExitCode;

use referee_text::document::wrap;

use super::signals;
use crate::console;
use crate::error::CommandResult;
use crate::runner::rerun::rerun;

/// Play a game again with the same code, seeds and settings
///
/// The result is only shown, unless --count is given.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  referee rerun results/roster k7xq\n  referee rerun results/roster k7xq --count --why \"a backup was running\""
)]
pub(super) struct Args {
    /// The results folder, or the class folder
    #[arg(value_name = "DIR", value_parser = super::flags::results_or_class())]
    folder: PathBuf,
    /// The game's id, from `referee games` or from a student's file, or enough of its start
    game: String,
    /// Let the new result replace the old one, which stays in the journal
    #[arg(long, requires = "why")]
    count: bool,
    /// The reason for --count, which every report shows
    #[arg(long, value_name = "TEXT", requires = "count", value_parser = parse_reason)]
    why: Option<String>,
}

fn parse_reason(text: &str) -> Result<String, &'static str> {
    Some(text.trim().to_owned())
        .filter(|why| !why.is_empty() && why.len() <= 2000)
        .ok_or("give a reason of up to 2,000 characters")
}

pub(super) fn run(args: Args) -> CommandResult {
    let games = rerun(&args.folder, &args.game, args.why, &signals::listen()?)?;
    let difference = match games.first_difference {
        Some(number) => format!("The games part at move {number}."),
        None => "Every reply was the same.".to_owned(),
    };
    console::print(format_args!(
        "{}{}{difference}\n",
        wrap(&format!("Before: {}", games.before), "  "),
        wrap(&format!("Now:    {}", games.now), "  "),
    ))?;
    match games.amended.transpose()? {
        Some(amended) => {
            for warning in amended.warnings {
                tracing::warn!("{warning}");
            }
            tracing::info!("The new result counts, and the standings have been written again.");
        }
        None => {
            tracing::info!("This game does not count. To make one count, add --count --why TEXT.")
        }
    }
    Ok(ExitCode::SUCCESS)
}
