//! The engines in a tournament, and those among them that enter a stage.

use std::collections::HashMap;

use super::stage::Stage;
use super::table::{Placed, StageTable, round_points};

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
    earlier: HashMap<&'a str, EarlierResult>,
}

/// How an engine did in the stage before.
#[derive(Clone, Copy, Default)]
pub(super) struct EarlierResult {
    pub(super) place: u32,
    pub(super) points_per_game: f64,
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
        let result = |Placed { place, row, .. }| {
            let result = EarlierResult {
                place,
                points_per_game: round_points(row.tally.points / f64::from(row.tally.games.max(1))),
            };
            Some((self.get(&row.name)?.name, result))
        };
        let places = before.into_iter().flat_map(StageTable::places);
        let earlier: HashMap<&str, EarlierResult> = places.filter_map(result).collect();
        let (mut placed, mut out) = (Vec::new(), Vec::new());
        for &player in &self.0 {
            let place = match before {
                Some(_) if !is_exempt(player) => earlier.get(player.name).map(|it| it.place),
                _ => Some(0),
            };
            match place.filter(|&place| stage.admits(place)) {
                Some(place) => placed.push((player.name, place)),
                None => out.push(player.name.to_owned()),
            }
        }
        placed.sort_by_key(|&(_, place)| place);
        Entrants {
            placed,
            out,
            earlier,
        }
    }
}

impl<'a> Entrants<'a> {
    pub(super) fn names(&self) -> impl Iterator<Item = &'a str> {
        self.placed.iter().map(|&(name, _)| name)
    }

    /// For any engine of the stage before, whether or not it goes on.
    pub(super) fn earlier(&self, name: &str) -> Option<EarlierResult> {
        self.earlier.get(name).copied()
    }
}
