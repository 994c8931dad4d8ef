//! The opponent, which steers a game to the position that a step needs. It knows no game by name.

use std::time::Duration;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use referee_engines::builtin::{self, Builtin};
use referee_engines::search::Deadline;
use referee_protocols::{
    Clocks, EngineEnv, GameError, IllegalSample, Move, Position, ProtocolClient, Question, Reply,
    Rules,
};

use super::step::Step;

/// What `master` gets for a move.
const THINKING_MS: u32 = 50;
/// A search of fixed depth gets long enough to finish, so that the game is the same on every
/// machine.
const MAX_SEARCH_TIME: Duration = Duration::from_secs(1);
/// Only this many moves are compared when playing to lose, to keep a large board quick.
const MAX_CANDIDATES: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Aim {
    Lose,
    Win(Builtin),
    /// To play a move onto an occupied square.
    Occupied,
    OffBoard,
}

impl Aim {
    /// The step that it leads to.
    pub(super) fn step(self) -> Step {
        match self {
            Aim::Lose => Step::ClaimsWin,
            Aim::Win(_) => Step::ConcedesLoss,
            Aim::Occupied => Step::CallsOccupied,
            Aim::OffBoard => Step::CallsOffBoard,
        }
    }

    fn illegal_kind(self) -> Option<&'static str> {
        match self {
            Aim::Occupied => Some(IllegalSample::OCCUPIED),
            Aim::OffBoard => Some(IllegalSample::OFF_BOARD),
            Aim::Lose | Aim::Win(_) => None,
        }
    }
}

pub(super) struct Partner {
    aim: Aim,
    client: ProtocolClient,
    search: Option<builtin::Player>,
    seed: u32,
    random: ChaCha8Rng,
}

impl Partner {
    pub(super) fn new(aim: Aim, rules: &Rules, start: Box<dyn Position>, seed: u32) -> Partner {
        let clocks = Clocks::per_move(THINKING_MS);
        let search = match aim {
            Aim::Win(builtin) if rules.file().is_none() => Some(builtin.player(&EngineEnv {
                rules: rules.clone(),
                clocks,
                seed,
            })),
            _ => None,
        };
        Partner {
            aim,
            client: ProtocolClient::new(start),
            search,
            seed,
            random: ChaCha8Rng::seed_from_u64(seed.into()),
        }
    }

    /// An illegal move waits until the engine has moved, so that one which cannot move at all is
    /// not blamed twice.
    pub(super) fn reply(
        &mut self,
        question: &Question,
        engine_has_moved: bool,
    ) -> Result<Reply, GameError> {
        if let Some(reply) = self.client.hear(question)? {
            return Ok(reply);
        }
        let played = match self.illegal_move().filter(|_| engine_has_moved) {
            Some(illegal) => Some(illegal),
            None => self.game_files_move()?.or_else(|| self.legal_move()),
        };
        played.map_or(Ok(Reply::Loss), |played| self.client.play(played))
    }

    fn game_files_move(&self) -> Result<Option<Move>, GameError> {
        let position = self.client.position();
        let side = match self.aim {
            Aim::Win(_) => position.to_move(),
            _ => position.to_move().other(),
        };
        let time = Duration::from_millis(THINKING_MS.into());
        position.search(side, time, self.seed)
    }

    fn illegal_move(&self) -> Option<Move> {
        let kind = self.aim.illegal_kind()?;
        let samples = self.client.position().illegal_samples();
        samples
            .into_iter()
            .find(|sample| sample.kind == kind)
            .map(|sample| sample.played)
    }

    fn legal_move(&mut self) -> Option<Move> {
        let position = self.client.position();
        if let Some(search) = &mut self.search {
            let is_timed = self.aim == Aim::Win(Builtin::Master);
            let allowed = if is_timed {
                Duration::from_millis(THINKING_MS.into())
            } else {
                MAX_SEARCH_TIME
            };
            return Some(search(position, &mut Deadline::after(allowed)));
        }
        let mut moves = position.legal_moves();
        moves.shuffle(&mut self.random);
        moves
            .into_iter()
            .take(MAX_CANDIDATES)
            .max_by_key(|played| benefit_to_opponent(position, played))
    }
}

/// How much a move helps the other side: by leaving the game open, then ways to win it at once,
/// then by mobility.
fn benefit_to_opponent(position: &dyn Position, played: &Move) -> (bool, usize, isize) {
    let mut next = after(position, played);
    let (other, replies) = (next.to_move(), next.legal_moves());
    let wins = |reply: &&Move| {
        after(&*next, reply)
            .ending()
            .is_some_and(|ending| ending.winner == Some(other))
    };
    let ways_to_win = replies.iter().filter(wins).count();
    next.pass();
    (
        !replies.is_empty(),
        ways_to_win,
        replies.len() as isize - 2 * next.legal_moves().len() as isize,
    )
}

fn after(position: &dyn Position, legal_move: &Move) -> Box<dyn Position> {
    let mut next = position.duplicate();
    let _ = next.play(legal_move);
    next
}
