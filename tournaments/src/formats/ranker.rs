//! Places by points, then direct encounter, then Sonneborn-Berger or Buchholz.

use std::collections::{BTreeMap, HashMap};

use referee_protocols::Side;

use super::{Row, Tally, TieBreak, TieBreakKind, round_points};
use crate::roster::{Format, Roster, Stage};
use crate::schedule::GameView;

pub(crate) struct Ranker<'a> {
    pub(crate) roster: &'a Roster,
    pub(crate) stage: &'a Stage,
}

/// Engines that nothing has separated so far.
type Tied = Vec<Row>;

impl Ranker<'_> {
    pub(crate) fn rank(&self, members: &[String], games: &[GameView], byes: &[&str]) -> Vec<Row> {
        let rows = self.score(members, games, byes);
        let points: HashMap<String, f64> = rows
            .iter()
            .map(|row| (row.name.clone(), row.tally.points))
            .collect();
        // A gauntlet's baselines meet other opponents than its students, so their points cannot be compared.
        let (apart, rows): (Tied, Tied) = rows.into_iter().partition(|row| {
            self.stage.format == Format::Gauntlet
                && self.roster.engine(&row.name).is_some_and(|e| e.baseline)
        });
        let ties = ([rows, apart].into_iter())
            .flat_map(|rows| separate(rows, None, |row| row.tally.points))
            .flat_map(by_direct_encounter)
            .flat_map(|tied| self.by_opponents(tied, &points));

        let mut ranked = Vec::new();
        for tied in ties {
            let place = ranked.len() as u32 + 1;
            ranked.extend(tied.into_iter().map(|row| Row { place, ..row }));
        }
        ranked
    }

    fn score(&self, members: &[String], games: &[GameView], byes: &[&str]) -> Vec<Row> {
        let scoring = &self.roster.scoring;
        let blank = |name: &String| Row {
            place: 0,
            name: name.clone(),
            tally: Tally::default(),
            tie_break: None,
            against: BTreeMap::new(),
        };
        let mut rows: BTreeMap<&str, Row> = members
            .iter()
            .map(|name| (name.as_str(), blank(name)))
            .collect();
        for (game, result) in games.iter().filter_map(|game| Some((game, game.result()?))) {
            for side in Side::BOTH {
                let Some(row) = rows.get_mut(game.fixture.names[side].as_str()) else {
                    continue;
                };
                row.tally.add_game(result, side, scoring);
                let against = row
                    .against
                    .entry(game.fixture.names[side.other()].clone())
                    .or_default();
                *against = round_points(*against + scoring.points(result, side));
            }
        }
        let bye = Tally {
            points: scoring.win * f64::from(self.stage.games),
            byes: 1,
            ..Tally::default()
        };
        for name in byes {
            rows.entry(name).and_modify(|row| row.tally.add(&bye));
        }
        rows.into_values().collect()
    }

    fn by_opponents(&self, tied: Tied, points: &HashMap<String, f64>) -> Vec<Tied> {
        let is_swiss = matches!(self.stage.format, Format::Swiss { .. });
        let kind = if is_swiss {
            TieBreakKind::Buchholz
        } else {
            TieBreakKind::SonnebornBerger
        };
        let worth = |(opponent, scored): (&String, &f64)| {
            points.get(opponent).unwrap_or(&0.0) * if is_swiss { 1.0 } else { *scored }
        };
        separate(tied, Some(kind), |row| row.against.iter().map(worth).sum())
    }
}

/// The points among the tied alone, if all of them have met, and again among any who stay tied.
fn by_direct_encounter(tied: Tied) -> Vec<Tied> {
    let names: Vec<String> = tied.iter().map(|row| row.name.clone()).collect();
    let has_met_all = |row: &Row| {
        names
            .iter()
            .all(|name| *name == row.name || row.against.contains_key(name))
    };
    if !tied.iter().all(has_met_all) {
        return vec![tied];
    }
    let among_them = |row: &Row| names.iter().filter_map(|name| row.against.get(name)).sum();
    let parts = separate(tied, Some(TieBreakKind::DirectEncounter), among_them);
    if parts.len() == 1 {
        parts
    } else {
        parts.into_iter().flat_map(by_direct_encounter).collect()
    }
}

/// Splits by a figure, highest first. If that separates anyone, the figure is noted as a tie-break of this kind.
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
