//! Sharing the cores between students: the next turn goes to whoever has used least.

use std::collections::HashMap;
use std::hash::Hash;

/// The seconds that each has used since the last rest.
pub struct Shares<Owner> {
    used: HashMap<Owner, f64>,
    /// The least that any who are waiting has used. Nobody counts as having used less, so time away
    /// earns no credit.
    floor: f64,
}

impl<Owner> Default for Shares<Owner> {
    fn default() -> Self {
        Shares {
            used: HashMap::new(),
            floor: 0.0,
        }
    }
}

impl<Owner: Copy + Eq + Hash> Shares<Owner> {
    pub fn used(&self, owner: Owner) -> f64 {
        self.used
            .get(&owner)
            .map_or(self.floor, |used| used.max(self.floor))
    }

    /// A negative charge gives back what an estimate took in advance.
    pub fn charge(&mut self, owner: Owner, seconds: f64) {
        self.used.insert(owner, self.used(owner) + seconds);
    }

    /// Call it before each choice, with all who want a turn.
    pub fn note_waiting(&mut self, owners: impl IntoIterator<Item = Owner>) {
        let least = owners
            .into_iter()
            .map(|owner| self.used(owner))
            .reduce(f64::min);
        self.floor = least.unwrap_or(self.floor);
    }
}
