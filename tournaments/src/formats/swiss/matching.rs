//! Pairs a Swiss round by a weighted matching that keeps scores close and repeats no pairing.

use std::collections::HashSet;

use mwmatching::{Matching, SENTINEL};

/// Engines further apart than this in the order of scores meet only if there is no other pairing.
const NEAR: usize = 24;
/// The cost of the widest gap in scores. The matching adds weights in 32 bits.
const MAX_COST: f64 = 1e6;
const ROUNDS_AHEAD: u32 = 3;
const MAX_ALTERNATIVES: usize = 32;

/// Two places in the order of scores, the higher first. One past the last engine is the bye.
pub(super) type Pair = (usize, usize);

/// Pairs engines with these `scores`, highest first, unless every way repeats a pair in `met`.
pub(super) fn pair(scores: &[f64], met: &HashSet<Pair>, rounds_left: u32) -> Option<Vec<Pair>> {
    let scores = Scores::new(scores);
    let best = scores.best(met)?;
    let ahead = rounds_left.min(ROUNDS_AHEAD);
    if scores.can_go_on(met, &best, ahead) {
        return Some(best);
    }
    let without = |pair: &Pair| scores.best(&met.iter().chain([pair]).copied().collect());
    let mut alternatives = best.iter().rev().take(MAX_ALTERNATIVES).filter_map(without);
    Some(
        alternatives
            .find(|pairs| scores.can_go_on(met, pairs, ahead))
            .unwrap_or_else(|| best.clone()),
    )
}

/// An even number of scores, from 1 down to 0.
struct Scores(Vec<f64>);

impl Scores {
    fn new(scores: &[f64]) -> Scores {
        let (highest, lowest) = (
            scores.first().unwrap_or(&0.0),
            scores.last().unwrap_or(&0.0),
        );
        let scale = |score: &f64| {
            if highest > lowest {
                0.5 + (score - lowest) / (highest - lowest) / 2.0
            } else {
                1.0
            }
        };
        // The bye lies far below everyone, so that it goes to the lowest engine that may have it.
        Scores(
            scores
                .iter()
                .map(scale)
                .chain((scores.len() % 2 == 1).then_some(0.0))
                .collect(),
        )
    }

    fn best(&self, met: &HashSet<Pair>) -> Option<Vec<Pair>> {
        self.best_within(NEAR, met)
            .or_else(|| self.best_within(self.0.len(), met))
    }

    fn best_within(&self, reach: usize, met: &HashSet<Pair>) -> Option<Vec<Pair>> {
        let size = self.0.len();
        let pairs = (0..size)
            .flat_map(|high| (high + 1..size.min(high + 1 + reach)).map(move |low| (high, low)));
        let cost = |high: usize, low: usize| {
            ((self.0[high] - self.0[low]).powi(2) * MAX_COST) as i32 + (low - high).min(NEAR) as i32
        };
        let edges: Vec<_> = (pairs.filter(|pair| !met.contains(pair)))
            .map(|(high, low)| {
                (
                    high,
                    low,
                    MAX_COST as i32 + NEAR as i32 + 1 - cost(high, low),
                )
            })
            .collect();
        let mates = Matching::new(edges).max_cardinality().solve();
        let is_perfect = mates.len() == size && !mates.contains(&SENTINEL);
        is_perfect.then(|| {
            mates
                .into_iter()
                .enumerate()
                .filter(|(high, low)| high < low)
                .collect()
        })
    }

    /// Whether `rounds` more can follow `pairs`. In a long Swiss the best pairing may allow none.
    fn can_go_on(&self, met: &HashSet<Pair>, pairs: &[Pair], rounds: u32) -> bool {
        let half = self.0.len() / 2;
        // While everyone has half the field left to meet, a pairing exists (Dirac's theorem).
        if rounds == 0 || met.len().div_ceil(half.max(1)) + (rounds as usize) < half {
            return true;
        }
        let met: HashSet<Pair> = met.iter().chain(pairs).copied().collect();
        self.best(&met)
            .is_some_and(|next| self.can_go_on(&met, &next, rounds - 1))
    }
}
