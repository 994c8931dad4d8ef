//! All that an engine's page shows.

use std::collections::BTreeMap;

use referee_protocols::{Lapse, Outcome, Side};
use referee_text::words::capitalised;
use referee_tournaments::analysis::{Habit, habits};
use referee_tournaments::formats::{StageTable, Tally};
use referee_tournaments::schedule::GameView;
use referee_tournaments::standings::{Entry, Rating};
use serde::Serialize;

use crate::faults::{KINDS, Kind, RESIGNING};
use crate::{Reader, Report, wording};

const MAX_EXAMPLES: usize = 3;
/// How many of the games that show a habit are linked.
const MAX_INSTANCES: usize = 12;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct EnginePage<'a> {
    name: &'a str,
    baseline: bool,
    rank: String,
    engines: usize,
    /// Its rank and points go by the last.
    stages: Vec<StageRecord>,
    /// Over all stages, where it played in several.
    total: Option<StageRecord>,
    bye_note: Option<String>,
    rating: Option<Rating>,
    faults: Vec<Finding<'a>>,
    resignations: Option<Finding<'a>>,
    remarks: Vec<Finding<'a>>,
    habits: Vec<Habit<'a>>,
    games: Vec<GameRow<'a>>,
    /// The times of its first moves, of its second moves, and so on.
    by_move: Vec<Times>,
}

/// Points, and the results that they follow from.
#[derive(Serialize)]
struct StageRecord {
    title: String,
    /// "=2 of 6".
    place: String,
    /// As it is shown.
    score: String,
    #[serde(flatten)]
    tally: Tally,
}

/// Something that it did wrong, in one game or many.
#[derive(Serialize)]
struct Finding<'a> {
    title: String,
    games: usize,
    hint: &'a str,
    examples: Vec<Example<'a>>,
}

#[derive(Serialize)]
struct Example<'a> {
    id: &'a str,
    sentence: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct GameRow<'a> {
    id: &'a str,
    stage: u32,
    place: String,
    opponent: &'a str,
    side: u8,
    outcome: &'static str,
    reason: Option<&'a str>,
    fault: Option<&'static str>,
    times: Times,
}

/// In microseconds.
#[derive(Clone, Copy, Default, Serialize)]
struct Times {
    moves: u64,
    total: u64,
    longest: u64,
}

