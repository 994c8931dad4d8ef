//! A match between two engines, and the rule that says when it is over.

use std::cmp::Ordering;

use referee_protocols::{BySide, Outcome, Side};

use super::stage::Scoring;
use super::table::round_points;

#[derive(Clone)]
pub(crate) struct Match<'a> {
    /// In order of name. The first starts the odd-numbered games.
    pub(crate) engines: [&'a str; 2],
    /// One for each game so far. `None` is a game still to be played.
    pub(crate) results: Vec<Option<Outcome>>,
}

/// A match is over when its rule asks for no further game and every game has a result.
pub(crate) trait MatchRule {
    /// The match's next game, as far as its results show. A rule that must see a missing result
    /// first gives none, and is asked again when the result is in.
    fn next_game(&self, so_far: &Match) -> Option<NextGame>;
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum NextGame {
    Regular,
    /// It is varied in every way that the engines allow, whatever the stage says.
    TieBreak,
}

/// A match of this many games, whatever their results.
pub(super) struct FixedLength(pub(super) u32);

impl MatchRule for FixedLength {
    fn next_game(&self, so_far: &Match) -> Option<NextGame> {
        (so_far.results.len() < self.0 as usize).then_some(NextGame::Regular)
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

    pub(super) fn is_over(&self) -> bool {
        self.results.iter().all(Option::is_some)
    }

    /// The engine that has won more games.
    pub(super) fn leader(&self) -> Option<&'a str> {
        let winners =
            || (self.counted()).filter_map(|(names, result)| Some(names[result.winner()?]));
        let [one, other] = (self.engines).map(|name| winners().filter(|&won| won == name).count());
        match one.cmp(&other) {
            Ordering::Greater => Some(self.engines[0]),
            Ordering::Less => Some(self.engines[1]),
            Ordering::Equal => None,
        }
    }

    pub(super) fn points(&self, engine: &str, scoring: &Scoring) -> f64 {
        let points = self.counted().map(|(names, result)| {
            let is_first = names.first == engine;
            scoring.points(result, if is_first { Side::First } else { Side::Second })
        });
        round_points(points.sum())
    }

    /// The games that have a result.
    pub(super) fn counted(&self) -> impl Iterator<Item = (BySide<&'a str>, Outcome)> {
        (1..)
            .zip(&self.results)
            .filter_map(|(number, result)| Some((self.sides(number), (*result)?)))
    }
}
