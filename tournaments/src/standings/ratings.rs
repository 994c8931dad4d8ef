//! Elo ratings with intervals, from one fit to all games, so that their order does not matter.
//!
//! With Δ the first player's rating less the second's and f the logistic curve, the first wins with
//! f(Δ + A − D) and the second with f(−Δ − A − D). The ratings, the first-move advantage A and the
//! draw margin D have normal priors. Newton's method finds the most probable values, and the
//! curvature there gives the intervals.

use std::collections::BTreeMap;
use std::f64::consts::LN_10;

use nalgebra::{Cholesky, DMatrix, DVector, Dyn};
use referee_protocols::Outcome;

/// Elo points in one unit of the logistic curve, in which the fit works.
const ELO: f64 = 400.0 / LN_10;
/// Standard deviations in half a 95% interval.
pub const Z_95: f64 = 1.96;
/// The priors' standard deviations, in Elo points. They keep a perfect score finite.
const WIDE_PRIOR: f64 = 1500.0;
const NARROW_PRIOR: f64 = 200.0;
const ADVANTAGE_PRIOR: f64 = 200.0;
const MARGIN_PRIOR: f64 = 400.0;
/// A prior as narrow as the field pulls its best and worst in so far that their intervals miss too
/// often.
const PRIOR_SLACK: f64 = 1.25;
const MAX_STEPS: usize = 100;

/// A game between two engines, numbered from 0. One that both lost says nothing of which is
/// stronger.
#[derive(Clone, Copy, Debug)]
pub struct RatedGame {
    pub first: usize,
    pub second: usize,
    pub result: Outcome,
}

/// Every figure is in Elo points.
pub struct Fit {
    engines: usize,
    /// The ratings, then A and D.
    values: Vec<f64>,
    covariance: DMatrix<f64>,
    /// Each rating's covariance with the mean rating.
    with_mean: Vec<f64>,
}

impl Fit {
    /// Fits twice: the spread of the first fit's ratings is the prior for the second.
    pub fn of(engines: usize, games: &[RatedGame]) -> Fit {
        let mut model = Model::new(engines, games, WIDE_PRIOR);
        let first = Fit::solve(&model, model.start());
        let square = |engine| first.rating(engine).powi(2) + (first.margin(engine) / Z_95).powi(2);
        let variance = (0..engines).map(square).sum::<f64>() / (engines as f64 - 1.0).max(1.0);
        model.spread = (variance.sqrt() * PRIOR_SLACK).clamp(NARROW_PRIOR, WIDE_PRIOR);
        Fit::solve(&model, first.values)
    }

    /// `spread` is the standard deviation of the ratings' prior.
    pub fn with_prior(engines: usize, games: &[RatedGame], spread: f64) -> Fit {
        let model = Model::new(engines, games, spread);
        Fit::solve(&model, model.start())
    }

    fn solve(model: &Model, mut values: Vec<f64>) -> Fit {
        let engines = model.engines;
        let (mut gradient, mut curvature) = model.derivatives(&values);
        for _ in 0..MAX_STEPS {
            let Some(better) = model.improve(&values, curvature.solve(&gradient).as_slice()) else {
                break;
            };
            values = better;
            (gradient, curvature) = model.derivatives(&values);
        }
        let covariance = curvature.inverse();
        let with_mean = (0..engines)
            .map(|engine| covariance.view((0, engine), (engines, 1)).mean())
            .collect();
        Fit {
            engines,
            values,
            covariance,
            with_mean,
        }
    }

    /// The mean rating is 0.
    pub fn rating(&self, engine: usize) -> f64 {
        self.values[engine] * ELO
    }

    /// Half the width of the 95% interval for how far a rating lies from the mean.
    pub fn margin(&self, engine: usize) -> f64 {
        half_interval(
            self.covariance[(engine, engine)] - 2.0 * self.with_mean[engine]
                + mean(&self.with_mean),
        )
    }

    /// Whether the 95% interval for the difference between two ratings leaves out 0.
    pub(crate) fn tells_apart(&self, a: usize, b: usize) -> bool {
        let variance =
            self.covariance[(a, a)] + self.covariance[(b, b)] - 2.0 * self.covariance[(a, b)];
        (self.rating(a) - self.rating(b)).abs() > half_interval(variance)
    }

    /// The variance of the sum of the ratings, each times its weight.
    pub fn variance(&self, weights: &[f64]) -> f64 {
        let columns = self.covariance.as_slice().chunks(self.values.len());
        let dot = |column: &[f64]| -> f64 { column.iter().zip(weights).map(|(c, w)| c * w).sum() };
        dot(&columns.map(dot).collect::<Vec<_>>()) * ELO * ELO
    }

    pub fn first_move_advantage(&self) -> f64 {
        self.values[self.engines] * ELO
    }

    /// Zero if no game was drawn.
    pub fn draw_margin(&self) -> f64 {
        self.values[self.engines + 1] * ELO
    }
}

