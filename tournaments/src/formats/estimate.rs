//! How many games stages with no line-up yet will have. It is exact unless engines tie for a place.

use super::field::Field;
use super::stage::{Format, Stage};
use super::system::ExpectedEntry;
use super::table::StageTable;

/// The games in `stages`, which follow the stage `before` or start the tournament.
pub(crate) fn games(field: &Field, before: Option<&StageTable>, stages: &[Stage]) -> usize {
    let mut places = match before {
        Some(table) => {
            let sizes = table.groups.iter().map(|group| group.rows.len());
            places_after(table.format, sizes.collect())
        }
        None => vec![0; field.size()],
    };
    let mut games: usize = 0;
    for stage in stages {
        let candidates = places.len();
        places.retain(|&place| stage.admits(place));
        places.sort_unstable();
        let entry = ExpectedEntry {
            places,
            candidates,
            baselines: field.baselines(),
        };
        let estimate = stage.format.system().estimate(stage, &entry);
        games = games.saturating_add(estimate.matches.saturating_mul(stage.games as usize));
        places = places_after(stage.format, estimate.group_sizes);
    }
    games
}

fn places_after(format: Format, group_sizes: Vec<usize>) -> Vec<u32> {
    let sizes = if format.has_parallel_groups() {
        group_sizes
    } else {
        vec![group_sizes.iter().sum()]
    };
    sizes.into_iter().flat_map(|size| 1..=size as u32).collect()
}
