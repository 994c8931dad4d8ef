//! A round robin: everyone meets everyone, or with `opponents` only that many others.

mod draw;

use std::collections::HashMap;

use super::line_up::LineUp;
use super::ranking::Ranking;
use super::stage::Stage;
use super::state::StageState;
use super::system::{Estimate, ExpectedEntry, NextRound, System, all_pairs};
use super::table::GroupTable;
use crate::digest::seeded_hash;

pub(super) struct RoundRobin;

impl System for RoundRobin {
    fn estimate(&self, stage: &Stage, entry: &ExpectedEntry) -> Estimate {
        let engines = entry.places.len();
        Estimate {
            matches: (engines * opponents_each(stage, engines)).div_ceil(2),
            group_sizes: vec![engines],
        }
    }

    fn next_round(&self, state: &StageState, _recorded: Option<&LineUp>) -> NextRound {
        NextRound::only(state, || state.single_group())
            .implied_if(state.number() == 1 && state.stage.opponents.is_none())
    }

    fn amend(&self, state: &StageState, line_up: LineUp) -> LineUp {
        let mut line_up = line_up.with_late_entrants(state.single_group());
        if let Some(opponents) = state.stage.opponents {
            let earlier = line_up.draw.take().unwrap_or_default();
            let names: Vec<&str> = line_up.members().collect();
            let is_present = |name: &&str| state.field.get(name).is_some();
            let present: Vec<bool> = names.iter().map(is_present).collect();
            let stage = state.number().to_string();
            let order = |pass: usize, engine: usize| {
                let words = ["opponents", &stage, &pass.to_string(), names[engine]];
                seeded_hash(state.seed, &words)
            };
            line_up.draw = Some(draw::update(earlier, opponents, &present, &order));
        }
        line_up
    }

    fn pairs<'a>(
        &self,
        state: &StageState,
        line_up: &LineUp,
        members: &[&'a str],
    ) -> Vec<[&'a str; 2]> {
        let Some(draw) = state.stage.opponents.and(line_up.draw.as_ref()) else {
            return all_pairs(members).collect();
        };
        let seats: Vec<Option<usize>> = (line_up.members())
            .map(|name| members.binary_search(&name).ok())
            .collect();
        let mut pairs: Vec<[usize; 2]> = (draw.pairs.iter())
            .filter_map(|&[one, other]| Some([seats[one]?, seats[other]?]))
            .map(|[one, other]| [one.min(other), one.max(other)])
            .collect();
        pairs.sort_unstable();
        (pairs.into_iter().map(|pair| pair.map(|seat| members[seat]))).collect()
    }

    /// With `opponents`, some may have a match more or fewer than others. That must neither help
    /// nor harm them, so points are scaled to the usual number of matches.
    fn rank(&self, state: &StageState) -> Vec<GroupTable> {
        let mut matches: HashMap<&str, usize> = HashMap::new();
        for name in state.matches().flat_map(|played| played.engines) {
            *matches.entry(name).or_default() += 1;
        }
        let usual = opponents_each(state.stage, matches.len()) as f64;
        let ranking = Ranking {
            weight: &|name| matches.get(name).map_or(1.0, |&own| usual / own as f64),
            ..Ranking::default()
        };
        ranking.each_group(state)
    }
}

fn opponents_each(stage: &Stage, engines: usize) -> usize {
    let others = engines.saturating_sub(1);
    (stage.opponents).map_or(others, |opponents| others.min(opponents as usize))
}
