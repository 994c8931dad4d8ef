//! A game as a list of changes to the board's picture, which is all that the page needs to replay it.

use referee_protocols::{Answer, Mark, Move, Picture, Side};
use referee_tournaments::journal::{Exchange, Fixture};
use referee_tournaments::roster::Settings;
use serde::Serialize;

/// A big class has millions, so each is a bare list, which `frames.js` reads: the side, the kind, what was said, the
/// wall and CPU time in microseconds, the squares that changed, and the marks.
#[derive(Serialize)]
pub(super) struct Step(u8, u8, Said, u64, u64, Vec<usize>, Vec<usize>);

#[derive(Clone, Copy)]
enum Kind {
    Legal,
    Illegal,
    Opening,
    /// A word or a fault, where a move was wanted.
    NoMove,
    AfterTheEnd,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Said {
    Move(Move),
    Words(String),
}

const KINDS_OF_PIECE: usize = 3;
const KINDS_OF_MARK: usize = 5;

/// What stands on each square before the first move.
pub(super) fn start(settings: &Settings) -> Vec<usize> {
    settings
        .rules
        .start()
        .picture()
        .pieces
        .into_iter()
        .map(piece_number)
        .collect()
}

/// The steps so far, and who is being asked for a move. An opening that cannot be played gives no steps.
pub(super) fn of(
    fixture: &Fixture,
    exchanges: &[Exchange],
    settings: &Settings,
) -> (Vec<Step>, Option<Side>) {
    let Ok(mut judge) = fixture.judge(settings) else {
        return (Vec::new(), None);
    };
    let mut position = settings.rules.start();
    let mut film = Film {
        shown: position.picture(),
        steps: Vec::with_capacity(exchanges.len()),
    };
    for &played in &fixture.opening {
        let side = position.to_move();
        if position.play(played).is_ok() {
            film.add(
                side,
                Kind::Opening,
                Said::Move(played),
                [0, 0],
                position.picture(),
            );
        }
    }
    for exchange in exchanges {
        let Some(prompt) = judge.prompt() else { break };
        let turns = judge.turns().len();
        judge.hear(&exchange.answer, exchange.time());
        let (kind, said) = match judge.turns().get(turns) {
            Some(turn) => (
                if turn.is_legal {
                    Kind::Legal
                } else {
                    Kind::Illegal
                },
                Said::Move(turn.played),
            ),
            None => (
                if prompt.is_last_word {
                    Kind::AfterTheEnd
                } else {
                    Kind::NoMove
                },
                words(exchange),
            ),
        };
        film.add(
            exchange.side,
            kind,
            said,
            [exchange.us, exchange.cpu_us],
            judge.picture(),
        );
    }
    (
        film.steps,
        judge
            .prompt()
            .filter(|prompt| !prompt.is_last_word)
            .map(|prompt| prompt.side),
    )
}

fn words(exchange: &Exchange) -> Said {
    Said::Words(match &exchange.answer {
        Answer::Reply(reply) => reply.to_string(),
        Answer::Fault(_) => "no reply".to_owned(),
    })
}

struct Film {
    shown: Picture,
    steps: Vec<Step>,
}

impl Film {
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
            Some(square.index(picture.board)? * KINDS_OF_MARK + mark_number(mark))
        });
        self.steps.push(Step(
            side as u8,
            kind as u8,
            said,
            us,
            cpu_us,
            changes,
            marks.collect(),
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
    }
}
