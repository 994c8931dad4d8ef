//! `referee grades`.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::ExitCode;

use referee_sandbox::machine;
use referee_text::escape::printable;
use referee_text::words::count;
use referee_tournaments::grades::{Change, Grades};
use referee_tournaments::journal::{History, Record};
use referee_tournaments::schedule::{GameView, Tournament};
use referee_tournaments::standings::{Progress, Standings};

use super::gradebook::GradebookArgs;
use crate::console;
use crate::error::{CliError, CommandResult};
use crate::runner::results_folder;

/// Print a gradebook file, with the reason for each grade
///
/// It grades as the roster's [grading] table said when the roster was last run. After changing that
/// table or an id, run the roster again: no game is replayed.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  referee grades results/roster --format canvas --column Tournament > canvas.csv\n  \
                        referee grades results/roster --format moodle --worksheet Grades.csv > filled.csv"
)]
pub(super) struct Args {
    /// The results folder, or the class folder
    #[arg(value_name = "DIR", value_parser = super::flags::results_or_class())]
    folder: PathBuf,
    #[command(flatten)]
    gradebook: GradebookArgs,
    /// Grade the results so far, though games remain
    #[arg(long)]
    unfinished: bool,
    /// Also record these grades as handed out, so that no later result lowers them
    #[arg(long)]
    release: bool,
    /// Grade from the results alone, even below grades that were released; with --release, these
    /// take their place
    #[arg(long)]
    regrade: bool,
}

pub(super) fn run(args: Args) -> CommandResult {
    let (journal, history) = match args.release {
        true => results_folder::open_existing(&args.folder)
            .map(|(journal, history)| (Some(journal), history))?,
        false => (None, History::read(&args.folder)?),
    };
    let tournament = Tournament::of(&history);
    let graded = tournament.roster.graded_stages();
    if !tournament.first_stages(graded).is_complete {
        let left = games_left(Standings::of(&tournament).progress);
        if !args.unfinished {
            return Err(CliError::Input(format!(
                "{left}; finish it, or add --unfinished to grade the results so far"
            )));
        }
        tracing::warn!("{left}; these grades may change");
    }
    let grades = match args.regrade {
        true => Grades::afresh(&tournament, history.releases()),
        false => Grades::of(&tournament, history.releases()),
    }
    .map_err(CliError::input)?;
    let upload = args
        .gradebook
        .write(&grades, tournament.roster)
        .map_err(CliError::Input)?;
    console::print(&upload.text)?;
    for warning in tournament
        .warnings
        .iter()
        .chain(&grades.warnings)
        .chain(&upload.warnings)
        .chain(&unsupported(&tournament))
    {
        tracing::warn!("{}", printable(warning));
    }
    if !history.releases().is_empty() {
        print_changes(&grades.changes);
    }
    if let Some(mut journal) = journal {
        let release = grades.release(tournament.roster, machine::now());
        let released = count(release.grades.len(), "grade");
        journal.append(&Record::Release(release))?;
        journal.close()?;
        tracing::info!(
            "Released {released}. Only a student's own resubmission, lateness or `adjust` can now lower one."
        );
    }
    tracing::info!("{}", grades.luck(tournament.roster).to_string().trim_end());
    Ok(ExitCode::SUCCESS)
}

/// Such a student's grade is the machine's doing, so it must not be handed out unnoticed.
fn unsupported(tournament: &Tournament) -> Option<String> {
    let names: BTreeSet<&str> = tournament
        .counted()
        .flat_map(GameView::unsupported)
        .collect();
    (!names.is_empty()).then(|| format!("{} lost games because this machine lacks a language or a package; the report says which. Install it, and then `referee run --replay no-start`", Vec::from_iter(names).join(", ")))
}

fn print_changes(changes: &[Change]) {
    match changes {
        [] => tracing::info!("No grade has changed since the release."),
        _ => tracing::info!("Changed since the release:"),
    }
    for change in changes {
        tracing::info!("  {change}");
    }
}

fn games_left(
    Progress {
        to_play,
        waiting,
        later,
        ..
    }: Progress,
) -> String {
    let parts = [
        (to_play, "for `referee run`"),
        (waiting, "waiting for `referee record`"),
        (later, "in later rounds"),
    ];
    let parts = parts
        .iter()
        .filter(|(games, _)| *games > 0)
        .map(|(games, how)| format!("{} {how}", count(games, "game")));
    format!(
        "the tournament is unfinished, with {}",
        parts.collect::<Vec<_>>().join(" and ")
    )
}
