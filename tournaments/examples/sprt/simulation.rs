//! Sequential tests between made-up engines, whose true difference is one of the bounds.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use referee_tournaments::standings::sprt::{Bounds, PairCounts, Verdict, expected_share};

/// The normal distribution leaves 5% above this.
const Z_ONE_SIDED: f64 = 1.645;

#[derive(Clone, Copy)]
pub(crate) struct Trial {
    pub(crate) bounds: Bounds,
    /// The share of the games that are drawn, as far as the engines' difference leaves room.
    pub(crate) draws: f64,
    /// How much of the room that is left goes to whoever moves first, from 0 to 1.
    pub(crate) first_move_advantage: f64,
    pub(crate) tests: u32,
}

pub(crate) struct Figures {
    /// The share of wrong verdicts when `elo0` is true, and when `elo1` is.
    pub(crate) errors: [f64; 2],
    /// Over both.
    pub(crate) mean_games: f64,
    /// For a test of fixed length with the same error rates, which is told the true variances.
    pub(crate) fixed_games: f64,
}

/// The chances of a win and of a draw in each game of a pair.
type Odds = [(f64, f64); 2];

impl Trial {
    pub(crate) fn run(self) -> Figures {
        let Bounds { elo0, elo1 } = self.bounds;
        let mut random = ChaCha8Rng::seed_from_u64(1);
        let mut games = 0.0;
        let errors = [(elo0, Verdict::H0), (elo1, Verdict::H1)].map(|(elo, truth)| {
            let mut wrong = 0.0;
            for _ in 0..self.tests {
                let (verdict, pairs) = self.test(self.odds(elo), &mut random);
                wrong += f64::from(verdict != truth);
                games += f64::from(2 * pairs);
            }
            wrong / f64::from(self.tests)
        });
        let deviations = deviation(self.odds(elo0)) + deviation(self.odds(elo1));
        let gap = expected_share(elo1) - expected_share(elo0);
        Figures {
            errors,
            mean_games: games / f64::from(2 * self.tests),
            fixed_games: 2.0 * (Z_ONE_SIDED * deviations / gap).powi(2).ceil(),
        }
    }

    fn odds(self, elo: f64) -> Odds {
        let share = expected_share(elo);
        let draw = self.draws.min(2.0 * share.min(1.0 - share));
        let shift = self.first_move_advantage * (share.min(1.0 - share) - draw / 2.0);
        [shift, -shift].map(|shift| (share - draw / 2.0 + shift, draw))
    }

    fn test(self, odds: Odds, random: &mut ChaCha8Rng) -> (Verdict, u32) {
        let mut pairs = PairCounts::default();
        loop {
            let halves = odds.map(|(win, draw)| {
                let roll: f64 = random.random();
                usize::from(roll < win) + usize::from(roll < win + draw)
            });
            pairs[halves[0] + halves[1]] += 1;
            match Verdict::of(self.bounds.llr(pairs)) {
                Verdict::Undecided => {}
                verdict => return (verdict, pairs.iter().sum()),
            }
        }
    }
}

/// The standard deviation of a pair's share of its points.
fn deviation(odds: Odds) -> f64 {
    let variances = odds.map(|(win, draw)| win + draw / 4.0 - (win + draw / 2.0).powi(2));
    (variances[0] + variances[1]).sqrt() / 2.0
}
