//! A stage so far: all that a format decides from.

use std::collections::BTreeSet;

use super::field::{Entrants, Field};
use super::line_up::{Group, LineUp};
use super::matches::Match;
use super::stage::{RoundId, Scoring, Stage};

pub(crate) struct StageState<'a> {
    pub(crate) seed: i64,
    pub(crate) scoring: Scoring,
    pub(crate) field: Field<'a>,
    pub(crate) earlier_stages: &'a [Stage],
    pub(crate) stage: &'a Stage,
    /// Unknown while an earlier stage is unfinished.
    pub(crate) entrants: Option<Entrants<'a>>,
    /// The rounds that have a line-up. Most formats have only one.
    pub(crate) rounds: Vec<Round<'a>>,
    /// The engines that have made no legal move in this stage or before it.
    pub(crate) never_moved: BTreeSet<&'a str>,
}

pub(crate) struct Round<'a> {
    pub(crate) line_up: LineUp,
    pub(crate) groups: Vec<GroupMatches<'a>>,
}

pub(crate) struct GroupMatches<'a> {
    pub(crate) name: Option<String>,
    /// In order of name, without those that have withdrawn.
    pub(crate) members: Vec<&'a str>,
    pub(crate) matches: Vec<Match<'a>>,
}

impl<'a> StageState<'a> {
    /// From 1.
    pub(crate) fn number(&self) -> u32 {
        self.earlier_stages.len() as u32 + 1
    }

    /// The groups of every round so far.
    pub(super) fn groups(&self) -> impl Iterator<Item = &GroupMatches<'a>> {
        self.rounds.iter().flat_map(|round| &round.groups)
    }

    pub(super) fn matches(&self) -> impl Iterator<Item = &Match<'a>> {
        self.groups().flat_map(|group| &group.matches)
    }

    pub(crate) fn are_matches_over(&self) -> bool {
        self.matches().all(Match::is_over)
    }

    /// The line-up of a stage without rounds, once its entrants are known.
    pub(super) fn line_up(&self, seat: impl FnOnce(&Entrants) -> Vec<Group>) -> Option<LineUp> {
        let entrants = self.entrants.as_ref()?;
        let id = RoundId {
            stage: self.number(),
            round: None,
        };
        Some(LineUp {
            out: entrants.out.clone(),
            ..LineUp::new(id, self.stage.format, seat(entrants))
        })
    }

    /// Likewise, with every entrant in one group.
    pub(super) fn single_group(&self) -> Option<LineUp> {
        self.line_up(|entrants| vec![Group::unnamed(entrants.names())])
    }
}
