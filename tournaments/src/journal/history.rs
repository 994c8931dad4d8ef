//! All that a journal holds, indexed so that the record and the ruling which count are found at
//! once.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::LazyLock;

use super::{Follower, GameRecord, JournalError, LineUp, Record, Release, Rerun, Ruling};
use crate::digest::Digest;
use crate::roster::{Engine, Roster, Settings};

#[derive(Clone, Debug, Default)]
pub struct History {
    rosters: Vec<Roster>,
    /// By stage and round.
    line_ups: BTreeMap<(u32, Option<u32>), LineUp>,
    games: Vec<GameRecord>,
    rulings: Vec<Ruling>,
    releases: Vec<Release>,
    /// Each annulment's reason.
    annulments: Vec<String>,
    granted_files: Option<Digest>,
    by_key: HashMap<Digest, Counting>,
}

/// The places in `games`, `rulings` and `annulments` of what counts for one key.
#[derive(Clone, Copy, Debug, Default)]
struct Counting {
    game: Option<usize>,
    ruling: Option<usize>,
    /// While it is set, `game` does not count.
    annulment: Option<usize>,
}

impl History {
    /// Reads a results folder that holds a tournament, whether or not a run is writing to it.
    pub fn read(folder: &Path) -> Result<History, JournalError> {
        let mut follower = Follower::new(folder);
        follower.catch_up()?;
        Some(follower.into_history())
            .filter(History::has_roster)
            .ok_or_else(|| JournalError::Empty(folder.to_owned()))
    }

    pub fn add(&mut self, record: Record) {
        match record {
            Record::Roster(roster) => self.rosters.push(roster),
            Record::LineUp(line_up) => {
                let slot = (line_up.stage, line_up.round);
                if line_up.regrouped {
                    self.line_ups.retain(|&other, _| other < slot);
                }
                self.line_ups.insert(slot, line_up);
            }
            Record::Game(mut game) => {
                let counting = self.by_key.entry(game.fixture.key()).or_default();
                if game.rerun.is_some() || counting.annulment.is_some() {
                    *counting = Counting::default();
                }
                counting.game.get_or_insert(self.games.len());
                game.exchanges.shrink_to_fit();
                self.games.push(game);
            }
            Record::Release(release) => self.releases.push(release),
            Record::Ruling(ruling) => {
                let counting = self.by_key.entry(ruling.fixture.key()).or_default();
                (counting.ruling, counting.annulment) = (Some(self.rulings.len()), None);
                self.rulings.push(ruling);
            }
            Record::Annulment(annulment) => {
                for key in annulment.keys {
                    self.by_key.entry(key).or_default().annulment = Some(self.annulments.len());
                }
                self.annulments.push(annulment.why);
            }
            Record::GrantedFiles(hash) => self.granted_files = Some(hash),
        }
    }

    pub fn has_roster(&self) -> bool {
        !self.rosters.is_empty()
    }

    /// The latest roster. Before the first, it is one with no engines.
    pub fn roster(&self) -> &Roster {
        static NOBODY: LazyLock<Roster> = LazyLock::new(|| Roster::new("", Vec::new()));
        self.rosters.last().unwrap_or_else(|| &NOBODY)
    }

    /// Every roster, oldest first.
    pub fn rosters(&self) -> &[Roster] {
        &self.rosters
    }

    /// The engine of this name as it was when it had this [`version`](Engine::version).
    pub fn engine(&self, name: &str, version: Digest) -> Option<&Engine> {
        self.rosters
            .iter()
            .rev()
            .filter_map(|roster| roster.engine(name))
            .find(|engine| engine.version() == version)
    }

    /// The settings with this [`digest`](Settings::digest).
    pub fn settings(&self, digest: Digest) -> Option<&Settings> {
        self.rosters
            .iter()
            .rev()
            .map(|roster| &roster.settings)
            .find(|settings| settings.digest() == digest)
    }

    /// Every game ever played, oldest first, whether or not it counts.
    pub fn games(&self) -> &[GameRecord] {
        &self.games
    }

    /// Every ruling ever made, oldest first.
    pub fn rulings(&self) -> &[Ruling] {
        &self.rulings
    }

    /// Each time that grades were handed out, oldest first.
    pub fn releases(&self) -> &[Release] {
        &self.releases
    }

    /// The number for the next counted rerun of the game with this key.
    pub fn next_rerun(&self, key: Digest) -> u32 {
        let index = self.by_key.get(&key).and_then(|counting| counting.game);
        let last = index.and_then(|index| self.games[index].rerun.as_ref());
        last.map_or(1, |rerun| rerun.number.saturating_add(1))
    }

    /// The mark that the next record with this key must carry, if its result has been annulled.
    pub fn pending_rerun(&self, key: Digest) -> Option<Rerun> {
        let why = self.annulments[self.by_key.get(&key)?.annulment?].clone();
        let number = self.next_rerun(key);
        Some(Rerun { number, why })
    }

    /// The latest hash of the granted files.
    pub(crate) fn granted_files(&self) -> Option<Digest> {
        self.granted_files
    }

    /// Each record whose verdict decides its key, whether or not today's tournament has that key.
    pub(crate) fn verdicts_in_force(&self) -> impl Iterator<Item = &GameRecord> {
        self.games.iter().filter(|&game| {
            matches!(self.counting(game.fixture.key()), (Some(record), None) if std::ptr::eq(record, game))
        })
    }

    /// The first record with this key or else its last rerun, unless annulled, and the last ruling
    /// that no rerun has followed.
    pub(crate) fn counting(&self, key: Digest) -> (Option<&GameRecord>, Option<&Ruling>) {
        let Counting {
            game,
            ruling,
            annulment,
        } = self.by_key.get(&key).copied().unwrap_or_default();
        let game = game.filter(|_| annulment.is_none());
        (
            game.map(|index| &self.games[index]),
            ruling.map(|index| &self.rulings[index]),
        )
    }

    pub(crate) fn line_up(&self, stage: u32, round: Option<u32>) -> Option<&LineUp> {
        self.line_ups.get(&(stage, round))
    }
}
