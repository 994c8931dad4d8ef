//! Reconciling a line-up that stands with the one that today's roster and results would give.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use referee_text::escape::printable;

use super::is_playing;
use crate::journal::{Group, LineUp};
use crate::roster::{Format, Roster};

const MAX_MOVES_TOLD: usize = 8;

/// Seats late entrants where `wanted` has them, and moves nobody else.
pub(super) fn with_late_entrants(standing: &LineUp, wanted: &LineUp) -> LineUp {
    let known: HashSet<&str> = standing
        .members()
        .chain(standing.out.iter().map(String::as_str))
        .collect();
    let is_late = |name: &&String| !known.contains(name.as_str());
    let mut amended = standing.clone();
    amended
        .out
        .extend(wanted.out.iter().filter(is_late).cloned());
    for group in &wanted.groups {
        for name in group.members.iter().filter(is_late) {
            let same = amended
                .groups
                .iter()
                .position(|other| other.name == group.name);
            let lowest = amended
                .groups
                .len()
                .checked_sub(1)
                .filter(|_| standing.format == Format::Divisions);
            match same.or(lowest) {
                Some(index) => amended.groups[index].members.push(name.clone()),
                None => amended.groups.push(Group {
                    name: group.name.clone(),
                    members: vec![name.clone()],
                }),
            }
        }
    }
    amended
}

/// The groups without the engines that have withdrawn.
pub(super) fn present(line_up: &LineUp, roster: &Roster) -> Vec<Group> {
    let groups = line_up.groups.iter().map(|group| {
        let mut members: Vec<String> = group
            .members
            .iter()
            .filter(|name| is_playing(roster, name))
            .cloned()
            .collect();
        members.sort();
        Group {
            name: group.name.clone(),
            members,
        }
    });
    groups.filter(|group| !group.members.is_empty()).collect()
}

/// Says whom `wanted` seats elsewhere, if anyone: "ada from division 1 to division 2, …".
pub(super) fn moves(standing: &LineUp, wanted: &LineUp, roster: &Roster) -> Option<String> {
    let (from, to) = (seats(standing, roster), seats(wanted, roster));
    let everyone: BTreeSet<&String> = from.keys().chain(to.keys()).collect();
    let tell = |name: &String| match (from.get(name), to.get(name)) {
        (Some(from), Some(to)) if from != to => Some(format!("{name} from {from} to {to}")),
        (Some(from), None) => Some(format!("{name} out of {from}")),
        (None, Some(to)) => Some(format!("{name} into {to}")),
        _ => None,
    };
    let mut moves: Vec<String> = everyone.into_iter().filter_map(tell).collect();
    if moves.len() > MAX_MOVES_TOLD + 1 {
        let untold = moves.split_off(MAX_MOVES_TOLD).len();
        moves.push(format!("and {untold} more"));
    }
    (!moves.is_empty()).then(|| printable(&moves.join(", ")).into_owned())
}

fn seats(line_up: &LineUp, roster: &Roster) -> BTreeMap<String, String> {
    let seat = |group: &Group, name: &String| match (&group.name, line_up.round) {
        (Some(label), _) => line_up.format.group_title(label),
        (None, None) => "the stage".to_owned(),
        (None, Some(_)) => match group.members.iter().find(|other| *other != name) {
            Some(opponent) => format!("a match with {opponent}"),
            None => "a bye".to_owned(),
        },
    };
    let groups = present(line_up, roster);
    groups
        .iter()
        .flat_map(|group| {
            group
                .members
                .iter()
                .map(|name| (name.clone(), seat(group, name)))
        })
        .collect()
}
