//! The Python files that come with the referee: games, and what runs any game file.

use referee_text::words::same_words;

use crate::GameFile;

pub(crate) const OPEN_SPIEL: &str = "openspiel:";

macro_rules! embed {
    ($folder:literal, $name:literal) => {
        ($name, include_str!(concat!("../../games/", $folder, $name)))
    };
}

/// Each game's names, the usual one first, and its file.
const SHIPPED: [(&[&str], (&str, &str)); 5] = [
    (&["othello", "reversi"], embed!("", "othello.py")),
    (
        &["connect-four", "connect-4"],
        embed!("", "connect_four.py"),
    ),
    (&["mancala", "kalah"], embed!("", "mancala.py")),
    (&["checkers", "draughts"], embed!("", "checkers.py")),
    (&["hex"], embed!("", "hex.py")),
];

/// The name under which [`GAME_HOST`] and [`AGENT_HOST`] are imported.
pub const HOST_PACKAGE: &str = "referee_host";

/// The package that runs a game file for the referee: each file's name and text.
pub const GAME_HOST: [(&str, &str); 11] = [
    embed!("host/", "__init__.py"),
    embed!("host/", "choose.py"),
    embed!("host/", "errors.py"),
    embed!("host/", "examine.py"),
    embed!("host/", "loader.py"),
    embed!("host/", "opponents.py"),
    embed!("host/", "outline.py"),
    embed!("host/", "position.py"),
    embed!("host/", "search.py"),
    embed!("host/", "analysis.py"),
    embed!("host/", "serve.py"),
];

/// The part of that package that calls an `agent`, a student's or a built-in one.
pub const AGENT_HOST: [(&str, &str); 6] = [
    embed!("host/", "__init__.py"),
    embed!("host/", "agent.py"),
    embed!("host/", "loader.py"),
    embed!("host/", "opponents.py"),
    embed!("host/", "search.py"),
    embed!("host/", "submission.py"),
];

const BUILT_IN: [(&str, (&str, &str)); 2] = [
    ("five-in-a-row", embed!("", "five_in_a_row.py")),
    ("konane", embed!("", "konane.py")),
];

/// A short, commented game to start from.
pub const GAME_TEMPLATE: &str = embed!("", "template.py").1;

/// A built-in game's rules in Python, for agents.
pub(crate) fn python_version(game: &str) -> Option<GameFile> {
    let (_, (entry, source)) = BUILT_IN.iter().find(|(name, _)| *name == game)?;
    Some(GameFile::shipped(entry, source))
}

pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    SHIPPED.iter().map(|(names, _)| names[0])
}

/// A shipped game or one of OpenSpiel's, with its usual name.
pub(crate) fn find(name: &str) -> Option<(String, GameFile)> {
    if let Some((prefix, game)) = name.split_once(':')
        && same_words(prefix, OPEN_SPIEL.trim_end_matches(':'))
    {
        let (entry, source) = embed!("", "open_spiel_game.py");
        let mut file = GameFile::shipped(entry, source);
        file.options.insert("name".to_owned(), game.trim().into());
        return Some((format!("{OPEN_SPIEL}{}", game.trim()), file));
    }
    let is_named = |names: &[&str]| names.iter().any(|known| same_words(known, name));
    let (names, (entry, source)) = SHIPPED.iter().find(|(names, _)| is_named(names))?;
    Some((names[0].to_owned(), GameFile::shipped(entry, source)))
}
