//! A game together with its board size and options.

use std::collections::BTreeMap;
use std::fmt;

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use referee_text::escape::printable;
use referee_text::words::{one_of, same_words};
use serde::{Deserialize, Serialize};

use crate::{GAMES, Game, Move, Position, find_game};

/// Rules that are known to make sense: every way to build them checks them.
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "WrittenRules", into = "WrittenRules")]
pub struct Rules {
    game: &'static dyn Game,
    board: u8,
    options: BTreeMap<&'static str, &'static str>,
    /// How far the engines are advised to search. It is not enforced.
    pub depth: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RulesError {
    #[error("there is no game called `{}`; choose {}", printable(.0), one_of(GAMES.iter().map(|game| game.name())))]
    UnknownGame(String),
    #[error("{game} cannot be played on a board of {board}; choose {choices}")]
    Board {
        game: &'static str,
        board: i64,
        choices: String,
    },
    #[error("{game} has no rule called `{}`", printable(key))]
    UnknownOption { game: &'static str, key: String },
    #[error("`{key}` cannot be `{}`; choose {}", printable(value), one_of(*choices))]
    Value {
        key: &'static str,
        value: String,
        choices: &'static [&'static str],
    },
}

impl Rules {
    /// The game with every default.
    pub fn new(game: &'static dyn Game) -> Rules {
        let options = game
            .options()
            .iter()
            .map(|option| (option.key, option.values[0]))
            .collect();
        Rules {
            game,
            board: game.default_board(),
            options,
            depth: None,
        }
    }

    pub fn named(game: &str) -> Result<Rules, RulesError> {
        find_game(game)
            .map(Rules::new)
            .ok_or_else(|| RulesError::UnknownGame(game.to_owned()))
    }

    pub fn set_board(&mut self, board: i64) -> Result<(), RulesError> {
        let sizes = self.game.board_sizes();
        let size = sizes.iter().find(|&&size| i64::from(size) == board);
        self.board = *size.ok_or_else(|| RulesError::Board {
            game: self.game.name(),
            board,
            choices: describe_sizes(&sizes),
        })?;
        Ok(())
    }

    pub fn set_option(&mut self, key: &str, value: &str) -> Result<(), RulesError> {
        let option =
            (self.game.options().iter().find(|option| option.key == key)).ok_or_else(|| {
                RulesError::UnknownOption {
                    game: self.game.name(),
                    key: key.to_owned(),
                }
            })?;
        let known =
            (option.values.iter().find(|known| same_words(known, value))).ok_or_else(|| {
                RulesError::Value {
                    key: option.key,
                    value: value.to_owned(),
                    choices: option.values,
                }
            })?;
        self.options.insert(option.key, known);
        Ok(())
    }

    pub fn game(&self) -> &'static dyn Game {
        self.game
    }

    pub fn board(&self) -> u8 {
        self.board
    }

    pub fn option(&self, key: &str) -> Option<&'static str> {
        self.options.get(key).copied()
    }

    /// Whether a switch is `true`.
    pub fn is_on(&self, key: &str) -> bool {
        self.option(key) == Some("true")
    }

    /// Every `[rules]` key with its value, the depth included.
    pub fn values(&self) -> Vec<(&'static str, String)> {
        let options = self
            .game
            .options()
            .iter()
            .map(|option| (option.key, self.options[option.key].to_owned()));
        options
            .chain(self.depth.map(|depth| ("depth", depth.to_string())))
            .collect()
    }

    pub fn start(&self) -> Box<dyn Position> {
        self.game.start(self)
    }

    /// "konane on 8×8".
    pub fn title(&self) -> String {
        format!("{0} on {1}×{1}", self.game.name(), self.board)
    }

    /// The game is drawn once this many turns have passed.
    pub fn turn_limit(&self) -> u32 {
        2 * u32::from(self.board).pow(2)
    }

    /// An even number of random legal moves after which the game goes on, fixed by `seed`.
    pub fn random_opening(&self, seed: u64) -> Vec<Move> {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut attempt = || {
            let mut position = self.start();
            let mut moves = Vec::new();
            for _ in 0..self.game.opening_length() {
                let &played = position.opening_moves().choose(&mut random)?;
                position.play(played).ok()?;
                moves.push(played);
            }
            position.ending().is_none().then_some(moves)
        };
        (0..100).find_map(|_| attempt()).unwrap_or_default()
    }
}

fn describe_sizes(sizes: &[u8]) -> String {
    match sizes {
        [low, next, .., high] if next - low == 1 => format!("a size from {low} to {high}"),
        [low, _, .., high] if sizes.iter().all(|size| size % 2 == 0) => {
            format!("an even size from {low} to {high}")
        }
        _ => one_of(sizes),
    }
}

impl Default for Rules {
    fn default() -> Rules {
        Rules::new(GAMES[0])
    }
}

impl PartialEq for Rules {
    fn eq(&self, other: &Rules) -> bool {
        let parts = |rules: &Rules| (rules.game.name(), rules.board, rules.depth);
        parts(self) == parts(other) && self.options == other.options
    }
}

impl Eq for Rules {}

impl fmt::Debug for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} on {} with {:?}",
            self.game.name(),
            self.board,
            self.values()
        )
    }
}

#[derive(Serialize, Deserialize)]
struct WrittenRules {
    game: String,
    board: i64,
    options: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    depth: Option<u32>,
}

impl From<Rules> for WrittenRules {
    fn from(rules: Rules) -> WrittenRules {
        let options = rules
            .options
            .iter()
            .map(|(&key, &value)| (key.to_owned(), value.to_owned()))
            .collect();
        WrittenRules {
            game: rules.game.name().to_owned(),
            board: rules.board.into(),
            options,
            depth: rules.depth,
        }
    }
}

impl TryFrom<WrittenRules> for Rules {
    type Error = RulesError;

    fn try_from(written: WrittenRules) -> Result<Rules, RulesError> {
        let mut rules = Rules::named(&written.game)?;
        rules.set_board(written.board)?;
        rules.depth = written.depth;
        for (key, value) in &written.options {
            rules.set_option(key, value)?;
        }
        Ok(rules)
    }
}
