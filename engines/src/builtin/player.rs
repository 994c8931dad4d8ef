//! Choosing a move: which search each engine runs, on which board.

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use referee_protocols::{EngineEnv, Move, Position, Rules};

use super::Builtin;
use crate::games::{FiveInARow, Konane};
use crate::search::master::{Expert, Master};
use crate::search::{AnyGame, Deadline, Node, alphabeta, mcts};

/// The depth of plain `alphabeta` when the rules advise none.
const DEFAULT_DEPTH: u32 = 2;

/// Chooses one side's legal moves in one game, for as long as it is not over.
pub type Player = Box<dyn FnMut(&dyn Position, &mut Deadline) -> Move>;

/// Makes a search's own board from the referee's.
type Reader<N> = fn(&Rules, &dyn Position) -> N;

impl Builtin {
    /// The same engine, with the depth that it searches under these rules written out.
    pub fn in_full(self, rules: &Rules) -> Builtin {
        match self {
            Builtin::AlphaBeta(depth) => Builtin::AlphaBeta(Some(depth_in(rules, depth))),
            other => other,
        }
    }

    pub fn player(self, engine_env: &EngineEnv) -> Player {
        // The narrowest bitboard that holds the board is the fastest.
        match engine_env.rules.board() {
            ..=8 => self.player_with_words::<1>(engine_env),
            9..=11 => self.player_with_words::<2>(engine_env),
            12..=16 => self.player_with_words::<4>(engine_env),
            17.. => self.player_with_words::<7>(engine_env),
        }
    }

    /// A game gets its evaluation by a line here.
    fn player_with_words<const W: usize>(self, engine_env: &EngineEnv) -> Player {
        match engine_env.rules.game_name() {
            "five-in-a-row" => self.expert_player(engine_env, FiveInARow::<W>::new),
            "konane" => self.expert_player(engine_env, Konane::<W>::new),
            _ => self.textbook_player(engine_env, |_, position| AnyGame::new(position)),
        }
    }

    fn expert_player<N: Expert + 'static>(self, engine_env: &EngineEnv, read: Reader<N>) -> Player {
        if self != Builtin::Master {
            return self.textbook_player(engine_env, read);
        }
        let (rules, mut random) = (engine_env.rules.clone(), seeded(engine_env));
        let clocks = &engine_env.clocks;
        let mut master = Master::new(clocks.budget(clocks.total_limit()));
        Box::new(move |position, deadline| {
            let root = read(&rules, position);
            root.written(master.choose(&root, deadline, &mut random).played)
        })
    }

    /// In a game that has no [`Expert`], `master` is the textbook search, as deep as its time
    /// allows.
    fn textbook_player<N: Node + 'static>(self, engine_env: &EngineEnv, read: Reader<N>) -> Player {
        let (rules, mut random) = (engine_env.rules.clone(), seeded(engine_env));
        let plies = match self {
            Builtin::Random => {
                return Box::new(move |position, _| {
                    position
                        .legal_moves()
                        .choose(&mut random)
                        .expect("the game is not over")
                        .clone()
                });
            }
            Builtin::Mcts(playouts) => {
                return Box::new(move |position, deadline| {
                    let root = read(&rules, position);
                    root.written(mcts::choose(&root, playouts, deadline, &mut random))
                });
            }
            Builtin::Greedy => 1,
            Builtin::AlphaBeta(depth) => depth_in(&rules, depth).saturating_mul(2),
            Builtin::Master => u32::MAX,
        };
        let plies = plies.min(rules.longest_game());
        Box::new(move |position, deadline| {
            let root = read(&rules, position);
            root.written(alphabeta::choose(&root, plies, deadline, &mut random))
        })
    }
}

fn depth_in(rules: &Rules, depth: Option<u32>) -> u32 {
    depth.or(rules.depth).unwrap_or(DEFAULT_DEPTH)
}

fn seeded(engine_env: &EngineEnv) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(engine_env.seed.into())
}