impl Report<'_> {
    pub(super) fn engine_page<'a>(&'a self, entry: &'a Entry, reader: Reader) -> EnginePage<'a> {
        let games: Vec<(&GameView, Side)> = self
            .games_of(&entry.name)
            .filter_map(|game| Some((game, game.side_of(&entry.name)?)))
            .collect();
        let mut by_move = Vec::new();
        let rows = games
            .iter()
            .map(|&(game, side)| self.game_row(game, side, &mut by_move))
            .collect();
        let stages: Vec<StageRecord> = (self.standings.stages.iter())
            .filter_map(|stage| self.record_in(stage, &entry.name))
            .collect();
        let total = StageRecord {
            title: "All stages".to_owned(),
            place: String::new(),
            score: wording::points(entry.total.points),
            tally: entry.total,
        };
        EnginePage {
            name: &entry.name,
            baseline: entry.baseline,
            rank: self.rank(entry),
            engines: self.standings.entries.len(),
            total: (stages.len() > 1).then_some(total),
            stages,
            bye_note: self.bye_note().filter(|_| entry.total.byes > 0),
            rating: entry.rating.filter(|_| self.standings.shows_ratings),
            faults: self.faults(&games, reader),
            resignations: (self.frequent_resignations(&entry.name))
                .map(|games| self.finding(&RESIGNING, &games, reader)),
            remarks: remarks(&games),
            habits: self.habits(&entry.name, reader),
            games: rows,
            by_move,
        }
    }

    fn habits(&self, name: &str, reader: Reader) -> Vec<Habit<'_>> {
        let is_own = reader == Reader::Student(name);
        let subject = if is_own { "you" } else { name };
        let mut habits = habits(self.games_of(name), &self.analyses, name, subject);
        for habit in &mut habits {
            habit.instances.truncate(MAX_INSTANCES);
        }
        habits
    }

    fn record_in(&self, stage: &StageTable, name: &str) -> Option<StageRecord> {
        let placed = stage.places().find(|placed| placed.row.name == name)?;
        let (row, group) = (placed.row, placed.group);
        Some(StageRecord {
            title: wording::place(
                self.tournament.roster,
                stage.stage,
                group.name.as_deref(),
                None,
            ),
            place: format!("{} of {}", wording::place_in(group, row), group.rows.len()),
            score: wording::points(row.tally.points),
            tally: row.tally,
        })
    }

    fn game_row<'a>(
        &self,
        game: &'a GameView,
        side: Side,
        by_move: &mut Vec<Times>,
    ) -> GameRow<'a> {
        let mut times = Times::default();
        for (index, timed) in game.moves().filter(|timed| timed.side == side).enumerate() {
            let us = (timed.ms * 1e3).round() as u64;
            by_move.resize(by_move.len().max(index + 1), Times::default());
            by_move[index].add(us);
            times.add(us);
        }
        GameRow {
            id: &game.fixture.id,
            stage: game.fixture.stage,
            place: wording::place_of(self.tournament.roster, game),
            opponent: &game.fixture.names[side.other()],
            side: side as u8,
            outcome: match game.result() {
                None if game.is_by_hand => "waiting",
                None => "to play",
                Some(Outcome::Draw) => "drew",
                Some(result) if result.winner() == Some(side) => "won",
                Some(_) => "lost",
            },
            reason: game.reason(),
            fault: game.fault_of(side),
            times,
        }
    }

    fn faults<'a>(&self, games: &[(&'a GameView, Side)], reader: Reader) -> Vec<Finding<'a>> {
        let findings = KINDS.iter().map(|kind| {
            let lost: Vec<&GameView> = (games.iter())
                .filter(|(game, side)| game.fault_of(*side) == Some(kind.reason))
                .map(|&(game, _)| game)
                .collect();
            self.finding(kind, &lost, reader)
        });
        findings.filter(|finding| finding.games > 0).collect()
    }

    fn finding<'a>(&self, kind: &Kind, games: &[&'a GameView], reader: Reader) -> Finding<'a> {
        let example = |game: &&'a GameView| {
            Some(Example {
                id: &game.fixture.id,
                sentence: self.explanation(game, reader)?,
            })
        };
        let mut examples: Vec<Example> = games
            .iter()
            .take(MAX_EXAMPLES)
            .filter_map(example)
            .collect();
        examples.dedup_by(|a, b| a.sentence == b.sentence);
        Finding {
            title: kind.title.to_owned(),
            games: games.len(),
            hint: kind.hint,
            examples,
        }
    }
}

fn remarks<'a>(games: &[(&'a GameView, Side)]) -> Vec<Finding<'a>> {
    let mut findings: BTreeMap<Lapse, Finding> = BTreeMap::new();
    for &(game, side) in games {
        let remarks = game
            .record
            .into_iter()
            .flat_map(|record| &record.verdict.remarks);
        for lapse in remarks
            .filter(|remark| remark.side == side)
            .map(|remark| remark.kind)
        {
            let finding = findings.entry(lapse).or_insert_with(|| Finding {
                title: capitalised(&lapse.name().replace('-', " ")),
                games: 0,
                hint: "",
                examples: vec![Example {
                    id: &game.fixture.id,
                    sentence: format!("It {}.", lapse.describe()),
                }],
            });
            finding.games += 1;
        }
    }
    findings.into_values().collect()
}

impl Times {
    fn add(&mut self, us: u64) {
        *self = Times {
            moves: self.moves + 1,
            total: self.total.saturating_add(us),
            longest: self.longest.max(us),
        };
    }
}
