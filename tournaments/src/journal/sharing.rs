//! What many records have in common is kept once.

use std::collections::HashSet;
use std::hash::Hash;
use std::sync::Arc;

use ecow::EcoString;
use referee_protocols::{Side, Verdict};

use super::exchanges::Spool;
use super::{GameRecord, Venue};

#[derive(Clone, Debug, Default)]
pub(super) struct Shared {
    names: HashSet<EcoString>,
    runtimes: HashSet<Arc<str>>,
    verdicts: HashSet<Arc<Verdict>>,
    venues: HashSet<Arc<Venue>>,
    spool: Spool,
}

impl Shared {
    /// Leaves a record that is equal, and holds little memory of its own.
    pub(super) fn shrink(&mut self, game: &mut GameRecord) {
        for side in Side::BOTH {
            share(&mut self.names, &mut game.fixture.names[side]);
            if let Some(runtime) = &mut game.players[side].runtime {
                share(&mut self.runtimes, runtime);
            }
        }
        share(&mut self.verdicts, &mut game.verdict);
        share(&mut self.venues, &mut game.venue);
        game.fixture.opening.shrink_to_fit();
        game.exchanges.move_to(&self.spool);
    }
}

fn share<T: Clone + Eq + Hash>(known: &mut HashSet<T>, value: &mut T) {
    match known.get(value) {
        Some(same) => value.clone_from(same),
        None => _ = known.insert(value.clone()),
    }
}
