//! The ladder as it is kept in the store, and what it does when a game cannot be played.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use referee_protocols::BySide;
use referee_tournaments::digest::Digest;
use referee_tournaments::ladder::{self, GameResult, Ladder, Owner, Pairing};

use super::Rating;
use super::backoff::Backoff;
use crate::arena::store::{self, GameId, PlayerId, Store};
use crate::driver::Played;

/// For all games. Without it, a full disk would fail every pairing in turn as fast as it could.
const PAUSES: Backoff = Backoff::new(Duration::from_millis(250), Duration::from_secs(60));
/// For the pairings that failed. Some always will, and the machine should rest all the same.
const RETRIES: Backoff = Backoff::new(Duration::from_secs(5), Duration::from_secs(60 * 60));

pub(super) struct Games {
    ladder: Ladder<PlayerId>,
    conditions: Digest,
    saved_fits: usize,
    pauses: Backoff,
    retries: Backoff,
    has_skipped: bool,
    /// The machine's last fault, until a game is finished.
    machine_fault: Option<String>,
    /// It may show in one game of a thousand, so it stays until the file is changed.
    game_file_fault: Option<String>,
}

impl Games {
    pub(super) fn resume(store: &Store, conditions: Digest) -> store::Result<Games> {
        let results = store.results(conditions)?.into_iter().map(|game| {
            let result = GameResult {
                outcome: game.outcome,
                fingerprint: game.fingerprint,
            };
            (game.players, result)
        });
        Ok(Games {
            ladder: Ladder::resume(store.ratings(conditions)?, results),
            conditions,
            saved_fits: 0,
            pauses: PAUSES,
            retries: RETRIES,
            has_skipped: false,
            machine_fault: None,
            game_file_fault: None,
        })
    }

    pub(super) fn set_field(&mut self, field: impl Iterator<Item = (PlayerId, Option<Owner>)>) {
        self.ladder.set_field(field);
    }

    pub(super) fn start(&mut self, now: Instant) -> Option<Pairing<PlayerId>> {
        if self.pauses.is_waiting(now) {
            return None;
        }
        if self.has_skipped && !self.retries.is_waiting(now) {
            self.ladder.retry_skipped();
            self.has_skipped = false;
        }
        self.ladder.next_game()
    }

    /// An error leaves the game in progress, so that this can be tried again.
    pub(super) fn finish(
        &mut self,
        pairing: &Pairing<PlayerId>,
        Played { record, logs }: &Played,
        seconds: BySide<f64>,
        store: &Store,
    ) -> store::Result<GameId> {
        let logs = logs.as_ref().map(Vec::as_slice);
        let game = store.add_game(self.conditions, pairing.players, record, logs)?;
        let result = GameResult {
            outcome: record.verdict.result,
            fingerprint: ladder::fingerprint(record),
        };
        self.ladder.finish(pairing.clone(), result, seconds);
        self.pauses.reset();
        self.machine_fault = None;
        Ok(game)
    }

    pub(super) fn cancel(&mut self, pairing: &Pairing<PlayerId>) {
        self.ladder.cancel(pairing.clone());
    }

    pub(super) fn blame_machine(&mut self, pairing: &Pairing<PlayerId>, why: &str, now: Instant) {
        self.machine_fault = Some(format!("a practice game was not counted, because {why}"));
        self.skip(pairing, now);
    }

    pub(super) fn blame_game_file(&mut self, pairing: &Pairing<PlayerId>, why: &str, now: Instant) {
        self.game_file_fault = Some(format!("a practice game was not counted, because {why}"));
        self.skip(pairing, now);
    }

    pub(super) fn retry_now(&mut self) {
        self.pauses.reset();
        self.retries.reset();
    }

    pub(super) fn troubles(&self) -> impl Iterator<Item = &String> {
        self.game_file_fault.iter().chain(&self.machine_fault)
    }

    pub(super) fn ratings(&self) -> HashMap<PlayerId, Rating> {
        self.ladder.ratings().collect()
    }

    pub(super) fn has_unsaved_ratings(&self) -> bool {
        self.saved_fits != self.ladder.fits()
    }

    pub(super) fn save_ratings(&mut self, store: &Store) -> store::Result<()> {
        store.set_ratings(self.conditions, self.ladder.ratings())?;
        self.saved_fits = self.ladder.fits();
        Ok(())
    }

    fn skip(&mut self, pairing: &Pairing<PlayerId>, now: Instant) {
        self.ladder.skip(pairing.clone());
        self.pauses.fail(now);
        self.retries.fail(now);
        self.has_skipped = true;
    }
}
