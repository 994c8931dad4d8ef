//! Which results are annulled, so that their games are played again: those that `--replay` names,
//! and the failures that a corrected roster may have cured.

use std::collections::BTreeSet;
use std::path::Path;

use referee_protocols::{Grants, Side};
use referee_text::escape::printable;
use referee_text::words::count;

use super::Inputs;
use crate::digest::Digest;
use crate::journal::{Annulment, GameRecord, History, Record};
use crate::roster::{Engine, Roster};
use crate::schedule::{GameView, Tournament};

/// `--replay` also takes any other reason that a game in the folder has.
const REASONS: [&str; 14] = [
    "no-start",
    "crash",
    "move-time",
    "average-time",
    "total-time",
    "resources",
    "illegal-move",
    "false-claim",
    "resigned",
    "turn-limit",
    "board-full",
    "five",
    "no-moves",
    "recorded",
];
/// What a program does when it lacks a file or a variable, or gets a line that it does not expect.
const SETUP_FAILURES: [&str; 2] = ["no-start", "crash"];
/// Keeps a record well within the journal's longest line.
const MAX_KEYS_IN_A_RECORD: usize = 100_000;

/// A word given to `--replay` selects nothing for certain.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SelectorError {
    #[error(
        "--replay {0}: the roster has no such engine. Give an engine's name, `starved`, or one of the reasons {reasons}",
        reasons = REASONS.join(", ")
    )]
    Unknown(String),
    #[error("--replay {0}: an engine has this name too; write engine:{0} or reason:{0}")]
    Ambiguous(String),
}

/// Results to annul, and a sentence that says so.
pub(super) struct Decision {
    pub(super) note: String,
    pub(super) keys: Vec<Digest>,
    why: String,
}

impl Decision {
    pub(super) fn records(&self) -> impl Iterator<Item = Record> {
        self.keys.chunks(MAX_KEYS_IN_A_RECORD).map(|keys| {
            Record::Annulment(Annulment {
                keys: keys.to_vec(),
                why: self.why.clone(),
            })
        })
    }
}

enum Selector<'a> {
    Engine(&'a str),
    Reason(&'a str),
    Starved,
}

impl<'a> Selector<'a> {
    fn parse(
        word: &'a str,
        roster: &'a Roster,
        history: &History,
    ) -> Result<Selector<'a>, SelectorError> {
        let engine = |name: &str| Some(Selector::Engine(&roster.engine(name)?.name));
        let reason = |reason: &'a str| {
            let occurs = || (history.games().iter()).any(|game| game.verdict.reason == reason);
            match reason {
                "starved" => Some(Selector::Starved),
                _ => (REASONS.contains(&reason) || occurs()).then_some(Selector::Reason(reason)),
            }
        };
        match (engine(word), reason(word)) {
            (Some(_), Some(_)) => Err(SelectorError::Ambiguous(printable(word).into_owned())),
            (as_engine, as_reason) => (as_engine.or(as_reason))
                .or_else(|| engine(word.strip_prefix("engine:")?))
                .or_else(|| reason(word.strip_prefix("reason:")?))
                .ok_or_else(|| SelectorError::Unknown(printable(word).into_owned())),
        }
    }

    fn selects(&self, game: &GameView) -> bool {
        match *self {
            Selector::Engine(name) => game.side_of(name).is_some(),
            Selector::Reason(reason) => {
                game.reason() == Some(reason)
                    || game.record.is_some_and(|record| ended_in(record, reason))
            }
            Selector::Starved => game.is_starved(),
        }
    }
}

/// When both engines fail, the verdict's reason is only the first one's.
fn ended_in(record: &GameRecord, reason: &str) -> bool {
    record.verdict.reason == reason
        || (Side::BOTH.into_iter()).any(|side| record.fault_of(side) == Some(reason))
}

/// What `--replay` asks for. `tournament` is under the new roster.
pub(super) fn requested(
    words: &[String],
    history: &History,
    tournament: &Tournament,
) -> Result<Decision, SelectorError> {
    let words: BTreeSet<&str> = words.iter().map(String::as_str).collect();
    let selectors = (words.iter())
        .map(|word| Selector::parse(word, tournament.roster, history))
        .collect::<Result<Vec<_>, _>>()?;
    let flags: Vec<String> = words
        .iter()
        .map(|word| format!("--replay {word}"))
        .collect();
    let flags = flags.join(" ");
    let why = format!("`run {flags}`");

    // The same command after an interrupt must not annul the games that it has already played
    // again.
    let unfinished = (tournament.games.iter())
        .filter(|game| game.result().is_none() && !game.is_by_hand)
        .filter_map(|game| history.pending_rerun(game.fixture.key()))
        .filter(|rerun| rerun.why == why)
        .count();
    if unfinished > 0 {
        let left = count(unfinished, "game");
        let note = format!("{flags} was interrupted, and goes on with the {left} left");
        let keys = Vec::new();
        return Ok(Decision { note, keys, why });
    }

    let (ruled, annulled): (Vec<&GameView>, Vec<&GameView>) = (tournament.counted())
        .filter(|game| selectors.iter().any(|selector| selector.selects(game)))
        .partition(|game| game.ruling.is_some());
    let effect = match annulled.len() {
        0 => "no game to play again".to_owned(),
        games => format!("{} to play again", count(games, "game")),
    };
    let rulings = match ruled.len() {
        0 => String::new(),
        games => format!(
            "; leaving out {} with a ruling, which only `referee record` or `referee rerun --count` replaces",
            count(games, "game")
        ),
    };
    Ok(Decision {
        note: format!("{flags}: {effect}{rulings}"),
        keys: annulled.iter().map(|game| game.fixture.key()).collect(),
        why,
    })
}

