//! The table of a group: points, tie-breaks and places.

use std::collections::BTreeMap;
use std::sync::Arc;

use ecow::EcoString;
use referee_protocols::{Outcome, Side};
use serde::{Serialize, Serializer};

use super::knockout::Bracket;
use super::stage::{Format, Scoring};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct StageTable {
    /// From 1.
    pub stage: u32,
    #[serde(serialize_with = "format_name")]
    pub format: Format,
    pub complete: bool,
    /// Divisions are in order, the best first. A format without groups has one, with no name.
    pub groups: Vec<GroupTable>,
    /// Only a knockout has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bracket: Option<Bracket>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct GroupTable {
    pub name: Option<String>,
    /// By place.
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Row {
    /// From 1. Engines that nothing separates share one, and the next is skipped: 1, 1, 3.
    pub place: u32,
    pub name: String,
    #[serde(flatten)]
    pub tally: Tally,
    /// The last figure that separated it from an engine with equal points.
    pub tie_break: Option<TieBreak>,
    /// The crosstable: its points against each engine that it has met here.
    pub against: Arc<BTreeMap<EcoString, f64>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Tally {
    pub points: f64,
    pub games: u32,
    pub wins: u32,
    pub draws: u32,
    pub losses: u32,
    /// Each adds the points of a won match, but no games.
    pub byes: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct TieBreak {
    pub kind: TieBreakKind,
    pub value: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum TieBreakKind {
    DirectEncounter,
    SonnebornBerger,
    Buchholz,
    /// In a knockout: the place in the stage before.
    EarlierPlace,
}

/// A row with its place in the whole stage.
pub struct Placed<'a> {
    pub place: u32,
    pub group: &'a GroupTable,
    pub row: &'a Row,
}

impl StageTable {
    /// Each group has its own first place, but a division's places follow those of the one above.
    pub fn places(&self) -> impl Iterator<Item = Placed<'_>> {
        let mut above = 0;
        self.groups.iter().flat_map(move |group| {
            let offset = above;
            if !self.format.has_parallel_groups() {
                above += group.rows.len() as u32;
            }
            group.rows.iter().map(move |row| Placed {
                place: offset + row.place,
                group,
                row,
            })
        })
    }
}

impl Tally {
    pub fn add_game(&mut self, result: Outcome, side: Side, scoring: &Scoring) {
        self.games += 1;
        self.points = round_points(self.points + scoring.points(result, side));
        match result {
            Outcome::Draw => self.draws += 1,
            _ if result.winner() == Some(side) => self.wins += 1,
            _ => self.losses += 1,
        }
    }

    pub(crate) fn add(&mut self, other: &Tally) {
        self.points = round_points(self.points + other.points);
        self.games += other.games;
        self.wins += other.wins;
        self.draws += other.draws;
        self.losses += other.losses;
        self.byes += other.byes;
    }
}

impl TieBreakKind {
    pub fn name(self) -> &'static str {
        match self {
            TieBreakKind::DirectEncounter => "direct encounter",
            TieBreakKind::SonnebornBerger => "Sonneborn-Berger",
            TieBreakKind::Buchholz => "Buchholz",
            TieBreakKind::EarlierPlace => "earlier place",
        }
    }
}

/// Rounds to a millionth, so that 0.1 + 0.2 ties with 0.3 and a sum's order decides no place.
pub(crate) fn round_points(points: f64) -> f64 {
    // Adding zero turns -0 into 0.
    (points * 1e6).round() / 1e6 + 0.0
}

fn format_name<S: Serializer>(format: &Format, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(format.name())
}
