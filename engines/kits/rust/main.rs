//! A starter engine. It plays at random: put your search in `choose_move`.
//!
//! The referee writes one question a line, and reads one reply a line. Print anything
//! else that you like: it goes to your log. `referee check` builds and tests this folder.

mod game;

use game::{Game, Move, NAME};

/// YOUR SEARCH GOES HERE. To look ahead, play a move on `game.clone()`.
/// `REFEREE_MOVE_MS` and `REFEREE_AVERAGE_MS` in the environment are your time limits.
fn choose_move(game: &Game, random: &mut Random) -> Move {
    let mut moves = game.legal_moves();
    moves.swap_remove(random.below(moves.len()))
}

/// Random numbers from a seed, so that the referee can repeat a game.
struct Random(u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % limit
    }
}

/// Answers the opponent's move, which is empty if we move first.
fn reply(game: &mut Game, theirs: &Move, random: &mut Random) -> String {
    if !theirs.is_empty() {
        if !game.legal_moves().contains(theirs) {
            return "forfeit".to_owned();
        }
        game.play(theirs);
        if game.is_won() {
            return "loss".to_owned();
        }
    }
    let ours = choose_move(game, random);
    game.play(&ours);
    let numbers: Vec<String> = ours.iter().map(i32::to_string).collect();
    format!("({} {})", numbers.join(" "), if game.is_won() { "win" } else { "nil" })
}

/// Reads the numbers in a text such as "(4 5)".
fn parse_move(text: &str) -> Move {
    text.split(['(', ' ', ')']).filter_map(|word| word.parse().ok()).collect()
}

fn setting(name: &str, otherwise: &str) -> String {
    std::env::var(name).unwrap_or_else(|_| otherwise.to_owned())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    if setting("REFEREE_GAME", NAME) != NAME {
        return Err(format!("This engine plays {NAME}: add --game {NAME}").into());
    }
    let mut random = Random(setting("REFEREE_SEED", "0").parse()?);
    let mut game = Game::new(setting("REFEREE_BOARD", "8").parse()?, &setting("REFEREE_RULES", ""));
    for line in std::io::stdin().lines() {
        let line = line?;
        if line.starts_with("(opening") {
            // Moves already played. It takes no reply.
            line.split('(').skip(2).for_each(|text| game.play(&parse_move(text)));
        } else {
            println!("{}", reply(&mut game, &parse_move(&line), &mut random));
        }
    }
    Ok(())
}
