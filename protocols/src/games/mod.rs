//! The built-in games, the one list that registers them, and the [`shipped`] game files.

mod five_in_a_row;
mod konane;
pub(crate) mod shipped;

use referee_text::words::same_words;

use crate::Game;

/// Every built-in game. The first is the default.
pub static GAMES: &[&dyn Game] = &[&five_in_a_row::FiveInARow, &konane::Konane];

/// The built-in games, and then the shipped ones.
pub fn game_names() -> impl Iterator<Item = &'static str> {
    GAMES.iter().map(|game| game.name()).chain(shipped::names())
}

/// Finds a built-in game by its name or an alias, however it is spaced or capitalised.
pub fn find_game(name: &str) -> Option<&'static dyn Game> {
    GAMES.iter().copied().find(|game| {
        same_words(game.name(), name) || game.aliases().iter().any(|alias| same_words(alias, name))
    })
}
