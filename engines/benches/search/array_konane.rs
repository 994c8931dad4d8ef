//! The baseline: Konane on an 8×8 array, as a first course would write it, with `alphabeta`'s
//! evaluation.

use referee_engines::search::{Node, Score, WIN};
use referee_protocols::{Move, Position, Side, Square};

const SIZE: usize = 8;

/// A position after the two removals.
#[derive(Clone)]
pub(crate) struct ArrayKonane {
    pieces: [[Option<Side>; SIZE]; SIZE],
    to_move: Side,
}

impl ArrayKonane {
    pub(crate) fn new(position: &dyn Position) -> ArrayKonane {
        let mut board = ArrayKonane {
            pieces: [[None; SIZE]; SIZE],
            to_move: position.to_move(),
        };
        let picture = position.picture();
        Square::all(SIZE as u8).for_each(|square| board.set(square, picture.piece(square)));
        board
    }

    fn set(&mut self, square: Square, piece: Option<Side>) {
        self.pieces[square.row as usize - 1][square.column as usize - 1] = piece;
    }

    fn holds(&self, square: Square, piece: Option<Side>) -> bool {
        let row = self.pieces.get((square.row - 1) as usize);
        row.and_then(|row| row.get((square.column - 1) as usize)) == Some(&piece)
    }

    /// Lists a side's jumps, and stops looking once it has `enough`.
    fn jumps(&self, side: Side, enough: usize) -> Vec<(Square, Square)> {
        let mut jumps = Vec::new();
        for (row, pieces) in (1..).zip(&self.pieces) {
            for (column, _) in (1..).zip(pieces).filter(|(_, piece)| **piece == Some(side)) {
                for (rows, columns) in [(0, 1), (0, -1), (1, 0), (-1, 0)] {
                    let along =
                        |steps: i32| Square::new(row + rows * steps, column + columns * steps);
                    let mut steps = 2;
                    while self.holds(along(steps - 1), Some(side.other()))
                        && self.holds(along(steps), None)
                    {
                        jumps.push((along(0), along(steps)));
                        steps += 2;
                    }
                }
                if jumps.len() >= enough {
                    return jumps;
                }
            }
        }
        jumps
    }
}

impl Node for ArrayKonane {
    type Move = (Square, Square);

    fn moves(&self) -> Vec<(Square, Square)> {
        self.jumps(self.to_move, usize::MAX)
    }

    fn after(&self, (from, to): (Square, Square)) -> ArrayKonane {
        let mut next = ArrayKonane {
            to_move: self.to_move.other(),
            ..*self
        };
        for row in from.row.min(to.row)..=from.row.max(to.row) {
            for column in from.column.min(to.column)..=from.column.max(to.column) {
                next.set(Square::new(row, column), None);
            }
        }
        next.set(to, Some(self.to_move));
        next
    }

    fn result(&self) -> Option<Score> {
        self.jumps(self.to_move, 1).is_empty().then_some(-WIN)
    }

    fn evaluate(&self) -> Score {
        let [mine, theirs] = [self.to_move, self.to_move.other()]
            .map(|side| self.jumps(side, usize::MAX).len() as Score);
        1000 * (mine - theirs) / (mine + theirs).max(1)
    }

    fn written(&self, (from, to): (Square, Square)) -> Move {
        Move::jump(from, to)
    }
}
