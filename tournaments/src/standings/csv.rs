//! The standings as one table for a spreadsheet: a row for each engine, with the crosstable in its
//! last columns.

use std::collections::HashMap;

use referee_text::words::counts;

use super::{Entry, RulingNote, Standings};
use crate::formats::{Row, round_points};
use crate::spreadsheet::{self, guard};

const COLUMNS: [&str; 22] = [
    "rank",
    "name",
    "points",
    "games",
    "wins",
    "draws",
    "losses",
    "byes",
    "stage",
    "group",
    "place",
    "tie_break",
    "tie_break_value",
    "baseline",
    "rating",
    "rating_low",
    "rating_high",
    "faults",
    "fault_reasons",
    "rulings",
    "mean_move_ms",
    "longest_move_ms",
];

impl Standings {
    pub fn to_csv(&self) -> String {
        let mut rows_of: HashMap<&str, Vec<&Row>> = HashMap::new();
        let groups = self.stages.iter().flat_map(|stage| &stage.groups);
        for row in groups.flat_map(|group| &group.rows) {
            rows_of.entry(&row.name).or_default().push(row);
        }
        let mut rulings: HashMap<&str, Vec<&RulingNote>> = HashMap::new();
        for note in &self.rulings {
            [&note.first, &note.second]
                .into_iter()
                .for_each(|name| rulings.entry(name).or_default().push(note));
        }
        let opponents = self
            .entries
            .iter()
            .map(|entry| guard(&format!("vs {}", entry.name)).into_owned());
        let header: Vec<String> = COLUMNS
            .into_iter()
            .map(str::to_owned)
            .chain(opponents)
            .collect();
        let rows = self.entries.iter().map(|entry| {
            let own_rows = rows_of.get(&*entry.name).map_or(&[][..], Vec::as_slice);
            let points = |other: &Entry| {
                let each = (own_rows.iter()).filter_map(|row| row.against.get(&*other.name));
                blank_or(each.copied().reduce(|a, b| a + b).map(round_points))
            };
            cells(entry, rulings.get(&*entry.name).map_or(&[], Vec::as_slice))
                .into_iter()
                .chain(self.entries.iter().map(points))
                .collect()
        });
        spreadsheet::write([header].into_iter().chain(rows), b',')
    }
}

fn cells(entry: &Entry, rulings: &[&RulingNote]) -> [String; COLUMNS.len()] {
    let Entry {
        tally,
        rating,
        tie_break,
        conduct,
        ..
    } = entry;
    let has_moved = conduct.moves.count > 0;
    [
        entry.rank.to_string(),
        guard(&entry.name).into_owned(),
        tally.points.to_string(),
        tally.games.to_string(),
        tally.wins.to_string(),
        tally.draws.to_string(),
        tally.losses.to_string(),
        tally.byes.to_string(),
        entry.stage.to_string(),
        blank_or(entry.group.as_deref().map(guard)),
        entry.place.to_string(),
        blank_or(tie_break.map(|tie_break| tie_break.kind.name())),
        blank_or(tie_break.map(|tie_break| tie_break.value)),
        entry.baseline.to_string(),
        blank_or(rating.map(|rating| rating.elo)),
        blank_or(rating.map(|rating| rating.low)),
        blank_or(rating.map(|rating| rating.high)),
        conduct.faults.values().sum::<u32>().to_string(),
        counts(&conduct.faults),
        rulings
            .iter()
            .map(|note| guard(&note.to_string()).into_owned())
            .collect::<Vec<_>>()
            .join(" "),
        blank_or(has_moved.then_some(conduct.moves.mean_ms)),
        blank_or(has_moved.then_some(conduct.moves.longest_ms)),
    ]
}

fn blank_or(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}
