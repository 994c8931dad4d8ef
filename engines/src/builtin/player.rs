//! Choosing a move: which search each engine runs, on which board.

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use referee_protocols::{Briefing, Move, Position};

use super::clock::Deadline;
use super::node::{AnyGame, Node};
use super::{Builtin, alphabeta};

/// The depth of plain `alphabeta` when the rules advise none.
const DEFAULT_DEPTH: u32 = 2;

/// Chooses one side's moves for one game.
pub trait Player {
    /// A legal move. The game must not be over.
    fn choose(&mut self, position: &dyn Position, deadline: &mut Deadline) -> Move;
}

impl<F: FnMut(&dyn Position, &mut Deadline) -> Move> Player for F {
    fn choose(&mut self, position: &dyn Position, deadline: &mut Deadline) -> Move {
        self(position, deadline)
    }
}

impl Builtin {
    pub fn player(self, briefing: &Briefing) -> Box<dyn Player> {
        self.textbook_player(briefing, AnyGame::new)
    }

    /// A player that searches the nodes which `read` makes. `master` searches as deep as its time allows.
    fn textbook_player<N: Node>(
        self,
        briefing: &Briefing,
        read: impl Fn(&dyn Position) -> N + 'static,
    ) -> Box<dyn Player> {
        let mut random = ChaCha8Rng::seed_from_u64(briefing.seed.into());
        let plies = match self {
            Builtin::Random => {
                return Box::new(move |position: &dyn Position, _: &mut Deadline| {
                    *position.legal_moves().choose(&mut random).expect("the game is not over")
                });
            }
            Builtin::Greedy => 1,
            Builtin::AlphaBeta(depth) => depth.or(briefing.rules.depth).unwrap_or(DEFAULT_DEPTH).saturating_mul(2),
            Builtin::Master => u32::MAX,
        };
        let plies = plies.min(briefing.rules.game().longest_game(briefing.rules.board()));
        Box::new(move |position: &dyn Position, deadline: &mut Deadline| {
            let root = read(position);
            root.written(alphabeta::choose(&root, plies, deadline, &mut random))
        })
    }
}
