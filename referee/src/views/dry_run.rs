//! `referee run --dry-run`: what would be played, how long it can take, and the luck in the grades.

use std::path::Path;
use std::process::ExitCode;

use ecow::EcoString;
use referee_text::document::Alignment::{Left, Right};
use referee_text::document::{long_table, wrap};
use referee_text::units::rough_time;
use referee_text::words::count;
use referee_tournaments::grades::Luck;
use referee_tournaments::journal::{self, Fixture, Follower, History};
use referee_tournaments::roster::Settings;
use referee_tournaments::schedule::Schedule;
use referee_tournaments::schedule::changes::{self, Changes};

use crate::class::Class;
use crate::error::{CliError, CommandResult};
use crate::runner::tournament::RunOptions;
use crate::{console, runner};

/// What is listed of a game, which is half of its fixture. The fields are in the list's order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Row {
    stage: u32,
    names: [EcoString; 2],
    number: u32,
    id: EcoString,
}

impl Row {
    fn of(game: &Fixture) -> Row {
        Row {
            stage: game.stage,
            names: [game.names.first.clone(), game.names.second.clone()],
            number: game.number,
            id: game.id.clone(),
        }
    }
}

pub(crate) fn print(class: &Class, folder: &Path, options: &RunOptions) -> CommandResult {
    let mut history = history_so_far(folder)?;
    let Changes {
        mut notes, records, ..
    } = runner::changes::find(class, &history, options.replay)?;
    records.into_iter().for_each(|record| history.add(record));
    let Schedule {
        line_ups,
        playable: mut games,
        waiting,
        counted,
        later_games,
        warnings,
        ..
    } = Schedule::keeping(&history, options.regroup, Row::of);
    notes.extend(changes::review_line_ups(&history, &line_ups));
    notes.iter().for_each(|note| tracing::info!("{note}"));
    warnings
        .iter()
        .for_each(|warning| tracing::warn!("{warning}"));

    games.sort_unstable();
    let others = [
        (later_games, "more in later rounds, or about that"),
        (counted, "already played"),
        (waiting.len(), "to be played by hand"),
    ];
    let others: String = others
        .iter()
        .filter(|(games, _)| *games > 0)
        .map(|(games, what)| format!("; {games} {what}"))
        .collect();
    console::print(wrap(
        &format!("{} to play{others}.", count(games.len(), "game")),
        "",
    ))?;
    if games.len() + later_games > 0 {
        console::print(wrap(
            &describe_length(
                &history.roster().settings,
                games.len() + later_games,
                options.jobs,
            ),
            "",
        ))?;
    }
    if let Some(luck) = Luck::forecast(history.roster()) {
        console::print(luck)?;
    }
    if !games.is_empty() {
        let columns = [
            ("Game", Left),
            ("Stage", Right),
            ("First", Left),
            ("Second", Left),
        ];
        let table = long_table(columns, &games, |game| {
            let [first, second] = game.names.each_ref().map(ToString::to_string);
            [game.id.to_string(), game.stage.to_string(), first, second]
        });
        console::print(format_args!("\n{table}"))?;
    }
    Ok(ExitCode::SUCCESS)
}

fn history_so_far(folder: &Path) -> Result<History, CliError> {
    let mut follower = Follower::new(folder);
    if folder.join(journal::FILE_NAME).exists() {
        follower.catch_up()?;
    }
    Ok(follower.into_history())
}

fn describe_length(settings: &Settings, games: usize, jobs: usize) -> String {
    let turns = games.div_ceil(jobs) as u32;
    let at_full_clocks =
        |games: u32| rough_time(settings.game_at_full_clocks().saturating_mul(games));
    let in_parallel = if jobs > 1 {
        format!(", or {} with {jobs} games at once", at_full_clocks(turns))
    } else {
        String::new()
    };
    let pace = match settings.clocks.total_ms {
        Some(_) => "and uses all its time",
        None => "at the average time limit",
    };
    format!(
        "If every game fills the board {pace}, they take {} on one core{in_parallel}. \
         If every engine also uses every other allowance, the longest they can take is {}.",
        at_full_clocks(games as u32),
        rough_time(settings.longest_game().saturating_mul(turns)),
    )
}
