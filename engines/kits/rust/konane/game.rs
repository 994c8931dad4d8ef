//! The rules of Konane. Row 1 is at the bottom and column 1 on the left.

pub const NAME: &str = "konane";
const DIRECTIONS: [(i32, i32); 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];

/// `[row, column]` removes a piece, and `[r1, c1, r2, c2]` jumps.
pub type Move = Vec<i32>;

#[derive(Clone)]
pub struct Game {
    pub size: i32,
    pub turn: char,
    /// With a border all round, so that no step falls off it.
    board: [[char; 22]; 22],
    /// The pieces that may be removed now. There are none after the second move.
    removals: Vec<Move>,
}

impl Game {
    pub fn new(size: i32, rules: &str) -> Game {
        let half = size / 2;
        let corner = if rules.contains("first_removal=traditional") { size } else { 1 };
        let removals = vec![vec![half, half + 1], vec![half + 1, half], vec![1, corner], vec![size, size + 1 - corner]];
        let mut game = Game { size, turn: 'X', board: [['#'; 22]; 22], removals };
        for (row, column) in squares(size) {
            game.put(row, column, if (row + column) % 2 == 1 { 'X' } else { 'O' });
        }
        game
    }

    /// 'X', 'O' or '.', and '#' on the border.
    pub fn piece(&self, row: i32, column: i32) -> char {
        self.board[row as usize][column as usize]
    }

    fn put(&mut self, row: i32, column: i32, piece: char) {
        self.board[row as usize][column as usize] = piece;
    }

    pub fn enemy(&self) -> char {
        if self.turn == 'X' { 'O' } else { 'X' }
    }

    pub fn legal_moves(&self) -> Vec<Move> {
        if !self.removals.is_empty() {
            return self.removals.clone();
        }
        let mut moves = Vec::new();
        for (row, column) in squares(self.size).filter(|&(row, column)| self.piece(row, column) == self.turn) {
            for (up, right) in DIRECTIONS {
                // Each place where the piece could stop is a move.
                let (mut r, mut c) = (row, column);
                while self.piece(r + up, c + right) == self.enemy() && self.piece(r + 2 * up, c + 2 * right) == '.' {
                    (r, c) = (r + 2 * up, c + 2 * right);
                    moves.push(vec![row, column, r, c]);
                }
            }
        }
        moves
    }

    /// Plays a legal move.
    pub fn play(&mut self, played: &Move) {
        let (r1, c1) = (played[0], played[1]);
        self.put(r1, c1, '.');
        self.removals.clear();
        if let [_, _, r2, c2] = played[..] {
            for r in r1.min(r2)..=r1.max(r2) {
                (c1.min(c2)..=c1.max(c2)).for_each(|c| self.put(r, c, '.'));
            }
            self.put(r2, c2, self.turn);
        } else if self.turn == 'X' {
            let around = DIRECTIONS.iter().map(|(up, right)| vec![r1 + up, c1 + right]);
            self.removals = around.filter(|square| self.piece(square[0], square[1]) != '#').collect();
        }
        self.turn = self.enemy();
    }

    /// Whether the last move won.
    pub fn is_won(&self) -> bool {
        self.legal_moves().is_empty()
    }
}

fn squares(size: i32) -> impl Iterator<Item = (i32, i32)> {
    (1..=size).flat_map(move |row| (1..=size).map(move |column| (row, column)))
}
