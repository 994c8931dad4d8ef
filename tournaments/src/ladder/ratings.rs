//! The ladder's ratings: a fit to all games now and then, and Glicko's update after each game
//! between fits.

use std::f64::consts::PI;
use std::ops::RangeInclusive;

use referee_protocols::Outcome;

use crate::standings::ratings::{ELO, Fit, RatedGame, Z_95};

/// Where the first players start.
const FIRST_RATING: f64 = 1000.0;
/// The standard deviation of a rating before its first game, until games show the field's own.
const FIRST_SPREAD: f64 = 400.0;
const SPREADS: RangeInclusive<f64> = 150.0..=800.0;
/// The first spread counts as much as this many players.
const FIRST_SPREAD_WEIGHT: f64 = 10.0;
/// A fit is made when the games have grown by this share, so that all the fits of a term together
/// cost a fixed multiple of the last.
const GROWTH_BETWEEN_FITS: f64 = 0.02;
const MIN_GAMES_BETWEEN_FITS: usize = 10;

/// In Elo points.
#[derive(Clone, Copy)]
pub(super) struct Estimate {
    pub(super) elo: f64,
    pub(super) variance: f64,
}

/// Players are numbered from 0, in the order of [`add_player`](Ratings::add_player).
#[derive(Default)]
pub(super) struct Ratings {
    estimates: Vec<Estimate>,
    /// What the last fit gave each player, if they had played.
    fitted: Vec<Option<Estimate>>,
    games: Vec<RatedGame>,
    games_fitted: usize,
    advantage: f64,
    /// The mean rating at the last fit.
    mean: Option<f64>,
    /// The prior of the last fit.
    spread: Option<f64>,
}

impl Ratings {
    /// `saved` is its rating from before a restart.
    pub(super) fn add_player(&mut self, saved: Option<Estimate>) {
        self.fitted.push(saved);
        self.estimates.push(saved.unwrap_or(Estimate {
            elo: self.mean.unwrap_or(FIRST_RATING),
            variance: self.spread.unwrap_or(FIRST_SPREAD).powi(2),
        }));
    }

    pub(super) fn of(&self, player: usize) -> Estimate {
        self.estimates[player]
    }

    /// Leaves the ratings as they are until the next fit.
    pub(super) fn add_past_game(&mut self, game: RatedGame) {
        self.games.push(game);
    }

    pub(super) fn add_game(&mut self, game: RatedGame) {
        let score = match game.result {
            Outcome::FirstWins => 1.0,
            Outcome::Draw => 0.5,
            Outcome::SecondWins => 0.0,
            Outcome::BothLose => return,
        };
        let (first, second) = (self.of(game.first), self.of(game.second));
        self.estimates[game.first] = first.after(second, self.advantage, score);
        self.estimates[game.second] = second.after(first, -self.advantage, 1.0 - score);
        self.games.push(game);
    }

    pub(super) fn is_fitted(&self) -> bool {
        self.games_fitted == self.games.len()
    }

    pub(super) fn is_fit_due(&self) -> bool {
        let growth = (self.games_fitted as f64 * GROWTH_BETWEEN_FITS) as usize;
        self.games.len() >= self.games_fitted + growth.max(MIN_GAMES_BETWEEN_FITS)
    }

    /// Games fix only the differences between ratings. The scale is placed so that those of the
    /// last fit move least, which no baseline could do: one that always loses sinks without end.
    pub(super) fn fit(&mut self) {
        let guesses: Vec<f64> = self.estimates.iter().map(|guess| guess.elo).collect();
        let spread = *self.spread.insert(self.spread_of_the_field());
        let fit = Fit::starting_from(&guesses, &self.games, spread);
        let (mut moved, mut weight) = (0.0, 0.0);
        for (player, earlier) in self.fitted.iter().enumerate() {
            if let Some(Estimate { elo, variance }) = earlier {
                moved += (elo - fit.rating(player)) / variance;
                weight += 1.0 / variance;
            }
        }
        let mean = if weight > 0.0 {
            moved / weight
        } else {
            FIRST_RATING
        };
        for (player, estimate) in self.estimates.iter_mut().enumerate() {
            *estimate = Estimate {
                elo: mean + fit.rating(player),
                variance: fit.local_variance(player),
            };
        }
        for player in self.games.iter().flat_map(|game| [game.first, game.second]) {
            self.fitted[player] = Some(self.estimates[player]);
        }
        (self.mean, self.advantage) = (Some(mean), fit.first_move_advantage());
        self.games_fitted = self.games.len();
    }

    /// Winners meet winners, so with too wide a prior a lucky start would stretch a rating far.
    fn spread_of_the_field(&self) -> f64 {
        let known = || self.fitted.iter().flatten();
        let players = known().count() as f64;
        let mean = known().map(|known| known.elo).sum::<f64>() / players.max(1.0);
        let squares: f64 = known()
            .map(|known| (known.elo - mean).powi(2) + known.variance)
            .sum();
        let variance = (squares + FIRST_SPREAD_WEIGHT * FIRST_SPREAD.powi(2))
            / (players + FIRST_SPREAD_WEIGHT);
        variance.sqrt().clamp(*SPREADS.start(), *SPREADS.end())
    }

    /// What a game is expected to add to the precision of `player`'s rating: 1 against a known
    /// equal, and near 0 if the result is all but certain.
    pub(super) fn information(&self, player: usize, opponent: usize, moves_first: bool) -> f64 {
        let advantage = if moves_first {
            self.advantage
        } else {
            -self.advantage
        };
        let (chance, slope) = self.of(player).against(self.of(opponent), advantage);
        4.0 * (slope * ELO).powi(2) * chance * (1.0 - chance)
    }
}

impl Estimate {
    pub(super) fn with_margin(elo: f64, margin: f64) -> Estimate {
        let variance = (margin / Z_95).powi(2);
        Estimate { elo, variance }
    }

    /// Half the width of the 95% interval.
    pub(super) fn margin(self) -> f64 {
        Z_95 * self.variance.sqrt()
    }

    /// The expected score, and the slope of its log-odds in the rating. Doubt about the opponent
    /// flattens both.
    fn against(self, opponent: Estimate, advantage: f64) -> (f64, f64) {
        let slope = 1.0 / (ELO * ELO + 3.0 * opponent.variance / (PI * PI)).sqrt();
        let lead = self.elo - opponent.elo + advantage;
        (1.0 / (1.0 + (-slope * lead).exp()), slope)
    }

    fn after(self, opponent: Estimate, advantage: f64, score: f64) -> Estimate {
        let (chance, slope) = self.against(opponent, advantage);
        let variance = 1.0 / (1.0 / self.variance + slope * slope * chance * (1.0 - chance));
        Estimate {
            elo: self.elo + variance * slope * (score - chance),
            variance,
        }
    }
}
