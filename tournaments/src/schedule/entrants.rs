//! Who goes into a stage.

use std::collections::HashMap;

use super::playing;
use crate::formats::StageTable;
use crate::roster::{Format, Roster, Stage};

pub(super) struct Entrants<'h> {
    /// Each with its place in the stage before, best first.
    pub(super) placed: Vec<(&'h str, u32)>,
    /// Everyone else.
    pub(super) out: Vec<String>,
}

impl<'h> Entrants<'h> {
    /// `before` is the finished stage before, if there is one.
    pub(super) fn of(
        roster: &'h Roster,
        stage: &Stage,
        before: Option<&StageTable>,
    ) -> Entrants<'h> {
        let places: Option<HashMap<&str, u32>> = before.map(|table| {
            table
                .places()
                .map(|placed| (placed.row.name.as_str(), placed.place))
                .collect()
        });
        let mut entrants = Entrants {
            placed: Vec::new(),
            out: Vec::new(),
        };
        for engine in playing(roster) {
            let is_needed = engine.baseline && stage.format == Format::Gauntlet;
            let place = match &places {
                Some(places) if !is_needed => places.get(engine.name.as_str()).copied(),
                _ => Some(0),
            };
            match place.filter(|&place| stage.advance.is_none_or(|last| place <= last)) {
                Some(place) => entrants.placed.push((&engine.name, place)),
                None => entrants.out.push(engine.name.clone()),
            }
        }
        entrants.placed.sort_by_key(|&(_, place)| place);
        entrants
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &'h str> {
        self.placed.iter().map(|&(name, _)| name)
    }
}
