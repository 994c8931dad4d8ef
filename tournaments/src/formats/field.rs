//! The engines in a tournament, and those among them that enter a stage.

use std::collections::HashMap;

use super::stage::Stage;
use super::table::StageTable;

/// What a format may know about an engine.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Player<'a> {
    pub(crate) name: &'a str,
    pub(crate) baseline: bool,
    /// The group that the roster puts it in.
    pub(crate) group: Option<&'a str>,
}

/// The engines that take part today, in order of name.
#[derive(Clone, Debug)]
pub(crate) struct Field<'a>(Vec<Player<'a>>);

pub(crate) struct Entrants<'a> {
    /// Each with its place in the stage before, best first.
    pub(super) placed: Vec<(&'a str, u32)>,
    /// Everyone else.
    pub(super) out: Vec<String>,
}

impl<'a> Field<'a> {
    pub(crate) fn new(players: impl IntoIterator<Item = Player<'a>>) -> Field<'a> {
        let mut players: Vec<Player> = players.into_iter().collect();
        players.sort_by_key(|player| player.name);
        Field(players)
    }

    pub(super) fn get(&self, name: &str) -> Option<Player<'a>> {
        let index = self.0.binary_search_by(|player| player.name.cmp(name));
        Some(self.0[index.ok()?])
    }

    pub(super) fn is_baseline(&self, name: &str) -> bool {
        self.get(name).is_some_and(|player| player.baseline)
    }

    pub(super) fn size(&self) -> usize {
        self.0.len()
    }

    pub(super) fn baselines(&self) -> usize {
        self.0.iter().filter(|player| player.baseline).count()
    }

    /// Who enters `stage`, given the finished stage `before` it, if there is one.
    pub(crate) fn entrants(
        &self,
        stage: &Stage,
        before: Option<&StageTable>,
        is_exempt: impl Fn(Player) -> bool,
    ) -> Entrants<'a> {
        let places: Option<HashMap<&str, u32>> = before.map(|table| {
            table
                .places()
                .map(|placed| (placed.row.name.as_str(), placed.place))
                .collect()
        });
        let (mut placed, mut out) = (Vec::new(), Vec::new());
        for &player in &self.0 {
            let place = match &places {
                Some(places) if !is_exempt(player) => places.get(player.name).copied(),
                _ => Some(0),
            };
            match place.filter(|&place| stage.admits(place)) {
                Some(place) => placed.push((player.name, place)),
                None => out.push(player.name.to_owned()),
            }
        }
        placed.sort_by_key(|&(_, place)| place);
        Entrants { placed, out }
    }
}

impl<'a> Entrants<'a> {
    pub(super) fn names(&self) -> impl Iterator<Item = &'a str> {
        self.placed.iter().map(|&(name, _)| name)
    }
}
