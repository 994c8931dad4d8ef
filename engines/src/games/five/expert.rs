//! What `master` knows about five-in-a-row.

use std::array;

use super::{FiveInARow, Player, union};
use crate::games::bits::Bits;
use crate::search::master::{Expert, Outlook, Prospects, Style};
use crate::search::{Score, WIN};

/// The squares on which a threat can be met.
#[derive(Clone, Copy)]
pub struct Defences<const W: usize>(Bits<W>);

impl<const W: usize> Player<W> {
    /// How many open windows hold no piece, one, two and three.
    #[inline(always)]
    fn window_counts(&self) -> [i32; 4] {
        [
            self.windows(0),
            self.windows(1),
            self.windows(2),
            self.windows(3),
        ]
    }
}

impl<const W: usize> FiveInARow<W> {
    /// The score of a win so many plies from here. The fewer pieces it takes, the better.
    fn win_in(&self, plies: i32) -> Score {
        WIN - (self.mine.pieces | self.theirs.pieces).len() - plies
    }

    fn fives(&self, player: &Player<W>) -> Bits<W> {
        self.layout.gaps(&player.holding[4], self.empty)
    }

    /// The outlook when neither side has a four.
    #[inline]
    fn quiet_outlook(&self) -> Outlook<Self> {
        if let Some(chain) = self.chain_of_fours(&self.mine, &self.theirs) {
            return Outlook::Decided(self.win_in(chain.plies));
        }
        let mut defences = None;
        if let Some(chain) = self.chain_of_fours(&self.theirs, &self.mine) {
            let squares = chain.weak_spots | self.layout.gaps(&self.mine.holding[3], self.empty);
            if !squares.any() {
                return Outlook::Decided(-self.win_in(chain.plies + 1));
            }
            defences = Some(Defences(squares));
        }

        // Erdős and Selfridge: let a window with k pieces weigh 2^k. A side whose open windows
        // weigh less than one full window, or half of one if it is to move, can be blocked for
        // ever.
        let windows = [self.mine.window_counts(), self.theirs.window_counts()];
        let weight = |side: usize| {
            windows[side]
                .iter()
                .zip(0..)
                .map(|(count, pieces)| count << pieces)
                .sum::<i32>()
        };
        let ceiling = if weight(0) < 16 { 0 } else { WIN };
        let floor = if weight(1) < 32 { 0 } else { -WIN };
        if floor == ceiling {
            return Outlook::Decided(0);
        }
        let estimate = self
            .estimate(&windows, defences.is_some())
            .clamp(-WIN / 2, WIN / 2)
            .clamp(floor, ceiling);
        Outlook::Open(Prospects {
            estimate,
            floor,
            ceiling,
            defences,
        })
    }

    /// The empty squares that lie in an open window. A piece on any other is wasted.
    fn live_squares(&self) -> Bits<W> {
        if self.layout.tries_every_square {
            return self.empty;
        }
        let open = |line: usize| {
            union(array::from_fn(|count| {
                self.mine.holding[count][line] | self.theirs.holding[count][line]
            }))
        };
        self.layout.gaps(&array::from_fn(open), self.empty)
    }
}

impl<const W: usize> Expert for FiveInARow<W> {
    type Defences = Defences<W>;

    const STYLE: Style = Style {
        reduction: 80,
        margin: 25,
        width: Some(3),
    };

    fn key(&self) -> u64 {
        self.mine.pieces.hash_with(self.theirs.pieces)
    }

    fn code(square: usize) -> u16 {
        square as u16
    }

    #[inline]
    fn outlook(&self) -> Outlook<Self> {
        if self.is_lost {
            return Outlook::Decided(-self.win_in(0));
        }
        if union(self.mine.holding[4]).any() {
            return Outlook::Decided(self.win_in(1));
        }
        let fives = self.fives(&self.theirs);
        match fives.first() {
            None => self.quiet_outlook(),
            Some(block) if fives == Bits::only(block) => Outlook::Forced(block),
            Some(_) => Outlook::Decided(-self.win_in(2)),
        }
    }

    fn candidates(
        &self,
        defences: Option<Defences<W>>,
        _depth: i32,
        found: impl FnMut(usize, i32),
    ) {
        self.rate(
            defences.map_or_else(|| self.live_squares(), |Defences(squares)| squares),
            found,
        );
    }

    /// The game opens in the middle.
    fn book_move(&self) -> Option<usize> {
        let board = usize::from(self.layout.board);
        (self.empty.len() as usize == board * board).then_some(board / 2 * (board + 1))
    }

    fn after_pass(&self) -> Option<Self> {
        Some(FiveInARow {
            mine: self.theirs,
            theirs: self.mine,
            ..self.clone()
        })
    }
}
