//! A ladder of players whose true ratings are known.

use std::f64::consts::TAU;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use referee_protocols::{BySide, Outcome};
use referee_tournaments::ladder::{GameResult, Ladder, Owner};
use referee_tournaments::standings::ratings::{Fit, RatedGame};

/// The first players. They stand 1.5 deviations below the class's mean, at it, and 1 above it.
pub(crate) const BASELINES: usize = 3;
const ADVANTAGE: f64 = 40.0;
const DRAW_MARGIN: f64 = 50.0;
const WANTED_CORRELATION: f64 = 0.95;

pub(crate) struct World {
    /// Each player's true rating.
    pub(crate) truth: Vec<f64>,
    random: ChaCha8Rng,
}

impl World {
    /// The students' ratings are normal with the deviation `spread`.
    pub(crate) fn new(students: usize, spread: f64, seed: u64) -> World {
        let mut world = World {
            truth: vec![-1.5 * spread, 0.0, spread],
            random: ChaCha8Rng::seed_from_u64(seed),
        };
        for _ in 0..students {
            world.add_player(0.0, spread);
        }
        world
    }

    pub(crate) fn add_player(&mut self, mean: f64, spread: f64) -> usize {
        let [radius, angle]: [f64; 2] = self.random.random();
        let normal = (-2.0 * (1.0 - radius).ln()).sqrt() * (TAU * angle).cos();
        self.truth.push(mean + spread * normal);
        self.truth.len() - 1
    }

    /// The baselines, and each other player as a student of their own.
    pub(crate) fn field(&self) -> Vec<(usize, Option<Owner>)> {
        let entry = |player| {
            (
                player,
                (player >= BASELINES).then_some(Owner(player as i64)),
            )
        };
        (0..self.truth.len()).map(entry).collect()
    }

    pub(crate) fn ladder(&self) -> Ladder<usize> {
        let mut ladder = Ladder::resume([], []);
        ladder.set_field(self.field());
        ladder
    }

    pub(crate) fn play(&mut self, players: BySide<usize>) -> GameResult {
        let chance = |elo: f64| 1.0 / (1.0 + 10f64.powf(-elo / 400.0));
        let lead = self.truth[players.first] - self.truth[players.second] + ADVANTAGE;
        let outcome = match self.random.random::<f64>() {
            roll if roll < chance(lead - DRAW_MARGIN) => Outcome::FirstWins,
            roll if 1.0 - roll < chance(-lead - DRAW_MARGIN) => Outcome::SecondWins,
            _ => Outcome::Draw,
        };
        let fingerprint = self.random.random();
        GameResult {
            outcome,
            fingerprint,
        }
    }

    /// Plays the ladder's next game. None if it rests.
    pub(crate) fn step(
        &mut self,
        ladder: &mut Ladder<usize>,
    ) -> Option<(BySide<usize>, GameResult)> {
        let pairing = ladder.next_game()?;
        let (players, result) = (pairing.players, self.play(pairing.players));
        ladder.finish(pairing, result, BySide::new(1.0, 1.0));
        Some((players, result))
    }

    /// The games until the ladder's own ratings order the students well enough, those against the
    /// baselines included.
    pub(crate) fn games_on_the_ladder(&mut self) -> usize {
        let mut ladder = self.ladder();
        self.games_needed(|world, games| {
            for _ in 0..games {
                world
                    .step(&mut ladder)
                    .expect("it rests only after it has ordered the class");
            }
            let mut ratings = vec![0.0; world.truth.len()];
            ladder
                .ratings()
                .for_each(|(player, rating)| ratings[player] = rating.elo);
            ratings
        })
    }

    /// Each student in turn meets another at random. The fit is told the true spread.
    pub(crate) fn games_at_random(&mut self, spread: f64) -> usize {
        let (players, mut played) = (self.truth.len(), Vec::new());
        let students = players - BASELINES;
        self.games_needed(|world, games| {
            for _ in 0..games {
                let turn = played.len() % students;
                let other = (turn + world.random.random_range(1..students)) % students;
                let (first, second) = (BASELINES + turn, BASELINES + other);
                let result = world.play(BySide::new(first, second)).outcome;
                played.push(RatedGame {
                    first,
                    second,
                    result,
                });
            }
            let fit = Fit::with_prior(players, &played, spread);
            (0..players).map(|player| fit.rating(player)).collect()
        })
    }

    /// `play` plays so many more games, and gives the ratings.
    fn games_needed(&mut self, mut play: impl FnMut(&mut World, usize) -> Vec<f64>) -> usize {
        let (batch, mut games) = ((self.truth.len() - BASELINES) / 4, 0);
        loop {
            let ratings = play(self, batch);
            games += batch;
            if rank_correlation(&ratings[BASELINES..], &self.truth[BASELINES..])
                >= WANTED_CORRELATION
            {
                return games;
            }
        }
    }
}

/// Spearman's.
fn rank_correlation(one: &[f64], other: &[f64]) -> f64 {
    let rank = |values: &[f64], at: usize| {
        values.iter().filter(|&&value| value < values[at]).count() as f64
    };
    let squares: f64 = (0..one.len())
        .map(|at| (rank(one, at) - rank(other, at)).powi(2))
        .sum();
    let size = one.len() as f64;
    1.0 - 6.0 * squares / (size * (size * size - 1.0))
}
