//! Divisions: a round robin among the engines that took each place in the stage before.

use super::field::Field;
use super::line_up::{Group, LineUp};
use super::stage::Stage;
use super::state::StageState;
use super::system::{Estimate, ExpectedEntry, NextRound, System};

const MIN_SIZE: usize = 3;

pub(super) struct Divisions;

impl System for Divisions {
    fn check(&self, _field: &Field, is_first: bool) -> Result<(), &'static str> {
        if is_first {
            return Err("`divisions` are made from the places in the stage before; \
                        put a `groups` stage first");
        }
        Ok(())
    }

    fn estimate(&self, _stage: &Stage, entry: &ExpectedEntry) -> Estimate {
        Estimate::round_robins(division_sizes(&entry.places))
    }

    fn next_round(&self, state: &StageState, _recorded: Option<&LineUp>) -> NextRound {
        NextRound::only(state, || divide(state))
    }

    fn amend(&self, state: &StageState, line_up: LineUp) -> LineUp {
        line_up.with_late_entrants(divide(state))
    }
}

fn divide(state: &StageState) -> Option<LineUp> {
    state.line_up(|entrants| {
        let places: Vec<u32> = entrants.placed.iter().map(|&(_, place)| place).collect();
        let labels = (1..).map(|number: u32| number.to_string());
        Group::split(entrants.names(), division_sizes(&places), labels)
    })
}

/// One division for each of the sorted `places`, merged with the next while it is too small.
pub(crate) fn division_sizes(places: &[u32]) -> Vec<usize> {
    let mut sizes: Vec<usize> = Vec::new();
    let mut left = places.len();
    for tied in places.chunk_by(|a, b| a == b) {
        match sizes.last_mut() {
            Some(last) if *last < MIN_SIZE || left < MIN_SIZE => *last += tied.len(),
            _ => sizes.push(tied.len()),
        }
        left -= tied.len();
    }
    sizes
}
