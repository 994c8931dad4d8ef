//! One game in full: its moves, boards, times, verdict and logs.

use std::path::Path;

use referee_protocols::{Answer, Opening, Side};
use referee_text::document::{Table, wrap};
use referee_text::escape::{printable, printable_lines};
use referee_text::units::size;
use referee_text::words::count;
use referee_tournaments::analysis::Analyses;
use referee_tournaments::files;
use referee_tournaments::journal::{Exchange, GameRecord, History};
use referee_tournaments::schedule::{GameView, Names, Tournament};

use super::analysis;
use crate::error::CliError;

const LOG_LINES_SHOWN: usize = 20;

/// In bytes. Logs are capped far below this, unless somebody has replaced one.
const MAX_LOG_SIZE: u64 = 16 << 20;

/// How much of a game to print.
#[derive(Clone, Copy)]
pub(crate) struct Detail {
    pub(crate) every_board: bool,
    pub(crate) whole_logs: bool,
}

/// `game` is one of `tournament`'s, whose logs are in the results folder `folder`.
pub(crate) fn describe(
    game: &GameView,
    tournament: &Tournament,
    history: &History,
    folder: &Path,
    detail: Detail,
) -> Result<String, CliError> {
    let mut parts = vec![heading(tournament, game)];
    if let Some(record) = game.record {
        parts.extend(play(game, record, detail.every_board)?);
        parts.push(facts(game, record));
    }
    parts.push(verdict(game));
    parts.extend(analysis::of_game(game, &Analyses::read(folder)));
    parts.extend(earlier(history, game));
    if let Some(record) = game.record {
        parts.extend(Side::BOTH.map(|side| log(record, side, folder, detail)));
    }
    Ok(parts.join("\n"))
}

fn heading(tournament: &Tournament, game: &GameView) -> String {
    let fixture = &game.fixture;
    let [first, second] = Side::BOTH.map(|side| {
        format!(
            "{} ({})",
            fixture.names[side],
            game.settings.rules.side_name(side)
        )
    });
    let stage = tournament.describe_stage(game);
    let mut lines = vec![format!(
        "Game {}: {first} v {second}; {stage}, game {} of their match",
        fixture.id, fixture.number
    )];
    if !fixture.opening.is_empty() {
        lines.push(format!(
            "It starts from {}.",
            Opening(fixture.opening.clone())
        ));
    }
    lines.iter().map(|line| wrap(line, "  ")).collect()
}

/// Every answer with its time, and the boards.
fn play(game: &GameView, record: &GameRecord, every_board: bool) -> Result<Vec<String>, CliError> {
    let unplayable = |why| {
        CliError::input(format!(
            "this game cannot be replayed, as {why}; try `referee verify`"
        ))
    };
    let mut replay = record.replay(game.settings).map_err(unplayable)?;
    let mut boards = Vec::new();
    let (mut numbers, mut notes) = (Vec::new(), Vec::new());
    while let Some(step) = replay.step().map_err(unplayable)? {
        let number = step.number;
        numbers.push(
            step.turn
                .as_ref()
                .map_or(String::new(), |_| number.to_string()),
        );
        notes.push(match &step.turn {
            Some(turn) if !turn.is_legal => "illegal",
            None if step.is_after_the_end() => "after the end",
            _ => "",
        });
        if let Some(turn) = step.turn.filter(|_| every_board) {
            let name = printable(&game.fixture.names[turn.side]);
            boards.push(format!(
                "Move {number}: {name} plays {}\n{}\n",
                turn.played,
                replay.judge().picture()
            ));
        }
    }
    if boards.is_empty() {
        boards.push(format!("{}\n", replay.judge().picture()));
    }
    let all = record.exchanges.read_answers();
    let exchanges = || all.iter();
    let ms = |us: u64| format!("{:.2}", us as f64 / 1e3);
    let table = Table::default()
        .right("Move", numbers)
        .left(
            "Engine",
            exchanges().map(|Exchange { side, .. }| {
                format!(
                    "{} {}",
                    game.settings.rules.side_name(*side),
                    game.fixture.names[*side]
                )
            }),
        )
        .left("Reply", exchanges().map(reply))
        .right("ms", exchanges().map(|exchange| ms(exchange.us)))
        .right("CPU ms", exchanges().map(|exchange| ms(exchange.cpu_us)))
        .left("", notes);
    Ok([table.to_string()].into_iter().chain(boards).collect())
}

fn reply(exchange: &Exchange) -> String {
    match &exchange.answer {
        Answer::Reply(reply) => reply.to_string(),
        Answer::Fault(fault) => format!("none: {}", fault.reason()),
    }
}

