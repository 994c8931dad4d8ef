//! `referee analyse`, and its part of `match --analyse`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use referee_report::Report;
use referee_sandbox::machine;
use referee_text::units::rough_time;
use referee_text::words::count;
use referee_tournaments::journal::History;
use referee_tournaments::roster::{parse_duration, shell_word};

use super::{progress, signals};
use crate::analysis::DEFAULT_BUDGET;
use crate::analysis::folder::{Options, Progress, analyse_all};
use crate::console;
use crate::error::{CliError, CommandResult};
use crate::runner::Interrupts;
use crate::views::analysis::overview;

/// Find the move that lost each game, a better one, and the wins that were missed
///
/// The findings appear in the report, in `show` and in `games --json`. They change no result. Stop
/// at any time: the next run carries on, and one with a larger budget tries again where the turning
/// point is not proven.
#[derive(clap::Args)]
#[command(
    visible_alias = "analyze",
    after_help = "Examples:\n  referee analyse results/roster\n  referee analyse results/roster --budget 10s"
)]
pub(super) struct Args {
    /// The results folder, or the class folder
    #[arg(value_name = "DIR", value_parser = super::flags::results_or_class())]
    folder: PathBuf,
    /// The most CPU time to spend on each game [default: 1s]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    budget: Option<u32>,
    /// How many games to analyse at once [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = super::flags::parse_jobs)]
    jobs: Option<NonZeroUsize>,
}

pub(super) fn run(args: Args) -> CommandResult {
    let folder = &args.folder;
    let history = History::read(folder)?;
    let jobs = args.jobs.map_or_else(machine::usable_cores, usize::from);
    let analysed = with_progress(folder, &history, args.budget, jobs, &signals::listen()?);
    if let Err(error @ (CliError::Input(_) | CliError::Machine(_))) = analysed {
        return Err(error);
    }
    // A run may have added games in the meantime, and the report must not lose them.
    drop(history);
    let history = History::read(folder)?;
    let report = Report::with_names(&history, folder);
    let page = report.write(&folder.join(referee_report::FOLDER))?;
    analysed.map_err(|error| error.and("What is finished is kept. Run it again to carry on."))?;
    console::print(overview(report.tournament(), report.analyses()))?;
    tracing::info!(
        "The replays in {} show it, as does `referee show {} GAME`.",
        page.display(),
        shell_word(folder)
    );
    Ok(ExitCode::SUCCESS)
}

/// Analyses what the folder's games still need.
pub(super) fn with_progress(
    folder: &Path,
    history: &History,
    budget_ms: Option<u32>,
    jobs: usize,
    interrupts: &Interrupts,
) -> Result<(), CliError> {
    let options = Options {
        budget_ms: budget_ms.unwrap_or(DEFAULT_BUDGET.as_millis() as u32),
        jobs,
    };
    let mut bar = None;
    analyse_all(folder, history, options, interrupts, |step| match step {
        Progress::Planned { now: 0, .. } => {}
        Progress::Planned { now, done } => {
            let earlier = (done > 0).then(|| format!(", after the {done} already done"));
            let (games, earlier) = (count(now, "distinct game"), earlier.unwrap_or_default());
            let longest =
                Duration::from_millis(options.budget_ms.into()) * now.div_ceil(jobs) as u32;
            let longest = rough_time(longest);
            tracing::info!("Analysing {games}{earlier}. That takes up to {longest} on idle cores.");
            bar = progress::bar(done + now, done).map(|bar| bar.with_prefix("games"));
        }
        Progress::Finished => bar.iter().for_each(|bar| bar.inc(1)),
        Progress::Warning(warning) => match &bar {
            Some(bar) => bar.suspend(|| tracing::warn!("{warning}")),
            None => tracing::warn!("{warning}"),
        },
    })
}
