//! The starter engines that `referee new` writes. Their sources are in this crate's `kits` folder.
//!
//! In each language one part speaks the protocol and holds the place for the search, and another
//! holds a built-in game's rules. The kits for any game hold no rules: Python's is an `agent`, and
//! the others speak JSON.

use std::fmt;
use std::str::FromStr;

use referee_text::escape::printable;
use referee_text::words::one_of;

/// What the Lisp kit's names end in until a student chooses.
const PLACEHOLDER: &str = "xyzzz";

/// A kit's file, by the parts of its path.
macro_rules! asset {
    ($($part:literal),*) => { include_str!(concat!("../../kits" $(, "/", $part)*)) };
}

/// Each game's rules, in the order of [`Language::ALL`].
macro_rules! rules_of {
    ($game:literal) => {
        (
            $game,
            [
                include_str!(concat!("../../kits/lisp/", $game, ".lisp")),
                asset!("python", $game, "game.py"),
                asset!("java", $game, "Game.java"),
                asset!("c", $game, "game.c"),
                asset!("javascript", $game, "game.js"),
                asset!("rust", $game, "game.rs"),
            ],
        )
    };
}

const RULES: [(&str, [&str; 6]); 2] = [rules_of!("five-in-a-row"), rules_of!("konane")];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Lisp,
    Python,
    Java,
    C,
    JavaScript,
    Rust,
}

/// The `xyzzz` of a Lisp program's names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Suffix(String);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum KitError {
    #[error("there is no starter engine in `{}`; choose {}", printable(.0), one_of(Language::ALL))]
    Language(String),
    #[error("there is no starter engine for {0}")]
    Game(String),
    #[error(
        "a suffix is up to 40 letters, digits, hyphens and underscores, and starts with a letter, such as jqpub"
    )]
    Suffix,
}

/// A starter engine.
#[derive(Clone, Debug)]
pub struct Kit {
    /// Each a name and its text. The first has the place for the search.
    pub files: Vec<(String, String)>,
    /// The function that the search goes in.
    pub search: String,
}

impl Language {
    pub const ALL: [Language; 6] = [
        Language::Lisp,
        Language::Python,
        Language::Java,
        Language::C,
        Language::JavaScript,
        Language::Rust,
    ];

    /// Its name, and then others that people know it by.
    fn names(self) -> &'static [&'static str] {
        match self {
            Language::Lisp => &["lisp", "common-lisp", "cl"],
            Language::Python => &["python", "python3", "py"],
            Language::Java => &["java"],
            Language::C => &["c"],
            Language::JavaScript => &["javascript", "js", "node"],
            Language::Rust => &["rust", "rs"],
        }
    }

    /// Only Lisp uses the suffix.
    pub fn kit(self, game: &str, suffix: &Suffix) -> Result<Kit, KitError> {
        let (_, rules) = RULES
            .iter()
            .find(|(name, _)| *name == game)
            .ok_or_else(|| KitError::Game(game.to_owned()))?;
        let rules = rules[self as usize];
        let (search, files): (&str, &[(&str, &str)]) = match self {
            Language::Lisp => return Ok(lisp_kit(rules, suffix)),
            Language::Python => (
                "choose_move",
                &[("main.py", asset!("python", "main.py")), ("game.py", rules)],
            ),
            Language::Java => (
                "chooseMove",
                &[
                    ("Main.java", asset!("java", "Main.java")),
                    ("Game.java", rules),
                ],
            ),
            Language::C => (
                "choose_move",
                &[
                    ("main.c", asset!("c", "main.c")),
                    ("game.h", asset!("c", "game.h")),
                    ("game.c", rules),
                ],
            ),
            Language::JavaScript => (
                "chooseMove",
                &[
                    ("main.js", asset!("javascript", "main.js")),
                    ("game.js", rules),
                ],
            ),
            Language::Rust => (
                "choose_move",
                &[("main.rs", asset!("rust", "main.rs")), ("game.rs", rules)],
            ),
        };
        Ok(Kit::new(search, files))
    }

    pub fn kit_for_any_game(self) -> Kit {
        macro_rules! files {
            ($language:literal: $($name:literal),*) => {
                &[$(($name, asset!($language, "any-game", $name))),*]
            };
        }
        match self {
            Language::Lisp => Kit::new("choose-move", files!("lisp": "main.lisp")),
            Language::Python => Kit::new("agent", files!("python": "main.py")),
            Language::Java => Kit::new("chooseMove", files!("java": "Main.java", "Json.java")),
            Language::C => Kit::new("choose_move", files!("c": "main.c", "json.h")),
            Language::JavaScript => Kit::new("chooseMove", files!("javascript": "main.js")),
            Language::Rust => Kit::new("choose_move", files!("rust": "main.rs", "json.rs")),
        }
    }
}

impl Kit {
    fn new(search: &str, files: &[(&str, &str)]) -> Kit {
        let owned = |&(name, text): &(&str, &str)| (name.to_owned(), text.to_owned());
        Kit {
            files: files.iter().map(owned).collect(),
            search: search.to_owned(),
        }
    }
}

/// One file, as the assignment asks.
fn lisp_kit(rules: &str, Suffix(suffix): &Suffix) -> Kit {
    let text = [
        asset!("lisp", "engine.lisp"),
        rules,
        asset!("lisp", "dialogue.lisp"),
    ]
    .join("\n");
    let text = text
        .replace(PLACEHOLDER, suffix)
        .replace(&PLACEHOLDER.to_uppercase(), &suffix.to_uppercase());
    Kit {
        files: vec![(format!("{suffix}.lisp"), text)],
        search: format!("choose-move-{suffix}"),
    }
}

impl FromStr for Language {
    type Err = KitError;

    fn from_str(text: &str) -> Result<Language, KitError> {
        let is_called = |language: &Language| {
            language
                .names()
                .iter()
                .any(|name| name.eq_ignore_ascii_case(text))
        };
        Language::ALL
            .into_iter()
            .find(is_called)
            .ok_or_else(|| KitError::Language(text.to_owned()))
    }
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.names()[0])
    }
}

impl Default for Suffix {
    fn default() -> Suffix {
        Suffix(PLACEHOLDER.to_owned())
    }
}

impl FromStr for Suffix {
    type Err = KitError;

    fn from_str(text: &str) -> Result<Suffix, KitError> {
        let is_plain = text
            .chars()
            .all(|c| c.is_alphanumeric() || "-_".contains(c));
        let is_suffix =
            is_plain && text.starts_with(char::is_alphabetic) && text.chars().count() <= 40;
        is_suffix
            .then(|| Suffix(text.to_lowercase()))
            .ok_or(KitError::Suffix)
    }
}
