//! A knockout: the loser of each match is out.
//!
//! Its one line-up is the list of seeds. Every pairing follows from that and the results, so a
//! match can start as soon as the two before it are decided.

mod bracket;

use std::cmp::Reverse;
use std::collections::HashMap;

use referee_protocols::Outcome;

use super::line_up::{Group, LineUp};
use super::matches::{Match, MatchRule, NextGame};
use super::ranking;
use super::stage::Stage;
use super::state::StageState;
use super::system::{AddMatch, Estimate, ExpectedEntry, NextRound, System};
use super::table::{GroupTable, Row, TieBreak, TieBreakKind};
use crate::digest::seeded_hash;
pub(crate) use bracket::seed_order;
pub use bracket::{Bracket, BracketMatch, BracketRound, Contender, Decision};

pub(super) struct Knockout {
    pub(super) tie_break_pairs: u32,
}

impl System for Knockout {
    fn estimate(&self, _stage: &Stage, entry: &ExpectedEntry) -> Estimate {
        Estimate {
            matches: entry.places.len().saturating_sub(1),
            group_sizes: vec![entry.places.len()],
        }
    }

    fn next_round(&self, state: &StageState, recorded: Option<&LineUp>) -> NextRound {
        NextRound::only(state, || match recorded {
            // Seeds that were drawn by lot are never out of date.
            Some(drawn) if state.number() == 1 => Some(self.amend(state, drawn.clone())),
            _ => seeded(state),
        })
    }

    /// A late entrant is the last seed. That adds one match, and changes no other pairing unless it
    /// wins.
    fn amend(&self, state: &StageState, line_up: LineUp) -> LineUp {
        line_up.with_late_entrants(seeded(state))
    }

    fn matches<'a>(
        &self,
        state: &StageState<'a>,
        line_up: &LineUp,
        _members: &[&'a str],
        add: &mut AddMatch<'_, 'a>,
    ) -> Vec<Match<'a>> {
        let mut matches = Vec::new();
        Bracket::of(state, line_up, |pair, round, name| {
            let played = add(pair, Some(round), Some(name));
            matches.push(played.clone());
            played
        });
        matches
    }

    fn match_rule(&self, stage: &Stage) -> Box<dyn MatchRule> {
        Box::new(UntilDecided {
            games: stage.games as usize,
            tie_break_pairs: self.tie_break_pairs as usize,
        })
    }

    fn unpaired_matches(&self, state: &StageState) -> usize {
        entered(state).count().saturating_sub(1) - state.matches().count()
    }

    fn bracket(&self, state: &StageState) -> Option<Bracket> {
        let matches: HashMap<[&str; 2], &Match> = state
            .matches()
            .map(|played| (played.engines, played))
            .collect();
        let find = |pair, _, _: &str| matches[&Match::new(pair).engines].clone();
        Some(Bracket::of(state, &state.rounds.first()?.line_up, find))
    }

    /// By the round in which an engine went out, and then by its place in the stage before.
    fn rank(&self, state: &StageState) -> Vec<GroupTable> {
        let bracket = self.bracket(state).unwrap_or_default();
        let exits = bracket.exits();
        let progress = |row: &Row| {
            let name = row.name.as_str();
            let exit = exits.get(name).copied().unwrap_or(usize::MAX);
            (state.never_moved.contains(name), Reverse(exit))
        };
        let earlier_place = |row: &Row| Some(state.entrants.as_ref()?.earlier(&row.name)?.place);
        let key = |row: &Row| (progress(row), earlier_place(row).unwrap_or(u32::MAX));

        let mut rows = ranking::score(&state.scoring, entered(state), state.matches());
        rows.sort_by_key(key);
        for level in rows.chunk_by_mut(|a, b| progress(a) == progress(b)) {
            if level.iter().any(|row| key(row) != key(&level[0])) {
                for row in level {
                    row.tie_break = earlier_place(row).map(|place| TieBreak {
                        kind: TieBreakKind::EarlierPlace,
                        value: place.into(),
                    });
                }
            }
        }
        let mut above = 0;
        for tied in rows.chunk_by_mut(|a, b| key(a) == key(b)) {
            tied.iter_mut().for_each(|row| row.place = above + 1);
            above += tied.len() as u32;
        }
        vec![GroupTable { name: None, rows }]
    }
}

/// The seeds that have not withdrawn.
fn entered<'a>(state: &StageState<'a>) -> impl Iterator<Item = &'a str> {
    state.groups().flat_map(|group| &group.members).copied()
}

/// By place in the stage before, then by points per game there, and then by lot.
fn seeded(state: &StageState) -> Option<LineUp> {
    state.line_up(|entrants| {
        let stage = state.number().to_string();
        let mut names: Vec<&str> = entrants.names().collect();
        names.sort_by_cached_key(|name| seeded_hash(state.seed, &["knockout", &stage, name]));
        names.sort_by(|a, b| {
            let [a_is_last, b_is_last] = [a, b].map(|name| state.never_moved.contains(name));
            let [a, b] = [a, b].map(|name| entrants.earlier(name).unwrap_or_default());
            ((a_is_last, a.place).cmp(&(b_is_last, b.place)))
                .then(b.points_per_game.total_cmp(&a.points_per_game))
        });
        vec![Group::unnamed(names)]
    })
}

/// A match of `games` games, and then pairs of games for as long as it is level.
struct UntilDecided {
    games: usize,
    tie_break_pairs: usize,
}

impl MatchRule for UntilDecided {
    fn next_game(&self, so_far: &Match) -> Option<NextGame> {
        let Some(extra) = so_far.results.len().checked_sub(self.games) else {
            return Some(NextGame::Regular);
        };
        // Two engines that can do nothing but fail would only fail again.
        let can_be_decided = || (so_far.counted()).any(|(_, result)| result != Outcome::BothLose);
        let needs_pair = || so_far.is_over() && so_far.leader().is_none() && can_be_decided();
        (extra % 2 == 1 || (extra / 2 < self.tie_break_pairs && needs_pair()))
            .then_some(NextGame::TieBreak)
    }
}
