//! `referee record`.

use std::path::PathBuf;
use std::process::ExitCode;

use referee_text::words::count;

use crate::console;
use crate::error::CommandResult;
use crate::runner::record::{Results, record};

/// Enter the result of a game played by hand, or overrule a verdict
///
/// The reason is shown wherever the result is, and the first verdict stays in the journal. A later
/// ruling on the same game replaces this one.
#[derive(clap::Args)]
#[command(
    override_usage = "referee record <DIR> <GAME> <RESULT> --why <TEXT>\n       referee record <DIR> --from <CSV> [--why <TEXT>]",
    after_help = "Examples:\n  referee record results/roster k7xq 1-0 --why \"played by hand in the lab\"\n  \
                  referee record results/roster --from by-hand.csv"
)]
pub(super) struct Args {
    /// The results folder, or the class folder
    #[arg(value_name = "DIR", value_parser = super::flags::results_or_class())]
    folder: PathBuf,
    /// The game's id, from `referee games` or from a student's file, or enough of its start
    #[arg(
        required_unless_present = "from",
        conflicts_with = "from",
        requires = "why"
    )]
    game: Option<String>,
    /// 1-0, 0-1, 1/2-1/2 or 0-0; or first, second, draw, neither, or the winner's name or alias
    #[arg(required_unless_present = "from")]
    result: Option<String>,
    /// The reason; with --from, for the rows that give none
    #[arg(long, value_name = "TEXT")]
    why: Option<String>,
    /// Take many results from a CSV file with the columns game, result and why
    #[arg(long, value_name = "CSV")]
    from: Option<PathBuf>,
}

pub(super) fn run(args: Args) -> CommandResult {
    let [game, result, why] =
        [&args.game, &args.result, &args.why].map(|text| text.as_deref().unwrap_or_default());
    let results = match &args.from {
        Some(path) => Results::Sheet(path),
        None => Results::One { game, result },
    };
    let recorded = record(&args.folder, results, why)?;

    let mut text: String = recorded
        .new
        .iter()
        .map(|line| format!("{line}\n"))
        .collect();
    if recorded.unchanged > 0 {
        text += &format!(
            "{} already stood as given.\n",
            count(recorded.unchanged, "result")
        );
    }
    console::print(text)?;
    let amended = recorded.amended?;
    for warning in amended.warnings {
        tracing::warn!("{warning}");
    }
    let next = if amended.standings.progress.to_play > 0 {
        " `referee run` plays on."
    } else {
        ""
    };
    tracing::info!("{}{next}", amended.standings.describe_progress());
    Ok(ExitCode::SUCCESS)
}
