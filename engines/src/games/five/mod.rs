//! Five-in-a-row on bitboards, with the evaluation that `greedy` and `alphabeta` use.
//!
//! A *window* is five squares in a line. It is *open* to a side while it holds none of the other
//! side's pieces. The game is won by filling a window, so a position is described by how full each
//! open window is.

mod analysis;
mod expert;
mod shapes;
mod threats;

use std::array;
use std::rc::Rc;

use referee_protocols::{Move, Position, Rules, Square};

use super::bits::{Bits, index_of, square_at};
use crate::search::{Node, Score, WIN};

/// What an open window with 0 to 4 pieces is worth to the side to move.
const WORTH_TO_MOVER: [Score; 5] = [0, 1, 8, 60, 5000];
/// The same for the side that waits. Its windows are worth less, since the mover can block one.
const WORTH_TO_WAITER: [Score; 5] = [0, 1, 6, 30, 150];

/// Along a row, up a column, and up the two diagonals.
const DIRECTIONS: [(i32, i32); 4] = [(0, 1), (1, 0), (1, 1), (1, -1)];

/// A set of windows: for each direction, their first squares.
type Windows<const W: usize> = [Bits<W>; 4];

/// A five-in-a-row position on a board of at most `64 * W` squares.
#[derive(Clone)]
pub struct FiveInARow<const W: usize> {
    layout: Rc<Layout<W>>,
    /// The side to move.
    mine: Player<W>,
    theirs: Player<W>,
    empty: Bits<W>,
    /// Whether the last move made five.
    is_lost: bool,
}

/// One side's pieces and windows.
#[derive(Clone, Copy)]
struct Player<const W: usize> {
    pieces: Bits<W>,
    /// Its open windows, by how many pieces they hold.
    holding: [Windows<W>; 5],
}

/// What stays the same all game.
struct Layout<const W: usize> {
    board: u8,
    /// What one step in each direction adds to a square's number.
    strides: [usize; 4],
    /// For each square, the windows that it lies in.
    through: Vec<Windows<W>>,
    /// For each square, the windows that a piece there spoils for its own side: with `exact_five`,
    /// those that it would stretch to six.
    spoiled: Vec<Windows<W>>,
    /// Whether the search also tries the squares that lie in no open window.
    tries_every_square: bool,
}

impl<const W: usize> Layout<W> {
    fn new(rules: &Rules) -> Self {
        let board = rules.board();
        // For each square, the windows that start so many steps before it.
        let starting = |steps_back: &[i32]| -> Vec<Windows<W>> {
            let starts = |square: Square, (rows, columns): (i32, i32)| {
                let along = |steps: i32| {
                    Square::new(square.row + rows * steps, square.column + columns * steps)
                };
                let fitting = steps_back
                    .iter()
                    .filter(|&&back| along(4 - back).is_on(board));
                fitting
                    .filter_map(|back| index_of(along(-back), board))
                    .collect()
            };
            Square::all(board)
                .map(|square| DIRECTIONS.map(|direction| starts(square, direction)))
                .collect()
        };
        Layout {
            board,
            strides: DIRECTIONS.map(|(rows, columns)| (rows * i32::from(board) + columns) as usize),
            through: starting(&[0, 1, 2, 3, 4]),
            spoiled: starting(if rules.is_on("exact_five") {
                &[-1, 5]
            } else {
                &[]
            }),
            tries_every_square: false,
        }
    }
}

impl<const W: usize> Player<W> {
    /// Adds a piece of its own, which makes every open window through it one fuller.
    #[inline(always)]
    fn with_piece(&self, square: usize, layout: &Layout<W>) -> Self {
        let (through, spoiled) = (&layout.through[square], &layout.spoiled[square]);
        let holding = array::from_fn(|count| {
            array::from_fn(|line| {
                let grown = if count > 0 {
                    self.holding[count - 1][line] & through[line]
                } else {
                    Bits::NONE
                };
                self.holding[count][line] & !(through[line] | spoiled[line]) | grown
            })
        });
        Player {
            pieces: self.pieces | Bits::only(square),
            holding,
        }
    }

    /// Closes the windows through an enemy piece.
    #[inline(always)]
    fn blocked_at(&self, square: usize, layout: &Layout<W>) -> Self {
        let through = &layout.through[square];
        let holding = array::from_fn(|count| {
            array::from_fn(|line| self.holding[count][line] & !through[line])
        });
        Player {
            pieces: self.pieces,
            holding,
        }
    }

    /// How many open windows hold `count` pieces.
    fn windows(&self, count: usize) -> i32 {
        self.holding[count].iter().map(|starts| starts.len()).sum()
    }
}

/// The windows that are in both sets.
fn common<const W: usize>(some: &Windows<W>, others: &Windows<W>) -> Windows<W> {
    array::from_fn(|line| some[line] & others[line])
}

fn union<const W: usize>(sets: [Bits<W>; 4]) -> Bits<W> {
    sets[0] | sets[1] | sets[2] | sets[3]
}

impl<const W: usize> FiveInARow<W> {
    /// Reads a game that is not over.
    pub fn new(rules: &Rules, position: &dyn Position) -> Self {
        let layout = Layout::new(rules);
        let mut bare = Player {
            pieces: Bits::NONE,
            holding: [[Bits::NONE; 4]; 5],
        };
        bare.holding[0] = array::from_fn(|line| {
            layout
                .through
                .iter()
                .fold(Bits::NONE, |all, some| all | some[line])
        });
        let player = |own: Bits<W>, enemy: Bits<W>| {
            let player = own
                .squares()
                .fold(bare, |player, square| player.with_piece(square, &layout));
            enemy
                .squares()
                .fold(player, |player, square| player.blocked_at(square, &layout))
        };
        let pieces = Bits::pieces(position);
        let (mine, theirs) = (
            pieces[position.to_move()],
            pieces[position.to_move().other()],
        );
        FiveInARow {
            mine: player(mine, theirs),
            theirs: player(theirs, mine),
            empty: Bits::wherever(layout.board, |_| true) & !(mine | theirs),
            is_lost: false,
            layout: Rc::new(layout),
        }
    }
}

impl<const W: usize> Node for FiveInARow<W> {
    /// The number of a square.
    type Move = usize;

    fn moves(&self) -> Vec<usize> {
        self.empty.squares().collect()
    }

    #[inline]
    fn after(&self, square: usize) -> Self {
        FiveInARow {
            layout: Rc::clone(&self.layout),
            mine: self.theirs.blocked_at(square, &self.layout),
            theirs: self.mine.with_piece(square, &self.layout),
            empty: self.empty & !Bits::only(square),
            is_lost: union(common(&self.mine.holding[4], &self.layout.through[square])).any(),
        }
    }

    fn result(&self) -> Option<Score> {
        if self.is_lost {
            Some(-WIN)
        } else {
            (!self.empty.any()).then_some(0)
        }
    }

    /// Adds up each side's open windows, the fuller ones counting for far more.
    fn evaluate(&self) -> Score {
        let lead = |count| {
            WORTH_TO_MOVER[count] * self.mine.windows(count)
                - WORTH_TO_WAITER[count] * self.theirs.windows(count)
        };
        (1..5).map(lead).sum::<Score>().clamp(-WIN / 2, WIN / 2)
    }

    fn written(&self, square: usize) -> Move {
        Move::at(square_at(square, self.layout.board))
    }
}
