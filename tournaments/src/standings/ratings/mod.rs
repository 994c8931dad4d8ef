//! Elo ratings with intervals, from one fit to all games, so that their order does not matter.
//!
//! With Δ the first player's rating less the second's and f the logistic curve, the first wins with
//! f(Δ + A − D) and the second with f(−Δ − A − D). The ratings, the first-move advantage A and the
//! draw margin D have normal priors. Newton's method finds the most probable values, and the
//! curvature there gives the intervals.

mod curvature;

use std::f64::consts::LN_10;
use std::sync::OnceLock;

use nalgebra::DMatrix;
use referee_protocols::Outcome;

use curvature::Curvature;

/// Elo points in one unit of the logistic curve, in which the fit works.
pub(crate) const ELO: f64 = 400.0 / LN_10;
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
    curvature: Curvature,
    /// Found when it is first needed, since it has a cell for every two engines.
    covariance: OnceLock<Covariance>,
}

struct Covariance {
    cells: DMatrix<f64>,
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

    /// Like [`with_prior`](Fit::with_prior), and quicker if the `guesses` at the ratings are good.
    pub(crate) fn starting_from(guesses: &[f64], games: &[RatedGame], spread: f64) -> Fit {
        let model = Model::new(guesses.len(), games, spread);
        let (mut values, centre) = (model.start(), mean(guesses));
        for (value, guess) in values.iter_mut().zip(guesses) {
            *value = (guess - centre) / ELO;
        }
        Fit::solve(&model, values)
    }

    fn solve(model: &Model, mut values: Vec<f64>) -> Fit {
        let engines = model.engines;
        let (mut gradient, mut curvature) = model.derivatives(&values);
        for _ in 0..MAX_STEPS {
            let Some(better) = model.improve(&values, &curvature.solve(&gradient)) else {
                break;
            };
            values = better;
            (gradient, curvature) = model.derivatives(&values);
        }
        Fit {
            engines,
            values,
            curvature,
            covariance: OnceLock::new(),
        }
    }

    fn covariance(&self) -> &Covariance {
        self.covariance.get_or_init(|| {
            let cells = self.curvature.inverse();
            let with_mean = (0..self.engines)
                .map(|engine| cells.view((0, engine), (self.engines, 1)).mean())
                .collect();
            Covariance { cells, with_mean }
        })
    }

    /// The mean rating is 0.
    pub fn rating(&self, engine: usize) -> f64 {
        self.values[engine] * ELO
    }

    /// Half the width of the 95% interval for how far a rating lies from the mean.
    pub fn margin(&self, engine: usize) -> f64 {
        let Covariance { cells, with_mean } = self.covariance();
        half_interval(cells[(engine, engine)] - 2.0 * with_mean[engine] + mean(with_mean))
    }

    /// The variance of a rating if all the others were known. It costs nothing, and is close to the
    /// true one when the opponents have many games.
    pub(crate) fn local_variance(&self, engine: usize) -> f64 {
        ELO * ELO / self.curvature.diagonal[engine]
    }

    /// Whether the 95% interval for the difference between two ratings leaves out 0.
    pub(crate) fn tells_apart(&self, a: usize, b: usize) -> bool {
        let cells = &self.covariance().cells;
        let variance = cells[(a, a)] + cells[(b, b)] - 2.0 * cells[(a, b)];
        (self.rating(a) - self.rating(b)).abs() > half_interval(variance)
    }

    /// The variance of the sum of the ratings, each times its weight.
    pub fn variance(&self, weights: &[f64]) -> f64 {
        let columns = self.covariance().cells.as_slice().chunks(self.values.len());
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
    first: u32,
    second: u32,
    sign: i8,
    margin: i8,
}

impl Model {
    fn new(engines: usize, games: &[RatedGame], spread: f64) -> Model {
        let is_drawn = |game: &&RatedGame| game.result == Outcome::Draw;
        let draws = games.iter().filter(is_drawn).count();
        let decisive = if draws > 0 { -1 } else { 0 };
        let mut terms = Vec::with_capacity(games.len() + draws);
        for game in games {
            let signs: &[(i8, i8)] = match game.result {
                Outcome::FirstWins => &[(1, decisive)],
                Outcome::SecondWins => &[(-1, decisive)],
                Outcome::Draw => &[(1, 1), (-1, 1)],
                Outcome::BothLose => &[],
            };
            terms.extend(signs.iter().map(|&(sign, margin)| Term {
                weight: 1.0,
                first: game.first as u32,
                second: game.second as u32,
                sign,
                margin,
            }));
        }
        terms.sort_unstable_by_key(Term::key);
        terms.dedup_by(|term, kept| {
            let is_same = term.key() == kept.key();
            kept.weight += f64::from(is_same);
            is_same
        });
        Model {
            engines,
            spread,
            terms,
            draws: draws as f64,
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

    /// The gradient of the log posterior, and its negated Hessian.
    fn derivatives(&self, values: &[f64]) -> (Vec<f64>, Curvature) {
        let (advantage, margin) = (self.engines, self.engines + 1);
        let priors = (0..values.len()).map(|index| self.precision(index));
        let mut gradient: Vec<f64> = priors.clone().zip(values).map(|(p, at)| -p * at).collect();
        let mut curvature = Curvature::new(priors.collect());
        let (mut with_advantage, mut with_margin) = (vec![0.0; advantage], vec![0.0; margin]);
        for term in &self.terms {
            let (first, second) = (term.first as usize, term.second as usize);
            let (sign, margin_sign) = (f64::from(term.sign), f64::from(term.margin));
            let chance = term.chance(values);
            let slope = term.weight * (1.0 - chance);
            let bend = slope * chance;
            for (index, sign) in [(first, sign), (second, -sign), (advantage, sign)] {
                gradient[index] += slope * sign;
                curvature.diagonal[index] += bend;
                with_margin[index] += bend * sign * margin_sign;
            }
            gradient[margin] += slope * margin_sign;
            curvature.diagonal[margin] += bend * margin_sign.abs();
            curvature.add(first, second, -bend);
            with_advantage[first] += bend;
            with_advantage[second] -= bend;
        }
        for (column, cells) in [(advantage, with_advantage), (margin, with_margin)] {
            for (row, value) in cells.into_iter().enumerate() {
                curvature.add(row, column, value);
            }
        }
        if self.draws > 0.0 {
            gradient[margin] += 2.0 * self.draws / (2.0 * values[margin]).exp_m1();
            curvature.diagonal[margin] += self.draws / values[margin].sinh().powi(2);
        }
        (gradient, curvature)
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
    /// Its order keeps the terms of two engines together.
    fn key(&self) -> (u32, u32, u32, i8, i8) {
        let Term { first, second, .. } = *self;
        (
            first.min(second),
            first.max(second),
            first,
            self.sign,
            self.margin,
        )
    }

    fn chance(&self, values: &[f64]) -> f64 {
        let (advantage, margin) = (values[values.len() - 2], values[values.len() - 1]);
        let lead = values[self.first as usize] - values[self.second as usize] + advantage;
        let argument = f64::from(self.sign) * lead + f64::from(self.margin) * margin;
        1.0 / (1.0 + (-argument).exp())
    }
}

fn half_interval(variance: f64) -> f64 {
    Z_95 * variance.max(0.0).sqrt() * ELO
}

fn mean(numbers: &[f64]) -> f64 {
    numbers.iter().sum::<f64>() / numbers.len() as f64
}
