//! The baseline: Konane on an 8×8 array, as a first course would write it, with `alphabeta`'s evaluation.

use referee_engines::builtin::{Node, Score, WIN};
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
        let mut board = ArrayKonane { pieces: [[None; SIZE]; SIZE], to_move: position.to_move() };
        let picture = position.picture();
        Square::all(SIZE as u8).for_each(|square| board.set(square, picture.piece(square)));
        board
    }

    fn set(&mut self, square: Square, piece: Option<Side>) {
        self.pieces[square.row as usize - 1][square.column as usize - 1] = piece;
    }

    fn holds(&self, square: Square, piece: Option<Side>) -> bool {
        square.is_on(SIZE as u8) && self.pieces[square.row as usize - 1][square.column as usize - 1] == piece
    }

    fn jumps(&self, side: Side) -> Vec<(Square, Square)> {
        let mut jumps = Vec::new();
        for from in Square::all(SIZE as u8).filter(|&square| self.holds(square, Some(side))) {
            for (rows, columns) in [(0, 1), (0, -1), (1, 0), (-1, 0)] {
                let along = |steps: i32| Square::new(from.row + rows * steps, from.column + columns * steps);
                let mut steps = 2;
                while self.holds(along(steps - 1), Some(side.other())) && self.holds(along(steps), None) {
                    jumps.push((from, along(steps)));
                    steps += 2;
                }
            }
        }
        jumps
    }
}

impl Node for ArrayKonane {
    type Move = (Square, Square);

    fn moves(&self) -> Vec<(Square, Square)> {
        self.jumps(self.to_move)
    }

    fn after(&self, (from, to): (Square, Square)) -> ArrayKonane {
        let mut next = ArrayKonane { to_move: self.to_move.other(), ..*self };
        for row in from.row.min(to.row)..=from.row.max(to.row) {
            for column in from.column.min(to.column)..=from.column.max(to.column) {
                next.set(Square::new(row, column), None);
            }
        }
        next.set(to, Some(self.to_move));
        next
    }

    fn result(&self) -> Option<Score> {
        self.moves().is_empty().then_some(-WIN)
    }

    fn evaluate(&self) -> Score {
        let [mine, theirs] = [self.to_move, self.to_move.other()].map(|side| self.jumps(side).len() as Score);
        1000 * (mine - theirs) / (mine + theirs).max(1)
    }

    fn written(&self, (from, to): (Square, Square)) -> Move {
        Move::Jump(from, to)
    }
}
