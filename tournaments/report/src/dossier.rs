//! All that an engine's page shows.

use std::collections::BTreeMap;

use referee_protocols::{Lapse, Outcome, Side};
use referee_text::words::capitalised;
use referee_tournaments::formats::Tally;
use referee_tournaments::schedule::GameView;
use referee_tournaments::standings::{Entry, Rating};
use serde::Serialize;

use crate::faults::KINDS;
use crate::{Reader, Report, wording};

const EXAMPLES_OF_A_FAULT: usize = 3;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Dossier<'a> {
    name: &'a str,
    baseline: bool,
    rank: u32,
    rivals: usize,
    reached: String,
    points: String,
    total: Tally,
    rating: Option<Rating>,
    faults: Vec<Habit<'a>>,
    remarks: Vec<Habit<'a>>,
    games: Vec<Line<'a>>,
    /// The times of its first moves, of its second moves, and so on.
    by_move: Vec<Times>,
}

/// Something that it did wrong, in one game or many.
#[derive(Serialize)]
struct Habit<'a> {
    title: String,
    games: usize,
    mend: &'a str,
    examples: Vec<Example<'a>>,
}

#[derive(Serialize)]
struct Example<'a> {
    id: &'a str,
    sentence: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Line<'a> {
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
    pub(super) fn dossier<'a>(&'a self, entry: &'a Entry, reader: Reader) -> Dossier<'a> {
        let games: Vec<(&GameView, Side)> = self
            .games_of(&entry.name)
            .filter_map(|game| Some((game, game.side_of(&entry.name)?)))
            .collect();
        let mut by_move = Vec::new();
        let lines = games
            .iter()
            .map(|&(game, side)| self.line(game, side, &mut by_move))
            .collect();
        Dossier {
            name: &entry.name,
            baseline: entry.baseline,
            rank: entry.rank,
            rivals: self.standings.entries.len(),
            reached: wording::place(
                self.tournament.roster,
                entry.stage,
                entry.group.as_deref(),
                None,
            ),
            points: wording::points(entry.tally.points),
            total: entry.total,
            rating: entry.rating,
            faults: self.faults(&games, reader),
            remarks: remarks(&games),
            games: lines,
            by_move,
        }
    }

    fn line<'a>(&self, game: &'a GameView, side: Side, by_move: &mut Vec<Times>) -> Line<'a> {
        let mut times = Times::default();
        for (index, timed) in game.moves().filter(|timed| timed.side == side).enumerate() {
            let us = (timed.ms * 1e3).round() as u64;
            by_move.resize(by_move.len().max(index + 1), Times::default());
            by_move[index].add(us);
            times.add(us);
        }
        Line {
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

    fn faults<'a>(&self, games: &[(&'a GameView, Side)], reader: Reader) -> Vec<Habit<'a>> {
        let habits = KINDS.iter().map(|kind| {
            let lost = games
                .iter()
                .filter(|(game, side)| game.fault_of(*side) == Some(kind.reason));
            let example = |&(game, _): &(&'a GameView, Side)| {
                Some(Example {
                    id: &game.fixture.id,
                    sentence: self.explanation(game, reader)?,
                })
            };
            let mut examples: Vec<Example> = lost
                .clone()
                .take(EXAMPLES_OF_A_FAULT)
                .filter_map(example)
                .collect();
            examples.dedup_by(|a, b| a.sentence == b.sentence);
            Habit {
                title: kind.title.to_owned(),
                games: lost.count(),
                mend: kind.mend,
                examples,
            }
        });
        habits.filter(|habit| habit.games > 0).collect()
    }
}

fn remarks<'a>(games: &[(&'a GameView, Side)]) -> Vec<Habit<'a>> {
    let mut habits: BTreeMap<Lapse, Habit> = BTreeMap::new();
    for &(game, side) in games {
        let remarks = game
            .record
            .into_iter()
            .flat_map(|record| &record.verdict.remarks);
        for lapse in remarks
            .filter(|remark| remark.side == side)
            .map(|remark| remark.kind)
        {
            let habit = habits.entry(lapse).or_insert_with(|| Habit {
                title: capitalised(&lapse.name().replace('-', " ")),
                games: 0,
                mend: "",
                examples: vec![Example {
                    id: &game.fixture.id,
                    sentence: format!("It {}.", lapse.describe()),
                }],
            });
            habit.games += 1;
        }
    }
    habits.into_values().collect()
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
