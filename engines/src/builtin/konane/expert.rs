//! What `master` knows about Konane.

use super::{DIRECTIONS, Jump, Konane};
use crate::builtin::bits::Bits;
use crate::builtin::master::{Expert, Outlook, Prospects, Style};
use crate::builtin::node::{Node, Score, WIN};

/// What each of [`Mobility::features`] is worth to the side to move, and to the side that waits.
const WEIGHTS: [[Score; FEATURES]; 2] = [[1000, 500, 500, 0], [1000, 500, 500, 0]];
const FEATURES: usize = 4;
/// What having the move is worth.
const TEMPO: Score = 0;
/// Added to the count of movable pieces that the score is divided by.
const DAMPING: Score = 4;
/// From this depth it pays to evaluate every move in order to sort them.
const K_SORTING_DEPTH: i32 = 12;

/// One side's single hops.
struct Mobility<const W: usize> {
    /// The pieces that can hop in each direction.
    hoppers: [Bits<W>; 4],
    /// The pieces that can hop at all.
    movable: Bits<W>,
    /// The enemy pieces that they can take.
    targets: Bits<W>,
}

impl<const W: usize> Konane<W> {
    #[inline(always)]
    fn mobility(&self, hunters: Bits<W>, prey: Bits<W>) -> Mobility<W> {
        let mut mobility = Mobility { hoppers: [Bits::NONE; 4], movable: Bits::NONE, targets: Bits::NONE };
        for direction in DIRECTIONS {
            let hoppers = hunters & self.layout.takeoffs(direction, prey, self.empty());
            mobility.hoppers[direction as usize] = hoppers;
            mobility.movable |= hoppers;
            mobility.targets |= self.layout.ahead(hoppers, direction, 1);
        }
        mobility
    }

    /// Counts a side's movable pieces, its targets, its movable pieces that cannot be taken, and those of them whose
    /// target cannot run away either. The last are moves in the bank.
    #[inline(always)]
    fn features(&self, own: &Mobility<W>, enemy: &Mobility<W>) -> [i32; FEATURES] {
        let mut sure = Bits::NONE;
        for direction in DIRECTIONS {
            let unthreatened = own.hoppers[direction as usize] & !enemy.targets;
            sure |= self.layout.ahead(unthreatened, direction, 1) & !enemy.movable;
        }
        [own.movable, own.targets, own.movable & !enemy.targets, sure].map(Bits::len)
    }

    #[inline]
    fn estimate(&self) -> Option<Score> {
        let (mine, theirs) = (self.mobility(self.mine, self.theirs), self.mobility(self.theirs, self.mine));
        if !mine.movable.any() {
            return self.is_opening().then_some(0);
        }
        let counts = [self.features(&mine, &theirs), self.features(&theirs, &mine)];
        let worth = |side: usize| (0..FEATURES).map(|at| WEIGHTS[side][at] * counts[side][at]).sum::<Score>();
        Some((TEMPO + worth(0) - worth(1)) / (DAMPING + counts[0][0] + counts[1][0]))
    }
}

impl<const W: usize> Expert for Konane<W> {
    /// No threat in Konane narrows the choice of moves.
    type Defences = ();

    const STYLE: Style = Style { reduction: 40, margin: 150, width: None };

    fn key(&self) -> u64 {
        self.mine.hash_with(self.theirs)
    }

    fn code(jump: Jump) -> u16 {
        jump.to << 3 | (jump.direction as u16) << 1 | u16::from(jump.hops > 1)
    }

    #[inline]
    fn outlook(&self) -> Outlook<Self> {
        match self.estimate() {
            Some(estimate) => Outlook::Open(Prospects { estimate, floor: -WIN, ceiling: WIN, defences: None }),
            None => Outlook::Decided(self.gaps - WIN),
        }
    }

    fn candidates(&self, _: Option<()>, depth: i32, mut found: impl FnMut(Jump, i32)) {
        let promise = |jump| self.after(jump).estimate().map_or(WIN, |estimate| -estimate);
        self.for_each_move(|jump| found(jump, if depth >= K_SORTING_DEPTH { promise(jump) } else { 0 }));
    }
}
