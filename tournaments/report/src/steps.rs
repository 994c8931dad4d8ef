//! A game as a list of changes to the board's picture, which is all that the page needs to replay
//! it.

use std::sync::Arc;

use referee_protocols::analysis::Analysis;
use referee_protocols::{
    Answer, Cell, Drawing, Judge, Mark, Move, Picture, PlayError, Reply, Revision, Side,
};
use referee_tournaments::journal::{Exchange, Replay};
use referee_tournaments::roster::Settings;
use referee_tournaments::schedule::GameView;
use serde::Serialize;

/// A big class has millions, so each is a bare list, which `frames.js` reads: the side, the kind,
/// what was said, the wall and CPU time in microseconds, the squares that changed, the marks, and
/// in a game file the cells' new texts.
#[derive(Serialize)]
pub(super) struct Step(
    u8,
    u8,
    Said,
    u64,
    u64,
    Vec<usize>,
    Vec<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")] Vec<(usize, Cell)>,
);

#[derive(Clone, Copy)]
enum Kind {
    Legal,
    Illegal,
    Opening,
    /// A word or a fault, where a move was wanted.
    NoMove,
    AfterTheEnd,
    /// `forfeit`, after a move that was indeed illegal.
    CorrectCall,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Said {
    Move(Move),
    Words(String),
}

const KINDS_OF_PIECE: usize = 3;
const KINDS_OF_MARK: usize = 6;

/// The board before the first move, and how to draw it.
#[derive(Serialize)]
pub(super) struct Start {
    rows: u8,
    columns: u8,
    pieces: Vec<usize>,
    /// A game file's texts and hints.
    cells: Vec<Cell>,
    drawing: Option<Arc<Drawing>>,
}

pub(super) fn start(settings: &Settings) -> Start {
    let started = settings.rules.recorded_start(&[]);
    let picture = started.map_or(Picture::empty(0, 0), |(position, _)| position.picture());
    Start {
        rows: picture.rows,
        columns: picture.columns,
        pieces: picture.pieces.into_iter().map(piece_number).collect(),
        cells: picture.cells,
        drawing: picture.drawing,
    }
}

/// The steps so far, and who is being asked for a move. A game that cannot be replayed gives no
/// steps.
pub(super) fn of(game: &GameView, exchanges: Vec<Exchange>) -> (Vec<Step>, Option<Side>) {
    try_steps(game, exchanges).unwrap_or_default()
}

pub(super) fn as_recorded(game: &GameView) -> Vec<Step> {
    let exchanges = game.record.map(|record| record.exchanges.read());
    of(game, exchanges.unwrap_or_default()).0
}

fn try_steps(
    game: &GameView,
    exchanges: Vec<Exchange>,
) -> Result<(Vec<Step>, Option<Side>), PlayError> {
    let revision = game
        .record
        .map_or(Revision::CURRENT, |record| record.verdict.revision);
    let length = exchanges.len();
    let mut replay = Replay::new(&game.fixture, exchanges, game.settings, revision)?;
    let (mut position, _) = game.settings.rules.recorded_start(&game.fixture.opening)?;
    let mut list = StepList {
        shown: position.picture(),
        steps: Vec::with_capacity(length),
    };
    for played in &game.fixture.opening {
        let side = position.to_move();
        position.play(played)?;
        list.add(
            side,
            Kind::Opening,
            Said::Move(played.clone()),
            [0, 0],
            position.picture(),
        );
    }
    while let Some(step) = replay.step()? {
        let exchange = &step.exchange;
        let (kind, said) = match step.turn {
            Some(turn) if turn.is_legal => (Kind::Legal, Said::Move(turn.played)),
            Some(turn) => (Kind::Illegal, Said::Move(turn.played)),
            None if step.is_after_the_end() => (Kind::AfterTheEnd, words(exchange)),
            None if is_correct_call(exchange, replay.judge()) => {
                (Kind::CorrectCall, words(exchange))
            }
            None => (Kind::NoMove, words(exchange)),
        };
        list.add(
            exchange.side,
            kind,
            said,
            [exchange.us, exchange.cpu_us],
            replay.judge().picture(),
        );
    }
    let prompt = replay
        .judge()
        .prompt()
        .filter(|prompt| !prompt.is_last_word);
    Ok((list.steps, prompt.map(|prompt| prompt.side)))
}

/// The steps of `line`, which leaves the game after so many `moves`. A line that cannot be played
/// gives none.
pub(super) fn variation(
    game: &GameView,
    analysis: &Analysis,
    moves: usize,
    line: &[Move],
) -> Vec<Step> {
    let try_line = || {
        let mut position = game.record?.position_after(game.settings, moves).ok()?;
        let mut list = StepList {
            shown: position.picture(),
            steps: Vec::new(),
        };
        let mut effects = analysis.effects(moves, line);
        for played in line {
            effects.next().inspect(|effect| position.expect(effect));
            let (side, said) = (position.to_move(), Said::Move(played.clone()));
            position.play(played).ok()?;
            list.add(side, Kind::Legal, said, [0, 0], position.picture());
        }
        Some(list.steps)
    };
    try_line().unwrap_or_default()
}

fn is_correct_call(exchange: &Exchange, judge: &Judge) -> bool {
    exchange.answer == Answer::Reply(Reply::Forfeit)
        && judge.turns().last().is_some_and(|turn| !turn.is_legal)
}

fn words(exchange: &Exchange) -> Said {
    Said::Words(match &exchange.answer {
        Answer::Reply(reply) => reply.to_string(),
        Answer::Fault(_) => "no reply".to_owned(),
    })
}

struct StepList {
    shown: Picture,
    steps: Vec<Step>,
}

impl StepList {
    fn add(
        &mut self,
        side: Side,
        kind: Kind,
        said: Said,
        [us, cpu_us]: [u64; 2],
        picture: Picture,
    ) {
        let squares = self.shown.pieces.iter().zip(&picture.pieces).enumerate();
        let changes = squares.filter(|(_, (was, is))| was != is);
        let changes = changes
            .map(|(square, (_, &piece))| square * KINDS_OF_PIECE + piece_number(piece))
            .collect();
        let marks = (picture.marks.iter()).filter_map(|&(square, mark)| {
            Some(picture.index(square)? * KINDS_OF_MARK + mark_number(mark))
        });
        let cells = self.shown.cells.iter().zip(&picture.cells).enumerate();
        let texts = cells
            .filter(|(_, (was, is))| was != is)
            .map(|(square, (_, is))| (square, is.clone()));
        self.steps.push(Step(
            side as u8,
            kind as u8,
            said,
            us,
            cpu_us,
            changes,
            marks.collect(),
            texts.collect(),
        ));
        self.shown = picture;
    }
}

fn piece_number(piece: Option<Side>) -> usize {
    piece.map_or(0, |side| side as usize + 1)
}

fn mark_number(mark: Mark) -> usize {
    match mark {
        Mark::Winning => 0,
        Mark::Captured => 1,
        Mark::From => 2,
        Mark::Last => 3,
        Mark::Illegal => 4,
        Mark::Changed => 5,
    }
}
