//! A board as it is shown, which a terminal or a page can draw without knowing the game.

use std::fmt;

use referee_text::escape::printable;
use serde::Serialize;

use crate::{IllegalMove, Side, Square};

/// Why a square stands out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Mark {
    /// Part of the line that won.
    Winning,
    /// The last move took a piece from here.
    Captured,
    /// The last move started here.
    From,
    /// The last move ended here.
    Last,
    /// An illegal move named this square.
    Illegal,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    pub rows: u8,
    pub columns: u8,
    /// Whose piece stands on each square, row by row from the bottom left.
    pub pieces: Vec<Option<Side>>,
    /// Short texts to show on squares, such as a count of seeds or a king's `K`.
    pub labels: Vec<(Square, String)>,
    /// Only squares on the board. Where one has two marks, the later matters more.
    pub marks: Vec<(Square, Mark)>,
}

impl Picture {
    pub fn empty(rows: u8, columns: u8) -> Picture {
        Picture {
            rows,
            columns,
            pieces: vec![None; usize::from(rows) * usize::from(columns)],
            labels: Vec::new(),
            marks: Vec::new(),
        }
    }

    /// A square's place in `pieces`, if it is on the board.
    pub fn index(&self, Square { row, column }: Square) -> Option<usize> {
        let columns = i32::from(self.columns);
        let is_on = (1..=i32::from(self.rows)).contains(&row) && (1..=columns).contains(&column);
        is_on.then(|| ((row - 1) * columns + column - 1) as usize)
    }

    pub fn contains(&self, square: Square) -> bool {
        self.index(square).is_some()
    }

    /// Whose piece stands on a square. Nobody's stands off the board.
    pub fn piece(&self, square: Square) -> Option<Side> {
        self.pieces[self.index(square)?]
    }

    pub fn set(&mut self, square: Square, piece: Option<Side>) {
        if let Some(index) = self.index(square) {
            self.pieces[index] = piece;
        }
    }

    pub(crate) fn squares_of(&self, piece: Option<Side>) -> impl Iterator<Item = Square> {
        Square::all_in(self.rows, self.columns)
            .zip(&self.pieces)
            .filter_map(move |(square, &here)| (here == piece).then_some(square))
    }

    /// For the built-in games, whose boards are square.
    pub(crate) fn require_on_board(&self, square: Square) -> Result<(), IllegalMove> {
        if self.contains(square) {
            return Ok(());
        }
        Err(IllegalMove(format!(
            "{square} is off the board, whose rows and columns run from 1 to {}",
            self.rows
        )))
    }

    pub fn mark(&mut self, squares: impl IntoIterator<Item = Square>, mark: Mark) {
        for square in squares {
            if self.contains(square) {
                self.marks.push((square, mark));
            }
        }
    }

    fn text_at(&self, square: Square) -> String {
        match self.labels.iter().find(|(labelled, _)| *labelled == square) {
            Some((_, label)) => printable(label).into_owned(),
            None => self.piece(square).map_or('.', Side::piece).to_string(),
        }
    }

    fn brackets(&self, square: Square) -> (char, char) {
        match self
            .marks
            .iter()
            .rev()
            .find(|(marked, _)| *marked == square)
        {
            Some((_, Mark::Last)) => ('[', ']'),
            Some((_, Mark::From | Mark::Captured)) => ('(', ')'),
            Some((_, Mark::Winning)) => ('<', '>'),
            Some((_, Mark::Illegal)) => ('!', '!'),
            None => (' ', ' '),
        }
    }
}

/// Draws the board with row 1 at the bottom: `[X]` is the last move, `(.)` a square that it
/// emptied, `<X>` the winning line and `!X!` an illegal move. The last line has no newline.
impl fmt::Display for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let squares = Square::all_in(self.rows, self.columns);
        let width = squares
            .map(|square| self.text_at(square).chars().count())
            .max()
            .unwrap_or(1);
        let columns = 1..=i32::from(self.columns);
        for row in (1..=i32::from(self.rows)).rev() {
            let mut line = format!("{row:>2} ");
            for square in columns.clone().map(|column| Square::new(row, column)) {
                let (open, close) = self.brackets(square);
                line += &format!("{open}{:>width$}{close}", self.text_at(square));
            }
            writeln!(f, "{}", line.trim_end())?;
        }
        f.write_str("  ")?;
        columns
            .into_iter()
            .try_for_each(|column| write!(f, "{column:>0$}", width + 2))
    }
}
