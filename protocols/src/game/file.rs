//! A game whose rules are a Python file, as plain data. The `referee` crate runs it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Board, Drawing, Effect, Move};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GameFile {
    pub origin: Origin,
    /// The name of the file that defines `Game`.
    pub entry: String,
    /// The entry, and what it uses from its folder. The journal holds them, so that a results
    /// folder needs no other file. An instructor's are read when the game is loaded.
    pub files: BTreeMap<String, Contents>,
    /// The keywords for `Game`.
    pub options: BTreeMap<String, Value>,
    /// Empty until the game is loaded.
    pub outline: Outline,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Origin {
    /// It comes with the referee, and is known by its name. So a release may improve the file
    /// without setting results aside, but must never change its rules.
    Shipped,
    /// The instructor's file, which has not been read yet.
    Path(PathBuf),
    /// The instructor's file, known by the hash of [`GameFile::files`].
    Kept(String),
}

/// A file's bytes, which JSON holds as text where it can.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Contents {
    Text(String),
    Binary(Vec<u8>),
}

/// What was learnt by running the game, so that standings and reports need no Python.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outline {
    /// The docstring, one paragraph an item.
    pub text: Vec<String>,
    pub drawing: Arc<Drawing>,
    pub start: Board,
    /// The moves in one random game.
    pub sample_length: Option<u32>,
    /// Only if the roster may need them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub openings: Vec<Vec<(Move, Effect)>>,
}

impl GameFile {
    /// A game that has not ended after this many moves is broken.
    pub const MAX_MOVES: u32 = 10_000;

    pub(crate) fn shipped(entry: &str, source: &str) -> GameFile {
        GameFile {
            origin: Origin::Shipped,
            entry: entry.to_owned(),
            files: [(entry.to_owned(), Contents::Text(source.to_owned()))].into(),
            options: BTreeMap::new(),
            outline: Outline::default(),
        }
    }

    pub(crate) fn at(path: &Path) -> GameFile {
        let name = path.file_name().unwrap_or_default();
        GameFile {
            origin: Origin::Path(path.to_owned()),
            entry: name.to_string_lossy().into_owned(),
            files: BTreeMap::new(),
            options: BTreeMap::new(),
            outline: Outline::default(),
        }
    }

    pub fn is_shipped(&self) -> bool {
        self.origin == Origin::Shipped
    }

    /// The variables that tell an engine, or the game's own process, about a copy in `folder`.
    pub fn variables(&self, folder: &str) -> [(&'static str, String); 2] {
        [
            ("REFEREE_GAME_FILE", format!("{folder}/{}", self.entry)),
            ("REFEREE_OPTIONS", self.options_json()),
        ]
    }

    pub fn options_json(&self) -> String {
        Value::from_iter(self.options.clone()).to_string()
    }

    /// How many moves to expect of a long game, for estimates of time.
    pub(crate) fn long_game(&self) -> u32 {
        let sampled = self
            .outline
            .sample_length
            .map_or(200, |length| length.saturating_mul(2));
        sampled.min(GameFile::MAX_MOVES)
    }
}

impl Contents {
    pub fn bytes(&self) -> &[u8] {
        match self {
            Contents::Text(text) => text.as_bytes(),
            Contents::Binary(bytes) => bytes,
        }
    }
}

impl From<Vec<u8>> for Contents {
    fn from(bytes: Vec<u8>) -> Contents {
        String::from_utf8(bytes)
            .map_or_else(|error| Contents::Binary(error.into_bytes()), Contents::Text)
    }
}
