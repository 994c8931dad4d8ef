//! `master`'s evaluation and move ordering, which both go by what a piece on each empty square
//! would make.

use super::threats::crossings;
use super::{FiveInARow, Player, union};
use crate::games::bits::Bits;
use crate::search::Score;

const SHAPES: usize = 12;

/// Weights for one side's open windows with one, two and three pieces, and for its
/// [`FiveInARow::shapes`]. They are fitted together to self-play and the shapes overlap, so one
/// weight alone means little.
struct Weights {
    windows: [i32; 3],
    shapes: [i32; SHAPES],
}

/// What each is worth to the side to move, and to the side that waits.
const WORTH: [Weights; 2] = [
    Weights {
        windows: [8, 18, 5],
        shapes: [13, 3, 0, -36, 7, 19, 225, 13, -4, 40, -1, 11],
    },
    Weights {
        windows: [7, 16, 62],
        shapes: [-19, 1, -1, 34, -3, 12, 73, 1, -3, 20, 2, 7],
    },
];
/// What having the move is worth, for each window that is still empty, up to [`AMPLE_ROOM`] of
/// them.
const TEMPO: Score = 1;
const AMPLE_ROOM: i32 = 32;
/// What it costs to be threatened with a chain of fours.
const THREATENED: Score = 39;

/// What each adds to a move's rating: as the mover's own, and as the opponent's to be blocked.
const RATING_WEIGHTS: [Weights; 2] = [
    Weights {
        windows: [62, 101, 92],
        shapes: [101, -13, -12, -10, 13, 79, 286, 88, 29, 83, 29, 64],
    },
    Weights {
        windows: [59, 123, 230],
        shapes: [33, 91, 13, -35, 27, 71, 36, 27, 18, 21, 27, 69],
    },
];
/// How much each window that is still empty adds to its squares' ratings.
const ROOM: i32 = 71;

impl<const W: usize> FiveInARow<W> {
    /// The empty squares on which a side would make each shape, or two shapes at once.
    ///
    /// An *open* two or three has room to become a four with both ends empty.
    #[inline(always)]
    fn shapes(&self, player: &Player<W>) -> [Bits<W>; SHAPES] {
        let four = self.layout.cover(&player.holding[3]);
        let three = self.layout.cover(&player.holding[2]);
        let open_three = self.layout.cover_open_ended(&player.holding[2], self.empty);
        let open_two = self.layout.cover_open_ended(&player.holding[1], self.empty);
        let mut shapes = [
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
        ];
        shapes.iter_mut().for_each(|squares| *squares &= self.empty);
        shapes
    }

    /// A guess at the score of a position with no four. `windows` counts each side's, by the pieces
    /// that they hold.
    #[inline]
    pub(super) fn estimate(&self, windows: &[[i32; 4]; 2], is_threatened: bool) -> Score {
        let worth = |player: &Player<W>, side: usize| -> Score {
            let shapes = self.shapes(player);
            let in_windows: Score = (0..3)
                .map(|at| WORTH[side].windows[at] * windows[side][at + 1])
                .sum();
            in_windows
                + (0..SHAPES)
                    .map(|at| WORTH[side].shapes[at] * shapes[at].len())
                    .sum::<Score>()
        };
        let threat = if is_threatened { THREATENED } else { 0 };
        TEMPO * windows[0][0].min(AMPLE_ROOM) + worth(&self.mine, 0)
            - worth(&self.theirs, 1)
            - threat
    }

    /// Calls `found` with each of `squares` and how promising a move it is.
    #[inline]
    pub(super) fn rate(&self, squares: Bits<W>, mut found: impl FnMut(usize, i32)) {
        let mut urgency = self.window_ratings();
        let urgency = urgency.as_flattened_mut();
        for (player, weights) in [&self.mine, &self.theirs].into_iter().zip(&RATING_WEIGHTS) {
            for (shape, weight) in self.shapes(player).into_iter().zip(weights.shapes) {
                (shape & squares)
                    .squares()
                    .for_each(|square| urgency[square] += weight as i16);
            }
        }
        squares
            .squares()
            .for_each(|square| found(square, urgency[square].into()));
    }

    /// For each square, the total weight of the open windows that it lies in.
    #[inline]
    fn window_ratings(&self) -> [[i16; 64]; W] {
        let mut urgency = [[0; 64]; W];
        for (line, stride) in self.layout.strides.into_iter().enumerate() {
            // Each window's weight is noted at its first square, after a margin that stands for the
            // squares below 0.
            let mut noted = [[[0; 64]; W]; 2];
            let noted = noted.as_flattened_mut().as_flattened_mut();
            let mut note = |starts: Bits<W>, weight| {
                starts
                    .squares()
                    .for_each(|at| noted[64 * W + at] = weight as i16)
            };
            note(self.mine.holding[0][line], ROOM);
            for (player, weights) in [&self.mine, &self.theirs].into_iter().zip(&RATING_WEIGHTS) {
                (1..4).for_each(|count| {
                    note(player.holding[count][line], weights.windows[count - 1])
                });
            }
            for steps in 0..5 {
                let behind = &noted[64 * W - steps * stride..][..64 * W];
                urgency
                    .as_flattened_mut()
                    .iter_mut()
                    .zip(behind)
                    .for_each(|(total, weight)| *total += weight);
            }
        }
        urgency
    }
}
