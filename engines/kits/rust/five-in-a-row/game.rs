//! The rules of five-in-a-row. Row 1 is at the bottom and column 1 on the left.

pub const NAME: &str = "five-in-a-row";
const DIRECTIONS: [(i32, i32); 4] = [(0, 1), (1, 0), (1, 1), (1, -1)];

/// `[row, column]`.
pub type Move = Vec<i32>;

#[derive(Clone)]
pub struct Game {
    pub size: i32,
    pub turn: char,
    /// With a border all round, so that no step falls off it.
    board: [[char; 22]; 22],
    exact_five: bool,
    has_five: bool,
}

impl Game {
    pub fn new(size: i32, rules: &str) -> Game {
        Game { size, turn: 'X', board: [['.'; 22]; 22], exact_five: rules.contains("exact_five=true"), has_five: false }
    }

    /// 'X', 'O' or '.'.
    pub fn piece(&self, row: i32, column: i32) -> char {
        self.board[row as usize][column as usize]
    }

    pub fn legal_moves(&self) -> Vec<Move> {
        let squares = (1..=self.size).flat_map(|row| (1..=self.size).map(move |column| vec![row, column]));
        squares.filter(|square| self.piece(square[0], square[1]) == '.').collect()
    }

    /// Plays a legal move.
    pub fn play(&mut self, played: &Move) {
        let (row, column) = (played[0], played[1]);
        self.board[row as usize][column as usize] = self.turn;
        for (up, right) in DIRECTIONS {
            let is_ours = |far: i32| self.piece(row + far * up, column + far * right) == self.turn;
            let run = |sign: i32| (1..).take_while(|far| is_ours(sign * far)).count();
            let length = 1 + run(1) + run(-1);
            self.has_five |= length == 5 || (length > 5 && !self.exact_five);
        }
        self.turn = if self.turn == 'X' { 'O' } else { 'X' };
    }

    /// Whether the last move won.
    pub fn is_won(&self) -> bool {
        self.has_five
    }
}
