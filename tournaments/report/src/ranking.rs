//! The table of overall standings.

use std::time::Duration;

use referee_text::units::exact_time;
use referee_text::words::count;
use referee_tournaments::formats::{StageTable, TieBreak};
use referee_tournaments::standings::{Entry, Rating};

use crate::{Report, wording};

pub(super) struct Ranking<'a> {
    pub(super) rows: Vec<Row<'a>>,
    pub(super) has_tie_breaks: bool,
    pub(super) has_byes: bool,
    pub(super) has_ratings: bool,
    pub(super) notes: Vec<String>,
    /// The lowest and highest rating on the axis.
    axis: (i32, i32),
}

pub(super) struct Row<'a> {
    pub(super) entry: &'a Entry,
    /// "3", or "=3" where it is shared.
    pub(super) rank: String,
    pub(super) medal: Option<u32>,
    pub(super) reached: String,
    pub(super) points: String,
    pub(super) tie_break: String,
    pub(super) faults: u32,
    pub(super) mean_move: String,
}

impl Report<'_> {
    pub(super) fn ranking(&self) -> Ranking<'_> {
        let standings = &self.standings;
        let rows: Vec<Row> = standings
            .entries
            .iter()
            .map(|entry| self.row(entry))
            .collect();
        let has_byes = rows.iter().any(|row| row.entry.tally.byes > 0);
        let mut ratings: Vec<Rating> = standings
            .entries
            .iter()
            .filter_map(|entry| entry.rating)
            .collect();
        ratings.sort_by_key(|rating| rating.elo);
        // A class's few broken programs lie so far below that they would squeeze every other
        // interval to a dot.
        let ratings = ratings.iter().skip(ratings.len() / 10);
        Ranking {
            has_tie_breaks: rows.iter().any(|row| !row.tie_break.is_empty()),
            has_byes,
            has_ratings: standings.shows_ratings,
            rows,
            notes: (self.bye_note().filter(|_| has_byes).into_iter())
                .chain(standings.notes())
                .collect(),
            axis: ratings.fold((-1, 1), |(low, high), rating| {
                (rating.low.min(low), rating.high.max(high))
            }),
        }
    }

    /// "3", or "=3" where it is shared.
    pub(super) fn rank(&self, entry: &Entry) -> String {
        let entries = self.standings.entries.iter();
        wording::rank(entry.rank, entries.map(|other| other.rank))
    }

    /// What a bye is worth, if anyone had one.
    pub(super) fn bye_note(&self) -> Option<String> {
        let mut stages = self.standings.stages.iter();
        let has_bye = |stage: &&StageTable| stage.places().any(|placed| placed.row.tally.byes > 0);
        let roster = self.tournament.roster;
        let games = roster.stages[stages.rfind(has_bye)?.stage as usize - 1].games;
        let points = wording::points(roster.scoring.win * f64::from(games));
        Some(format!(
            "A bye is a round with no opponent. It scores as a match won: {}.",
            count(points, "point")
        ))
    }

    fn row<'a>(&self, entry: &'a Entry) -> Row<'a> {
        let moves = entry.conduct.moves;
        Row {
            entry,
            rank: self.rank(entry),
            medal: self.medal(entry),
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

impl Row<'_> {
    /// The columns that a phone has no room for: "3–0–1 · 1 bye · 2 faults · Buchholz 14".
    pub(super) fn summary(&self) -> String {
        let tally = self.entry.tally;
        let parts = [
            Some(format!("{}–{}–{}", tally.wins, tally.draws, tally.losses)),
            (tally.byes > 0).then(|| count(tally.byes, "bye")),
            (self.faults > 0).then(|| count(self.faults, "fault")),
            Some(self.tie_break.clone()).filter(|words| !words.is_empty()),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
    }
}

impl Ranking<'_> {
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
