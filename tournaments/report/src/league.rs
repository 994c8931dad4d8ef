//! The table of overall standings.

use std::time::Duration;

use referee_text::units::exact_time;
use referee_tournaments::formats::TieBreak;
use referee_tournaments::standings::{Entry, Rating};

use crate::{Report, wording};

pub(super) struct League<'a> {
    pub(super) rows: Vec<Row<'a>>,
    pub(super) has_tie_breaks: bool,
    pub(super) notes: Vec<String>,
    /// The lowest and highest rating on the axis.
    axis: (i32, i32),
}

pub(super) struct Row<'a> {
    pub(super) entry: &'a Entry,
    pub(super) shares_rank: bool,
    pub(super) reached: String,
    pub(super) points: String,
    pub(super) tie_break: String,
    pub(super) faults: u32,
    pub(super) mean_move: String,
}

impl Report<'_> {
    pub(super) fn league(&self) -> League<'_> {
        let standings = &self.standings;
        let ranks = standings.entries.chunk_by(|a, b| a.rank == b.rank);
        let rows: Vec<Row> = ranks
            .flat_map(|alike| alike.iter().map(|entry| self.row(entry, alike.len() > 1)))
            .collect();
        let mut ratings: Vec<Rating> = standings
            .entries
            .iter()
            .filter_map(|entry| entry.rating)
            .collect();
        ratings.sort_by_key(|rating| rating.elo);
        // A class's few broken programs lie so far below that they would squeeze every other interval to a dot.
        let ratings = ratings.iter().skip(ratings.len() / 10);
        League {
            has_tie_breaks: rows.iter().any(|row| !row.tie_break.is_empty()),
            rows,
            notes: standings.notes().collect(),
            axis: ratings.fold((-1, 1), |(low, high), rating| {
                (rating.low.min(low), rating.high.max(high))
            }),
        }
    }

    fn row<'a>(&self, entry: &'a Entry, shares_rank: bool) -> Row<'a> {
        let moves = entry.conduct.moves;
        Row {
            entry,
            shares_rank,
            reached: wording::place(
                self.tournament.roster,
                entry.stage,
                entry.group.as_deref(),
                None,
            ),
            points: wording::points(entry.tally.points),
            tie_break: tie_break(entry.tie_break),
            faults: entry.conduct.faults.values().sum(),
            mean_move: if moves.count == 0 {
                String::new()
            } else {
                two_figures(moves.mean_ms)
            },
        }
    }
}

impl League<'_> {
    /// Where an interval lies on the axis, as CSS variables.
    pub(super) fn interval(&self, rating: &Rating) -> String {
        let (low, high) = (f64::from(self.axis.0), f64::from(self.axis.1));
        let [from, to, zero] =
            [rating.low, rating.high, 0].map(|elo| (f64::from(elo) - low) / (high - low) * 100.0);
        format!("--from:{from:.1}%;--to:{to:.1}%;--zero:{zero:.1}%")
    }

    pub(super) fn is_below_axis(&self, rating: &Rating) -> bool {
        rating.elo < self.axis.0
    }
}

pub(super) fn tie_break(tie_break: Option<TieBreak>) -> String {
    tie_break.map_or(String::new(), |TieBreak { kind, value }| {
        format!("{} {}", kind.name(), wording::points(value))
    })
}

fn two_figures(ms: f64) -> String {
    let us = (ms * 1e3) as u64;
    let unit = 10u64.pow(us.max(10).ilog10() - 1);
    exact_time(Duration::from_micros((us + unit / 2) / unit * unit))
}
