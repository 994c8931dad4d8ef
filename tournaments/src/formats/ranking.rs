//! Places by points, then direct encounter, then Sonneborn-Berger or Buchholz.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use ecow::EcoString;
use referee_protocols::Side;

use super::matches::Match;
use super::stage::Scoring;
use super::state::StageState;
use super::table::{GroupTable, Row, Tally, TieBreak, TieBreakKind, round_points};

/// The ways in which formats rank differently. Engines that never moved are last in all of them.
pub(super) struct Ranking<'a> {
    /// Sonneborn-Berger or Buchholz.
    pub(super) last_tie_break: TieBreakKind,
    /// Whether an engine is placed after the others, whatever its points.
    pub(super) is_placed_after: &'a dyn Fn(&str) -> bool,
    /// What an engine's points are multiplied by before they are compared.
    pub(super) weight: &'a dyn Fn(&str) -> f64,
}

/// Engines that nothing has separated so far.
type Tied = Vec<Row>;

impl Default for Ranking<'_> {
    fn default() -> Self {
        Ranking {
            last_tie_break: TieBreakKind::SonnebornBerger,
            is_placed_after: &|_| false,
            weight: &|_| 1.0,
        }
    }
}

impl Ranking<'_> {
    /// A table for each group, from its own matches.
    pub(super) fn each_group(&self, state: &StageState) -> Vec<GroupTable> {
        let tables = state.groups().map(|group| {
            let members = group.members.iter().copied();
            GroupTable {
                name: group.name.clone(),
                rows: self.place(state, score(&state.scoring, members, &group.matches)),
            }
        });
        tables.collect()
    }

    /// Sorts the rows from [`score`], and gives them their places.
    pub(super) fn place(&self, state: &StageState, rows: Vec<Row>) -> Vec<Row> {
        let mut points: HashMap<String, f64> = HashMap::new();
        let mut tiers: BTreeMap<(bool, bool), Tied> = BTreeMap::new();
        for row in rows {
            let name = row.name.as_str();
            points.insert(name.to_owned(), row.tally.points * (self.weight)(name));
            let tier = (
                state.never_moved.contains(name),
                (self.is_placed_after)(name),
            );
            tiers.entry(tier).or_default().push(row);
        }
        let ties = (tiers.into_values())
            .flat_map(|rows| separate(rows, None, |row| points[&row.name]))
            .flat_map(by_direct_encounter)
            .flat_map(|tied| self.by_opponents(tied, &points));

        let mut ranked = Vec::new();
        for tied in ties {
            let place = ranked.len() as u32 + 1;
            ranked.extend(tied.into_iter().map(|row| Row { place, ..row }));
        }
        ranked
    }

    fn by_opponents(&self, tied: Tied, points: &HashMap<String, f64>) -> Vec<Tied> {
        let worth = |(opponent, scored): (&EcoString, &f64)| {
            let points = points.get(opponent.as_str()).unwrap_or(&0.0);
            match self.last_tie_break {
                TieBreakKind::Buchholz => *points,
                _ => points * scored,
            }
        };
        separate(tied, Some(self.last_tie_break), |row| {
            row.against.iter().map(worth).sum::<f64>() * (self.weight)(&row.name)
        })
    }
}

/// A row for each member, in order of name, with its points but no place yet.
pub(super) fn score<'a>(
    scoring: &Scoring,
    members: impl IntoIterator<Item = &'a str>,
    matches: impl IntoIterator<Item = &'a Match<'a>>,
) -> Vec<Row> {
    let blank = |name: &str| Row {
        place: 0,
        name: name.to_owned(),
        tally: Tally::default(),
        tie_break: None,
        against: Arc::default(),
    };
    let members = members.into_iter().map(|name| (name, blank(name)));
    let mut rows: BTreeMap<&str, Row> = members.collect();
    for (names, result) in matches.into_iter().flat_map(Match::counted) {
        for side in Side::BOTH {
            let Some(row) = rows.get_mut(names[side]) else {
                continue;
            };
            row.tally.add_game(result, side, scoring);
            let against = Arc::make_mut(&mut row.against).entry(names[side.other()].into());
            let against = against.or_default();
            *against = round_points(*against + scoring.points(result, side));
        }
    }
    rows.into_values().collect()
}

/// The points among the tied alone, if all of them have met, and again among any who stay tied.
fn by_direct_encounter(tied: Tied) -> Vec<Tied> {
    let names: Vec<String> = tied.iter().map(|row| row.name.clone()).collect();
    let has_met_all = |row: &Row| {
        names
            .iter()
            .all(|name| *name == row.name || row.against.contains_key(name.as_str()))
    };
    if !tied.iter().all(has_met_all) {
        return vec![tied];
    }
    let among_them = |row: &Row| {
        names
            .iter()
            .filter_map(|name| row.against.get(name.as_str()))
            .sum()
    };
    let parts = separate(tied, Some(TieBreakKind::DirectEncounter), among_them);
    if parts.len() == 1 {
        parts
    } else {
        parts.into_iter().flat_map(by_direct_encounter).collect()
    }
}

/// Splits by a figure, highest first. If that separates anyone, it is noted as their tie-break.
fn separate(tied: Tied, kind: Option<TieBreakKind>, figure: impl Fn(&Row) -> f64) -> Vec<Tied> {
    let mut figured: Vec<(f64, Row)> = tied
        .into_iter()
        .map(|row| (round_points(figure(&row)), row))
        .collect();
    figured.sort_by(|a, b| b.0.total_cmp(&a.0));
    let separates = figured
        .windows(2)
        .any(|pair| pair[0].0.total_cmp(&pair[1].0).is_ne());
    let mut parts: Vec<Tied> = Vec::new();
    let mut last: Option<f64> = None;
    for (value, mut row) in figured {
        if let Some(kind) = kind.filter(|_| separates) {
            row.tie_break = Some(TieBreak { kind, value });
        }
        match parts.last_mut() {
            Some(part) if last.is_some_and(|last| last.total_cmp(&value).is_eq()) => part.push(row),
            _ => parts.push(vec![row]),
        }
        last = Some(value);
    }
    parts
}
