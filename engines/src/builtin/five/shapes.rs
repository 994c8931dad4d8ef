//! `master`'s evaluation and move ordering, which both go by what a piece on each empty square would make.

use super::threats::crossings;
use super::{Camp, FiveInARow, union};
use crate::builtin::bits::Bits;
use crate::builtin::node::Score;

/// The most squares on a board.
const MOST_SQUARES: usize = 400;
const SHAPES: usize = 12;

/// Weights for one side's open windows with one, two and three pieces, and for its [`FiveInARow::shapes`].
struct Weights {
    windows: [i32; 3],
    shapes: [i32; SHAPES],
}

/// What each is worth to the side to move, and to the side that waits.
const WORTH: [Weights; 2] = [
    Weights { windows: [3, 10, 15], shapes: [0, 10, 2, 40, 20, 10, 60, 20, 5, 10, 3, 3] },
    Weights { windows: [3, 8, 12], shapes: [0, 5, 2, 20, 10, 5, 30, 10, 3, 5, 2, 2] },
];
/// What having the move is worth, for each window that is still empty.
const TEMPO: Score = 0;
/// What it costs to be threatened with a chain of fours.
const THREATENED: Score = 50;

/// How much each commends a square: as the mover's own, and as the opponent's to be blocked.
const URGENCY: [Weights; 2] = [
    Weights { windows: [20, 50, 30], shapes: [0, 60, 20, 100, 50, 30, 200, 60, 30, 40, 20, 20] },
    Weights { windows: [15, 40, 50], shapes: [0, 30, 10, 100, 30, 20, 100, 30, 20, 20, 10, 10] },
];
/// How much each window that is still empty commends its squares.
const ROOM: i32 = 5;

impl<const W: usize> FiveInARow<W> {
    /// The empty squares on which a camp would make each shape, or two shapes at once.
    ///
    /// An *open* two or three has room to become a four with both ends empty.
    #[inline(always)]
    fn shapes(&self, camp: &Camp<W>) -> [Bits<W>; SHAPES] {
        let four = self.layout.cover(&camp.holding[3]);
        let three = self.layout.cover(&camp.holding[2]);
        let open_three = self.layout.cover_open_ended(&camp.holding[2], self.empty);
        let open_two = self.layout.cover_open_ended(&camp.holding[1], self.empty);
        [
            union(four),
            union(open_three),
            union(open_two),
            crossings(&four, &open_three),
            crossings(&four, &three),
            crossings(&four, &open_two),
            crossings(&open_three, &open_three),
            crossings(&open_three, &three),
            crossings(&three, &three),
            crossings(&open_three, &open_two),
            crossings(&three, &open_two),
            crossings(&open_two, &open_two),
        ]
        .map(|squares| squares & self.empty)
    }

    /// A guess at the score of a position with no four. `windows` counts each side's, by the pieces that they hold.
    #[inline]
    pub(super) fn estimate(&self, windows: &[[i32; 4]; 2], is_threatened: bool) -> Score {
        let worth = |camp: &Camp<W>, side: usize| -> Score {
            let shapes = self.shapes(camp);
            let in_windows: Score = (0..3).map(|at| WORTH[side].windows[at] * windows[side][at + 1]).sum();
            in_windows + (0..SHAPES).map(|at| WORTH[side].shapes[at] * shapes[at].len()).sum::<Score>()
        };
        let threat = if is_threatened { THREATENED } else { 0 };
        TEMPO * windows[0][0].min(32) + worth(&self.mine, 0) - worth(&self.theirs, 1) - threat
    }

    /// Calls `found` with each of `squares` and how promising a move it is.
    pub(super) fn rate(&self, squares: Bits<W>, mut found: impl FnMut(usize, i32)) {
        let mut urgency = [0; MOST_SQUARES];
        for (camp, weights) in [&self.mine, &self.theirs].into_iter().zip(&URGENCY) {
            for (windows, weight) in camp.holding[1..].iter().zip(weights.windows) {
                for (starts, stride) in windows.iter().zip(self.layout.strides) {
                    starts.squares().for_each(|start| (0..5).for_each(|at| urgency[start + at * stride] += weight));
                }
            }
            for (shape, weight) in self.shapes(camp).into_iter().zip(weights.shapes) {
                (shape & squares).squares().for_each(|square| urgency[square] += weight);
            }
        }
        for square in squares.squares() {
            let room: i32 =
                super::common(&self.mine.holding[0], &self.layout.through[square]).map(Bits::len).iter().sum();
            found(square, urgency[square] + ROOM * room);
        }
    }
}
