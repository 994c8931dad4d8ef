//! `referee verify`.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::process::ExitCode;

use referee_protocols::Position;
use referee_text::words::count;
use referee_tournaments::digest::Digest;
use referee_tournaments::journal::{History, JournalError};
use referee_tournaments::roster::Roster;
use referee_tournaments::schedule::verify;

use crate::error::{CliError, CommandResult, FOUND_FAULTS};
use crate::{console, game_file};

/// Judge every recorded game again from its replies and times
///
/// It runs no engine and changes nothing. A game file is run from the copy in the journal.
/// It names each game whose record does not bear out its
/// verdict, and then exits with code 1, as it does for a damaged line.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  referee verify results/roster")]
pub(super) struct Args {
    /// The results folder, or the class folder
    #[arg(value_name = "DIR", value_parser = super::flags::results_or_class())]
    folder: PathBuf,
}

pub(super) fn run(args: Args) -> CommandResult {
    let history = match History::read(&args.folder) {
        Err(damage @ JournalError::Damaged { .. }) => {
            tracing::error!("{damage}");
            return Ok(ExitCode::from(FOUND_FAULTS));
        }
        read => read?,
    };
    let games = count(history.games().len(), "game");
    let starts = starts(&history)?;
    let doubts = verify::doubts_from(&history, |settings| {
        Ok(starts[&settings.digest()].duplicate())
    });
    let files = history
        .rosters()
        .iter()
        .filter_map(|roster| roster.settings.rules.file());
    let changed: BTreeSet<String> = files
        .filter_map(|file| game_file::compare_with_kept(file, &args.folder))
        .collect();
    if doubts.is_empty() && changed.is_empty() {
        console::print(format_args!(
            "Judged {games} again: every verdict stands.\n"
        ))?;
        return Ok(ExitCode::SUCCESS);
    }
    let lines: String = (doubts.iter().map(ToString::to_string))
        .chain(changed)
        .map(|line| line + "\n")
        .collect();
    console::print(format_args!(
        "{lines}Judged {games} again: {} in doubt.\n",
        doubts.len()
    ))?;
    Ok(ExitCode::from(FOUND_FAULTS))
}

/// The first position under each of the journal's settings.
fn starts(history: &History) -> Result<HashMap<Digest, Box<dyn Position>>, CliError> {
    let all = history
        .rosters()
        .iter()
        .map(|roster| (roster.settings.digest(), roster));
    let latest: HashMap<Digest, &Roster> = all.collect();
    let start = |roster: &Roster| match roster.settings.rules.file() {
        None => Ok(roster.settings.rules.start()?),
        Some(_) => game_file::with_sandboxes(roster.sandbox, &roster.grants, async |sandboxes| {
            Ok(game_file::start(&roster.settings.rules, sandboxes).await?)
        }),
    };
    let started = latest
        .into_iter()
        .map(|(digest, roster)| start(roster).map(|position| (digest, position)));
    started.collect()
}
