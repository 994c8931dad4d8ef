//! The files that the page loads when it needs them. Each is a script, since a page on disk can fetch nothing else.

use std::io::{self, Write};

use referee_tournaments::digest::Digest;
use referee_tournaments::journal::{Exchange, Fixture};
use serde::Serialize;

use crate::{Report, disguise, logs};

/// A file of games holds those whose ids start alike, and no more than about this many.
const GAMES_IN_A_FILE: usize = 250;

/// What a live page asks for, a few times a second.
#[derive(Serialize)]
struct LiveState<T> {
    revision: u64,
    games: Vec<T>,
}

impl Report<'_> {
    /// The data file that a live page asks for by this name, if there is one. Each holds one game or one engine.
    pub fn live_data(&self, name: &str) -> Option<Vec<u8>> {
        let mut file = Vec::new();
        let stem = name.strip_suffix(".js")?;
        match stem.strip_prefix("games-") {
            Some(id) if self.games_starting(id).nth(1).is_none() => {
                self.write_games(id, logs::WHOLE, &mut file).ok()?
            }
            Some(_) => return None,
            None => {
                let entry = self
                    .standings
                    .entries
                    .iter()
                    .find(|entry| engine_file(&entry.name) == stem)?;
                write_script(&self.dossier(entry, self.reader()), &mut file).ok()?;
            }
        }
        Some(file)
    }

    /// The games in play as JSON. `revision` tells the page whether its standings are stale.
    pub fn live_state<'a>(
        &self,
        revision: u64,
        in_play: impl Iterator<Item = (&'a Fixture, &'a [Exchange])>,
    ) -> Vec<u8> {
        let shown_id = |fixture: &Fixture| match self.aliases.are_real() {
            true => fixture.id.clone(),
            false => disguise::fixture(fixture, &self.aliases).id,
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
            games: games.collect(),
        })
        .expect("a game holds nothing that JSON cannot")
    }

    /// How many characters of a game's id name its file.
    pub(super) fn prefix_length(&self) -> usize {
        // Each character splits the games at least 16 ways.
        (self.by_id.len() / GAMES_IN_A_FILE)
            .checked_ilog(16)
            .map_or(0, |more| more as usize + 1)
    }

    /// Makes each file in turn, so that only one is ever in memory.
    pub(super) fn each_data_file(
        &self,
        mut keep: impl FnMut(&str, &[u8]) -> io::Result<()>,
    ) -> io::Result<()> {
        let games = &self.tournament.games;
        let players = games
            .iter()
            .filter_map(|game| game.record)
            .flat_map(|record| [&record.players.first, &record.players.second]);
        let log_share = logs::share(players.filter(|player| player.has_log).count());
        let length = self.prefix_length();
        let mut prefixes: Vec<&str> = self
            .by_id
            .iter()
            .map(|&index| &games[index].fixture.id[..length])
            .collect();
        prefixes.dedup();

        let mut file = Vec::new();
        for prefix in prefixes {
            file.clear();
            self.write_games(prefix, log_share, &mut file)?;
            keep(&format!("games-{prefix}.js"), &file)?;
        }
        for entry in &self.standings.entries {
            file.clear();
            write_script(&self.dossier(entry, self.reader()), &mut file)?;
            keep(&format!("{}.js", engine_file(&entry.name)), &file)?;
        }
        Ok(())
    }

    fn write_games(&self, prefix: &str, log_share: u64, file: &mut Vec<u8>) -> io::Result<()> {
        let games = self
            .games_starting(prefix)
            .map(|game| self.replay(game, self.reader(), log_share));
        write_script(&games.collect::<Vec<_>>(), file)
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
