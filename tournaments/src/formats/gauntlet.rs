//! A gauntlet: every student meets every baseline engine.

use super::field::{Field, Player};
use super::line_up::LineUp;
use super::ranking::Ranking;
use super::stage::Stage;
use super::state::StageState;
use super::system::{Estimate, ExpectedEntry, NextRound, System, all_pairs};
use super::table::GroupTable;

pub(super) struct Gauntlet;

impl System for Gauntlet {
    fn check(&self, field: &Field, _is_first: bool) -> Result<(), &'static str> {
        if (1..field.size()).contains(&field.baselines()) {
            Ok(())
        } else {
            Err("a gauntlet needs engines with `baseline = true`, and others to play them")
        }
    }

    fn estimate(&self, _stage: &Stage, entry: &ExpectedEntry) -> Estimate {
        let students = entry.candidates.saturating_sub(entry.baselines);
        Estimate {
            matches: entry.places.len().min(students) * entry.baselines,
            group_sizes: vec![entry.places.len()],
        }
    }

    fn is_exempt(&self, player: Player) -> bool {
        player.baseline
    }

    fn next_round(&self, state: &StageState, _recorded: Option<&LineUp>) -> NextRound {
        NextRound::only(state, || state.single_group()).implied_if(state.number() == 1)
    }

    fn amend(&self, state: &StageState, line_up: LineUp) -> LineUp {
        line_up.with_late_entrants(state.single_group())
    }

    fn pairs<'a>(&self, state: &StageState, _: &LineUp, members: &[&'a str]) -> Vec<[&'a str; 2]> {
        let is_baseline = |name| state.field.is_baseline(name);
        all_pairs(members)
            .filter(|&[one, other]| is_baseline(one) != is_baseline(other))
            .collect()
    }

    /// Baselines meet other opponents than students do, so their points cannot be compared.
    fn rank(&self, state: &StageState) -> Vec<GroupTable> {
        let ranking = Ranking {
            is_placed_after: &|name| state.field.is_baseline(name),
            ..Ranking::default()
        };
        ranking.each_group(state)
    }
}