fn facts(game: &GameView, record: &GameRecord) -> String {
    let times = |side| {
        game.moves()
            .filter(move |timed| timed.side == side)
            .map(|timed| timed.ms)
    };
    let timed = |figure: &dyn Fn(Side) -> f64| {
        Side::BOTH.map(|side| {
            if times(side).count() == 0 {
                String::new()
            } else {
                format!("{:.2}", figure(side))
            }
        })
    };
    let players = Side::BOTH.map(|side| &record.players[side]);
    let table = Table::default()
        .left("Engine", Side::BOTH.map(|side| &game.fixture.names[side]))
        .right(
            "Mean ms",
            timed(&|side| times(side).sum::<f64>() / times(side).count() as f64),
        )
        .right("Longest ms", timed(&|side| times(side).fold(0.0, f64::max)))
        .right(
            "Memory",
            players.map(|player| {
                if player.peak_memory == 0 {
                    String::new()
                } else {
                    size(player.peak_memory)
                }
            }),
        )
        .right(
            "REFEREE_SEED",
            Side::BOTH.map(|side| record.fixture.seeds[side]),
        )
        .left(
            "Runtime",
            players.map(|player| player.runtime.as_deref().unwrap_or_default()),
        );
    let (clocks, venue) = (&game.settings.clocks, &record.venue);
    let conditions = format!(
        "Played with {}, on {} ({}), with confinement `{}`.",
        clocks.describe(),
        venue.host,
        venue.cpu,
        venue.confinement.name()
    );
    format!("{table}{}", wrap(&conditions, ""))
}

fn verdict(game: &GameView) -> String {
    let (Some(result), Some(reason), Some(explanation)) =
        (game.result(), game.reason(), game.explanation(&Names::Real))
    else {
        let command = if game.is_by_hand {
            "`referee record` enters it"
        } else {
            "`referee run` plays it"
        };
        return format!("It has no result yet: {command}.\n");
    };
    let remarks = game.remarks().map(|remark| format!("Remark: {remark}"));
    let user = game.ruling.and_then(|ruling| ruling.entered_by.as_ref());
    let lines = [format!("{result} ({reason}): {explanation}")]
        .into_iter()
        .chain(user.map(|user| format!("Entered by {user}.")))
        .chain(game.rerun_note(&Names::Real));
    lines
        .chain(remarks)
        .map(|line| printable(&line).into_owned() + "\n")
        .collect()
}

/// What the journal holds for this game that no longer counts.
fn earlier(history: &History, game: &GameView) -> Option<String> {
    let fixture = &game.fixture;
    let origin = |key| {
        if key == fixture.key() {
            ""
        } else {
            ", with other code"
        }
    };
    let counts = |record: &GameRecord| {
        game.verdict()
            .is_some_and(|verdict| std::ptr::eq(verdict, &*record.verdict))
    };
    let played = history
        .games()
        .iter()
        .filter(|record| record.fixture.id == fixture.id && !counts(record))
        .map(|record| {
            let (verdict, origin) = (&record.verdict, origin(record.fixture.key()));
            format!(
                "{} ({}{origin}): {}",
                verdict.result,
                verdict.reason,
                game.explain(verdict, &Names::Real)
            )
        });
    let ruled = (history.rulings().iter())
        .filter(|&ruling| {
            ruling.fixture.id == fixture.id
                && !game.ruling.is_some_and(|last| std::ptr::eq(last, ruling))
        })
        .map(|ruling| {
            let user = ruling.entered_by.as_ref();
            format!(
                "{} (recorded{}{}): {}",
                ruling.result,
                origin(ruling.fixture.key()),
                user.map_or(String::new(), |user| format!(", entered by {user}")),
                ruling.why
            )
        });
    let lines: String = played
        .chain(ruled)
        .map(|line| format!("  {}\n", printable(&line)))
        .collect();
    (!lines.is_empty()).then(|| format!("Earlier results, which no longer count:\n{lines}"))
}

fn log(record: &GameRecord, side: Side, folder: &Path, detail: Detail) -> String {
    let name = printable(&record.fixture.names[side]);
    let symmetry = record.fixture.symmetry;
    let view = match side {
        Side::Second if !symmetry.is_none() => {
            format!(
                "{name} saw the board {}, so its own squares differ from those above.\n",
                symmetry.describe()
            )
        }
        _ => String::new(),
    };
    if !record.players[side].has_log {
        return format!("{view}{name} has no log, as it printed no more than replies.\n");
    }
    let path = record.log_path(folder, side);
    let text = match files::read_at_most(&path, MAX_LOG_SIZE) {
        Ok(bytes) => printable_lines(&bytes),
        Err(error) => {
            return format!(
                "{view}{name}'s log, {}, could not be read: {error}\n",
                path.display()
            );
        }
    };
    let skipped = if detail.whole_logs {
        0
    } else {
        text.lines().count().saturating_sub(LOG_LINES_SHOWN)
    };
    let gap = (skipped > 0)
        .then(|| format!("  … after {}, which --logs shows\n", count(skipped, "line")));
    // The margin keeps an engine's words from passing for the referee's.
    let lines: String = text
        .lines()
        .skip(skipped)
        .map(|line| format!("  | {line}\n"))
        .collect();
    format!(
        "{view}{name}'s log, {}:\n{}{lines}",
        path.display(),
        gap.unwrap_or_default()
    )
}
