//! A board as it is shown, which a terminal or a page can draw without knowing the game.

use std::fmt;
use std::sync::Arc;

use referee_text::escape::printable;
use serde::Serialize;

use crate::{Cell, Drawing, Grid, IllegalMove, Side, Square};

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
    /// The last move changed it in another way.
    Changed,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    pub rows: u8,
    pub columns: u8,
    /// Whose piece stands on each square, row by row from the bottom left.
    pub pieces: Vec<Option<Side>>,
    /// A game file's own text for each square, in the same order. A built-in game has none.
    pub cells: Vec<Cell>,
    /// A game file's hints.
    pub drawing: Option<Arc<Drawing>>,
    /// Only squares on the board. Where one has two marks, the later matters more.
    pub marks: Vec<(Square, Mark)>,
}

impl Picture {
    pub fn empty(rows: u8, columns: u8) -> Picture {
        Picture {
            rows,
            columns,
            pieces: vec![None; usize::from(rows) * usize::from(columns)],
            cells: Vec::new(),
            drawing: None,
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

    /// Each cell's text, the top row first. In a built-in game it is `X`, `O` or nothing.
    pub fn texts(&self) -> Vec<Vec<String>> {
        let row = |row| {
            let squares = (1..=i32::from(self.columns)).map(|column| Square::new(row, column));
            squares
                .map(|square| self.text_at(square).unwrap_or_default())
                .collect()
        };
        (1..=i32::from(self.rows)).rev().map(row).collect()
    }

    /// Nothing for a place that has no cell.
    fn text_at(&self, square: Square) -> Option<String> {
        match self.cells.get(self.index(square)?) {
            Some(cell) => cell.as_deref().map(str::to_owned),
            None => Some(self.piece(square).map(Side::piece).into_iter().collect()),
        }
    }

    fn shown_at(&self, square: Square) -> String {
        match self.text_at(square).as_deref() {
            None => String::new(),
            Some("") => ".".to_owned(),
            Some(text) => printable(text).into_owned(),
        }
    }

    /// The rows' labels from the top, and the columns'. A game file's are its own, since only it
    /// knows how its moves are written.
    fn axes(&self) -> [Vec<String>; 2] {
        let shown = |labels: &[String]| {
            labels
                .iter()
                .map(|label| printable(label).into_owned())
                .collect()
        };
        match &self.drawing {
            Some(drawing) => [shown(&drawing.row_labels), shown(&drawing.column_labels)],
            None => [
                (1..=self.rows).rev().map(|row| row.to_string()).collect(),
                (1..=self.columns)
                    .map(|column| column.to_string())
                    .collect(),
            ],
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
            Some((_, Mark::From | Mark::Captured | Mark::Changed)) => ('(', ')'),
            Some((_, Mark::Winning)) => ('<', '>'),
            Some((_, Mark::Illegal)) => ('!', '!'),
            None => (' ', ' '),
        }
    }
}

/// Draws the board: `[X]` is the last move, `(.)` another square that it changed, `<X>` the winning
/// line and `!X!` an illegal move. The last line has no newline.
impl fmt::Display for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [row_labels, column_labels] = self.axes();
        let length = |text: &String| text.chars().count();
        let margin = row_labels.iter().map(length).fold(2, usize::max);
        let texts =
            Square::all_in(self.rows, self.columns).map(|square| length(&self.shown_at(square)));
        // A label has the room of its cell's brackets too.
        let labels = column_labels
            .iter()
            .map(|label| length(label).saturating_sub(1));
        let mut width = texts.chain(labels).fold(1, usize::max);
        let is_hex = self
            .drawing
            .as_ref()
            .is_some_and(|drawing| drawing.grid == Grid::Hex);
        let mut slant = 0;
        if is_hex {
            width = width.next_multiple_of(2);
            slant = width / 2 + 1;
        }

        let mut lines = Vec::new();
        for (index, row) in (1..=i32::from(self.rows)).rev().enumerate() {
            let label = row_labels.get(index).map_or("", String::as_str);
            let mut line = format!("{label:>0$} ", margin + index * slant);
            for square in (1..=i32::from(self.columns)).map(|column| Square::new(row, column)) {
                let (open, close) = self.brackets(square);
                line += &format!(
                    "{:>1$}{close}",
                    format!("{open}{}", self.shown_at(square)),
                    width + 1
                );
            }
            lines.push(line);
        }
        if !column_labels.is_empty() {
            let labels = column_labels
                .iter()
                .map(|label| format!("{label:>0$}", width + 2));
            let indent = " ".repeat(margin + usize::from(self.rows) * slant);
            lines.push(indent + &labels.collect::<String>());
        }
        let lines: Vec<&str> = lines.iter().map(|line| line.trim_end()).collect();
        f.write_str(&lines.join("\n"))
    }
}
