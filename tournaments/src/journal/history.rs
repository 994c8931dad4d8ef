//! All that a journal holds, indexed so that the record and the ruling which count are found at
//! once.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::LazyLock;

use super::sharing::Shared;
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
    /// The place in `games` of the record that counts for each key, unless that is annulled.
    game_by_key: HashMap<Digest, usize>,
    ruling_by_key: HashMap<Digest, usize>,
    annulment_by_key: HashMap<Digest, usize>,
    shared: Shared,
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
                let key = game.fixture.key();
                if self.annulment_by_key.remove(&key).is_some() || game.rerun.is_some() {
                    self.game_by_key.remove(&key);
                    self.ruling_by_key.remove(&key);
                }
                self.game_by_key.entry(key).or_insert(self.games.len());
                self.shared.shrink(&mut game);
                self.games.push(game);
            }
            Record::Release(release) => self.releases.push(release),
            Record::Ruling(ruling) => {
                let key = ruling.fixture.key();
                self.annulment_by_key.remove(&key);
                self.ruling_by_key.insert(key, self.rulings.len());
                self.rulings.push(ruling);
            }
            Record::Annulment(annulment) => {
                for key in annulment.keys {
                    self.annulment_by_key.insert(key, self.annulments.len());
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
        let index = self.game_by_key.get(&key);
        let last = index.and_then(|&index| self.games[index].rerun.as_ref());
        last.map_or(1, |rerun| rerun.number.saturating_add(1))
    }

    /// The mark that the next record with this key must carry, if its result has been annulled.
    pub fn pending_rerun(&self, key: Digest) -> Option<Box<Rerun>> {
        let why = self.annulments[*self.annulment_by_key.get(&key)?].clone();
        let number = self.next_rerun(key);
        Some(Box::new(Rerun { number, why }))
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
        let game = self.game_by_key.get(&key);
        let game = game.filter(|_| !self.annulment_by_key.contains_key(&key));
        let ruling = self.ruling_by_key.get(&key);
        (
            game.map(|&index| &self.games[index]),
            ruling.map(|&index| &self.rulings[index]),
        )
    }

    pub(crate) fn line_up(&self, stage: u32, round: Option<u32>) -> Option<&LineUp> {
        self.line_ups.get(&(stage, round))
    }
}
