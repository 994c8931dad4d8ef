//! The built-in players.
