//! Rules and positions to test with.

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use referee_protocols::{GAMES, Move, Position, Rules};

pub(crate) fn random(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

pub(crate) fn rules(game: &str, board: u8, options: &[(&str, &str)]) -> Rules {
    let mut rules = Rules::named(game).unwrap();
    rules.set_board(board.into()).unwrap();
    options
        .iter()
        .for_each(|(key, value)| rules.set_option(key, value).unwrap());
    rules
}

/// Every game on every board, with its defaults and with each other value of each option.
pub(crate) fn every_rules() -> Vec<Rules> {
    let mut all = Vec::new();
    for game in GAMES {
        for board in game.board_sizes() {
            all.push(rules(game.name(), board, &[]));
            for option in game.options() {
                all.extend(
                    option.values[1..]
                        .iter()
                        .map(|value| rules(game.name(), board, &[(option.key, value)])),
                );
            }
        }
    }
    all
}

/// Every position of a random game but the last.
pub(crate) fn random_game(rules: &Rules, seed: u64) -> Vec<Box<dyn Position>> {
    let (mut position, mut random, mut all) = (rules.start().unwrap(), random(seed), Vec::new());
    while let Some(played) = position.legal_moves().choose(&mut random).cloned() {
        all.push(position.duplicate());
        position.play(&played).unwrap();
    }
    all
}

pub(crate) fn at(row: i32, column: i32) -> Move {
    Move::at((row, column).into())
}

/// The position after the sides have taken turns to play on these squares.
pub(crate) fn after(
    rules: &Rules,
    first: &[(i32, i32)],
    second: &[(i32, i32)],
) -> Box<dyn Position> {
    let mut position = rules.start().unwrap();
    for turn in 0..first.len() + second.len() {
        let (row, column) = [first, second][turn % 2][turn / 2];
        position.play(&at(row, column)).unwrap();
    }
    position
}
