//! Line-ups as the journal records them, and how two of them differ.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde::{Deserialize, Serialize};

use super::field::Field;
use super::stage::{Format, RoundId};
use crate::digest::Digest;

/// Who is in which group of a stage, or in which pairing of a Swiss round. It replaces any earlier
/// line-up for the same stage and round.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LineUp {
    pub stage: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub round: Option<u32>,
    pub format: Format,
    /// An engine that withdraws keeps its seat, in case it comes back. In a Swiss round, a group of
    /// one is a bye. A knockout has one group, in order of seed.
    pub groups: Vec<Group>,
    /// The engines that did not go on to this stage, which distinguishes them from late entrants.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub out: Vec<String>,
    /// For a Swiss round, a hash of the scores and meetings that it was paired from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub basis: Option<Digest>,
    /// For a round robin with `opponents`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub draw: Option<Draw>,
    /// Made by `--regroup`, which also discards the line-ups after the one that it replaces.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub regrouped: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Group {
    /// Only groups and divisions have names.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub members: Vec<String>,
}

/// Who meets whom, where not everyone meets everyone.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Draw {
    /// The stage's `opponents` when it was drawn.
    pub opponents: u32,
    /// Indices into the line-up's members, the lower first, in the order drawn.
    pub pairs: Vec<[usize; 2]>,
}

/// An engine that two line-ups seat differently. `None` is out of the stage.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Reseating {
    pub engine: String,
    pub from: Option<Seat>,
    pub to: Option<Seat>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Seat {
    /// In a stage that has one group.
    Stage,
    /// With its [title](Format::group_title).
    Group(String),
    Against(String),
    Bye,
    /// In a knockout, from 1.
    Seed(usize),
}

impl LineUp {
    pub fn new(id: RoundId, format: Format, groups: Vec<Group>) -> LineUp {
        LineUp {
            stage: id.stage,
            round: id.round,
            format,
            groups,
            out: Vec::new(),
            basis: None,
            draw: None,
            regrouped: false,
        }
    }

    pub(super) fn members(&self) -> impl Iterator<Item = &str> {
        self.groups
            .iter()
            .flat_map(|group| &group.members)
            .map(String::as_str)
    }

    /// What the formats take for granted in a line-up that was read from a file.
    pub(crate) fn check(&self) -> Result<(), &'static str> {
        let mut seated = HashSet::new();
        if !self.members().all(|name| seated.insert(name)) {
            return Err("the line-up seats an engine twice");
        }
        if self.format.is_knockout() && self.groups.len() != 1 {
            return Err("the knockout's line-up is not one list of seeds");
        }
        let mut drawn = HashSet::new();
        let mut pairs = self.draw.iter().flat_map(|draw| &draw.pairs);
        if !pairs.all(|&[low, high]| low < high && high < seated.len() && drawn.insert([low, high]))
        {
            return Err("the line-up's draw is not a list of different pairs of its engines");
        }
        Ok(())
    }

    /// Each group's name and members, sorted, without the engines that have withdrawn.
    pub(crate) fn present<'a>(&self, field: &Field<'a>) -> Vec<(Option<String>, Vec<&'a str>)> {
        let groups = self.groups.iter().map(|group| {
            let mut members: Vec<&str> = (group.members.iter())
                .filter_map(|name| Some(field.get(name)?.name))
                .collect();
            members.sort_unstable();
            (group.name.clone(), members)
        });
        groups.filter(|(_, members)| !members.is_empty()).collect()
    }

    /// Seats late entrants where `wanted` has them, and moves nobody else.
    pub(super) fn with_late_entrants(mut self, wanted: Option<LineUp>) -> LineUp {
        let Some(wanted) = wanted else { return self };
        let known: HashSet<String> = (self.members().map(str::to_owned))
            .chain(self.out.iter().cloned())
            .collect();
        let is_late = |name: &String| !known.contains(name);
        self.out.extend(wanted.out.into_iter().filter(is_late));
        for Group { name, members } in wanted.groups {
            for member in members.into_iter().filter(is_late) {
                let same = self.groups.iter().position(|group| group.name == name);
                let lowest = (self.groups.len().checked_sub(1))
                    .filter(|_| !self.format.has_parallel_groups());
                match same.or(lowest) {
                    Some(index) => self.groups[index].members.push(member),
                    None => self.groups.push(Group {
                        name: name.clone(),
                        members: vec![member],
                    }),
                }
            }
        }
        self
    }

    /// The engines that `wanted` seats elsewhere, in order of name.
    pub(crate) fn reseatings(&self, wanted: &LineUp, field: &Field) -> Vec<Reseating> {
        let is_present = |name: &&str| field.get(name).is_some();
        let (before, after) = (self.members().filter(is_present), wanted.members());
        // A withdrawal alone is no reason to move every lower seed up.
        if self.format.is_knockout() && before.eq(after.filter(is_present)) {
            return Vec::new();
        }
        let (from, to) = (self.seats(field), wanted.seats(field));
        let everyone: BTreeSet<&str> = from.keys().chain(to.keys()).copied().collect();
        let moved = (everyone.into_iter()).filter(|name| from.get(name) != to.get(name));
        moved
            .map(|name| Reseating {
                engine: name.to_owned(),
                from: from.get(name).cloned(),
                to: to.get(name).cloned(),
            })
            .collect()
    }

    fn seats<'a>(&self, field: &Field<'a>) -> BTreeMap<&'a str, Seat> {
        if self.format.is_knockout() {
            let seat = |(name, seed)| Some((field.get(name)?.name, Seat::Seed(seed)));
            return self.members().zip(1..).filter_map(seat).collect();
        }
        let mut seats = BTreeMap::new();
        for (label, members) in self.present(field) {
            for &name in &members {
                let seat = match (&label, self.round) {
                    (Some(label), _) => Seat::Group(self.format.group_title(label)),
                    (None, None) => Seat::Stage,
                    (None, Some(_)) => (members.iter().find(|&&other| other != name))
                        .map_or(Seat::Bye, |&other| Seat::Against(other.to_owned())),
                };
                seats.insert(name, seat);
            }
        }
        seats
    }
}

impl Group {
    pub(super) fn unnamed<'a>(members: impl IntoIterator<Item = &'a str>) -> Group {
        Group {
            name: None,
            members: members.into_iter().map(str::to_owned).collect(),
        }
    }

    /// Cuts `names` into groups of these sizes, with these labels.
    pub(super) fn split<'a>(
        mut names: impl Iterator<Item = &'a str>,
        sizes: Vec<usize>,
        labels: impl Iterator<Item = String>,
    ) -> Vec<Group> {
        let group = |(size, label)| Group {
            name: Some(label),
            members: names.by_ref().take(size).map(str::to_owned).collect(),
        };
        sizes.into_iter().zip(labels).map(group).collect()
    }
}
