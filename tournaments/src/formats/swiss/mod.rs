//! A Swiss: in each round, engines with similar scores meet.

mod matching;

use std::collections::{BTreeSet, HashMap, HashSet};

use super::field::Entrants;
use super::line_up::{Group, LineUp};
use super::ranking::{self, Ranking};
use super::stage::{RoundId, Stage};
use super::state::{GroupMatches, StageState};
use super::system::{Estimate, ExpectedEntry, NextRound, System};
use super::table::{GroupTable, Row, Tally, TieBreakKind};
use super::warning::Warning;
use crate::digest::{Digest, seeded_hash};
use matching::Pair;

pub(super) struct Swiss {
    pub(super) rounds: Option<u32>,
}

impl System for Swiss {
    fn estimate(&self, _stage: &Stage, entry: &ExpectedEntry) -> Estimate {
        let engines = entry.places.len();
        Estimate {
            matches: engines / 2 * rounds(self.rounds, engines) as usize,
            group_sizes: vec![engines],
        }
    }

    fn round_number(&self, state: &StageState) -> Option<u32> {
        Some(state.rounds.len() as u32 + 1)
    }

    /// The first round fixes the number of rounds. Late entrants join the next round to be paired.
    fn next_round(&self, state: &StageState, recorded: Option<&LineUp>) -> NextRound {
        let Some(first) = state.rounds.first() else {
            return NextRound::only(state, || first_round(state, recorded));
        };
        let all = rounds(self.rounds, first.line_up.members().count());
        let left = all.saturating_sub(state.rounds.len() as u32);
        if left == 0 {
            NextRound::Finished
        } else if state.entrants.is_some() && state.are_matches_over() {
            pair_round(state, recorded, left - 1).map_or(NextRound::Impossible, NextRound::Ready)
        } else {
            let matches = players(state).len() / 2 * left as usize;
            NextRound::Waiting { matches }
        }
    }

    fn rank(&self, state: &StageState) -> Vec<GroupTable> {
        let ranking = Ranking {
            last_tie_break: TieBreakKind::Buchholz,
            ..Ranking::default()
        };
        let rows = ranking.place(state, scores(state));
        vec![GroupTable { name: None, rows }]
    }

    fn warnings(&self, state: &StageState) -> Vec<Warning> {
        let mut rounds_in: HashMap<&str, u32> = HashMap::new();
        for &name in state.groups().flat_map(|pairing| &pairing.members) {
            *rounds_in.entry(name).or_default() += 1;
        }
        let paired = rounds_in.values().copied().max().unwrap_or(0);
        let late = players(state).into_iter().filter_map(|name| {
            let rounds = paired - rounds_in.get(name).unwrap_or(&0);
            (rounds > 0).then(|| Warning::MissedRounds {
                engine: name.to_owned(),
                stage: state.number(),
                rounds,
            })
        });
        late.collect()
    }
}

/// The number asked for, or enough to leave one unbeaten engine, up to what a round robin takes.
pub fn rounds(asked: Option<u32>, engines: usize) -> u32 {
    let most = if engines < 2 {
        0
    } else {
        engines.next_multiple_of(2) as u32 - 1
    };
    asked
        .unwrap_or(engines.next_power_of_two().ilog2())
        .min(most)
}

/// The entrants that the first round did not leave out, and everyone who has been paired.
fn players<'a>(state: &StageState<'a>) -> BTreeSet<&'a str> {
    let mut players: BTreeSet<&str> = state.entrants.iter().flat_map(Entrants::names).collect();
    if let Some(first) = state.rounds.first() {
        players.retain(|name| !first.line_up.out.iter().any(|out| out == name));
    }
    players.extend(state.groups().flat_map(|pairing| &pairing.members));
    players
}

/// A bye scores a won match. An engine whose opponent has withdrawn has one too.
fn scores(state: &StageState) -> Vec<Row> {
    let mut rows = ranking::score(&state.scoring, players(state), state.matches());
    let bye = Tally {
        points: state.scoring.win * f64::from(state.stage.games),
        byes: 1,
        ..Tally::default()
    };
    for pairing in state.groups().filter(|pairing| pairing.members.len() == 1) {
        if let Some(row) = rows.iter_mut().find(|row| row.name == pairing.members[0]) {
            row.tally.add(&bye);
        }
    }
    rows
}

fn first_round(state: &StageState, recorded: Option<&LineUp>) -> Option<LineUp> {
    let entrants = state.entrants.as_ref()?;
    let line_up = if entrants.placed.len() > 1 {
        pair_round(state, recorded, 0)?
    } else {
        next_line_up(state, Vec::new())
    };
    Some(LineUp {
        out: entrants.out.clone(),
        ..line_up
    })
}

/// Pairs the next round so that `rounds_after` more can follow, if that is possible.
fn pair_round(state: &StageState, recorded: Option<&LineUp>, rounds_after: u32) -> Option<LineUp> {
    let mut rows = scores(state);
    // This text is part of the hash, so it must never change.
    let round = format!(
        "round {} of stage {}",
        state.rounds.len() + 1,
        state.number()
    );
    rows.sort_by_cached_key(|row| seeded_hash(state.seed, &["swiss", &round, &row.name]));
    rows.sort_by(|a, b| b.tally.points.total_cmp(&a.tally.points));

    // Pairing is slow, so it is not repeated while its inputs are the same.
    let points = (rows.iter()).map(|row| format!("{} {}", row.tally.points, row.name));
    let meetings = state.groups().map(|pairing| pairing.members.join("\n"));
    let basis = Some(Digest::of(points.chain(meetings)));
    if let Some(recorded) = recorded.filter(|recorded| recorded.basis == basis) {
        return Some(recorded.clone());
    }

    let order: HashMap<&str, usize> = rows.iter().map(|row| row.name.as_str()).zip(0..).collect();
    let pair_of = |pairing: &GroupMatches| {
        let index = |seat| pairing.members.get(seat).map(|name: &&str| order[name]);
        let [one, other] = [0, 1].map(|seat| index(seat).unwrap_or(rows.len()));
        (one.min(other), one.max(other))
    };
    let met: HashSet<Pair> = state.groups().map(pair_of).collect();
    let points: Vec<f64> = rows.iter().map(|row| row.tally.points).collect();
    let pairs = matching::pair(&points, &met, rounds_after)?;

    let name = |index: usize| Some(rows.get(index)?.name.as_str());
    let pairing = |(high, low): Pair| Group::unnamed([high, low].into_iter().filter_map(name));
    Some(LineUp {
        basis,
        ..next_line_up(state, pairs.into_iter().map(pairing).collect())
    })
}

fn next_line_up(state: &StageState, pairings: Vec<Group>) -> LineUp {
    let id = RoundId {
        stage: state.number(),
        round: Some(state.rounds.len() as u32 + 1),
    };
    LineUp::new(id, state.stage.format, pairings)
}