/// Changes that can cure a program's failure, but are not part of its version.
#[derive(Clone, Debug, Default)]
pub(super) struct Corrections {
    has_new_grant: bool,
    pub(super) has_new_granted_files: bool,
    /// The engines whose `openings` has changed.
    openings: BTreeSet<String>,
}

impl Corrections {
    pub(super) fn since(history: &History, roster: &Roster, inputs: &Inputs) -> Corrections {
        if !history.has_roster() {
            return Corrections::default();
        }
        let has_changed_openings = |engine: &&Engine| {
            let mut rosters = history.rosters().iter().rev();
            let earlier = rosters.find_map(|roster| roster.engine(&engine.name));
            earlier.is_some_and(|earlier| earlier.openings != engine.openings)
        };
        let engines = roster.engines.iter().filter(has_changed_openings);
        let hashes = history.granted_files().zip(inputs.granted_files);
        Corrections {
            has_new_grant: !is_same_grant(&history.roster().grants, &roster.grants, inputs.folder),
            has_new_granted_files: hashes.is_some_and(|(old, new)| old != new),
            openings: engines.map(|engine| engine.name.clone()).collect(),
        }
    }

    /// Whether this game ended in a failure that the corrections may have cured.
    pub(super) fn outdate(&self, record: &GameRecord) -> bool {
        let names = &record.fixture.names;
        let is_affected = self.has_new_grant
            || self.has_new_granted_files
            || (Side::BOTH.into_iter()).any(|side| self.openings.contains(&*names[side]));
        is_affected && SETUP_FAILURES.iter().any(|reason| ended_in(record, reason))
    }

    pub(super) fn are_none(&self) -> bool {
        !self.has_new_grant && !self.has_new_granted_files && self.openings.is_empty()
    }

    /// `tournament` is under the new roster.
    pub(super) fn decide(&self, history: &History, tournament: &Tournament) -> Decision {
        let why = self.describe();
        let outdated = (tournament.counted())
            .filter(|game| game.ruling.is_none())
            .filter(|game| game.record.is_some_and(|record| self.outdate(record)))
            .count();
        let others = match tournament.counted().count() - outdated {
            0 => String::new(),
            1 => ", and the other result stands".to_owned(),
            others => format!(", and the other {others} stand"),
        };
        let effect = match outdated {
            0 => {
                "no `no-start` or `crash` verdict is affected, so the results all stand".to_owned()
            }
            _ => format!(
                "{} that ended in `no-start` or `crash` will be played again{others}",
                count(outdated, "game")
            ),
        };
        // Results that do not count today are included, since an engine or an old version of one
        // may come back.
        let keys = (history.verdicts_in_force())
            .filter(|record| self.outdate(record))
            .map(|record| record.fixture.key());
        Decision {
            note: format!(
                "{why}: {effect}; `--replay ENGINE` plays all of an engine's games again"
            ),
            keys: keys.collect(),
            why,
        }
    }

    fn describe(&self) -> String {
        let grant = match (self.has_new_grant, self.has_new_granted_files) {
            (true, _) => Some("[grant] has changed".to_owned()),
            (false, true) => Some("a granted file has changed".to_owned()),
            (false, false) => None,
        };
        let openings = match Vec::from_iter(&self.openings).as_slice() {
            [] => None,
            [name] => Some(format!("`openings` has changed for {name}")),
            names => Some(format!(
                "`openings` has changed for {} engines",
                names.len()
            )),
        };
        Vec::from_iter(grant.into_iter().chain(openings)).join(", and ")
    }
}

/// The journal holds absolute paths, so one inside the class's `folder` may differ only because
/// that has moved.
fn is_same_grant(old: &Grants, new: &Grants, folder: &Path) -> bool {
    let is_same_path = |old: &Path, new: &Path| {
        old == new || (new.strip_prefix(folder)).is_ok_and(|inside| old.ends_with(inside))
    };
    old.env == new.env
        && (old.paths.iter()).all(|old| new.paths.iter().any(|new| is_same_path(old, new)))
        && (new.paths.iter()).all(|new| old.paths.iter().any(|old| is_same_path(old, new)))
}
