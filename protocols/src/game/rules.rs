//! Which game is played, on which board and with which options.

use std::collections::BTreeMap;

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use referee_text::escape::printable;
use referee_text::words::{one_of, same_words};
use serde::{Deserialize, Serialize};

use crate::{GAMES, Game, GameError, Move, Notation, Position, RuleOption, Symmetry, find_game};

/// The options of the first release, in the order in which it hashed them. They are recorded even
/// at their defaults. A later option is recorded only when it is changed, so it leaves old hashes
/// alone.
const ALWAYS_RECORDED: [&str; 3] = ["illegal_moves", "exact_five", "first_removal"];

/// Plain data, so that standings and grades can be made without the game itself.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rules {
    game: String,
    board: u8,
    options: BTreeMap<String, String>,
    /// How far the engines are advised to search. It is not enforced.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub depth: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RulesError {
    #[error("there is no game called `{}`; choose {}", printable(.0), one_of(GAMES.iter().map(|game| game.name())))]
    UnknownGame(String),
    #[error("{game} cannot be played on a board of {board}; choose {choices}")]
    Board {
        game: String,
        board: i64,
        choices: String,
    },
    #[error("{game} has no rule called `{}`", printable(key))]
    UnknownOption { game: String, key: String },
    #[error("`{key}` cannot be `{}`; choose {}", printable(value), one_of(*choices))]
    Value {
        key: &'static str,
        value: String,
        choices: &'static [&'static str],
    },
}

impl Rules {
    /// The game with every default.
    pub fn new(game: &dyn Game) -> Rules {
        let mut rules = Rules {
            game: game.name().to_owned(),
            board: game.default_board(),
            options: BTreeMap::new(),
            depth: None,
        };
        game.options()
            .iter()
            .for_each(|option| rules.record(option, option.values[0]));
        rules
    }

    pub fn named(game: &str) -> Result<Rules, RulesError> {
        find_game(game)
            .map(Rules::new)
            .ok_or_else(|| RulesError::UnknownGame(game.to_owned()))
    }

    pub fn set_board(&mut self, board: i64) -> Result<(), RulesError> {
        let sizes = self.builtin()?.board_sizes();
        let size = sizes.iter().find(|&&size| i64::from(size) == board);
        self.board = *size.ok_or_else(|| RulesError::Board {
            game: self.game.clone(),
            board,
            choices: describe_sizes(&sizes),
        })?;
        Ok(())
    }

    pub fn set_option(&mut self, key: &str, value: &str) -> Result<(), RulesError> {
        let option = self.options().iter().find(|option| option.key == key);
        let option = option.ok_or_else(|| RulesError::UnknownOption {
            game: self.game.clone(),
            key: key.to_owned(),
        })?;
        let known = option.values.iter().find(|known| same_words(known, value));
        let known = known.ok_or_else(|| RulesError::Value {
            key: option.key,
            value: value.to_owned(),
            choices: option.values,
        })?;
        self.record(option, known);
        Ok(())
    }

    fn record(&mut self, option: &RuleOption, value: &str) {
        if value != option.values[0] || ALWAYS_RECORDED.contains(&option.key) {
            self.options.insert(option.key.to_owned(), value.to_owned());
        } else {
            self.options.remove(option.key);
        }
    }

    /// Whether this release knows the game, the board and every option of rules that were read.
    pub fn check(&self) -> Result<(), RulesError> {
        let mut rules = Rules::new(self.builtin()?);
        rules.set_board(self.board.into())?;
        self.options
            .iter()
            .try_for_each(|(key, value)| rules.set_option(key, value))
    }

    pub fn game_name(&self) -> &str {
        &self.game
    }

    pub fn board(&self) -> u8 {
        self.board
    }

    /// "konane on 8×8".
    pub fn title(&self) -> String {
        format!("{0} on {1}×{1}", self.game, self.board)
    }

    /// `None` for an option that is not recorded, and so has its default.
    pub fn option(&self, key: &str) -> Option<&str> {
        self.options.get(key).map(String::as_str)
    }

    /// Whether a switch is `true`.
    pub fn is_on(&self, key: &str) -> bool {
        self.option(key) == Some("true")
    }

    /// Every recorded `[rules]` key with its value, in the order in which they are hashed.
    pub fn values(&self) -> Vec<(&str, String)> {
        let mut values: Vec<_> = self
            .options
            .iter()
            .map(|(key, value)| (key.as_str(), value.clone()))
            .collect();
        values.sort_by_key(|(key, _)| {
            ALWAYS_RECORDED
                .iter()
                .take_while(|first| *first != key)
                .count()
        });
        values.extend(self.depth.map(|depth| ("depth", depth.to_string())));
        values
    }
}

/// What the game itself says. One that is not built in has no options, symmetries or openings.
impl Rules {
    pub fn builtin(&self) -> Result<&'static dyn Game, RulesError> {
        let game = GAMES.iter().copied().find(|game| game.name() == self.game);
        game.ok_or_else(|| RulesError::UnknownGame(self.game.clone()))
    }

    pub fn start(&self) -> Result<Box<dyn Position>, GameError> {
        let game = self
            .builtin()
            .map_err(|error| GameError(error.to_string()))?;
        Ok(game.start(self))
    }

    pub fn notation(&self) -> Notation {
        self.builtin()
            .map_or(Notation::Lists, |_| Notation::Squares)
    }

    pub fn options(&self) -> &'static [RuleOption] {
        self.builtin().map_or(&[], Game::options)
    }

    pub fn symmetries(&self) -> &'static [Symmetry] {
        self.builtin().map_or(&[Symmetry::None], Game::symmetries)
    }

    /// The rules for a person, one paragraph an item.
    pub fn text(&self) -> Vec<String> {
        self.builtin()
            .map_or(Vec::new(), |game| game.rules_text(self))
    }

    /// The most moves in a game with no illegal move. Unless the game says, one for each square.
    pub fn longest_game(&self) -> u32 {
        self.builtin().map_or(u32::from(self.board).pow(2), |game| {
            game.longest_game(self.board)
        })
    }

    /// The most turns in a game, illegal moves that nobody calls included.
    pub fn max_turns(&self) -> u32 {
        self.builtin()
            .map_or_else(|_| self.longest_game(), |game| game.max_turns(self))
    }

    /// An even number of random legal moves after which the game goes on, fixed by `seed`.
    pub fn random_opening(&self, seed: u64) -> Vec<Move> {
        let Ok(game) = self.builtin() else {
            return Vec::new();
        };
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut attempt = || {
            let mut position = game.start(self);
            let mut moves = Vec::new();
            for _ in 0..game.opening_length() {
                let played = position.opening_moves().choose(&mut random)?.clone();
                position.play(&played).ok()?;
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
