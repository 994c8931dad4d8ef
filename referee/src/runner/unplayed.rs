//! The games that could not be played, and the error that names them.

use std::collections::BTreeMap;
use std::fmt::Write;

use referee_text::escape::printable;
use referee_text::words::count;
use referee_tournaments::journal::Fixture;

use crate::error::CliError;

/// For each cause. A full disk can hit thousands of games.
const MAX_NAMED_GAMES: usize = 12;

/// Descriptions of the games, by cause.
#[derive(Default)]
pub(super) struct Unplayed(BTreeMap<String, Vec<String>>);

impl Unplayed {
    pub(super) fn add(&mut self, fixture: &Fixture, cause: String) {
        self.0.entry(cause).or_default().push(describe(fixture));
    }

    /// Fails if there are any.
    pub(super) fn check(self) -> Result<(), CliError> {
        let mut paragraphs = Vec::new();
        for (cause, mut games) in self.0 {
            games.sort();
            let mut text = format!(
                "{} could not be played, because {}",
                count(games.len(), "game"),
                printable(&cause)
            );
            for game in games.iter().take(MAX_NAMED_GAMES) {
                let _ = write!(text, "\n  {game}");
            }
            if let more @ 1.. = games.len().saturating_sub(MAX_NAMED_GAMES) {
                let _ = write!(text, "\n  and {more} more");
            }
            paragraphs.push(text);
        }
        if paragraphs.is_empty() {
            Ok(())
        } else {
            Err(CliError::Machine(paragraphs.join("\nerror: ")))
        }
    }
}

/// "game k7xq… (ada v bob)"
pub(super) fn describe(Fixture { id, names, .. }: &Fixture) -> String {
    printable(&format!("game {id} ({} v {})", names.first, names.second)).into_owned()
}
