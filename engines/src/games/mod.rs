//! Each built-in game on bitboards: a [`Node`](crate::search::Node) for the textbook search, and an
//! [`Expert`](crate::search::master::Expert) for `master`.

mod bits;
mod five;
mod konane;

pub use five::FiveInARow;
pub use konane::Konane;
