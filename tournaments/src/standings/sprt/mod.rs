//! A sequential test of one engine against another, on the pairs of games of their match.
//!
//! Pairs are taken in the order of their numbers, whatever order their games finish in. Otherwise
//! short games would come first, and the answer would depend on the machine.

mod statistic;

use std::collections::{HashMap, HashSet};

use referee_protocols::Side;
use serde::Serialize;

use crate::schedule::GameView;
pub use statistic::{
    Bounds, BoundsError, ERROR_RATE, PairCounts, Verdict, expected_share, llr_limit,
};

/// After this many pairs in a row with a repeated game, new games are taken to have run out.
pub const MAX_REPEATED_PAIRS_IN_A_ROW: u32 = 5;

/// Serialised, it is `sprt` in `match --json`.
#[derive(Clone, Debug, Serialize)]
pub struct SequentialTest {
    #[serde(flatten)]
    pub bounds: Bounds,
    pub verdict: Verdict,
    pub llr: f64,
    /// Those that are evidence, by the tested engine's score.
    pub pairs: PairCounts,
    /// Those that were left out, since one of their games repeated an earlier one.
    pub repeated_pairs: u32,
    pub max_games: u32,
    /// None while it wants more games.
    pub stopped_by: Option<Stop>,
    #[serde(skip)]
    engine: String,
    #[serde(skip)]
    repeated_in_a_row: u32,
    #[serde(skip)]
    seen: HashSet<(Side, u64)>,
    /// Results that wait for an earlier one, by the game's number.
    #[serde(skip)]
    early: HashMap<u32, Game>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stop {
    Verdict,
    Repeats,
    MaxGames,
}

#[derive(Clone, Copy, Debug)]
struct Game {
    /// The tested engine's side, and the game's fingerprint.
    identity: (Side, u64),
    half_points: usize,
}

impl SequentialTest {
    /// Tests how much stronger `engine` is than its opponent.
    pub fn new(bounds: Bounds, engine: &str, max_games: u32) -> SequentialTest {
        SequentialTest {
            bounds,
            verdict: Verdict::Undecided,
            llr: 0.0,
            pairs: PairCounts::default(),
            repeated_pairs: 0,
            max_games,
            stopped_by: None,
            engine: engine.to_owned(),
            repeated_in_a_row: 0,
            seen: HashSet::new(),
            early: HashMap::new(),
        }
    }

    /// How many games it has looked at: those numbered up to this.
    pub fn games(&self) -> u32 {
        2 * (self.pairs.iter().sum::<u32>() + self.repeated_pairs)
    }

    /// Takes the match's games in any order. Those after the pair that stopped it change nothing.
    pub fn add(&mut self, game: &GameView) {
        let Some((side, result)) = game.side_of(&self.engine).zip(game.result()) else {
            return;
        };
        let scored = Game {
            identity: (side, game.fingerprint()),
            // A game that both lose favours neither.
            half_points: (result.winner()).map_or(1, |winner| 2 * usize::from(winner == side)),
        };
        self.early.insert(game.fixture.number, scored);
        while self.stopped_by.is_none()
            && let Some(pair) = self.take_next_pair()
        {
            self.add_pair(pair);
        }
    }

    fn take_next_pair(&mut self) -> Option<[Game; 2]> {
        let numbers = [self.games() + 1, self.games() + 2];
        let pair = [*self.early.get(&numbers[0])?, *self.early.get(&numbers[1])?];
        for number in numbers {
            self.early.remove(&number);
        }
        Some(pair)
    }

    fn add_pair(&mut self, pair: [Game; 2]) {
        if pair.map(|game| self.seen.insert(game.identity)) == [true, true] {
            self.pairs[pair[0].half_points + pair[1].half_points] += 1;
            self.llr = self.bounds.llr(self.pairs);
            self.verdict = Verdict::of(self.llr);
            self.repeated_in_a_row = 0;
        } else {
            self.repeated_pairs += 1;
            self.repeated_in_a_row += 1;
        }
        self.stopped_by = if self.verdict != Verdict::Undecided {
            Some(Stop::Verdict)
        } else if self.repeated_in_a_row == MAX_REPEATED_PAIRS_IN_A_ROW {
            Some(Stop::Repeats)
        } else {
            (self.games() + 2 > self.max_games).then_some(Stop::MaxGames)
        };
    }
}
