//! The ladder, under aliases.

use std::fmt::{self, Display};

use askama::Template;
use referee_text::escape::printable;
use referee_text::words::count;

use super::{Frame, SCRIPT, STYLES};

/// A student's page shows this many rows on each side of their own.
const NEIGHBOURS: usize = 3;

#[derive(Default)]
pub struct Ladder {
    /// The best first.
    rows: Vec<LadderRow>,
    /// The lowest and highest rating on the axis.
    axis: (i32, i32),
}

pub struct LadderRow {
    /// An alias, or a baseline's name.
    pub name: String,
    /// Among the students. A baseline has none.
    pub rank: Option<u32>,
    pub rating: Rating,
}

#[derive(Clone, Copy)]
pub struct Rating {
    pub elo: i32,
    /// Half of the 95% interval.
    pub margin: i32,
    pub games: u32,
    pub is_settled: bool,
}

#[derive(Template)]
#[template(path = "arena/ladder.html", whitespace = "minimize")]
pub struct LadderPage<'a> {
    pub frame: &'a Frame,
    pub ladder: &'a Ladder,
    /// The class's.
    pub deadline: Option<String>,
}

impl Ladder {
    pub fn new(rows: Vec<LadderRow>) -> Ladder {
        // As in the report, the few worst would squeeze every other interval to a dot.
        let shown = rows.iter().take(rows.len() - rows.len() / 10);
        let axis = shown.fold((-1, 1), |(low, high), row| {
            (row.rating.low().min(low), row.rating.high().max(high))
        });
        Ladder { rows, axis }
    }

    /// How many students have a rank.
    pub fn students(&self) -> usize {
        self.rows.iter().filter(|row| row.rank.is_some()).count()
    }

    pub(super) fn baselines(&self) -> impl Iterator<Item = &LadderRow> {
        self.rows.iter().filter(|row| row.rank.is_none())
    }

    /// The rows near the student with this rank, or else the first few.
    pub(super) fn around(&self, rank: Option<u32>) -> &[LadderRow] {
        let is_own = |row: &LadderRow| rank.is_some() && row.rank == rank;
        let place = self.rows.iter().position(is_own).unwrap_or(0);
        let end = (place.max(NEIGHBOURS) + NEIGHBOURS + 1).min(self.rows.len());
        &self.rows[end.saturating_sub(2 * NEIGHBOURS + 1)..end]
    }

    /// Where an interval lies on the axis, as CSS variables.
    pub(super) fn interval(&self, rating: &Rating) -> String {
        let (low, high) = (f64::from(self.axis.0), f64::from(self.axis.1));
        let [from, to, zero] = [rating.low(), rating.high(), 0]
            .map(|elo| (f64::from(elo) - low) / (high - low) * 100.0);
        format!("--from:{from:.1}%;--to:{to:.1}%;--zero:{zero:.1}%")
    }

    pub(super) fn is_below_axis(&self, rating: &Rating) -> bool {
        rating.elo < self.axis.0
    }
}

impl Rating {
    pub(super) fn low(self) -> i32 {
        self.elo.saturating_sub(self.margin)
    }

    pub(super) fn high(self) -> i32 {
        self.elo.saturating_add(self.margin)
    }
}

impl Display for Rating {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:+}", self.elo)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_student_sees_seven_rows_wherever_they_stand() {
        let row = |rank: u32| LadderRow {
            name: String::new(),
            rank: Some(rank),
            rating: Rating {
                elo: 0,
                margin: 0,
                games: 0,
                is_settled: true,
            },
        };
        let ends = |students: u32, rank| {
            let ladder = Ladder::new((1..=students).map(row).collect());
            let rows = ladder.around(rank);
            rows.first()?.rank.zip(rows.last()?.rank)
        };
        assert_eq!(ends(20, Some(10)), Some((7, 13)));
        assert_eq!(ends(20, Some(1)), Some((1, 7)));
        assert_eq!(ends(20, Some(20)), Some((14, 20)));
        assert_eq!(ends(20, None), Some((1, 7)));
        assert_eq!(ends(2, Some(2)), Some((1, 2)));
        assert_eq!(ends(0, None), None);
    }
}
