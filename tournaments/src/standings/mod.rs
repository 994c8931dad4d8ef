//! The standings: overall ranks, each stage's tables, ratings and conduct. Serialised, they are
//! `standings.json`.

mod bracket_text;
mod conduct;
mod csv;
pub mod match_score;
mod rated;
pub mod ratings;
pub mod sprt;
mod summary;
mod text;

use std::cmp::Reverse;
use std::collections::HashMap;
use std::io;
use std::path::Path;
use std::sync::Arc;

use referee_protocols::{Outcome, Side};
use serde::Serialize;

pub use conduct::{Conduct, MoveTimes};
pub use rated::{Rating, RatingFit};

use crate::files;
use crate::formats::{StageTable, Tally, TieBreak};
use crate::schedule::{GameView, Names, Tournament};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Standings {
    pub name: String,
    pub game: String,
    pub board: u8,
    pub complete: bool,
    pub progress: Progress,
    /// By rank, and within a rank by the name shown.
    #[serde(rename = "standings")]
    pub entries: Vec<Entry>,
    /// The stages whose line-ups are known.
    pub stages: Vec<StageTable>,
    pub ratings: Option<RatingFit>,
    /// The results that the instructor entered, and the games that were played again to count.
    pub rulings: Vec<RulingNote>,
    /// Empty under aliases.
    pub excused: Vec<String>,
    /// Those who handed in no program. Empty under aliases.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub missing: Vec<String>,
    /// Whether the ratings add anything to the points. Summaries and the report go by this; the
    /// full tables and the JSON always have them.
    #[serde(skip)]
    pub shows_ratings: bool,
    /// How many the tournament has.
    #[serde(skip)]
    warnings: usize,
    /// Whether a round robin with `opponents` gives some engines more games than others.
    #[serde(skip)]
    has_uneven_matches: bool,
}

