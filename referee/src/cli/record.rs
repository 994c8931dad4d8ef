//! `referee record`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use referee_sandbox::machine;
use referee_text::escape::printable;
use referee_text::units::size;
use referee_text::words::count;
use referee_tournaments::files;
use referee_tournaments::journal::{History, Record, Ruling};
use referee_tournaments::schedule::Tournament;
use referee_tournaments::schedule::rulings::{self, Request};

use crate::console;
use crate::error::{CliError, CommandResult};
use crate::runner::results_folder;

/// In bytes: room for a row for every game of the largest tournament.
const LARGEST_SHEET: u64 = 64 << 20;

/// Enter the result of a game played by hand, or overrule a verdict
///
/// The reason is shown wherever the result is, and the first verdict stays in the journal. A later ruling on the same
/// game replaces this one.
#[derive(clap::Args)]
#[command(
    override_usage = "referee record <DIR> <GAME> <RESULT> --why <TEXT>\n       referee record <DIR> --from <CSV> [--why <TEXT>]",
    after_help = "Examples:\n  referee record results/roster k7xq 1-0 --why \"played by hand in the lab\"\n  \
                  referee record results/roster --from by-hand.csv"
)]
pub(super) struct Args {
    /// The results folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The game's id, or enough of its start
    #[arg(
        required_unless_present = "from",
        conflicts_with = "from",
        requires = "why"
    )]
    game: Option<String>,
    /// 1-0, 0-1, 1/2-1/2 or 0-0; or first, second, draw, neither, or the winner's name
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
    let sheet = args.from.as_deref().map(read_sheet).transpose()?;
    let (mut journal, mut history) = results_folder::open_existing(&args.folder)?;
    let (records, told) = decide(&args, sheet.as_deref(), &Tournament::of(&history))?;
    journal.append_all(&records)?;
    records.into_iter().for_each(|record| history.add(record));
    let printed = console::print(told);
    let refreshed = refresh_and_tell(&args.folder, &history);
    journal.close()?;
    printed.and(refreshed).map(|()| ExitCode::SUCCESS)
}

fn read_sheet(path: &Path) -> Result<Vec<u8>, CliError> {
    let read = files::read_at_most(path, LARGEST_SHEET + 1);
    let bytes = read
        .map_err(|error| CliError::input(format!("could not read {}: {error}", path.display())))?;
    match bytes.len() as u64 {
        ..=LARGEST_SHEET => Ok(bytes),
        _ => Err(CliError::input(format!(
            "{} is over {}, so it is no sheet of results",
            path.display(),
            size(LARGEST_SHEET)
        ))),
    }
}

/// What to append to the journal, and what to say of it.
fn decide(
    args: &Args,
    sheet: Option<&[u8]>,
    tournament: &Tournament,
) -> Result<(Vec<Record>, String), CliError> {
    let why = args.why.as_deref().unwrap_or_default();
    let requests = match (sheet, &args.from) {
        (Some(sheet), Some(path)) => {
            rulings::read_sheet(sheet, why, tournament).map_err(|mistakes| {
                CliError::input(format!(
                    "nothing was recorded from {}:\n  {}",
                    path.display(),
                    mistakes.join("\n  ")
                ))
            })?
        }
        _ => {
            let [id, result] =
                [&args.game, &args.result].map(|word| word.as_deref().unwrap_or_default());
            vec![
                tournament
                    .find(id)
                    .and_then(|game| Request::new(game, result, why))
                    .map_err(CliError::input)?,
            ]
        }
    };
    let (new, known): (Vec<Request>, Vec<Request>) =
        requests.into_iter().partition(Request::is_new);
    let mut told: String = new
        .iter()
        .map(|request| format!("{}\n", printable(&request.to_string())))
        .collect();
    if !known.is_empty() {
        told += &format!("{} already stood as given.\n", count(known.len(), "result"));
    }
    // A game by hand may be the first of its stage or round, and a line-up stands from its first game.
    let latest = new
        .iter()
        .map(|request| (request.game.fixture.stage, request.game.round))
        .max();
    let line_ups = tournament
        .new_line_ups
        .iter()
        .filter(|line_up| Some((line_up.stage, line_up.round)) <= latest);
    let rulings = new.into_iter().map(|Request { game, result, why }| {
        Record::Ruling(Ruling {
            fixture: game.fixture.clone(),
            result,
            why,
            entered_at: machine::now(),
        })
    });
    Ok((
        line_ups
            .cloned()
            .map(Record::LineUp)
            .chain(rulings)
            .collect(),
        told,
    ))
}

fn refresh_and_tell(folder: &Path, history: &History) -> Result<(), CliError> {
    let report = results_folder::refresh(folder, history)
        .map_err(|failure| failure.and("The results are recorded."))?;
    report
        .tournament()
        .warnings
        .iter()
        .for_each(|warning| tracing::warn!("{warning}"));
    let standings = report.standings();
    let next = if standings.progress.to_play > 0 {
        " `referee run` plays on."
    } else {
        ""
    };
    tracing::info!("{}{next}", standings.tell_progress());
    Ok(())
}
