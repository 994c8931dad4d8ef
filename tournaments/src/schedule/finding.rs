//! Finding a game or an engine from what a person typed: as the instructor sees it, or as students
//! do.

use referee_text::escape::printable;
use referee_text::words::{count, same_words};

use super::{GameView, Names, Tournament};
use crate::digest::Digest;
use crate::journal::Fixture;

const PUBLIC_ID_LENGTH: usize = 12;

impl<'h> Tournament<'h> {
    /// Finds a game by its id, or else its public id, or by a start of one that no other has.
    pub fn find(&self, id: &str, aliases: &Names) -> Result<&GameView<'h>, String> {
        let start = id.trim().to_lowercase();
        let starting = |id_of: &dyn Fn(&Fixture) -> String| -> Vec<(String, &GameView<'h>)> {
            let games = self.games.iter().map(|game| (id_of(&game.fixture), game));
            games.filter(|(id, _)| id.starts_with(&start)).collect()
        };
        let mut found = starting(&|fixture| fixture.id.to_string());
        if found.is_empty() && !aliases.are_real() {
            found = starting(&|fixture| fixture.public_id(aliases));
        }
        match found.as_slice() {
            [(_, game)] if !start.is_empty() => Ok(game),
            [(one, _), (another, _), ..] => Err(format!(
                "{} have an id that starts with `{}`, such as {one} and {another}; give more of it",
                count(found.len(), "game"),
                printable(id),
            )),
            _ => Err(format!(
                "no game of this tournament has the id `{}`; `referee games` lists the ids, and with --waiting those still to play",
                printable(id)
            )),
        }
    }

    /// The name of an engine in the roster, given its name or else its alias, in any letter case.
    pub fn find_engine(&self, typed: &str, aliases: &Names) -> Result<&'h str, String> {
        let names = self.roster.engines.iter().map(|engine| &*engine.name);
        let by_alias = names
            .clone()
            .filter_map(|name| Some((aliases.alias(name)?, name)));
        let known = names.map(|name| (name, name)).chain(by_alias);
        let found = (known.clone().find(|(word, _)| *word == typed))
            .or_else(|| known.clone().find(|(word, _)| same_words(word, typed)));
        found.map(|(_, name)| name).ok_or_else(|| {
            let nearest = known.min_by_key(|(word, _)| strsim::levenshtein(word, typed));
            let hint = nearest.map_or(String::new(), |(nearest, _)| {
                format!("; the nearest name is `{}`", printable(nearest))
            });
            format!(
                "no engine in this tournament is called `{}`{hint}",
                printable(typed)
            )
        })
    }
}

impl Names {
    /// None under real names, and for an engine that has been given no alias.
    pub fn alias(&self, name: &str) -> Option<&str> {
        match self {
            Names::Real => None,
            Names::Aliases(aliases) => aliases.get(name).map(String::as_str),
        }
    }
}

impl Fixture {
    /// The id that students see. It follows from the aliases, as the real one would reveal the
    /// names.
    pub fn public_id(&self, aliases: &Names) -> String {
        let [stage, number] = [self.stage, self.public_number(aliases)].map(|n| n.to_string());
        let names = self.names.as_ref().map(|name| aliases.of(name));
        let mut id = Digest::of([&*stage, names.first, names.second, &*number]).to_string();
        id.truncate(PUBLIC_ID_LENGTH);
        id
    }

    /// The game's place in its match, had the earlier alias started the odd games.
    pub fn public_number(&self, aliases: &Names) -> u32 {
        let is_odd = aliases.of(&self.names.first) < aliases.of(&self.names.second);
        (self.number.div_ceil(2).saturating_mul(2)).saturating_sub(u32::from(is_odd))
    }
}
