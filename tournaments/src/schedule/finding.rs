//! Finding a game or an engine from what a person typed.

use referee_text::escape::printable;
use referee_text::words::{count, same_words};

use super::{GameView, Tournament};

impl<'h> Tournament<'h> {
    /// Finds a game by its id, or by a start of it that no other id has. The error says what to type instead.
    pub fn find(&self, id: &str) -> Result<&GameView<'h>, String> {
        let start = id.trim().to_lowercase();
        let found: Vec<&GameView<'h>> = self
            .games
            .iter()
            .filter(|game| game.fixture.id.starts_with(&start))
            .collect();
        match found.as_slice() {
            [game] if !start.is_empty() => Ok(game),
            [one, another, ..] => Err(format!(
                "{} have an id that starts with `{}`, such as {} and {}; give more of it",
                count(found.len(), "game"),
                printable(id),
                one.fixture.id,
                another.fixture.id
            )),
            _ => Err(format!(
                "no game of this tournament has the id `{}`; `referee games` lists the ids, and with --waiting those still to play",
                printable(id)
            )),
        }
    }

    /// The name of an engine in the roster, given in any letter case.
    pub fn find_engine(&self, name: &str) -> Result<&'h str, String> {
        let names = || {
            self.roster
                .engines
                .iter()
                .map(|engine| engine.name.as_str())
        };
        let found = names()
            .find(|known| *known == name)
            .or_else(|| names().find(|known| same_words(known, name)));
        found.ok_or_else(|| {
            let nearest = names().min_by_key(|known| strsim::levenshtein(known, name));
            let hint = nearest.map_or(String::new(), |nearest| {
                format!("; the nearest name is `{}`", printable(nearest))
            });
            format!(
                "no engine in this tournament is called `{}`{hint}",
                printable(name)
            )
        })
    }
}