/// Numbers of games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Progress {
    pub counted: usize,
    /// The counted games, less those in which the same engines on the same sides repeated another's
    /// moves.
    pub distinct: usize,
    pub to_play: usize,
    /// For a result from the instructor.
    pub waiting: usize,
    /// An estimate, for the stages and rounds with no line-up yet.
    pub later: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Entry {
    /// By the last stage reached, then division, then place, with the programs that never moved
    /// last. True ties share one.
    pub rank: u32,
    pub name: String,
    /// In the last stage that it reached, as are `group`, `place` and `tie_break`.
    #[serde(flatten)]
    pub tally: Tally,
    pub stage: u32,
    /// In a knockout, the last round that it got to, or "champion".
    pub group: Option<String>,
    pub place: u32,
    pub tie_break: Option<TieBreak>,
    pub baseline: bool,
    /// See [`Tournament::never_moved`].
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub never_moved: bool,
    /// Over all stages, as are the rest.
    pub total: Tally,
    /// None until it has a game that somebody won or drew, against an engine that has moved.
    pub rating: Option<Rating>,
    #[serde(flatten)]
    pub conduct: Conduct,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct RulingNote {
    /// Withheld under aliases, since an id can be worked out from the names.
    pub id: Option<String>,
    pub first: String,
    pub second: String,
    pub result: Outcome,
    pub explanation: String,
}

impl Standings {
    pub fn of(tournament: &Tournament) -> Standings {
        Standings::under(tournament, &Names::Real)
    }

    /// Nothing in them, their order included, depends on names other than those shown.
    pub fn under(tournament: &Tournament, names: &Names) -> Standings {
        let roster = tournament.roster;
        let mut entries = entries(tournament);
        entries.sort_by(|a, b| (a.rank, names.of(&a.name)).cmp(&(b.rank, names.of(&b.name))));
        let distinct = rated::distinct(tournament);
        let ratings = rated::rate(&mut entries, &distinct);
        for entry in &mut entries {
            entry.name = names.of(&entry.name).to_owned();
        }
        let mut rulings: Vec<RulingNote> = tournament
            .games
            .iter()
            .filter_map(|game| note(game, names))
            .collect();
        rulings.sort_by(|a, b| (&a.first, &a.second).cmp(&(&b.first, &b.second)));
        let excused = roster
            .engines
            .iter()
            .filter(|engine| engine.excused && names.are_real());
        let missing = (roster.engines.iter())
            .filter(|engine| engine.missing && !engine.excused && names.are_real());
        Standings {
            name: roster.name.clone(),
            game: roster.settings.rules.game_name().to_owned(),
            board: roster.settings.rules.board(),
            complete: tournament.is_complete,
            progress: progress(tournament, distinct.len()),
            shows_ratings: rated::are_informative(&entries, roster),
            warnings: tournament.warnings.len(),
            entries,
            stages: tournament
                .stages
                .iter()
                .map(|stage| renamed(stage.clone(), names))
                .collect(),
            ratings,
            rulings,
            has_uneven_matches: has_uneven_matches(tournament),
            missing: missing.map(|engine| engine.name.clone()).collect(),
            excused: excused.map(|engine| engine.name.clone()).collect(),
        }
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("standings hold nothing that JSON cannot") + "\n"
    }

    /// Replaces `standings.json`, `.csv` and `.md` in a results folder, each atomically.
    pub fn write_files(&self, folder: &Path) -> io::Result<()> {
        files::replace(&folder.join("standings.json"), self.to_json().as_bytes())?;
        files::replace(&folder.join("standings.csv"), self.to_csv().as_bytes())?;
        files::replace(&folder.join("standings.md"), self.to_markdown().as_bytes())
    }
}

/// Everyone with a rank, but no rating yet.
fn entries(tournament: &Tournament) -> Vec<Entry> {
    let mut conduct = conduct::of_everyone(tournament);
    let mut entries: Vec<Entry> = Vec::new();
    let mut seen: HashMap<&str, usize> = HashMap::new();
    for stage in tournament.stages.iter().rev() {
        for placed in stage.places() {
            let row = placed.row;
            if let Some(&index) = seen.get(row.name.as_str()) {
                entries[index].total.add(&row.tally);
                continue;
            }
            seen.insert(&row.name, entries.len());
            entries.push(Entry {
                rank: placed.place,
                name: row.name.clone(),
                tally: row.tally,
                stage: stage.stage,
                group: match &stage.bracket {
                    Some(bracket) => bracket.reached(&row.name).map(str::to_owned),
                    None => placed.group.name.clone(),
                },
                place: row.place,
                tie_break: row.tie_break,
                baseline: tournament
                    .roster
                    .engine(&row.name)
                    .is_some_and(|engine| engine.baseline),
                never_moved: tournament.never_moved.contains(row.name.as_str()),
                total: row.tally,
                rating: None,
                conduct: conduct.remove(row.name.as_str()).unwrap_or_default(),
            });
        }
    }
    // So far each `rank` is the place in the engine's last stage.
    let key = |entry: &Entry| (entry.never_moved, Reverse(entry.stage), entry.rank);
    entries.sort_by_key(key);
    let mut above = 0;
    for tied in entries.chunk_by_mut(|a, b| key(a) == key(b)) {
        tied.iter_mut().for_each(|entry| entry.rank = above + 1);
        above += tied.len() as u32;
    }
    entries
}

fn has_uneven_matches(tournament: &Tournament) -> bool {
    let mut stages = (1..).zip(&tournament.roster.stages);
    stages.any(|(number, stage)| {
        let mut games: HashMap<&str, u32> = HashMap::new();
        let is_drawn = |game: &&GameView| stage.opponents.is_some() && game.fixture.stage == number;
        for game in tournament.games.iter().filter(is_drawn) {
            for side in Side::BOTH {
                *games.entry(&game.fixture.names[side]).or_default() += 1;
            }
        }
        games.values().min() != games.values().max()
    })
}

fn progress(tournament: &Tournament, distinct: usize) -> Progress {
    let counted = tournament.counted().count();
    let waiting = tournament
        .games
        .iter()
        .filter(|game| game.is_by_hand && game.result().is_none())
        .count();
    let to_play = tournament.games.len() - counted - waiting;
    Progress {
        counted,
        distinct,
        to_play,
        waiting,
        later: tournament.later_games,
    }
}

fn note(game: &GameView, names: &Names) -> Option<RulingNote> {
    let explanation = if game.ruling.is_some() {
        game.explanation(names)
    } else {
        game.rerun_note(names)
    }?;
    let shown = game.names(names).map(str::to_owned);
    let id = names.are_real().then(|| game.fixture.id.to_string());
    Some(RulingNote {
        id,
        first: shown.first,
        second: shown.second,
        result: game.result()?,
        explanation,
    })
}

fn renamed(mut stage: StageTable, names: &Names) -> StageTable {
    if let Some(bracket) = &mut stage.bracket {
        bracket.rename(|name| names.of(name).to_owned());
    }
    for group in stage.groups.iter_mut().filter(|_| !names.are_real()) {
        for row in &mut group.rows {
            row.name = names.of(&row.name).to_owned();
            let against = row.against.iter();
            let against = against.map(|(name, &points)| (names.of(name).into(), points));
            row.against = Arc::new(against.collect());
        }
        group
            .rows
            .sort_by(|a, b| (a.place, &a.name).cmp(&(b.place, &b.name)));
    }
    stage
}
