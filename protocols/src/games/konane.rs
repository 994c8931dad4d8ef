//! Konane: jump and capture on a full board, and the first with no move loses.

use crate::{
    BySide, Ending, Game, IllegalMove, IllegalSample, Mark, Move, Picture, PlayError, Position,
    RuleOption, Rules, Side, Square, Symmetry,
};

const FIRST_REMOVAL: RuleOption = RuleOption {
    key: "first_removal",
    values: &["classroom", "traditional"],
    help: "The corners that X may open with: (1 1) and (n n), or its own, (1 n) and (n 1).",
};
const DIRECTIONS: [(i32, i32); 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];

pub(super) struct Konane;

impl Game for Konane {
    fn name(&self) -> &'static str {
        "konane"
    }

    fn aliases(&self) -> &'static [&'static str] {
        &["kōnane", "hawaiian-checkers"]
    }

    fn board_sizes(&self) -> Vec<u8> {
        (4..=20).step_by(2).collect()
    }

    fn options(&self) -> &'static [RuleOption] {
        &[FIRST_REMOVAL]
    }

    fn rules_text(&self, rules: &Rules) -> Vec<String> {
        let n = rules.board();
        let [a, b, c, d] = first_removals(rules);
        vec![
            format!("The board is {n} by {n} and starts full: X stands where row + column is odd, and O elsewhere."),
            format!("X opens by removing the piece on {a}, {b}, {c} or {d}. O then removes a piece horizontally or vertically next to the gap."),
            "After that, a move jumps one's own piece over a horizontally or vertically adjacent enemy piece into the empty square behind it, and removes the piece jumped. The same piece may jump on in the same direction, and may stop after any jump.".to_owned(),
            "The first player with no legal move loses. There are no draws.".to_owned(),
            format!("A removal is written as its row and then its column, such as {a}. A jump is the square where it starts and the square where it ends, such as (1 2 3 2). Row 1 is at the bottom and column 1 on the left."),
        ]
    }

    fn start(&self, rules: &Rules) -> Box<dyn Position> {
        let mut picture = Picture::empty(rules.board(), rules.board());
        for square in Square::all(rules.board()) {
            let is_odd = (square.row + square.column) % 2 == 1;
            picture.set(
                square,
                Some(if is_odd { Side::First } else { Side::Second }),
            );
        }
        Box::new(Board {
            picture,
            to_move: Side::First,
            phase: Phase::FirstRemoval(first_removals(rules)),
            last: None,
        })
    }

    fn symmetries(&self) -> &'static [Symmetry] {
        &[
            Symmetry::None,
            Symmetry::HalfTurn,
            Symmetry::MirrorDiagonal,
            Symmetry::MirrorAntidiagonal,
        ]
    }

    /// The first four moves leave too few choices to vary a match.
    fn opening_length(&self) -> usize {
        6
    }

    fn describe_ending(&self, ending: &Ending, names: BySide<&str>, moves: u32) -> String {
        let winner = ending.winner.unwrap_or(Side::First);
        format!(
            "{} had no jump left after {}'s move {moves}",
            names[winner.other()],
            names[winner]
        )
    }
}

fn first_removals(rules: &Rules) -> [Square; 4] {
    let n = i32::from(rules.board());
    let [corner, far_corner] = match rules.option(FIRST_REMOVAL.key) {
        Some("traditional") => [(1, n), (n, 1)],
        _ => [(1, 1), (n, n)],
    };
    [(n / 2, n / 2 + 1), (n / 2 + 1, n / 2), corner, far_corner].map(Square::from)
}

#[derive(Clone, Copy)]
enum Phase {
    FirstRemoval([Square; 4]),
    SecondRemoval { gap: Square },
    Jumps,
}

#[derive(Clone)]
struct Board {
    picture: Picture,
    to_move: Side,
    phase: Phase,
    last: Option<Move>,
}

impl Board {
    fn removals(&self) -> Vec<Square> {
        match self.phase {
            Phase::FirstRemoval(squares) => squares.to_vec(),
            Phase::SecondRemoval { gap } => {
                let neighbours = DIRECTIONS.iter().map(|&direction| gap.step(direction, 1));
                neighbours
                    .filter(|square| square.is_on(self.picture.rows))
                    .collect()
            }
            Phase::Jumps => Vec::new(),
        }
    }

    fn jumps(&self) -> impl Iterator<Item = Move> {
        self.picture
            .squares_of(Some(self.to_move))
            .flat_map(move |from| {
                DIRECTIONS.into_iter().flat_map(move |direction| {
                    (1..)
                        .map(move |hops| {
                            (
                                from.step(direction, 2 * hops - 1),
                                from.step(direction, 2 * hops),
                            )
                        })
                        .take_while(|&(over, to)| self.holds_enemy(over) && self.is_empty(to))
                        .map(move |(_, to)| Move::jump(from, to))
                })
            })
    }

    fn holds_enemy(&self, square: Square) -> bool {
        self.picture.piece(square) == Some(self.to_move.other())
    }

    fn is_empty(&self, square: Square) -> bool {
        square.is_on(self.picture.rows) && self.picture.piece(square).is_none()
    }

