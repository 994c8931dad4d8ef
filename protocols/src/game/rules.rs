//! Which game is played, on which board and with which options.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use referee_text::escape::printable;
use referee_text::words::{one_of, same_words};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::recorded::Recorded;
use crate::games::shipped;
use crate::{
    Effects, GAMES, Game, GameError, GameFile, Grid, Move, Notation, Origin, Position, RuleOption,
    Side, Symmetry, find_game, game_names,
};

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
    /// For any game that is not built in. It holds that game's options.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    file: Option<Arc<GameFile>>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RulesError {
    #[error("there is no game called `{}`; choose {}; or `openspiel:NAME`; or a game file, whose name ends in .py", printable(.0), one_of(game_names()))]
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
            file: None,
        };
        game.options()
            .iter()
            .for_each(|option| rules.record(option, option.values[0]));
        rules
    }

    /// A built-in game, a shipped one, `openspiel:NAME`, or the path of a game file.
    pub fn named(game: &str) -> Result<Rules, RulesError> {
        let path = Path::new(game);
        if path
            .extension()
            .is_some_and(|ending| ending.eq_ignore_ascii_case("py"))
        {
            return Ok(Rules::of_file(path));
        }
        let shipped = || shipped::find(game).map(|(name, file)| Rules::with_file(name, file));
        (find_game(game).map(Rules::new).or_else(shipped))
            .ok_or_else(|| RulesError::UnknownGame(game.to_owned()))
    }

    /// An instructor's game file, which is named after its file, and is not read yet.
    pub fn of_file(path: &Path) -> Rules {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        // Engines and kits go by the name, so it must not pass for a built-in game's.
        let name = find_game(&stem).map_or(stem.to_string(), |_| format!("{stem}.py"));
        Rules::with_file(printable(&name).into_owned(), GameFile::at(path))
    }

    fn with_file(game: String, file: GameFile) -> Rules {
        Rules {
            game,
            board: 0,
            options: BTreeMap::new(),
            depth: None,
            file: Some(file.into()),
        }
    }

    pub fn file(&self) -> Option<&Arc<GameFile>> {
        self.file.as_ref()
    }

    /// The `Game` that a Python agent is given, which a built-in game has too.
    pub fn in_python(&self) -> Option<GameFile> {
        if let Some(file) = &self.file {
            return Some(GameFile::clone(file));
        }
        let mut file = shipped::python_version(&self.game)?;
        let value = |text: &String| text.parse().unwrap_or_else(|_| text.as_str().into());
        let options = self.options.iter();
        file.options = options
            .map(|(key, text)| (key.clone(), value(text)))
            .collect();
        file.options.insert("board".to_owned(), self.board.into());
        Some(file)
    }

    /// Where an instructor's game file is, until it has been loaded.
    pub fn path(&self) -> Option<&Path> {
        match &self.file.as_ref()?.origin {
            Origin::Path(path) => Some(path),
            Origin::Shipped | Origin::Kept(_) => None,
        }
    }

    /// Takes the game file once it has been loaded.
    pub fn set_file(&mut self, file: GameFile) {
        self.board = file.outline.start.size().0;
        self.file = Some(file.into());
    }

    /// Sets a keyword of a game file, which alone can say whether it is right.
    pub fn set_keyword(&mut self, key: &str, value: Value) {
        if key == "depth" {
            self.depth = value.as_u64().and_then(|depth| depth.try_into().ok());
        }
        if let Some(file) = self
            .file
            .as_mut()
            .filter(|file| key != "depth" || !file.is_shipped())
        {
            Arc::make_mut(file).options.insert(key.to_owned(), value);
        }
    }

    pub fn set_board(&mut self, board: i64) -> Result<(), RulesError> {
        if self.file.is_some() {
            self.set_keyword("board", board.into());
            return Ok(());
        }
        let sizes = self.builtin()?.board_sizes();
        let size = sizes.iter().find(|&&size| i64::from(size) == board);
        self.board = *size.ok_or_else(|| RulesError::Board {
            game: self.game.clone(),
            board,
            choices: describe_sizes(&sizes),
        })?;
        Ok(())
    }

    /// For a game file, a value that reads as JSON is taken as that, and any other as text.
    pub fn set_option(&mut self, key: &str, value: &str) -> Result<(), RulesError> {
        if self.file.is_some() {
            self.set_keyword(key, value.parse().unwrap_or_else(|_| value.into()));
            return Ok(());
        }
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
        if self.file.is_some() {
            return Ok(());
        }
        let mut rules = Rules::new(self.builtin()?);
        rules.set_board(self.board.into())?;
        self.options
            .iter()
            .try_for_each(|(key, value)| rules.set_option(key, value))
    }

    pub fn game_name(&self) -> &str {
        &self.game
    }

    /// For a game file, the number of rows that it draws.
    pub fn board(&self) -> u8 {
        self.board
    }

    /// "konane on 8×8".
    pub fn title(&self) -> String {
        match self.board_size() {
            Some(size) => format!("{} on {size}", self.game),
            None => self.game.clone(),
        }
    }

    /// "8×8", if the board is of a kind that has a size.
    pub fn board_size(&self) -> Option<String> {
        let (rows, columns) = match &self.file {
            Some(file) if file.outline.drawing.grid == Grid::Pits => return None,
            Some(file) => file.outline.start.size(),
            None => (self.board, self.board),
        };
        (rows > 1).then(|| format!("{rows}×{columns}"))
    }

    /// The text of a side's plain piece, if the game has pieces.
    pub fn piece_name(&self, side: Side) -> Option<String> {
        let Some(file) = &self.file else {
            return Some(side.piece().to_string());
        };
        let mut pieces = file.outline.drawing.pieces.iter();
        let plain = pieces.find(|piece| piece.owner == side && piece.label.is_empty())?;
        Some(printable(&plain.text).into_owned())
    }

    /// What people call a side: its piece, or else its place in the order.
    pub fn side_name(&self, side: Side) -> String {
        self.piece_name(side)
            .unwrap_or_else(|| side.name().to_owned())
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
        let keywords = self.file.iter().flat_map(|file| &file.options);
        let is_own = |key: &str| {
            key != "depth" && !(key == "name" && self.game.starts_with(shipped::OPEN_SPIEL))
        };
        values.extend(keywords.filter(|(key, _)| is_own(key)).map(|(key, value)| {
            let word = value
                .as_str()
                .filter(|text| text.bytes().all(|byte| byte.is_ascii_graphic()));
            (
                key.as_str(),
                word.map_or_else(|| value.to_string(), str::to_owned),
            )
        }));
        values.extend(self.depth.map(|depth| ("depth", depth.to_string())));
        values
    }
}

