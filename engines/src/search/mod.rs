//! Game-tree search, for any game. Start at [`alphabeta`], the textbook search.

pub mod alphabeta;
mod clock;
pub mod master;
pub(crate) mod mcts;
mod node;

pub(crate) use clock::Clock;
pub use clock::{Deadline, OutOfTime};
pub use node::{AnyGame, Node, Score, WIN};
