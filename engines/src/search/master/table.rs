//! The transposition table, which remembers searched positions, since many orders of moves lead to
//! the same one.

use super::PROVEN;
use crate::search::Score;

/// What a search found out about a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Entry {
    /// The true score is no less than this.
    pub(super) at_least: bool,
    /// The true score is no more than this.
    pub(super) at_most: bool,
    pub(super) score: Score,
    pub(super) depth: i32,
    /// The code of the best move.
    pub(super) best: u16,
}

impl Entry {
    /// Whether this makes a new search needless. A win or a loss holds at any depth.
    pub(super) fn settles(&self, depth: i32, alpha: Score, beta: Score) -> bool {
        let is_deep_enough = self.depth >= depth || self.score.abs() >= PROVEN;
        is_deep_enough
            && (self.at_least && (self.at_most || self.score >= beta)
                || self.at_most && self.score <= alpha)
    }

    fn pack(self, age: u8) -> u64 {
        let halves = [self.score as u16, self.depth as u16, self.best].map(u64::from);
        let flags = u64::from(self.at_least) | u64::from(self.at_most) << 1;
        halves[0] | halves[1] << 16 | halves[2] << 32 | flags << 48 | u64::from(age) << 56
    }

    fn unpack(word: u64) -> Entry {
        Entry {
            score: (word as i16).into(),
            depth: ((word >> 16) as i16).into(),
            best: (word >> 32) as u16,
            at_least: word >> 48 & 1 != 0,
            at_most: word >> 49 & 1 != 0,
        }
    }
}

/// A position's key and its packed entry. Plain zeroed words cost nothing until they are touched.
type Slot = [u64; 2];

pub(super) struct Table {
    /// The first slot of a pair keeps the deepest search of this turn, and the second keeps the
    /// latest.
    pairs: Vec<[Slot; 2]>,
    age: u8,
}

impl Table {
    /// 64 MiB, which leaves room under any likely memory limit.
    const MAX_PAIRS: usize = 1 << 21;
    const MIN_PAIRS: usize = 1 << 12;

    /// A table for about so many positions.
    pub(super) fn new(positions: usize) -> Table {
        let pairs = (positions / 2)
            .clamp(Self::MIN_PAIRS, Self::MAX_PAIRS)
            .next_power_of_two();
        Table {
            pairs: vec![[[0; 2]; 2]; pairs],
            age: 0,
        }
    }

    /// Lets the entries of earlier turns be replaced.
    pub(super) fn start_turn(&mut self) {
        self.age = self.age.wrapping_add(1);
    }

    #[inline]
    fn place(&self, key: u64) -> usize {
        key as usize & (self.pairs.len() - 1)
    }

    #[inline]
    pub(super) fn find(&self, key: u64) -> Option<Entry> {
        self.pairs[self.place(key)]
            .iter()
            .find(|slot| slot[0] == key)
            .map(|slot| Entry::unpack(slot[1]))
    }

    #[inline]
    pub(super) fn store(&mut self, key: u64, entry: Entry) {
        let place = self.place(key);
        let [deepest, latest] = &mut self.pairs[place];
        let slot = [key, entry.pack(self.age)];
        if deepest[0] == key {
            *deepest = slot;
        } else if (deepest[1] >> 56) as u8 != self.age
            || entry.depth >= Entry::unpack(deepest[1]).depth
        {
            *latest = std::mem::replace(deepest, slot);
        } else {
            *latest = slot;
        }
    }
}
