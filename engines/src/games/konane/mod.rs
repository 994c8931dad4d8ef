//! Konane on bitboards, with the evaluation that `greedy` and `alphabeta` use.

mod expert;

use std::rc::Rc;

use referee_protocols::{Move, Position, Rules};

use super::bits::{Bits, square_at};
use crate::search::{Node, Score, WIN};

/// A Konane position on a board of at most `64 * W` squares.
#[derive(Clone)]
pub struct Konane<const W: usize> {
    layout: Rc<Layout<W>>,
    /// The pieces of the side to move.
    mine: Bits<W>,
    theirs: Bits<W>,
    /// How many pieces have left the board.
    gaps: i32,
}

/// What stays the same all game.
struct Layout<const W: usize> {
    board: u8,
    squares: Bits<W>,
    edge: Bits<W>,
    corners: Bits<W>,
    first_removals: Bits<W>,
    /// The squares with two more to their right, and those with two more to their left.
    room_right: Bits<W>,
    room_left: Bits<W>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Direction {
    Right,
    Left,
    Up,
    Down,
}

const DIRECTIONS: [Direction; 4] = [
    Direction::Right,
    Direction::Left,
    Direction::Up,
    Direction::Down,
];

/// A jump of so many hops that ends on `to`. With no hops, it is the removal of the piece there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Jump {
    to: u16,
    direction: Direction,
    hops: u8,
}

impl<const W: usize> Layout<W> {
    /// What one step adds to a square's number.
    fn stride(&self, direction: Direction) -> isize {
        let row = isize::from(self.board);
        [1, -1, row, -row][direction as usize]
    }

    /// Moves every square `steps` along. Those that pass the board's side come out wrongly on the
    /// other.
    #[inline(always)]
    fn ahead(&self, squares: Bits<W>, direction: Direction, steps: usize) -> Bits<W> {
        match direction {
            Direction::Right => squares << steps,
            Direction::Left => squares >> steps,
            Direction::Up => squares << (steps * usize::from(self.board)),
            Direction::Down => squares >> (steps * usize::from(self.board)),
        }
    }

    /// The squares from which one hop goes over a piece of `enemies` to a square of `empty`.
    #[inline(always)]
    fn takeoffs(&self, direction: Direction, enemies: Bits<W>, empty: Bits<W>) -> Bits<W> {
        let (back, room) = match direction {
            Direction::Right => (Direction::Left, self.room_right),
            Direction::Left => (Direction::Right, self.room_left),
            Direction::Up => (Direction::Down, self.squares),
            Direction::Down => (Direction::Up, self.squares),
        };
        room & self.ahead(enemies, back, 1) & self.ahead(empty, back, 2)
    }
}

impl<const W: usize> Konane<W> {
    pub fn new(rules: &Rules, position: &dyn Position) -> Self {
        let board = rules.board();
        let first_removals = rules.start().expect("Konane is built in").legal_moves();
        let is_outer = |line: i32| line == 1 || line == i32::from(board);
        let layout = Layout {
            board,
            squares: Bits::wherever(board, |_| true),
            edge: Bits::wherever(board, |square| {
                is_outer(square.row) || is_outer(square.column)
            }),
            corners: Bits::wherever(board, |square| {
                is_outer(square.row) && is_outer(square.column)
            }),
            first_removals: Bits::wherever(board, |square| {
                first_removals.contains(&Move::at(square))
            }),
            room_right: Bits::wherever(board, |square| square.column + 2 <= board.into()),
            room_left: Bits::wherever(board, |square| square.column > 2),
        };
        let pieces = Bits::pieces(position);
        let (mine, theirs) = (
            pieces[position.to_move()],
            pieces[position.to_move().other()],
        );
        let gaps = (layout.squares & !(mine | theirs)).len();
        Konane {
            layout: Rc::new(layout),
            mine,
            theirs,
            gaps,
        }
    }

    fn empty(&self) -> Bits<W> {
        self.layout.squares & !(self.mine | self.theirs)
    }

    fn is_opening(&self) -> bool {
        self.gaps < 2
    }

