//! The games in progress, as a file that `serve` can read. A viewer never talks to a game, so it
//! can never delay one.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use parking_lot::{Mutex, MutexGuard};
use referee_tournaments::files;
use referee_tournaments::journal::{Exchange, Fixture};
use serde::{Deserialize, Serialize};

/// In a results folder. Each runner has a file in it, which holds a JSON list of [`InPlay`].
pub(crate) const FOLDER: &str = "live";
/// A file is written at least this often, so one that is much older was left by a runner that died.
const HEARTBEAT: Duration = Duration::from_secs(2);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct InPlay {
    pub(crate) fixture: Fixture,
    pub(crate) exchanges: Vec<Exchange>,
}

pub(crate) struct Live {
    file: PathBuf,
    state: Mutex<State>,
}

struct State {
    games: BTreeMap<String, InPlay>,
    has_changed: bool,
    written: Instant,
}

/// Whether this is the file of a runner that is still alive.
pub(crate) fn is_current(file: &Path) -> bool {
    let metadata = fs::metadata(file).ok().filter(fs::Metadata::is_file);
    let written = metadata.and_then(|metadata| metadata.modified().ok());
    written.is_some_and(|written| written.elapsed().unwrap_or_default() < HEARTBEAT * 5)
        && file.extension().is_some_and(|end| end == "json")
}

/// Whether a run is playing this folder's games itself, rather than on a cluster.
pub(crate) fn is_playing_here(results: &Path) -> bool {
    is_current(&results.join(FOLDER).join("local.json"))
}

impl Live {
    /// `name` must be unique among the folder's runners.
    pub(crate) fn new(results: &Path, name: &str) -> Live {
        let state = State {
            games: BTreeMap::new(),
            has_changed: false,
            written: Instant::now(),
        };
        Live {
            file: results.join(FOLDER).join(format!("{name}.json")),
            state: Mutex::new(state),
        }
    }

    pub(super) fn start(&self, fixture: &Fixture) {
        self.change().games.insert(
            fixture.id.to_string(),
            InPlay {
                fixture: fixture.clone(),
                exchanges: Vec::new(),
            },
        );
    }

    pub(super) fn add(&self, fixture: &Fixture, exchange: &Exchange) {
        if let Some(game) = self.change().games.get_mut(&*fixture.id) {
            game.exchanges.push(exchange.clone());
        }
    }

    pub(super) fn finish(&self, fixture: &Fixture) {
        self.change().games.remove(&*fixture.id);
    }

    /// Writes the file if it is out of date. Nothing depends on it, so a failure is ignored.
    pub(super) fn publish(&self) {
        let games: Vec<InPlay> = {
            let mut state = self.state.lock();
            if !state.has_changed && state.written.elapsed() < HEARTBEAT {
                return;
            }
            (state.has_changed, state.written) = (false, Instant::now());
            state.games.values().cloned().collect()
        };
        // Not `create_dir_all`, which would make a deleted results folder again.
        let _ = self.file.parent().map(fs::create_dir);
        let _ = serde_json::to_vec(&games).map(|json| files::replace(&self.file, &json));
    }

    fn change(&self) -> MutexGuard<'_, State> {
        let mut state = self.state.lock();
        state.has_changed = true;
        state
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.file);
        let _ = self.file.parent().map(fs::remove_dir);
    }
}
