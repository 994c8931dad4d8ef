//! The analysis in a terminal: for one game, for a match, and for a whole tournament.

use referee_protocols::Cause;
use referee_protocols::analysis::{After, Loss};
use referee_text::document::{Table, wrap};
use referee_text::escape::printable;
use referee_text::words::count;
use referee_tournaments::analysis::{Analyses, Statement, habits, statements};
use referee_tournaments::schedule::{GameView, Tournament};

/// The most losses of a match that are told one by one.
const MAX_LOSSES_TOLD: usize = 10;

/// A line for the turning point, and one for each missed win.
pub(crate) fn of_game(game: &GameView, analyses: &Analyses) -> Option<String> {
    let statements = statements(game, analyses.of(game)?, true);
    let line =
        |Statement { title, text, .. }: &Statement| format!("{title}. {}\n", printable(text));
    (!statements.is_empty()).then(|| statements.iter().map(line).collect())
}

/// Where the engine `name` lost its games, and its habits.
pub(crate) fn of_engine(tournament: &Tournament, analyses: &Analyses, name: &str) -> String {
    let losses = tournament.counted().filter_map(|game| {
        let analysis = analyses.of(game)?;
        let loser = analysis.loss.as_ref()?.loser();
        (game.fixture.names[loser] == name).then(|| {
            let text = &statements(game, analysis, true)[0].text;
            format!("Game {}. {text}", game.fixture.number)
        })
    });
    let mut lines: Vec<String> = losses.collect();
    match lines.len() {
        0 => lines.push(format!("{name} lost no game on the board.")),
        all if all > MAX_LOSSES_TOLD => {
            lines.truncate(MAX_LOSSES_TOLD);
            let more = all - MAX_LOSSES_TOLD;
            lines.push(format!(
                "With --out DIR, the report there shows the other {more}."
            ));
        }
        _ => {}
    }
    let habits = habits(tournament.counted(), analyses, name, name);
    let habits = habits
        .iter()
        .map(|habit| format!("{}. {}", habit.title, habit.sentence));
    let paragraph =
        |lines: Vec<String>| -> String { lines.iter().map(|line| wrap(line, "  ")).collect() };
    let parts = [paragraph(lines), paragraph(habits.collect())];
    (parts.iter().filter(|part| !part.is_empty()))
        .map(|part| format!("\n{part}"))
        .collect()
}

/// How much is known of where the games were lost.
pub(crate) fn overview(tournament: &Tournament, analyses: &Analyses) -> String {
    const FINDINGS: [&str; 5] = [
        "The turning point is proven",
        "The move is proven to lose, and the better one is an estimate",
        "The turning point is an estimate",
        "Proven lost from the start",
        "Nothing found",
    ];
    let (mut counts, mut missed) = ([0; FINDINGS.len()], 0);
    for game in tournament.counted() {
        let analysis = analyses.of(game);
        missed += analysis.map_or(0, |analysis| analysis.missed_wins.len());
        let cause = game.verdict().map(|verdict| &verdict.cause);
        if matches!(cause, Some(Cause::Board(ending)) if ending.winner.is_some()) {
            counts[match analysis.and_then(|analysis| analysis.loss.as_ref()) {
                Some(Loss::At(point)) if point.is_proven() => 0,
                Some(Loss::At(point)) if point.after != After::Estimated => 1,
                Some(Loss::At(_)) => 2,
                Some(Loss::FromTheStart(_)) => 3,
                None => 4,
            }] += 1;
        }
    }
    let lost: usize = counts.iter().sum();
    let missed = format!("The analysis lists {}.\n", count(missed, "missed win"));
    if lost == 0 {
        return format!("No game was lost on the board. {missed}");
    }
    let rows = || FINDINGS.iter().zip(counts).filter(|&(_, games)| games > 0);
    let share = |games| format!("{:.0}%", 100.0 * games as f64 / lost as f64);
    let table = Table::default()
        .left(
            format!("{} lost on the board", count(lost, "game")),
            rows().map(|(finding, _)| finding),
        )
        .right("Games", rows().map(|(_, games)| games))
        .right("Share", rows().map(|(_, games)| share(games)));
    format!("{table}{missed}")
}
