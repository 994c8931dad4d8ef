//! Squares and moves, as they are written. Whether a move is legal is each game's business.

use std::fmt;

use serde::{Deserialize, Serialize};

/// `(row column)`, counted from 1 with row 1 at the bottom. It may lie off the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "(i32, i32)", into = "(i32, i32)")]
pub struct Square {
    pub row: i32,
    pub column: i32,
}

impl Square {
    pub const fn new(row: i32, column: i32) -> Square {
        Square { row, column }
    }

    /// Every square of a board, row by row from the bottom left.
    pub fn all(board: u8) -> impl Iterator<Item = Square> {
        let size = i32::from(board);
        (1..=size).flat_map(move |row| (1..=size).map(move |column| Square::new(row, column)))
    }

    pub fn is_on(self, board: u8) -> bool {
        let lines = 1..=i32::from(board);
        lines.contains(&self.row) && lines.contains(&self.column)
    }

    /// This square's place in [`Square::all`], if it is on the board.
    pub fn index(self, board: u8) -> Option<usize> {
        self.is_on(board)
            .then(|| ((self.row - 1) * i32::from(board) + self.column - 1) as usize)
    }

    pub(crate) fn step(self, (rows, columns): (i32, i32), times: i32) -> Square {
        Square::new(self.row + rows * times, self.column + columns * times)
    }
}

impl From<(i32, i32)> for Square {
    fn from((row, column): (i32, i32)) -> Square {
        Square::new(row, column)
    }
}

impl From<Square> for (i32, i32) {
    fn from(square: Square) -> (i32, i32) {
        (square.row, square.column)
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({} {})", self.row, self.column)
    }
}

/// A move, legal or not. In JSON it is the list of its coordinates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "Vec<i32>", into = "Vec<i32>")]
pub enum Move {
    /// A piece is placed on this square, or removed from it.
    At(Square),
    /// A piece goes from the first square to the second.
    Jump(Square, Square),
}

impl Move {
    pub fn from_coordinates(coordinates: &[i32]) -> Option<Move> {
        match *coordinates {
            [row, column] => Some(Move::At(Square::new(row, column))),
            [r1, c1, r2, c2] => Some(Move::Jump(Square::new(r1, c1), Square::new(r2, c2))),
            _ => None,
        }
    }

    pub fn squares(self) -> impl Iterator<Item = Square> {
        let (first, second) = match self {
            Move::At(square) => (square, None),
            Move::Jump(from, to) => (from, Some(to)),
        };
        std::iter::once(first).chain(second)
    }

    pub(crate) fn write_coordinates(self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Move::At(at) => write!(f, "{} {}", at.row, at.column),
            Move::Jump(from, to) => {
                write!(f, "{} {} {} {}", from.row, from.column, to.row, to.column)
            }
        }
    }
}

impl TryFrom<Vec<i32>> for Move {
    type Error = &'static str;

    fn try_from(coordinates: Vec<i32>) -> Result<Move, Self::Error> {
        Move::from_coordinates(&coordinates).ok_or("a move has two or four coordinates")
    }
}

impl From<Move> for Vec<i32> {
    fn from(played: Move) -> Vec<i32> {
        played
            .squares()
            .flat_map(|square| [square.row, square.column])
            .collect()
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("(")?;
        self.write_coordinates(f)?;
        f.write_str(")")
    }
}