/// What the game itself says. A game file lists no options, and has no symmetries.
impl Rules {
    pub fn builtin(&self) -> Result<&'static dyn Game, RulesError> {
        let game = GAMES.iter().copied().find(|game| game.name() == self.game);
        game.filter(|_| self.file.is_none())
            .ok_or_else(|| RulesError::UnknownGame(self.game.clone()))
    }

    /// Only for a built-in game, since a game file needs a process to run in.
    pub fn start(&self) -> Result<Box<dyn Position>, GameError> {
        if self.file.is_some() {
            return Err(GameError(format!(
                "{} is a game file, which must be run",
                self.game
            )));
        }
        let game = self
            .builtin()
            .map_err(|error| GameError(error.to_string()))?;
        Ok(game.start(self))
    }

    /// The start of any game that has been recorded. A game file's position can follow `opening`,
    /// and then each move whose effect it is given.
    pub fn recorded_start(
        &self,
        opening: &[Move],
    ) -> Result<(Box<dyn Position>, Effects), GameError> {
        let effects = Effects::default();
        let Some(file) = &self.file else {
            return Ok((self.start()?, effects));
        };
        let mut openings = file.outline.openings.iter();
        let known = openings.find(|known| known.iter().map(|(played, _)| played).eq(opening));
        effects.set(
            known
                .into_iter()
                .flatten()
                .map(|(_, effect)| effect.clone()),
        );
        Ok((Box::new(Recorded::start(file, effects.clone())), effects))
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

    pub fn has_symmetries(&self) -> bool {
        self.symmetries().len() > 1
    }

    /// The rules for a person, one paragraph an item.
    pub fn text(&self) -> Vec<String> {
        match &self.file {
            Some(file) => file.outline.text.clone(),
            None => self
                .builtin()
                .map_or(Vec::new(), |game| game.rules_text(self)),
        }
    }

    /// The most moves in a game with no illegal move. For a game file it is an estimate.
    pub fn longest_game(&self) -> u32 {
        if let Some(file) = &self.file {
            return file.long_game();
        }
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
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let Ok(game) = self.builtin() else {
            let known = self
                .file
                .as_ref()
                .and_then(|file| file.outline.openings.choose(&mut random));
            return known
                .into_iter()
                .flatten()
                .map(|(played, _)| played.clone())
                .collect();
        };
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