    fn removals(&self) -> Bits<W> {
        let Some(gap) = self.empty().first() else {
            return self.layout.first_removals;
        };
        let gap = square_at(gap, self.layout.board);
        Bits::wherever(self.layout.board, |next| {
            (next.row - gap.row).abs() + (next.column - gap.column).abs() == 1
        })
    }

    /// Calls `found` with the squares where `jumpers` can land, for each direction and number of
    /// hops.
    #[inline(always)]
    fn landings(
        &self,
        jumpers: Bits<W>,
        enemies: Bits<W>,
        mut found: impl FnMut(Bits<W>, Direction, u8),
    ) {
        for direction in DIRECTIONS {
            let takeoffs = self.layout.takeoffs(direction, enemies, self.empty());
            let (mut jumping, mut hops) = (jumpers & takeoffs, 1);
            while jumping.any() {
                let landed = self.layout.ahead(jumping, direction, 2);
                found(landed, direction, hops);
                (jumping, hops) = (landed & takeoffs, hops + 1);
            }
        }
    }

    fn for_each_move(&self, mut found: impl FnMut(Jump)) {
        let mut each = |squares: Bits<W>, direction, hops| {
            squares.squares().for_each(|to| {
                found(Jump {
                    to: to as u16,
                    direction,
                    hops,
                })
            });
        };
        if self.is_opening() {
            each(self.removals(), Direction::Right, 0);
        } else {
            self.landings(self.mine, self.theirs, each);
        }
    }

    fn count_jumps(&self, jumpers: Bits<W>, enemies: Bits<W>) -> i32 {
        let mut count = 0;
        self.landings(jumpers, enemies, |landed, _, _| count += landed.len());
        count
    }

    /// The square that a jump passed so many steps before its end.
    fn back_from(&self, jump: Jump, steps: u8) -> usize {
        usize::from(jump.to)
            .wrapping_add_signed(-self.layout.stride(jump.direction) * isize::from(steps))
    }
}

impl<const W: usize> Node for Konane<W> {
    type Move = Jump;

    fn moves(&self) -> Vec<Jump> {
        let mut moves = Vec::with_capacity(32);
        self.for_each_move(|jump| moves.push(jump));
        moves
    }

    #[inline]
    fn after(&self, jump: Jump) -> Self {
        let end = Bits::only(jump.to.into());
        let (mine, theirs) = if jump.hops == 0 {
            // The classroom's corners hold the opponent's pieces, so a removal may take either
            // side's.
            (self.mine & !end, self.theirs & !end)
        } else {
            let start = Bits::only(self.back_from(jump, 2 * jump.hops));
            let taken: Bits<W> = (0..jump.hops)
                .map(|hop| self.back_from(jump, 2 * hop + 1))
                .collect();
            (self.mine & !start | end, self.theirs & !taken)
        };
        let gaps = self.gaps + i32::from(jump.hops.max(1));
        Konane {
            layout: Rc::clone(&self.layout),
            mine: theirs,
            theirs: mine,
            gaps,
        }
    }

    fn result(&self) -> Option<Score> {
        let can_jump = |&direction| {
            (self.mine & self.layout.takeoffs(direction, self.theirs, self.empty())).any()
        };
        (!self.is_opening() && !DIRECTIONS.iter().any(can_jump)).then_some(-WIN)
    }

    /// Whoever runs out of moves loses, so this compares the numbers of moves, from -1000 to 1000.
    /// It takes their ratio, since a lead of two means more when few are left.
    fn evaluate(&self) -> Score {
        let mine = self.count_jumps(self.mine, self.theirs);
        let theirs = self.count_jumps(self.theirs, self.mine);
        1000 * (mine - theirs) / (mine + theirs).max(1)
    }

    fn written(&self, jump: Jump) -> Move {
        let square = |steps| square_at(self.back_from(jump, steps), self.layout.board);
        if jump.hops == 0 {
            Move::at(square(0))
        } else {
            Move::jump(square(2 * jump.hops), square(0))
        }
    }
}
