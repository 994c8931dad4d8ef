//! What a game's page shows of its analysis.

use referee_protocols::analysis::{Analysis, Value};
use referee_protocols::{Move, Side};
use referee_text::escape::printable;
use referee_tournaments::analysis::{Certainty, Statement, statements};
use referee_tournaments::schedule::GameView;
use serde::Serialize;

use crate::Reader;
use crate::steps::{self, Step};

/// Where a proven win stands among estimates.
const WON: i8 = 100;

#[derive(Serialize)]
pub(super) struct GameAnalysis<'a> {
    /// For the start and after each move: how well the first player stands, and whether that is
    /// proven.
    values: Vec<Option<(i8, bool)>>,
    /// Where the game was lost, and then each missed win.
    statements: Vec<ShownStatement<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ShownStatement<'a> {
    title: &'static str,
    certainty: Certainty,
    text: String,
    is_turning_point: bool,
    /// The rest is missing for a game that was lost from the start.
    number: Option<u32>,
    better: Option<&'a Move>,
    /// The better move and any win that follows, from the position before the move played. The page
    /// knows no rules, so it needs steps.
    instead: Vec<Step>,
    /// The win that the move allowed, from the position after it.
    allowed: Vec<Step>,
}

impl<'a> GameAnalysis<'a> {
    pub(super) fn new(game: &GameView, analysis: &'a Analysis, reader: Reader) -> GameAnalysis<'a> {
        let statements = statements(game, analysis, reader.may_quote(game, Side::Second));
        let turning_point = analysis.turning_point().map(|point| &point.choice);
        GameAnalysis {
            values: analysis.values.iter().copied().map(shown_value).collect(),
            statements: (statements.iter())
                .map(|statement| ShownStatement {
                    is_turning_point: turning_point.is_some() && statement.choice == turning_point,
                    ..shown(game, analysis, statement)
                })
                .collect(),
        }
    }
}

fn shown<'a>(
    game: &GameView,
    analysis: &Analysis,
    statement: &Statement<'a>,
) -> ShownStatement<'a> {
    let choice = statement.choice;
    let (instead, allowed) = choice.map_or_else(Default::default, |choice| {
        let after = choice.number as usize;
        let instead = match statement.missed {
            [] => std::slice::from_ref(&choice.better),
            line => line,
        };
        (
            steps::variation(game, analysis, after.saturating_sub(1), instead),
            steps::variation(game, analysis, after, statement.allowed),
        )
    });
    ShownStatement {
        title: statement.title,
        certainty: statement.certainty,
        text: printable(&statement.text).into_owned(),
        is_turning_point: false,
        number: choice.map(|choice| choice.number),
        better: choice.map(|choice| &choice.better),
        instead,
        allowed,
    }
}

fn shown_value(value: Value) -> Option<(i8, bool)> {
    match value {
        Value::Win(Side::First) => Some((WON, true)),
        Value::Win(Side::Second) => Some((-WON, true)),
        Value::Draw => Some((0, true)),
        Value::Estimate(estimate) => Some((estimate, false)),
        Value::Unknown => None,
    }
}
