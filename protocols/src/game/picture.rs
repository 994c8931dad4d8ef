//! A board as it is shown, which a terminal or a page can draw without knowing the game.

use std::fmt;

use serde::Serialize;

use crate::{Side, Square};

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
    /// The number of rows, and of columns.
    pub board: u8,
    /// What stands on each of [`Square::all`].
    pub pieces: Vec<Option<Side>>,
    /// Only squares on the board. Where one has two marks, the later matters more.
    pub marks: Vec<(Square, Mark)>,
}

impl Picture {
    pub(crate) fn empty(board: u8) -> Picture {
        Picture {
            board,
            pieces: vec![None; usize::from(board).pow(2)],
            marks: Vec::new(),
        }
    }

    /// Whose piece stands on a square. Nobody's stands off the board.
    pub fn piece(&self, square: Square) -> Option<Side> {
        self.pieces[square.index(self.board)?]
    }

    pub(crate) fn set(&mut self, square: Square, piece: Option<Side>) {
        if let Some(index) = square.index(self.board) {
            self.pieces[index] = piece;
        }
    }

    pub(crate) fn squares_of(&self, piece: Option<Side>) -> impl Iterator<Item = Square> {
        Square::all(self.board)
            .zip(&self.pieces)
            .filter_map(move |(square, &here)| (here == piece).then_some(square))
    }

    pub(crate) fn require_on_board(&self, square: Square) -> Result<(), String> {
        if square.is_on(self.board) {
            Ok(())
        } else {
            Err(format!(
                "{square} is off the board, whose rows and columns run from 1 to {}",
                self.board
            ))
        }
    }

    pub fn mark(&mut self, squares: impl IntoIterator<Item = Square>, mark: Mark) {
        let on_board = squares
            .into_iter()
            .filter(|square| square.is_on(self.board));
        self.marks.extend(on_board.map(|square| (square, mark)));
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

/// Draws the board with row 1 at the bottom: `[X]` is the last move, `(.)` a square that it emptied,
/// `<X>` the winning line and `!X!` an illegal move. The last line has no newline.
impl fmt::Display for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines = 1..=i32::from(self.board);
        for row in lines.clone().rev() {
            let mut line = format!("{row:>2} ");
            for square in lines.clone().map(|column| Square::new(row, column)) {
                let (open, close) = self.brackets(square);
                line.extend([open, self.piece(square).map_or('.', Side::piece), close]);
            }
            writeln!(f, "{}", line.trim_end())?;
        }
        f.write_str("  ")?;
        lines
            .into_iter()
            .try_for_each(|column| write!(f, "{column:>3}"))
    }
}
