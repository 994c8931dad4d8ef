//! How each engine behaved: its faults, its lapses and its use of time and memory.

use std::collections::{BTreeMap, HashMap};

use referee_protocols::Side;
use serde::Serialize;

use crate::schedule::{GameView, Tournament};

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Conduct {
    /// The games that it lost by a fault, by reason. Overruled games are left out.
    pub faults: BTreeMap<&'static str, u32>,
    /// The games in which it was remarked on, by kind.
    pub remarks: BTreeMap<&'static str, u32>,
    pub moves: MoveTimes,
    /// Resident bytes, in the game where it used most.
    pub peak_memory: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct MoveTimes {
    pub count: u64,
    pub mean_ms: f64,
    pub longest_ms: f64,
    pub mean_cpu_ms: f64,
}

pub(super) fn of_everyone<'a>(tournament: &'a Tournament) -> HashMap<&'a str, Conduct> {
    let mut everyone: HashMap<&str, Conduct> = HashMap::new();
    for game in tournament.counted() {
        for side in Side::BOTH {
            everyone
                .entry(&game.fixture.names[side])
                .or_default()
                .add(game, side);
        }
    }
    for MoveTimes {
        mean_ms,
        mean_cpu_ms,
        ..
    } in everyone.values_mut().map(|conduct| &mut conduct.moves)
    {
        [mean_ms, mean_cpu_ms]
            .into_iter()
            .for_each(|ms| *ms = (*ms * 1e3).round() / 1e3);
    }
    everyone
}

impl Conduct {
    fn add(&mut self, game: &GameView, side: Side) {
        let Some(record) = game.record else { return };
        if let Some(reason) = game.fault_of(side) {
            *self.faults.entry(reason).or_default() += 1;
        }
        for remark in record
            .verdict
            .remarks
            .iter()
            .filter(|remark| remark.side == side)
        {
            *self.remarks.entry(remark.kind.name()).or_default() += 1;
        }
        self.peak_memory = self.peak_memory.max(record.players[side].peak_memory);
        let times = &mut self.moves;
        for timed in game.moves().filter(|timed| timed.side == side) {
            times.count += 1;
            times.mean_ms += (timed.ms - times.mean_ms) / times.count as f64;
            times.mean_cpu_ms += (timed.cpu_ms - times.mean_cpu_ms) / times.count as f64;
            times.longest_ms = times.longest_ms.max(timed.ms);
        }
    }
}
