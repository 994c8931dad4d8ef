//! A game file's board: a rectangle of short texts, and the hints for drawing them.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Mark, Picture, Side, Square};

/// A cell's text, which may be empty. `None` is a place that has no cell.
pub type Cell = Option<Arc<str>>;

/// In JSON it is a list of rows, the top one first. A game with no board has no rows.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Vec<Vec<Cell>>", into = "Vec<Vec<Cell>>")]
pub struct Board {
    rows: u8,
    columns: u8,
    /// In the order of a [`Picture`]: row by row from the bottom left.
    cells: Vec<Cell>,
}

/// The cells that a move changed: each new text, with its places in a [`Picture`].
pub type Changes = Vec<(Cell, Vec<u16>)>;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Drawing {
    pub grid: Grid,
    pub pieces: Vec<Piece>,
    /// The top one first. None, or one for each row.
    pub row_labels: Vec<String>,
    pub column_labels: Vec<String>,
    /// None, or one for each side's discs.
    pub colours: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Grid {
    #[default]
    Squares,
    Checkered,
    /// A rhombus, each row half a cell to the right of the one above.
    Hex,
    /// The cells are where lines cross.
    Lines,
    /// Each cell holds a count.
    Pits,
}

/// A cell with this text is drawn as one side's disc.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Piece {
    pub text: String,
    pub owner: Side,
    /// Written on the disc.
    pub label: String,
}

impl Drawing {
    fn owner(&self, cell: &Cell) -> Option<Side> {
        let text = cell.as_deref()?;
        let piece = self.pieces.iter().find(|piece| piece.text == text)?;
        Some(piece.owner)
    }
}

impl Board {
    pub fn size(&self) -> (u8, u8) {
        (self.rows, self.columns)
    }

    pub fn changes_from(&self, before: &Board) -> Changes {
        let mut changes = Changes::new();
        let pairs = (0..).zip(self.cells.iter().zip(&before.cells));
        for (place, (cell, _)) in pairs.filter(|(_, (is, was))| is != was) {
            match changes.iter_mut().find(|(text, _)| text == cell) {
                Some((_, places)) => places.push(place),
                None => changes.push((cell.clone(), vec![place])),
            }
        }
        changes
    }

    pub fn changed(&self, changes: &Changes) -> Board {
        let mut board = self.clone();
        for (text, places) in changes {
            for &place in places {
                if let Some(cell) = board.cells.get_mut(usize::from(place)) {
                    cell.clone_from(text);
                }
            }
        }
        board
    }

    /// `last` is the side that has just moved, and the board before it did.
    pub fn picture(&self, drawing: &Arc<Drawing>, last: Option<(Side, &Board)>) -> Picture {
        Picture {
            pieces: self.cells.iter().map(|cell| drawing.owner(cell)).collect(),
            cells: self.cells.clone(),
            drawing: Some(drawing.clone()),
            marks: last.map_or(Vec::new(), |(mover, before)| {
                self.marks(drawing, mover, before)
            }),
            ..Picture::empty(self.rows, self.columns)
        }
    }

    /// Every cell that changed is marked. Where that shows what was placed, moved or taken, the
    /// mark says so.
    fn marks(&self, drawing: &Drawing, mover: Side, before: &Board) -> Vec<(Square, Mark)> {
        let squares =
            Square::all_in(self.rows, self.columns).zip(before.cells.iter().zip(&self.cells));
        let changed = squares.filter(|(_, (was, is))| was != is);
        let changed: Vec<_> = changed
            .map(|(square, (was, is))| (square, drawing.owner(was), drawing.owner(is)))
            .collect();
        let only = |is_wanted: &dyn Fn(Option<Side>, Option<Side>) -> bool| {
            let mut found = changed.iter().filter(|&&(_, was, is)| is_wanted(was, is));
            found
                .next()
                .filter(|_| found.next().is_none())
                .map(|&(square, ..)| square)
        };
        let own = Some(mover);
        let last = only(&|was, is| was.is_none() && is == own).or_else(|| only(&|_, is| is == own));
        let from = only(&|was, is| was == own && is.is_none()).filter(|_| last.is_some());
        let mark = |&(square, was, is): &(Square, Option<Side>, Option<Side>)| match (was, is) {
            _ if last == Some(square) => (square, Mark::Last),
            _ if from == Some(square) => (square, Mark::From),
            (Some(_), None) => (square, Mark::Captured),
            _ => (square, Mark::Changed),
        };
        changed.iter().map(mark).collect()
    }
}

impl TryFrom<Vec<Vec<Cell>>> for Board {
    type Error = &'static str;

    fn try_from(rows: Vec<Vec<Cell>>) -> Result<Board, Self::Error> {
        let width = rows.first().map_or(0, Vec::len);
        match (u8::try_from(rows.len()), u8::try_from(width)) {
            (_, Ok(0)) => Ok(Board::default()),
            (Ok(height), Ok(columns)) if rows.iter().all(|row| row.len() == width) => Ok(Board {
                rows: height,
                columns,
                cells: rows.into_iter().rev().flatten().collect(),
            }),
            _ => Err("a board is a rectangle of at most 255 rows and columns"),
        }
    }
}

impl From<Board> for Vec<Vec<Cell>> {
    fn from(board: Board) -> Vec<Vec<Cell>> {
        let rows = board.cells.chunks(usize::from(board.columns).max(1));
        rows.rev().map(<[Cell]>::to_vec).collect()
    }
}
