//! How many games there will be in stages that have no line-up yet. It is exact unless engines tie for a place.

use super::groups::{division_sizes, group_sizes};
use super::{playing, swiss};
use crate::roster::{Format, Roster, Stage};

pub(crate) fn whole_tournament(roster: &Roster) -> usize {
    games_in(roster, &roster.stages, vec![0; playing(roster).count()])
}

/// The games in `stages`, given the places that the stage before them hands out.
pub(super) fn games_in(roster: &Roster, stages: &[Stage], mut places: Vec<u32>) -> usize {
    let baselines = playing(roster).filter(|engine| engine.baseline).count();
    let mut games: usize = 0;
    for stage in stages {
        let everyone = places.len();
        places.retain(|&place| stage.advance.is_none_or(|last| place <= last));
        places.sort_unstable();
        let sizes = match stage.format {
            Format::Groups { size } => group_sizes(places.len(), size),
            Format::Divisions => division_sizes(&places),
            _ => vec![places.len()],
        };
        let matches = match stage.format {
            Format::Swiss { rounds } => {
                places.len() / 2 * swiss::rounds(rounds, places.len()) as usize
            }
            Format::Gauntlet => places.len().min(everyone.saturating_sub(baselines)) * baselines,
            _ => sizes
                .iter()
                .map(|size| size * size.saturating_sub(1) / 2)
                .sum(),
        };
        games = games.saturating_add(matches.saturating_mul(stage.games as usize));
        places = places_after(stage.format, sizes);
    }
    games
}

pub(super) fn places_after(format: Format, sizes: Vec<usize>) -> Vec<u32> {
    let sizes = if matches!(format, Format::Groups { .. }) {
        sizes
    } else {
        vec![sizes.iter().sum()]
    };
    sizes.into_iter().flat_map(|size| 1..=size as u32).collect()
}
