//! Game-tree search, for any game. Start at [`alphabeta`], the textbook search.

pub mod alphabeta;
mod clock;
pub mod master;
pub(crate) mod mcts;
mod node;

pub use clock::{Clock, Deadline, OutOfTime};
pub use node::{AnyGame, Node, Score, WIN};
