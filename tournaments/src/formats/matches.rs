//! A match between two engines, and the rule that says when it is over.

use referee_protocols::{BySide, Outcome};

pub(crate) struct Match<'a> {
    /// In order of name. The first starts the odd-numbered games.
    pub(crate) engines: [&'a str; 2],
    /// One for each game so far. `None` is a game still to be played.
    pub(crate) results: Vec<Option<Outcome>>,
}

/// A match is over when its rule asks for no further game and every game has a result.
pub(crate) trait MatchRule {
    /// Whether the match has another game, as far as its results show. A rule that must see a
    /// missing result first says no, and is asked again when the result is in.
    fn has_another_game(&self, so_far: &Match) -> bool;
}

/// A match of this many games, whatever their results.
pub(super) struct FixedLength(pub(super) u32);

impl MatchRule for FixedLength {
    fn has_another_game(&self, so_far: &Match) -> bool {
        so_far.results.len() < self.0 as usize
    }
}

impl<'a> Match<'a> {
    pub(crate) fn new([one, other]: [&'a str; 2]) -> Match<'a> {
        Match {
            engines: [one.min(other), one.max(other)],
            results: Vec::new(),
        }
    }

    /// Who has which side in game `number`, from 1.
    pub(crate) fn sides(&self, number: u32) -> BySide<&'a str> {
        let [one, other] = self.engines;
        if number % 2 == 1 {
            BySide::new(one, other)
        } else {
            BySide::new(other, one)
        }
    }

    /// The games that have a result.
    pub(super) fn counted(&self) -> impl Iterator<Item = (BySide<&'a str>, Outcome)> {
        (1..)
            .zip(&self.results)
            .filter_map(|(number, result)| Some((self.sides(number), (*result)?)))
    }
}
