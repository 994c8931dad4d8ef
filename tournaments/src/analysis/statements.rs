//! One game's analysis in sentences. Each claim stands after "proven:" or "estimated:".

use referee_protocols::analysis::{
    After, Analysis, Before, Choice, ForcedWin, Loss, MissedWin, TurningPoint, Value,
};
use referee_protocols::{BySide, Move, Side};
use serde::Serialize;

use crate::schedule::GameView;

/// What is said of one move.
#[derive(Clone, Debug)]
pub struct Statement<'a> {
    pub title: &'static str,
    pub certainty: Certainty,
    pub text: String,
    /// None for a game that was lost from the start.
    pub choice: Option<&'a Choice>,
    /// The win that the move allowed, from the position after it.
    pub allowed: &'a [Move],
    /// The win that it passed over, from the position before it.
    pub missed: &'a [Move],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Certainty {
    Proven,
    #[serde(rename = "partly proven")]
    PartlyProven,
    Estimated,
}

/// Where the game was lost, and then each missed win.
///
/// The second player's moves are also given as it saw them if `may_tell_view`. The symmetry follows
/// from the real names, so it is not for the public.
pub fn statements<'a>(
    game: &GameView,
    analysis: &'a Analysis,
    may_tell_view: bool,
) -> Vec<Statement<'a>> {
    let names = game.fixture.names();
    let loss = analysis.loss.iter().map(|loss| match loss {
        Loss::At(point) => turning_point(point, &analysis.values, names),
        Loss::FromTheStart(loser) => from_the_start(game, *loser, names),
    });
    let missed = (analysis.missed_wins.iter()).map(|missed| missed_win(missed, names));
    let mut all: Vec<Statement> = loss.chain(missed).collect();
    for statement in all.iter_mut().filter(|_| may_tell_view) {
        let seen = statement.choice.and_then(|choice| as_seen(game, choice));
        statement.text.push_str(&seen.unwrap_or_default());
    }
    all
}

fn turning_point<'a>(
    point: &'a TurningPoint,
    values: &[Value],
    names: BySide<&str>,
) -> Statement<'a> {
    let choice = &point.choice;
    let (loser, winner) = (names[choice.side], names[choice.side.other()]);
    let (played, better) = (numbered(choice), &choice.better);
    let alternative = match &point.before {
        Before::Won(win) => Some(format!("{better} would have {}", won(win))),
        Before::NotLost => Some(format!("{better} would have held at least a draw")),
        Before::Estimated => None,
    };
    let proven_later = || {
        let is_open = |value: &Value| *value != Value::Win(choice.side.other());
        let number = values.iter().rposition(is_open).map_or(0, |at| at + 1);
        format!("{winner} could force a win after move {number}")
    };
    let (certainty, text) = match (&point.after, alternative) {
        (After::Lost(win), Some(alternative)) => (
            Certainty::Proven,
            format!(
                "Proven: {loser} lost the game with {played}, after which {winner} could {}; \
                 {alternative}.",
                force(win)
            ),
        ),
        (After::Lost(win), None) => (
            Certainty::PartlyProven,
            format!(
                "Proven: after {loser}'s {played}, {winner} could {}; estimated: {better} was \
                 better, though the search could not rule out that it loses too.",
                force(win)
            ),
        ),
        (After::Estimated, Some(alternative)) => (
            Certainty::PartlyProven,
            format!(
                "Estimated: {loser} seems to have gone wrong with {played}; proven: {alternative}, \
                 and {}.",
                proven_later()
            ),
        ),
        (After::Estimated, None) => (
            Certainty::Estimated,
            format!(
                "Estimated: {loser} seems to have gone wrong with {played}, where the search prefers \
                 {better}; proven: only that {}.",
                proven_later()
            ),
        ),
    };
    Statement {
        title: "Turning point",
        certainty,
        text,
        choice: Some(choice),
        allowed: match &point.after {
            After::Lost(win) => &win.line,
            After::Estimated => &[],
        },
        missed: match &point.before {
            Before::Won(win) => &win.line,
            Before::NotLost | Before::Estimated => &[],
        },
    }
}

fn from_the_start(game: &GameView, loser: Side, names: BySide<&str>) -> Statement<'static> {
    let start = match game.fixture.opening.is_empty() {
        true => "the start",
        false => "this opening",
    };
    Statement {
        title: "No turning point",
        certainty: Certainty::Proven,
        text: format!(
            "Proven: {} could force a win from {start} and kept it at every move, so {} never had a \
             move that saved the game.",
            names[loser.other()],
            names[loser]
        ),
        choice: None,
        allowed: &[],
        missed: &[],
    }
}

fn missed_win<'a>(missed: &'a MissedWin, names: BySide<&str>) -> Statement<'a> {
    let choice = &missed.choice;
    let (name, played, better) = (names[choice.side], numbered(choice), &choice.better);
    let won = won(&missed.win);
    let (certainty, text) = match missed.is_proven {
        true => (
            Certainty::Proven,
            format!("Proven: {name} gave up a win with {played}; {better} would have {won}."),
        ),
        false => (
            Certainty::PartlyProven,
            format!(
                "Estimated: {name} seems to have given up a win with {played}, after which the \
                 search found none; proven: {better} would have {won}."
            ),
        ),
    };
    Statement {
        title: "Missed win",
        certainty,
        text,
        choice: Some(choice),
        allowed: &[],
        missed: &missed.win.line,
    }
}

/// "move 14, (3 4)".
fn numbered(choice: &Choice) -> String {
    let Choice { number, played, .. } = choice;
    match choice.is_legal {
        true => format!("move {number}, {played}"),
        false => format!("move {number}, the illegal {played} that cost the turn"),
    }
}

/// Words that follow "could".
fn force(win: &ForcedWin) -> String {
    match win.within {
        Some(1) => "win at once".to_owned(),
        Some(moves) => format!("force a win within {moves} moves"),
        None => "force a win".to_owned(),
    }
}

/// Words that follow "would have".
fn won(win: &ForcedWin) -> String {
    match win.within {
        Some(1) => "won at once".to_owned(),
        Some(moves) => format!("forced a win within {moves} moves"),
        None => "forced a win".to_owned(),
    }
}

/// A sentence, with the space before it, for a player that saw the board turned.
fn as_seen(game: &GameView, choice: &Choice) -> Option<String> {
    let symmetry = game.record?.fixture.symmetry;
    let seen = |played| symmetry.apply(played, game.settings.rules.board());
    (choice.side == Side::Second && !symmetry.is_none()).then(|| {
        format!(
            " {} saw the board {}: in its own squares it played {}, and the other move is {}.",
            game.fixture.names.second,
            symmetry.describe(),
            seen(&choice.played),
            seen(&choice.better)
        )
    })
}
