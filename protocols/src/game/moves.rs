//! Squares and moves, as they are written. Each game decides which moves are legal.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize, Serializer};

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

    /// Every square of a square board, row by row from the bottom left.
    pub fn all(board: u8) -> impl Iterator<Item = Square> {
        Square::all_in(board, board)
    }

    pub(crate) fn all_in(rows: u8, columns: u8) -> impl Iterator<Item = Square> {
        (1..=i32::from(rows)).flat_map(move |row| {
            (1..=i32::from(columns)).map(move |column| Square::new(row, column))
        })
    }

    pub fn is_on(self, board: u8) -> bool {
        let lines = 1..=i32::from(board);
        lines.contains(&self.row) && lines.contains(&self.column)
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

/// One item of a move.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Part {
    Number(i32),
    /// In lower case, such as `pass`.
    Word(Arc<str>),
}

/// A move, legal or not: a short list of numbers and words. In JSON it is that list.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "Vec<Part>")]
pub struct Move(Storage);

/// A tournament holds millions of moves, so the usual ones need no allocation.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Storage {
    Numbers { length: u8, numbers: [i32; 4] },
    Other(Arc<[Part]>),
}

impl Move {
    pub const MAX_PARTS: usize = 32;

    /// `None` for an empty list, or one that is too long.
    pub fn new(parts: &[Part]) -> Option<Move> {
        if !(1..=Move::MAX_PARTS).contains(&parts.len()) {
            return None;
        }
        let mut numbers = [0; 4];
        for (index, part) in parts.iter().enumerate() {
            match (part, numbers.get_mut(index)) {
                (Part::Number(number), Some(slot)) => *slot = *number,
                _ => return Some(Move(Storage::Other(parts.into()))),
            }
        }
        Some(Move(Storage::Numbers {
            length: parts.len() as u8,
            numbers,
        }))
    }

    /// A piece is placed on this square, or removed from it.
    pub fn at(square: Square) -> Move {
        Move(Storage::Numbers {
            length: 2,
            numbers: [square.row, square.column, 0, 0],
        })
    }

    pub fn jump(from: Square, to: Square) -> Move {
        Move(Storage::Numbers {
            length: 4,
            numbers: [from.row, from.column, to.row, to.column],
        })
    }

    /// A move of one square or of two.
    pub fn from_coordinates(coordinates: &[i32]) -> Option<Move> {
        match *coordinates {
            [row, column] => Some(Move::at(Square::new(row, column))),
            [r1, c1, r2, c2] => Some(Move::jump(Square::new(r1, c1), Square::new(r2, c2))),
            _ => None,
        }
    }

    pub fn parts(&self) -> impl Iterator<Item = Part> {
        let others: &[Part] = match &self.0 {
            Storage::Numbers { .. } => &[],
            Storage::Other(parts) => parts,
        };
        self.short_numbers()
            .iter()
            .copied()
            .map(Part::Number)
            .chain(others.iter().cloned())
    }

    pub fn as_square(&self) -> Option<Square> {
        let &[row, column] = self.short_numbers() else {
            return None;
        };
        Some(Square::new(row, column))
    }

    pub fn as_jump(&self) -> Option<(Square, Square)> {
        let &[r1, c1, r2, c2] = self.short_numbers() else {
            return None;
        };
        Some((Square::new(r1, c1), Square::new(r2, c2)))
    }

    /// The square of a move with two numbers, or both of one with four.
    pub fn squares(&self) -> impl Iterator<Item = Square> + use<> {
        let jump = self.as_jump().into_iter().flat_map(|(from, to)| [from, to]);
        self.as_square().into_iter().chain(jump)
    }

    /// The parts, with a space between them and no brackets.
    pub(crate) fn write_parts(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.parts().enumerate().try_for_each(|(index, part)| {
            let space = if index == 0 { "" } else { " " };
            match part {
                Part::Number(number) => write!(f, "{space}{number}"),
                Part::Word(word) => write!(f, "{space}{word}"),
            }
        })
    }

    fn short_numbers(&self) -> &[i32] {
        match &self.0 {
            Storage::Numbers { length, numbers } => &numbers[..usize::from(*length)],
            Storage::Other(_) => &[],
        }
    }
}

impl Part {
    const MAX_WORD_LENGTH: usize = 16;

    /// A word is a few letters, digits and hyphens, with a letter first. Case does not matter.
    pub fn word(text: &[u8]) -> Option<Part> {
        let is_word = text.len() <= Part::MAX_WORD_LENGTH
            && text.first().is_some_and(u8::is_ascii_alphabetic)
            && text
                .iter()
                .all(|&byte| byte.is_ascii_alphanumeric() || byte == b'-');
        is_word.then(|| Part::Word(String::from_utf8_lossy(text).to_lowercase().into()))
    }
}

impl TryFrom<Vec<Part>> for Move {
    type Error = &'static str;

    fn try_from(parts: Vec<Part>) -> Result<Move, Self::Error> {
        let is_valid = |part: &Part| match part {
            Part::Number(_) => true,
            Part::Word(word) => Part::word(word.as_bytes()).as_ref() == Some(part),
        };
        Move::new(&parts)
            .filter(|_| parts.iter().all(is_valid))
            .ok_or("a move is a list of 1 to 32 numbers or short lower-case words")
    }
}

impl Serialize for Move {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.parts())
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("(")?;
        self.write_parts(f)?;
        f.write_str(")")
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
