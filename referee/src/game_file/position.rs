//! A position that a game file's process holds.

use std::sync::{Arc, Weak};
use std::time::Duration;

use parking_lot::Mutex;
use referee_protocols::{
    Board, Drawing, Effect, Ending, FileState, GameError, IllegalMove, Move, Picture, PlayError,
    Position, Quote, Scores, Side,
};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::process::{LOAD_TIMEOUT, MOVE_TIMEOUT, Process};

const MAX_MOVES_LISTED: usize = 8;

/// A position never changes in Python, so a clone costs no request.
#[derive(Clone)]
pub(crate) struct FilePosition(Arc<Known>);

struct Known {
    handle: Handle,
    moves: Vec<Move>,
    state: FileState,
    /// The last move's index, and its result. The judge and both codecs play the same move.
    next: Mutex<(usize, Weak<Known>)>,
}

/// Python keeps the position for as long as this lasts.
struct Handle {
    process: Process,
    number: u64,
}

/// The legal moves, the player to move, the scores if there are no moves, and the board.
#[derive(Deserialize)]
struct Description(Vec<Move>, u8, Option<(f64, f64)>, Board);

impl FilePosition {
    pub(super) fn start(
        process: &Process,
        drawing: Arc<Drawing>,
    ) -> Result<FilePosition, GameError> {
        let handle = Handle::new(process);
        let Description(moves, _, _, board) =
            process.ask("start", json!({"number": handle.number}), LOAD_TIMEOUT)?;
        Ok(FilePosition::new(
            handle,
            moves,
            FileState::start(drawing, board),
        ))
    }

    fn new(handle: Handle, moves: Vec<Move>, state: FileState) -> FilePosition {
        FilePosition(Arc::new(Known {
            handle,
            moves,
            state,
            next: Mutex::default(),
        }))
    }

    pub(super) fn board(&self) -> &Board {
        self.0.state.board()
    }

    /// After the legal move at `index`.
    fn after(&self, index: usize) -> Result<FilePosition, GameError> {
        let mut next = self.0.next.lock();
        if let Some(known) = next.1.upgrade().filter(|_| next.0 == index) {
            return Ok(FilePosition(known));
        }
        let handle = Handle::new(&self.0.handle.process);
        let arguments = json!({"index": index, "number": handle.number});
        let Description(moves, player, scores, board) =
            self.ask("after", arguments, MOVE_TIMEOUT)?;
        let to_move = if player == 0 {
            Side::First
        } else {
            Side::Second
        };
        let scores = scores.and_then(|(first, second)| Scores::new(first, second));
        let after = FilePosition::new(handle, moves, self.0.state.then(board, to_move, scores));
        *next = (index, Arc::downgrade(&after.0));
        Ok(after)
    }

    /// For a method that may work for `time`, and then finish the call to the game that it is in.
    pub(crate) fn ask_within<T: DeserializeOwned>(
        &self,
        name: &str,
        arguments: Value,
        time: Duration,
    ) -> Result<T, GameError> {
        self.ask(name, arguments, time + MOVE_TIMEOUT)
    }

    /// Calls a method of the host's `Server`, with this position as its `position`.
    fn ask<T: DeserializeOwned>(
        &self,
        name: &str,
        mut arguments: Value,
        timeout: Duration,
    ) -> Result<T, GameError> {
        arguments["position"] = self.0.handle.number.into();
        self.0.handle.process.ask(name, arguments, timeout)
    }

    /// The game's own reason, if it gives one.
    fn why_illegal(&self, played: &Move) -> IllegalMove {
        let own = self.ask::<Option<String>>("explain", json!({"move": played}), MOVE_TIMEOUT);
        if let Some(why) = own.ok().flatten().filter(|why| !why.trim().is_empty()) {
            return IllegalMove(Quote::new(why.trim_end_matches('.')).to_string());
        }
        let mut listed: Vec<String> = self
            .0
            .moves
            .iter()
            .take(MAX_MOVES_LISTED)
            .map(Move::to_string)
            .collect();
        if let more @ 1.. = self.0.moves.len() - listed.len() {
            listed.push(format!("and {more} more"));
        }
        IllegalMove(match listed.as_slice() {
            [] => "the game was over".to_owned(),
            [only] => format!("the only legal move was {only}"),
            _ => format!("the legal moves were {}", listed.join(" ")),
        })
    }
}

impl Position for FilePosition {
    fn to_move(&self) -> Side {
        self.0.state.to_move
    }

    fn legal_moves(&self) -> Vec<Move> {
        self.0.moves.to_vec()
    }

    fn play(&mut self, played: &Move) -> Result<(), PlayError> {
        let index = self.0.moves.iter().position(|legal| legal == played);
        *self = self.after(index.ok_or_else(|| self.why_illegal(played))?)?;
        Ok(())
    }

    fn ending(&self) -> Option<Ending> {
        self.0.state.scores.map(Ending::from)
    }

    fn picture(&self) -> Picture {
        self.0.state.picture()
    }

    fn duplicate(&self) -> Box<dyn Position> {
        Box::new(self.clone())
    }

    fn search(&self, side: Side, time: Duration, seed: u32) -> Result<Option<Move>, GameError> {
        let arguments = json!({"player": side as u8, "seconds": time.as_secs_f64(), "seed": seed});
        self.ask_within("choose", arguments, time)
    }

    fn look_for_errors(&self, time: Duration) -> Result<(), GameError> {
        let arguments = json!({"seconds": time.as_secs_f64()});
        self.ask_within("look_for_errors", arguments, time)
    }

    fn effect(&self) -> Option<Effect> {
        self.0.state.effect()
    }
}

impl Handle {
    fn new(process: &Process) -> Handle {
        Handle {
            process: process.clone(),
            number: process.new_number(),
        }
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        self.process.forget(self.number);
    }
}
