//! The games, and the one list that registers them.

mod five_in_a_row;
mod konane;

use referee_text::words::same_words;

use crate::Game;

/// Every game. The first is the default.
pub static GAMES: &[&dyn Game] = &[&five_in_a_row::FiveInARow, &konane::Konane];

/// Finds a game by its name or an alias, however it is spaced or capitalised.
pub fn find_game(name: &str) -> Option<&'static dyn Game> {
    GAMES.iter().copied().find(|game| {
        same_words(game.name(), name) || game.aliases().iter().any(|alias| same_words(alias, name))
    })
}
