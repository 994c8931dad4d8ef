//! What a game must supply so that it can be refereed, checked and drawn.

pub(crate) mod moves;
pub(crate) mod picture;
pub(crate) mod rules;
pub(crate) mod side;
pub(crate) mod symmetry;

use crate::{BySide, Move, Picture, Rules, Side, Square, Symmetry};
use serde::{Deserialize, Serialize};

/// A kind of game. Each is a module of `games`, registered in [`GAMES`](crate::GAMES).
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

    /// Whether an engine for this game can be expected to understand a move of this form.
    fn has_shape(&self, played: Move) -> bool;

    /// Whether an illegal move costs the game only if the opponent calls it.
    fn illegal_moves_must_be_called(&self, _rules: &Rules) -> bool {
        false
    }

    fn can_be_drawn(&self) -> bool;

    /// The most moves in a game with no illegal move.
    fn longest_game(&self, board: u8) -> u32 {
        u32::from(board).pow(2)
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
    fn tell(&self, ending: &Ending, names: BySide<&str>, moves: u32) -> String;
}

/// A game in progress: the true board, and whose turn it is.
pub trait Position: Send {
    fn to_move(&self) -> Side;

    /// Empty exactly when the game has ended.
    fn legal_moves(&self) -> Vec<Move>;

    /// Plays a move, or changes nothing and says why it is illegal, in words that follow "because".
    fn play(&mut self, played: Move) -> Result<(), String>;

    /// Gives the turn away, as an illegal move that nobody calls does.
    fn pass(&mut self);

    fn ending(&self) -> Option<Ending>;

    /// The board, with the last move marked.
    fn picture(&self) -> Picture;

    /// Illegal moves that a correct opponent must call if the side to move plays them now.
    fn illegal_samples(&self) -> Vec<IllegalSample>;

    /// The moves that a random opening chooses from.
    fn opening_moves(&self) -> Vec<Move> {
        self.legal_moves()
    }

    fn duplicate(&self) -> Box<dyn Position>;
}

/// How a game ended on the board.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ending {
    /// The verdict's reason, such as `five`.
    pub reason: String,
    /// Nobody, in a draw.
    pub winner: Option<Side>,
    /// The squares that decided it, if any did.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub squares: Vec<Square>,
}

/// A key under `[rules]`.
#[derive(Clone, Copy, Debug)]
pub struct RuleOption {
    pub key: &'static str,
    /// The values that it takes, the default first. A switch takes `false` and `true`.
    pub values: &'static [&'static str],
    pub help: &'static str,
}

/// An illegal move to try an engine with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IllegalSample {
    /// [`IllegalSample::OCCUPIED`] or [`IllegalSample::OFF_BOARD`].
    pub kind: &'static str,
    pub played: Move,
}

impl IllegalSample {
    pub const OCCUPIED: &str = "occupied";
    pub const OFF_BOARD: &str = "off-board";
}
