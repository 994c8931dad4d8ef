//! What a changed roster, or `--replay`, means for the games that a folder already holds.

mod annulments;
mod effects;
mod settings;

use std::collections::HashSet;
use std::path::Path;

use referee_text::escape::printable;

pub use annulments::SelectorError;
pub use settings::Refusal;

use super::{GameView, Tournament};
use crate::digest::Digest;
use crate::journal::{GameRecord, History, LineUp, Record};
use crate::roster::Roster;
use annulments::Corrections;

/// What a run brings besides its roster.
pub struct Inputs<'a> {
    /// The roster's folder, as an absolute path with no links.
    pub folder: &'a Path,
    /// A hash of all that `[grant]` lets engines read, if it names any path.
    pub granted_files: Option<Digest>,
    /// The words given to `--replay`.
    pub replay: &'a [String],
}

/// How a run changes the journal before its first game.
pub struct Changes {
    /// For the instructor.
    pub notes: Vec<String>,
    /// To be appended in this order. Annulments come first, so that a crash part way cannot hide
    /// their cause.
    pub records: Vec<Record>,
    corrections: Corrections,
    annulled: HashSet<Digest>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ChangeError {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error(transparent)]
    Selector(#[from] SelectorError),
}

impl Changes {
    pub fn of(history: &History, roster: &Roster, inputs: &Inputs) -> Result<Changes, ChangeError> {
        let roster = roster.following(history.roster());
        let mut notes = review(history, &roster)?;
        let corrections = Corrections::since(history, &roster, inputs);

        let mut decisions = Vec::new();
        if !corrections.are_none() || !inputs.replay.is_empty() {
            let tournament = Tournament::plan(history, &roster, false);
            if !corrections.are_none() && !history.games().is_empty() {
                decisions.push(corrections.decide(history, &tournament));
            }
            if !inputs.replay.is_empty() {
                decisions.push(annulments::requested(inputs.replay, history, &tournament)?);
            }
        }
        let (mut records, mut annulled) = (Vec::new(), HashSet::new());
        for decision in decisions {
            records.extend(decision.records());
            annulled.extend(decision.keys);
            notes.push(printable(&decision.note).into_owned());
        }
        if *history.roster() != roster {
            records.push(Record::Roster(roster));
        }
        let new_hash = (inputs.granted_files).filter(|&hash| history.granted_files() != Some(hash));
        records.extend(new_hash.map(Record::GrantedFiles));
        Ok(Changes {
            notes,
            records,
            corrections,
            annulled,
        })
    }

    pub fn has_new_granted_files(&self) -> bool {
        self.corrections.has_new_granted_files
    }

    /// Whether a game that was played before these changes, but is not in the journal yet, must be
    /// played again.
    pub fn outdate(&self, record: &GameRecord) -> bool {
        self.annulled.contains(&record.fixture.key()) || self.corrections.outdate(record)
    }
}

/// Says what will be played again or stop counting once `roster` is added to the history, and why.
pub fn review(history: &History, roster: &Roster) -> Result<Vec<String>, Refusal> {
    if history.roster() == roster || (history.games().is_empty() && history.rulings().is_empty()) {
        return Ok(Vec::new());
    }
    settings::check(history, roster)?;
    let before = Tournament::of(history);
    let after = Tournament::plan(history, roster, false);
    let mut notes = effects::describe(&before, &after);
    notes.extend(rulings_set_aside(&before, &after));
    Ok(notes)
}

/// Says which rulings stop counting once these line-ups, from [`Schedule`](super::Schedule), are
/// added.
pub fn review_line_ups(history: &History, line_ups: &[LineUp]) -> Vec<String> {
    if !line_ups.iter().any(|line_up| line_up.regrouped) {
        return Vec::new();
    }
    let regrouped = Tournament::plan(history, history.roster(), true);
    rulings_set_aside(&Tournament::of(history), &regrouped)
}

fn rulings_set_aside(before: &Tournament, after: &Tournament) -> Vec<String> {
    let kept: HashSet<Digest> = after.counted().map(|game| game.fixture.key()).collect();
    let describe = |game: &GameView| {
        let (ruling, fixture) = (game.ruling?, &game.fixture);
        let note = format!(
            "the ruling on game {} is set aside: {} {} {}, \"{}\"",
            fixture.id, fixture.names.first, ruling.result, fixture.names.second, ruling.why
        );
        (!kept.contains(&fixture.key())).then(|| printable(&note).into_owned())
    };
    before.games.iter().filter_map(describe).collect()
}
