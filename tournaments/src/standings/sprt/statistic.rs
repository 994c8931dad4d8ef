//! The generalised sequential probability ratio test, on the five scores that a pair of games can
//! have. It is fishtest's, for logistic Elo.

use std::str::FromStr;

use serde::Serialize;

/// The chance of accepting either bound when the other is true.
pub const ERROR_RATE: f64 = 0.05;
const MAX_ELO: f64 = 1000.0;
const BISECTIONS: u32 = 40;

/// How many pairs scored 0, ½, 1, 1½ and 2 points.
pub type PairCounts = [u32; 5];

/// The two differences in rating that a test decides between. `elo0` is the lower.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Bounds {
    pub elo0: f64,
    pub elo1: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    H0,
    H1,
    Undecided,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BoundsError {
    #[error("give two Elo differences with a comma between them, such as 0,50")]
    Malformed,
    #[error("the first bound must be below the second, as in 0,50")]
    OutOfOrder,
    #[error("each bound must be from -{MAX_ELO} to {MAX_ELO}")]
    OutOfRange,
}

impl Bounds {
    /// The log-likelihood ratio of `elo1` over `elo0`.
    pub fn llr(self, pairs: PairCounts) -> f64 {
        misfit(pairs, expected_share(self.elo0)) - misfit(pairs, expected_share(self.elo1))
    }
}

impl Verdict {
    pub fn of(llr: f64) -> Verdict {
        match llr {
            _ if llr >= llr_limit() => Verdict::H1,
            _ if llr <= -llr_limit() => Verdict::H0,
            _ => Verdict::Undecided,
        }
    }
}

impl FromStr for Bounds {
    type Err = BoundsError;

    fn from_str(text: &str) -> Result<Bounds, BoundsError> {
        let (low, high) = text.split_once(',').ok_or(BoundsError::Malformed)?;
        let elo = |text: &str| match text.trim().parse::<f64>() {
            Ok(elo) if elo.abs() <= MAX_ELO => Ok(elo),
            Ok(_) => Err(BoundsError::OutOfRange),
            Err(_) => Err(BoundsError::Malformed),
        };
        let (elo0, elo1) = (elo(low)?, elo(high)?);
        (elo0 < elo1)
            .then_some(Bounds { elo0, elo1 })
            .ok_or(BoundsError::OutOfOrder)
    }
}

/// Wald's limit: the test ends when the ratio is this far from 0.
pub fn llr_limit() -> f64 {
    ((1.0 - ERROR_RATE) / ERROR_RATE).ln()
}

/// The share of the points that an engine this much stronger takes.
pub fn expected_share(elo: f64) -> f64 {
    1.0 / (1.0 + 10f64.powf(-elo / 400.0))
}

/// How much log-likelihood the pairs lose when their mean share must be `mean`.
///
/// The likeliest such distribution gives a score the chance `observed / (1 + x * gap)`, where `gap`
/// is its distance from the mean and `x` maximises the sum below. At either end of the range of `x`,
/// some chance goes to a score of 0 or 2 that has not been seen. So a few like pairs never pass for
/// certainty, as they would if the variance were estimated from them.
fn misfit(pairs: PairCounts, mean: f64) -> f64 {
    let terms = || {
        let seen = (0u8..).zip(pairs).filter(|&(_, count)| count > 0);
        seen.map(|(halves, count)| (f64::from(count), f64::from(halves) / 4.0 - mean))
    };
    let (mut low, mut high) = (-1.0 / (1.0 - mean), 1.0 / mean);
    for _ in 0..BISECTIONS {
        let x = low.midpoint(high);
        let slope: f64 = terms()
            .map(|(count, gap)| count * gap / (1.0 + x * gap))
            .sum();
        if slope > 0.0 {
            low = x;
        } else {
            high = x;
        }
    }
    let x = low.midpoint(high);
    terms().fold(0.0, |sum, (count, gap)| sum + count * (x * gap).ln_1p())
}
