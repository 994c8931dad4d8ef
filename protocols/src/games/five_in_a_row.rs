//! Five-in-a-row: take turns to place a piece, and the first to line up five wins.

use crate::{
    BySide, Ending, Game, IllegalMove, IllegalSample, Mark, Move, Picture, PlayError, Position,
    RuleOption, Rules, Side, Square, Symmetry,
};

const ILLEGAL_MOVES: RuleOption = RuleOption {
    key: "illegal_moves",
    values: &["called", "strict"],
    help: "Whether an illegal move loses only if the opponent calls it, or at once.",
};
const EXACT_FIVE: RuleOption = RuleOption {
    key: "exact_five",
    values: &["false", "true"],
    help: "Whether six or more in a row fail to win.",
};
const DIRECTIONS: [(i32, i32); 4] = [(0, 1), (1, 0), (1, 1), (1, -1)];
/// Openings keep to this many middle rows and columns, so that their pieces matter on a large
/// board.
const OPENING_AREA: i32 = 8;

pub(super) struct FiveInARow;

impl Game for FiveInARow {
    fn name(&self) -> &'static str {
        "five-in-a-row"
    }

    fn aliases(&self) -> &'static [&'static str] {
        &["gomoku", "5-in-a-row"]
    }

    fn board_sizes(&self) -> Vec<u8> {
        (5..=20).collect()
    }

    fn options(&self) -> &'static [RuleOption] {
        &[ILLEGAL_MOVES, EXACT_FIVE]
    }

    fn rules_text(&self, rules: &Rules) -> Vec<String> {
        let n = rules.board();
        let longer = if rules.is_on(EXACT_FIVE.key) {
            "do not win"
        } else {
            "win too"
        };
        vec![
            format!(
                "The board is {n} by {n} and starts empty. X moves first, and the players take turns to put a piece on any empty square."
            ),
            format!(
                "Five of one's pieces in a row, a column or a diagonal win. Six or more {longer}. A full board with no five is a draw."
            ),
            format!(
                "A move is written as its row and then its column, such as (4 5). Row 1 is at the bottom and column 1 on the left, so the lower right corner is (1 {n})."
            ),
        ]
    }

    fn start(&self, rules: &Rules) -> Box<dyn Position> {
        Box::new(Board {
            picture: Picture::empty(rules.board(), rules.board()),
            exact_five: rules.is_on(EXACT_FIVE.key),
            uncalled_turn_limit: uncalled_turn_limit(rules),
            to_move: Side::First,
            last: None,
            five: Vec::new(),
        })
    }

    fn max_turns(&self, rules: &Rules) -> u32 {
        uncalled_turn_limit(rules).unwrap_or(self.longest_game(rules.board()))
    }

    fn symmetries(&self) -> &'static [Symmetry] {
        &Symmetry::ALL
    }

    fn describe_ending(&self, ending: &Ending, names: BySide<&str>, moves: u32) -> String {
        match (ending.winner, ending.squares.as_slice()) {
            (Some(winner), line @ [from, .., to]) => {
                let length = match line.len() {
                    5 => "five".to_owned(),
                    more => format!("{more} in a row"),
                };
                format!(
                    "{} made {length} from {from} to {to} on move {moves}",
                    names[winner]
                )
            }
            _ => {
                format!("The board was full after {moves} moves with no five, so the game is drawn")
            }
        }
    }
}

fn uncalled_turn_limit(rules: &Rules) -> Option<u32> {
    (rules.option(ILLEGAL_MOVES.key) == Some("called")).then(|| 2 * u32::from(rules.board()).pow(2))
}

#[derive(Clone)]
struct Board {
    picture: Picture,
    exact_five: bool,
    uncalled_turn_limit: Option<u32>,
    to_move: Side,
    last: Option<Square>,
    /// The winning line, once there is one.
    five: Vec<Square>,
}

impl Board {
    /// The line that the piece on `square` wins with, or an empty one.
    fn five_through(&self, square: Square) -> Vec<Square> {
        let owner = self.picture.piece(square);
        let reach = |direction: (i32, i32), sign: i32| {
            (1..)
                .take_while(|&far| self.picture.piece(square.step(direction, sign * far)) == owner)
                .count() as i32
        };
        for direction in DIRECTIONS {
            let (behind, ahead) = (reach(direction, -1), reach(direction, 1));
            let length = behind + 1 + ahead;
            if length == 5 || (length > 5 && !self.exact_five) {
                return (-behind..=ahead)
                    .map(|far| square.step(direction, far))
                    .collect();
            }
        }
        Vec::new()
    }
}

impl Position for Board {
    fn to_move(&self) -> Side {
        self.to_move
    }

    fn legal_moves(&self) -> Vec<Move> {
        if !self.five.is_empty() {
            return Vec::new();
        }
        self.picture.squares_of(None).map(Move::at).collect()
    }

    fn play(&mut self, played: &Move) -> Result<(), PlayError> {
        let Some(square) = played.as_square() else {
            return Err(IllegalMove("a move has two coordinates, not four".to_owned()).into());
        };
        if !self.five.is_empty() {
            return Err(IllegalMove("the game is over".to_owned()).into());
        }
        self.picture.require_on_board(square)?;
        if self.picture.piece(square).is_some() {
            return Err(IllegalMove(format!("{square} is already taken")).into());
        }
        self.picture.set(square, Some(self.to_move));
        self.five = self.five_through(square);
        self.last = Some(square);
        self.to_move = self.to_move.other();
        Ok(())
    }

    fn has_shape(&self, played: &Move) -> bool {
        played.as_square().is_some()
    }

    fn uncalled_turn_limit(&self) -> Option<u32> {
        self.uncalled_turn_limit
    }

    fn pass(&mut self) {
        self.last = None;
        self.to_move = self.to_move.other();
    }

    fn ending(&self) -> Option<Ending> {
        let (reason, winner) = match self.five.first() {
            Some(&square) => ("five", self.picture.piece(square)),
            None if self.picture.pieces.contains(&None) => return None,
            None => ("board-full", None),
        };
        Some(Ending {
            reason: reason.to_owned(),
            winner,
            squares: self.five.clone(),
            scores: None,
        })
    }

    fn picture(&self) -> Picture {
        let mut picture = self.picture.clone();
        picture.mark(self.five.iter().copied(), Mark::Winning);
        picture.mark(self.last, Mark::Last);
        picture
    }

    fn illegal_samples(&self) -> Vec<IllegalSample> {
        let beyond = Square::new(i32::from(self.picture.rows) + 1, 1);
        let taken = self.picture.squares_of(Some(self.to_move.other())).next();
        let sample = |kind, square| IllegalSample {
            kind,
            played: Move::at(square),
        };
        let occupied = taken.map(|square| sample(IllegalSample::OCCUPIED, square));
        occupied
            .into_iter()
            .chain([sample(IllegalSample::OFF_BOARD, beyond)])
            .collect()
    }

    fn opening_moves(&self) -> Vec<Move> {
        let margin = (i32::from(self.picture.rows) - OPENING_AREA).max(0) / 2;
        let middle = margin + 1..=margin + OPENING_AREA;
        let is_central =
            |square: Square| middle.contains(&square.row) && middle.contains(&square.column);
        let mut moves = self.legal_moves();
        moves.retain(|played| played.squares().all(is_central));
        moves
    }

    fn duplicate(&self) -> Box<dyn Position> {
        Box::new(self.clone())
    }
}