/// The log of the posterior is a sum of terms `weight · ln f(sign · (Δ + A) + margin · D)`, with
/// the priors and one more for draws, since a draw's chance factors into f(Δ + A + D) · f(−Δ − A +
/// D) · (1 − e^(−2D)).
struct Model {
    engines: usize,
    spread: f64,
    terms: Vec<Term>,
    draws: f64,
}

struct Term {
    weight: f64,
    /// Which values the argument of f adds up, each with its sign.
    parts: [(usize, f64); 4],
}

impl Model {
    fn new(engines: usize, games: &[RatedGame], spread: f64) -> Model {
        let mut weights: BTreeMap<(usize, usize, i8, i8), f64> = BTreeMap::new();
        for game in games {
            let signs: &[(i8, i8)] = match game.result {
                Outcome::FirstWins => &[(1, -1)],
                Outcome::SecondWins => &[(-1, -1)],
                Outcome::Draw => &[(1, 1), (-1, 1)],
                Outcome::BothLose => &[],
            };
            for &(sign, margin) in signs {
                *weights
                    .entry((game.first, game.second, sign, margin))
                    .or_default() += 1.0;
            }
        }
        let draws = games
            .iter()
            .filter(|game| game.result == Outcome::Draw)
            .count() as f64;
        let terms = weights
            .into_iter()
            .map(|((first, second, sign, margin), weight)| {
                let (sign, margin) = (
                    f64::from(sign),
                    if draws > 0.0 { f64::from(margin) } else { 0.0 },
                );
                Term {
                    weight,
                    parts: [
                        (first, sign),
                        (second, -sign),
                        (engines, sign),
                        (engines + 1, margin),
                    ],
                }
            });
        Model {
            engines,
            spread,
            terms: terms.collect(),
            draws,
        }
    }

    fn start(&self) -> Vec<f64> {
        let mut values = vec![0.0; self.engines + 2];
        values[self.engines + 1] = if self.draws > 0.0 { 0.5 } else { 0.0 };
        values
    }

    /// Takes a Newton step, halved until it improves the fit. `None` at the maximum.
    fn improve(&self, values: &[f64], step: &[f64]) -> Option<Vec<f64>> {
        if step.iter().all(|change| change.abs() < 1e-6) {
            return None;
        }
        let current = self.log_posterior(values);
        let moved = |halvings| {
            values
                .iter()
                .zip(step)
                .map(|(at, by)| at + by * 0.5f64.powi(halvings))
                .collect()
        };
        (0..30)
            .map(moved)
            .find(|tried: &Vec<f64>| self.log_posterior(tried) > current)
    }

    fn log_posterior(&self, values: &[f64]) -> f64 {
        let games: f64 = self
            .terms
            .iter()
            .map(|term| term.weight * term.chance(values).ln())
            .sum();
        let priors: f64 = values
            .iter()
            .enumerate()
            .map(|(index, value)| self.precision(index) * value * value)
            .sum();
        let margin = values[self.engines + 1];
        let draws = if self.draws > 0.0 {
            self.draws * (-(-2.0 * margin).exp_m1()).ln()
        } else {
            0.0
        };
        games + draws - priors / 2.0
    }

    /// The gradient of the log posterior, and its negated Hessian, factored.
    fn derivatives(&self, values: &[f64]) -> (DVector<f64>, Cholesky<f64, Dyn>) {
        let size = values.len();
        let mut gradient = vec![0.0; size];
        let mut curvature = vec![0.0; size * size];
        for (index, value) in values.iter().enumerate() {
            gradient[index] = -self.precision(index) * value;
            curvature[index * size + index] = self.precision(index);
        }
        for term in &self.terms {
            let chance = term.chance(values);
            for &(row, row_sign) in &term.parts {
                gradient[row] += term.weight * (1.0 - chance) * row_sign;
                for &(column, column_sign) in &term.parts {
                    curvature[row * size + column] +=
                        term.weight * chance * (1.0 - chance) * row_sign * column_sign;
                }
            }
        }
        if self.draws > 0.0 {
            let margin = self.engines + 1;
            gradient[margin] += 2.0 * self.draws / (2.0 * values[margin]).exp_m1();
            curvature[margin * size + margin] += self.draws / values[margin].sinh().powi(2);
        }
        let factored = DMatrix::from_vec(size, size, curvature).cholesky();
        (
            gradient.into(),
            factored.expect("the priors make it positive definite"),
        )
    }

    fn precision(&self, index: usize) -> f64 {
        let deviation = match index.checked_sub(self.engines) {
            None => self.spread,
            Some(0) => ADVANTAGE_PRIOR,
            Some(_) => MARGIN_PRIOR,
        };
        (ELO / deviation).powi(2)
    }
}

impl Term {
    fn chance(&self, values: &[f64]) -> f64 {
        let argument: f64 = self
            .parts
            .iter()
            .map(|&(index, sign)| values[index] * sign)
            .sum();
        1.0 / (1.0 + (-argument).exp())
    }
}

fn half_interval(variance: f64) -> f64 {
    Z_95 * variance.max(0.0).sqrt() * ELO
}

fn mean(numbers: &[f64]) -> f64 {
    numbers.iter().sum::<f64>() / numbers.len() as f64
}
