//! `referee rerun`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use referee_protocols::text::printable;
use referee_protocols::{BySide, Side};
use referee_tournaments::document::wrap;
use referee_tournaments::history::History;
use referee_tournaments::journal::Record;
use referee_tournaments::names::Names;
use referee_tournaments::record::{Fixture, GameRecord, Rerun};
use referee_tournaments::roster::{Engine, Roster};
use referee_tournaments::tournament::Tournament;

use super::shared::results_folder;
use crate::class::Class;
use crate::console;
use crate::failure::{CommandResult, Failure};
use crate::game::Played;
use crate::runner::{Batch, Crew, Event, LocalRunner, Pace, Runner};
use crate::submission::Store;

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
        true => results_folder::open_existing(&args.folder).map(|(journal, history)| (Some(journal), history))?,
        false => (None, History::read(&args.folder)?),
    };
    let tournament = Tournament::of(&history);
    let game = tournament.find(&args.game).map_err(Failure::input)?;
    let Some(earlier) = game.record else {
        return Err(Failure::Input(format!(
            "the engines have not played game {}; `referee run` plays what is missing",
            game.fixture.id
        )));
    };

    let mut played = play_again(&earlier.fixture, &history, &args.folder)?;
    let now = &played.record;
    let tell = |label: &str, record: &GameRecord| {
        let verdict = &record.verdict;
        wrap(&format!("{label} {} ({}). {}", verdict.result, verdict.reason, game.explain(verdict, &Names::Real)), "  ")
    };
    console::print(format!("{}{}{}\n", tell("Before:", earlier), tell("Now:   ", now), compare(earlier, now)))?;

    let Some((mut journal, why)) = journal.zip(args.why) else {
        tracing::info!("This game does not count. To make one count, add --count --why TEXT.");
        return Ok(ExitCode::SUCCESS);
    };
    played.record.rerun = Some(Rerun { number: history.next_rerun(played.record.fixture.key()), why });
    played.write_logs(&args.folder)?;
    let record = Record::Game(played.record);
    journal.append(&record)?;
    history.add(record);
    let report = results_folder::refresh(&args.folder, &history)?;
    journal.close()?;
    report.tournament().warnings.iter().for_each(|warning| tracing::warn!("{warning}"));
    tracing::info!("The new result counts, and the standings have been written again.");
    Ok(ExitCode::SUCCESS)
}

fn play_again(fixture: &Fixture, history: &History, folder: &Path) -> Result<Played, Failure> {
    let engines = BySide::new(
        kept_engine(fixture, Side::First, history, folder)?,
        kept_engine(fixture, Side::Second, history, folder)?,
    );
    let settings =
        history.settings(fixture.settings).ok_or_else(|| Failure::input("the journal lacks this game's settings"))?;
    let class = Class::from_results(Roster { settings: settings.clone(), ..history.roster().clone() });
    let crew = Crew::new(class.confinement(folder)?, 1)?;
    let programs = class.programs([engines.first, engines.second], folder)?;

    let mut finished = None;
    let batch = Batch { fixtures: vec![fixture.clone()], settings, programs: &programs, pace: Pace::default() };
    LocalRunner { crew: &crew, live: None }.play(batch, &mut |event| {
        match event {
            Event::Finished(played) => finished = Some(*played),
            Event::Warning(warning) => tracing::warn!("{warning}"),
            Event::Tick { .. } => {}
        }
        Ok(())
    })?;
    finished.ok_or_else(|| Failure::machine("the game was not played"))
}

/// The engine as it played this game, if its files are still as they were.
fn kept_engine<'h>(fixture: &Fixture, side: Side, history: &'h History, folder: &Path) -> Result<&'h Engine, Failure> {
    let name = printable(&fixture.names[side]);
    let engine = history.engine(&fixture.names[side], fixture.versions[side]);
    let engine = engine.ok_or_else(|| Failure::Input(format!("the journal does not say how {name} was run")))?;
    let store = Store::submissions(folder);
    match engine.submission.filter(|&digest| store.find(digest).is_none()) {
        Some(digest) => Err(Failure::Input(format!(
            "{name}'s submission in {} is missing or has been changed; `referee run` puts it back from the original",
            store.path_of(digest).display()
        ))),
        None => Ok(engine),
    }
}

fn compare(earlier: &GameRecord, now: &GameRecord) -> String {
    let pairs = earlier.exchanges.iter().zip(&now.exchanges);
    match pairs.clone().position(|(then, now)| then.answer != now.answer) {
        Some(index) => format!("The games part at move {}.", earlier.fixture.opening.len() + index + 1),
        None => "Every reply was the same.".to_owned(),
    }
}
