//! The built-in players. Start at [`alphabeta`], the textbook search.
//!
//! Each game's module gives the textbook search a [`Node`], and [`master`] an [`Expert`](master::Expert).

pub mod alphabeta;
mod bits;
mod clock;
mod conversation;
mod five;
mod konane;
pub mod master;
mod name;
mod node;
mod player;

pub use clock::{Deadline, OutOfTime};
pub use conversation::ConversationError;
pub use five::FiveInARow;
pub use konane::Konane;
pub use name::{Builtin, NameError};
pub use node::{AnyGame, Node, Score, WIN};
pub use player::Player;