    fn remove(&mut self, square: Square) -> Result<(), IllegalMove> {
        let allowed = self.removals();
        if allowed.is_empty() {
            return Err(IllegalMove(
                "a move after the two removals is a jump, with four coordinates".to_owned(),
            ));
        }
        if !allowed.contains(&square) {
            let choices: Vec<String> = allowed.iter().map(Square::to_string).collect();
            return Err(IllegalMove(format!(
                "the piece to remove must be one of {}",
                choices.join(", ")
            )));
        }
        self.picture.set(square, None);
        self.phase = match self.phase {
            Phase::FirstRemoval(_) => Phase::SecondRemoval { gap: square },
            _ => Phase::Jumps,
        };
        Ok(())
    }

    fn jump(&mut self, from: Square, to: Square) -> Result<(), IllegalMove> {
        if !matches!(self.phase, Phase::Jumps) {
            return Err(IllegalMove(
                "each player's first move is a removal, with two coordinates".to_owned(),
            ));
        }
        self.picture.require_on_board(from)?;
        self.picture.require_on_board(to)?;
        if self.picture.piece(from) != Some(self.to_move) {
            return Err(IllegalMove(format!(
                "{from} holds no {} piece",
                self.to_move.piece()
            )));
        }
        let (rows, columns) = (to.row - from.row, to.column - from.column);
        if (rows == 0) == (columns == 0) || (rows + columns) % 2 != 0 {
            return Err(IllegalMove(
                "a jump goes an even number of squares along one row or one column".to_owned(),
            ));
        }
        for (over, landing) in hops(from, to) {
            if !self.holds_enemy(over) {
                return Err(IllegalMove(format!(
                    "{over} holds no {} piece to jump",
                    self.to_move.other().piece()
                )));
            }
            if !self.is_empty(landing) {
                return Err(IllegalMove(format!("{landing} is not empty")));
            }
        }
        for (over, _) in hops(from, to) {
            self.picture.set(over, None);
        }
        self.picture.set(from, None);
        self.picture.set(to, Some(self.to_move));
        Ok(())
    }
}

/// The square passed over and the square landed on, for each hop of a straight jump.
fn hops(from: Square, to: Square) -> impl Iterator<Item = (Square, Square)> {
    let (rows, columns) = (to.row - from.row, to.column - from.column);
    let direction = (rows.signum(), columns.signum());
    (1..=(rows + columns).abs() / 2).map(move |hop| {
        (
            from.step(direction, 2 * hop - 1),
            from.step(direction, 2 * hop),
        )
    })
}

impl Position for Board {
    fn to_move(&self) -> Side {
        self.to_move
    }

    fn legal_moves(&self) -> Vec<Move> {
        match self.phase {
            Phase::Jumps => self.jumps().collect(),
            _ => self.removals().into_iter().map(Move::at).collect(),
        }
    }

    fn play(&mut self, played: &Move) -> Result<(), PlayError> {
        match (played.as_square(), played.as_jump()) {
            (Some(square), _) => self.remove(square)?,
            (_, Some((from, to))) => self.jump(from, to)?,
            _ => return Err(IllegalMove("a move has two or four coordinates".to_owned()).into()),
        }
        self.last = Some(played.clone());
        self.to_move = self.to_move.other();
        Ok(())
    }

    fn pass(&mut self) {
        self.last = None;
        self.to_move = self.to_move.other();
    }

    fn ending(&self) -> Option<Ending> {
        let is_stuck = matches!(self.phase, Phase::Jumps) && self.jumps().next().is_none();
        is_stuck.then(|| Ending {
            reason: "no-moves".to_owned(),
            winner: Some(self.to_move.other()),
            squares: Vec::new(),
            scores: None,
        })
    }

    fn picture(&self) -> Picture {
        let mut picture = self.picture.clone();
        let Some(last) = &self.last else {
            return picture;
        };
        picture.mark(last.as_square(), Mark::Captured);
        if let Some((from, to)) = last.as_jump() {
            picture.mark(hops(from, to).map(|(over, _)| over), Mark::Captured);
            picture.mark([from], Mark::From);
            picture.mark([to], Mark::Last);
        }
        picture
    }

    fn illegal_samples(&self) -> Vec<IllegalSample> {
        if !matches!(self.phase, Phase::Jumps) {
            return Vec::new();
        }
        let over_an_enemy: Vec<(Square, Square)> = (self.picture.squares_of(Some(self.to_move)))
            .flat_map(|from| DIRECTIONS.map(|direction| (from, direction)))
            .filter(|&(from, direction)| self.holds_enemy(from.step(direction, 1)))
            .map(|(from, direction)| (from, from.step(direction, 2)))
            .collect();
        let sample = |kind, lands_badly: &dyn Fn(Square) -> bool| {
            let &(from, to) = over_an_enemy.iter().find(|&&(_, to)| lands_badly(to))?;
            Some(IllegalSample {
                kind,
                played: Move::jump(from, to),
            })
        };
        let occupied = sample(IllegalSample::OCCUPIED, &|to| {
            self.picture.piece(to).is_some()
        });
        let off_board = sample(IllegalSample::OFF_BOARD, &|to| !to.is_on(self.picture.rows));
        occupied.into_iter().chain(off_board).collect()
    }

    fn duplicate(&self) -> Box<dyn Position> {
        Box::new(self.clone())
    }
}
