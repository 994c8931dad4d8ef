//! What a game is made of. A [`Position`] is all that the judge needs, and a [`Game`] describes a
//! built-in one.

pub(crate) mod board;
pub(crate) mod file;
pub(crate) mod moves;
pub(crate) mod picture;
pub(crate) mod position;
pub(crate) mod recorded;
pub(crate) mod rules;
pub(crate) mod side;
pub(crate) mod symmetry;

use crate::{BySide, Ending, Position, Rules, Symmetry};

/// A built-in game. Each is a module of `games`, registered in [`GAMES`](crate::GAMES).
pub trait Game: Sync {
    /// The name in rosters and in `REFEREE_GAME`.
    fn name(&self) -> &'static str;

    /// Other names that people know it by.
    fn aliases(&self) -> &'static [&'static str] {
        &[]
    }

    /// The board sizes that it can be played on, smallest first.
    fn board_sizes(&self) -> Vec<u8>;

    fn default_board(&self) -> u8 {
        8
    }

    /// Its keys under a roster's `[rules]`.
    fn options(&self) -> &'static [RuleOption] {
        &[]
    }

    /// The rules for a person, one paragraph an item, including how to write a move.
    fn rules_text(&self, rules: &Rules) -> Vec<String>;

    fn start(&self, rules: &Rules) -> Box<dyn Position>;

    /// The most moves in a game with no illegal move.
    fn longest_game(&self, board: u8) -> u32 {
        u32::from(board).pow(2)
    }

    /// The most turns in a game, illegal moves that nobody calls included.
    fn max_turns(&self, rules: &Rules) -> u32 {
        self.longest_game(rules.board())
    }

    /// The turns and mirrors that leave the rules and the starting position as they are.
    fn symmetries(&self) -> &'static [Symmetry] {
        &[Symmetry::None]
    }

    /// How many random moves make an opening. Even.
    fn opening_length(&self) -> usize {
        4
    }

    /// A sentence, without its full stop, on how the game ended after `moves` moves.
    fn describe_ending(&self, ending: &Ending, names: BySide<&str>, moves: u32) -> String;
}

/// A key under `[rules]`.
#[derive(Clone, Copy, Debug)]
pub struct RuleOption {
    pub key: &'static str,
    /// The values that it takes, the default first. A switch takes `false` and `true`.
    pub values: &'static [&'static str],
    pub help: &'static str,
}
