//! The built-in players. Start at [`alphabeta`], the textbook search.

pub mod alphabeta;
mod clock;
mod conversation;
mod name;
mod node;
mod player;

pub use clock::{Deadline, OutOfTime};
pub use conversation::ConversationError;
pub use name::{Builtin, NameError};
pub use node::{AnyGame, Node, Score, WIN};
pub use player::Player;
