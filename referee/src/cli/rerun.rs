//! `referee rerun`.

use std::path::PathBuf;
use std::process::ExitCode;

use referee_text::document::wrap;
use referee_tournaments::journal::{GameRecord, History, Record, Rerun};
use referee_tournaments::schedule::{Names, Tournament};

use crate::console;
use crate::error::{CliError, CommandResult};
use crate::runner::rerun::play_again;
use crate::runner::results_folder;

/// Play a game again with the same code, seeds and settings
///
/// The result is only shown, unless --count is given.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  referee rerun results/roster k7xq\n  referee rerun results/roster k7xq --count --why \"a backup was running\""
)]
pub(super) struct Args {
    /// The results folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The game's id, or enough of its start; `referee games` lists them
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
    let (journal, mut history) = match args.count {
        true => results_folder::open_existing(&args.folder)
            .map(|(journal, history)| (Some(journal), history))?,
        false => (None, History::read(&args.folder)?),
    };
    let tournament = Tournament::of(&history);
    let game = tournament.find(&args.game).map_err(CliError::input)?;
    let Some(earlier) = game.record else {
        return Err(CliError::Input(format!(
            "the engines have not played game {}; `referee run` plays what is missing",
            game.fixture.id
        )));
    };

    let mut played = play_again(&earlier.fixture, &history, &args.folder)?;
    let now = &played.record;
    let tell = |label: &str, record: &GameRecord| {
        let verdict = &record.verdict;
        wrap(
            &format!(
                "{label} {} ({}). {}",
                verdict.result,
                verdict.reason,
                game.explain(verdict, &Names::Real)
            ),
            "  ",
        )
    };
    console::print(format!(
        "{}{}{}\n",
        tell("Before:", earlier),
        tell("Now:   ", now),
        compare(earlier, now)
    ))?;

    let Some((mut journal, why)) = journal.zip(args.why) else {
        tracing::info!("This game does not count. To make one count, add --count --why TEXT.");
        return Ok(ExitCode::SUCCESS);
    };
    played.record.rerun = Some(Rerun {
        number: history.next_rerun(played.record.fixture.key()),
        why,
    });
    played.write_logs(&args.folder)?;
    let record = Record::Game(played.record);
    journal.append(&record)?;
    history.add(record);
    let report = results_folder::refresh(&args.folder, &history)?;
    journal.close()?;
    report
        .tournament()
        .warnings
        .iter()
        .for_each(|warning| tracing::warn!("{warning}"));
    tracing::info!("The new result counts, and the standings have been written again.");
    Ok(ExitCode::SUCCESS)
}

fn compare(earlier: &GameRecord, now: &GameRecord) -> String {
    let pairs = earlier.exchanges.iter().zip(&now.exchanges);
    match pairs
        .clone()
        .position(|(then, now)| then.answer != now.answer)
    {
        Some(index) => format!(
            "The games part at move {}.",
            earlier.fixture.opening.len() + index + 1
        ),
        None => "Every reply was the same.".to_owned(),
    }
}
