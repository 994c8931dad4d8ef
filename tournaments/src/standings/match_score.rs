//! An engine's share of a match's points, and how far chance could have moved it.

use serde::Serialize;

use super::ratings::Z_95;

/// Each is from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Score {
    pub share: f64,
    /// The ends of the 95% interval.
    pub low: f64,
    pub high: f64,
}

impl Score {
    /// Wilson's interval, narrowed as far as draws lessen the variance. A repeated game is no new
    /// evidence, so only `distinct` of the games count towards its width. There must be at least
    /// one.
    pub fn new([wins, draws, losses]: [u32; 3], distinct: usize) -> Score {
        let games = f64::from(wins + draws + losses);
        let [wins, draws] = [wins, draws].map(|number| f64::from(number) / games);
        let (share, evidence) = (wins + draws / 2.0, distinct as f64);

        // One imagined win and one loss keep a run of draws from passing for certainty.
        let mean = (share * evidence + 1.0) / (evidence + 2.0);
        let without_draws = mean * (1.0 - mean);
        let variance = without_draws - draws * evidence / (evidence + 2.0) / 4.0;
        let pull = Z_95 * Z_95 * variance / without_draws / evidence;

        let centre = (share + pull / 2.0) / (1.0 + pull);
        let margin = (pull * share * (1.0 - share) + pull * pull / 4.0).sqrt() / (1.0 + pull);
        Score {
            share,
            low: (centre - margin).clamp(0.0, share),
            high: (centre + margin).clamp(share, 1.0),
        }
    }
}

/// The difference in rating that a share of the points implies. A perfect score implies none.
pub fn elo(share: f64) -> Option<i32> {
    (1e-9..1.0 - 1e-9)
        .contains(&share)
        .then(|| (400.0 * (share / (1.0 - share)).log10()).round() as i32)
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    fn ends(score: Score) -> [f64; 2] {
        [score.low, score.high].map(|end| (end * 1e3).round() / 1e3)
    }

    #[test]
    fn without_draws_it_is_wilsons_interval() {
        assert_eq!(ends(Score::new([60, 0, 40], 100)), [0.502, 0.691]);
        assert_eq!(ends(Score::new([10, 0, 0], 10)), [0.722, 1.0]);
    }

    #[test]
    fn repeated_games_narrow_nothing() {
        assert_eq!(Score::new([500, 0, 500], 2), Score::new([1, 0, 1], 2));
    }

    #[test]
    fn it_holds_the_truth_about_95_times_in_100() {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        for (win, draw) in [
            (0.5, 0.0),
            (0.85, 0.0),
            (0.15, 0.75),
            (0.4, 0.3),
            (0.05, 0.93),
        ] {
            let mut holds = || {
                let mut tally = [0; 3];
                for roll in (0..200).map(|_| random.random::<f64>()) {
                    tally[usize::from(roll >= win) + usize::from(roll >= win + draw)] += 1;
                }
                let Score { low, high, .. } = Score::new(tally, 200);
                (low..=high).contains(&(win + draw / 2.0))
            };
            let held = (0..2000).filter(|_| holds()).count();
            assert!(
                (1860..=1960).contains(&held),
                "{held} of 2000 with wins {win} and draws {draw}"
            );
        }
    }

    #[test]
    fn three_points_in_four_are_191_elo() {
        assert_eq!(
            [0.0, 0.25, 0.75, 1.0].map(elo),
            [None, Some(-191), Some(191), None]
        );
    }
}
