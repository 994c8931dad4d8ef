//! `referee standings`.

use std::path::PathBuf;
use std::process::ExitCode;

use referee_tournaments::journal::History;
use referee_tournaments::schedule::Tournament;
use referee_tournaments::standings::Standings;

use crate::console;
use crate::error::CommandResult;

/// Print the standings so far
///
/// It only reads the folder, so it works while a run is going on.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  referee standings results/roster --format csv")]
pub(super) struct Args {
    /// The results folder, or the class folder
    #[arg(value_name = "DIR", value_parser = super::flags::results_or_class())]
    folder: PathBuf,
    /// How to print them
    #[arg(long, default_value = "table", ignore_case = true)]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Table,
    Json,
    Csv,
    #[value(alias = "markdown")]
    Md,
}

pub(super) fn run(args: Args) -> CommandResult {
    let history = History::read(&args.folder)?;
    let tournament = Tournament::of(&history);
    let standings = Standings::of(&tournament);
    console::print(match args.format {
        Format::Table => standings.to_table(),
        Format::Json => standings.to_json(),
        Format::Csv => standings.to_csv(),
        Format::Md => standings.to_markdown(),
    })?;
    tournament
        .warnings
        .iter()
        .for_each(|warning| tracing::warn!("{warning}"));
    Ok(ExitCode::SUCCESS)
}
