//! Going through a game file's game again without the file, from what its record holds.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use serde::{Deserialize, Serialize};

use crate::{
    Board, Changes, Drawing, Ending, GameFile, IllegalMove, Move, Picture, PlayError, Position,
    Scores, Side,
};

/// What a game file made of a legal move.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Effect {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cells: Changes,
    /// The same side moves again.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub again: bool,
    /// The move ended the game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scores: Option<Scores>,
}

/// What a game file's position shows, whether the file is running or a record stands in for it.
#[derive(Clone)]
pub struct FileState {
    drawing: Arc<Drawing>,
    board: Arc<Board>,
    pub to_move: Side,
    pub scores: Option<Scores>,
    /// The side that moved last, and the board before it did.
    last: Option<(Side, Arc<Board>)>,
}

impl FileState {
    pub fn start(drawing: Arc<Drawing>, board: Board) -> FileState {
        FileState {
            drawing,
            board: board.into(),
            to_move: Side::First,
            scores: None,
            last: None,
        }
    }

    /// The state after a move. `to_move` means nothing once there are scores.
    pub fn then(&self, board: Board, to_move: Side, scores: Option<Scores>) -> FileState {
        FileState {
            drawing: self.drawing.clone(),
            board: board.into(),
            to_move: scores.map_or(to_move, |_| self.to_move.other()),
            scores,
            last: Some((self.to_move, self.board.clone())),
        }
    }

    pub fn board(&self) -> &Board {
        &self.board
    }

    pub fn picture(&self) -> Picture {
        let last = self.last.as_ref().map(|(side, board)| (*side, &**board));
        self.board.picture(&self.drawing, last)
    }

    pub fn effect(&self) -> Option<Effect> {
        let (mover, before) = self.last.as_ref()?;
        Some(Effect {
            cells: self.board.changes_from(before),
            again: self.to_move == *mover,
            scores: self.scores,
        })
    }
}

/// The effects of a recorded position's next moves. A move that finds none was illegal.
#[derive(Clone, Default)]
pub struct Effects(Arc<Mutex<VecDeque<Effect>>>);

impl Effects {
    pub fn set(&self, effects: impl IntoIterator<Item = Effect>) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = effects.into_iter().collect();
    }

    fn next(&self) -> Option<Effect> {
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .pop_front()
    }
}

/// It can follow only the moves that were played, and does not know the others.
#[derive(Clone)]
pub(crate) struct Recorded {
    state: FileState,
    effects: Effects,
}

impl Recorded {
    pub(crate) fn start(file: &GameFile, effects: Effects) -> Recorded {
        let outline = &file.outline;
        Recorded {
            state: FileState::start(outline.drawing.clone(), outline.start.clone()),
            effects,
        }
    }
}

impl Position for Recorded {
    fn to_move(&self) -> Side {
        self.state.to_move
    }

    fn legal_moves(&self) -> Vec<Move> {
        Vec::new()
    }

    fn expect(&mut self, effect: &Effect) {
        self.effects = Effects::default();
        self.effects.set([effect.clone()]);
    }

    fn play(&mut self, _: &Move) -> Result<(), PlayError> {
        let refusal = || IllegalMove("the game's record has no effect for it".to_owned());
        let Effect {
            cells,
            again,
            scores,
        } = self.effects.next().ok_or_else(refusal)?;
        let mover = self.state.to_move;
        let to_move = if again { mover } else { mover.other() };
        self.state = self
            .state
            .then(self.state.board.changed(&cells), to_move, scores);
        Ok(())
    }

    fn ending(&self) -> Option<Ending> {
        self.state.scores.map(Ending::from)
    }

    fn picture(&self) -> Picture {
        self.state.picture()
    }

    fn duplicate(&self) -> Box<dyn Position> {
        Box::new(self.clone())
    }

    fn effect(&self) -> Option<Effect> {
        self.state.effect()
    }
}
