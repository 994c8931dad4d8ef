//! The built-in engines, held to the referee's rules and to plain searches.

mod analysis;
mod boards;
mod conversation;
mod master;
mod names;
mod players;
mod samples;
mod textbook;
mod third_game;
