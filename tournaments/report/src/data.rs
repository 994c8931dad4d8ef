//! The files that the page loads when it needs them. Each is a script, since a page on disk can
//! fetch nothing else.

use std::io::{self, Write};

use referee_tournaments::digest::Digest;
use referee_tournaments::journal::{Exchange, Fixture};
use serde::Serialize;

use crate::engine::EnginePage;
use crate::replay::Replay;
use crate::{Report, anonymize, logs};

/// A file of games holds those whose ids start alike, and no more than about this many.
const GAMES_IN_A_FILE: usize = 250;

/// A server that is about to stop hands its viewers every game, unless there are more than this.
const MAX_GAMES_HANDED_OVER: usize = 5000;
const MAX_LOG_BYTES_HANDED_OVER: u64 = 4 << 20;

/// Pages that need no further file.
#[derive(Default, Serialize)]
pub(super) struct Bundle<'a> {
    pub(super) engines: Vec<EnginePage<'a>>,
    pub(super) games: Vec<Replay<'a>>,
}

/// What a live page asks for, a few times a second.
#[derive(Serialize)]
struct LiveState<T> {
    revision: u64,
    /// Under aliases.
    public: bool,
    games: Vec<T>,
}

impl Report<'_> {
    /// The data file that a live page asks for by this name, if there is one.
    pub fn live_data(&self, name: &str) -> Option<Vec<u8>> {
        let mut file = Vec::new();
        let stem = name.strip_suffix(".js")?;
        if let Some(start) = stem.strip_prefix("games-") {
            // Two are enough to show that the start of an id is too short.
            let games = self.games_starting(start).take(2);
            let games = games.map(|game| self.replay(game, self.reader(), logs::MAX_BYTES));
            write_script(&games.collect::<Vec<_>>(), &mut file).ok()?;
        } else {
            let mut entries = self.standings.entries.iter();
            let entry = entries.find(|entry| engine_file(&entry.name) == stem)?;
            write_script(&self.engine_page(entry, self.reader()), &mut file).ok()?;
        }
        Some(file)
    }

    /// One data file with every engine and game, with which a live page outlasts its server.
    pub fn all_live_data(&self) -> Vec<u8> {
        let mut bundle = Bundle::default();
        if self.by_id.len() <= MAX_GAMES_HANDED_OVER {
            let (reader, log_share) = (self.reader(), self.log_share(MAX_LOG_BYTES_HANDED_OVER));
            let (entries, games) = (self.standings.entries.iter(), self.games_starting(""));
            bundle.engines = entries
                .map(|entry| self.engine_page(entry, reader))
                .collect();
            bundle.games = games
                .map(|game| self.replay(game, reader, log_share))
                .collect();
        }
        let mut file = Vec::new();
        write_script(&bundle, &mut file).expect("a report holds nothing that JSON cannot");
        file
    }

    /// The games in play as JSON. `revision` tells the page whether its standings are stale.
    pub fn live_state<'a>(
        &self,
        revision: u64,
        in_play: impl Iterator<Item = (&'a Fixture, &'a [Exchange])>,
    ) -> Vec<u8> {
        let shown_id = |fixture: &Fixture| match self.aliases.are_real() {
            true => fixture.id.clone(),
            false => anonymize::fixture(fixture, &self.aliases).id,
        };
        let mut in_play: Vec<_> = in_play
            .map(|(fixture, exchanges)| (shown_id(fixture), exchanges))
            .collect();
        in_play.sort_by(|(a, _), (b, _)| a.cmp(b));
        let games = in_play.iter().filter_map(|(id, exchanges)| {
            let game = self
                .games_starting(id)
                .next()
                .filter(|game| game.result().is_none())?;
            Some(self.replay_in_play(game, exchanges))
        });
        serde_json::to_vec(&LiveState {
            revision,
            public: !self.aliases.are_real(),
            games: games.collect(),
        })
        .expect("a game holds nothing that JSON cannot")
    }

    /// The starts of ids that name the files of games.
    pub(super) fn prefixes(&self) -> Vec<&str> {
        // Each character splits the games at least 16 ways.
        let length = (self.by_id.len() / GAMES_IN_A_FILE)
            .checked_ilog(16)
            .map_or(0, |more| more as usize + 1);
        let ids = self.games_starting("").map(|game| &game.fixture.id);
        // The id of a game that was set aside comes from the journal, which may have been edited.
        let mut prefixes: Vec<&str> = ids
            .filter_map(|id| id.get(..length))
            .filter(|prefix| prefix.chars().all(|c| c.is_ascii_alphanumeric()))
            .collect();
        prefixes.dedup();
        prefixes
    }

    fn log_share(&self, total: u64) -> u64 {
        let records = self.tournament.games.iter().filter_map(|game| game.record);
        let players = records.flat_map(|record| [&record.players.first, &record.players.second]);
        logs::share(players.filter(|player| player.has_log).count(), total)
    }

    /// Makes each file in turn, so that only one is ever in memory.
    pub(super) fn each_data_file(
        &self,
        mut keep: impl FnMut(&str, &[u8]) -> io::Result<()>,
    ) -> io::Result<()> {
        let log_share = self.log_share(logs::MAX_BYTES_ON_DISK);
        let mut file = Vec::new();
        for prefix in self.prefixes() {
            file.clear();
            let games = self.games_starting(prefix);
            let games = games.map(|game| self.replay(game, self.reader(), log_share));
            write_script(&games.collect::<Vec<_>>(), &mut file)?;
            keep(&format!("games-{prefix}.js"), &file)?;
        }
        for entry in &self.standings.entries {
            file.clear();
            write_script(&self.engine_page(entry, self.reader()), &mut file)?;
            keep(&format!("{}.js", engine_file(&entry.name)), &file)?;
        }
        Ok(())
    }
}

/// Without its extension. A name is not safe in a path, but its hash is.
pub(super) fn engine_file(name: &str) -> String {
    format!("engine-{}", Digest::of([name]))
}

/// The script hands its data to the element that loaded it.
fn write_script(data: &impl Serialize, file: &mut Vec<u8>) -> io::Result<()> {
    file.write_all(b"document.currentScript.data = ")?;
    serde_json::to_writer(&mut *file, data)?;
    file.write_all(b";\n")
}
