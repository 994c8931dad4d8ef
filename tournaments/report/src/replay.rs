//! All that a game's page shows.

use referee_protocols::analysis::Analysis;
use referee_protocols::{Answer, Outcome, Side};
use referee_text::escape::printable;
use referee_text::units::size;
use referee_tournaments::journal::{Exchange, GameRecord};
use referee_tournaments::schedule::GameView;
use serde::Serialize;

use crate::analysis::GameAnalysis;
use crate::logs::{self, Log};
use crate::outdated::EarlierResult;
use crate::steps::{self, Step};
use crate::{Reader, Report, wording};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Replay<'a> {
    id: &'a str,
    stage: u32,
    place: String,
    number: u32,
    players: [Player<'a>; 2],
    result: Option<Outcome>,
    reason: Option<&'a str>,
    explanation: String,
    notes: Vec<String>,
    is_set_aside: bool,
    earlier: Vec<EarlierResult<'a>>,
    steps: Vec<Step>,
    /// In a game that is being played, the side that is thinking.
    #[serde(skip_serializing_if = "Option::is_none")]
    to_move: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    analysis: Option<GameAnalysis<'a>>,
}

#[derive(Serialize)]
struct Player<'a> {
    name: &'a str,
    /// None for an engine whose words the reader may not see.
    #[serde(skip_serializing_if = "Option::is_none")]
    private: Option<Private>,
}

#[derive(Serialize)]
struct Private {
    facts: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    view: Option<String>,
    log: Option<Log>,
    /// What to say in place of a log.
    #[serde(skip_serializing_if = "Option::is_none")]
    silence: Option<&'static str>,
}

impl Report<'_> {
    /// Shows up to `log_share` bytes of each log that `reader` may see.
    pub(super) fn replay<'a>(
        &'a self,
        game: &'a GameView,
        reader: Reader,
        log_share: u64,
    ) -> Replay<'a> {
        let player = |side| {
            let record = game.record.filter(|_| reader.may_quote(game, side));
            let private = record.map(|record| {
                let read = || logs::read(&record.log_path(&self.results, side), log_share);
                private(
                    record,
                    side,
                    reader,
                    record.players[side].has_log.then(read),
                )
            });
            Player {
                name: &game.fixture.names[side],
                private,
            }
        };
        let unplayed = if game.is_by_hand {
            "It waits for a result by hand."
        } else {
            "It has not been played yet."
        };
        let set_aside = self.why_set_aside(game);
        Replay {
            id: &game.fixture.id,
            stage: game.fixture.stage,
            place: wording::place_of(self.tournament.roster, game),
            number: game.fixture.number,
            players: Side::BOTH.map(player),
            result: game.result(),
            reason: game.reason(),
            is_set_aside: set_aside.is_some(),
            earlier: self.earlier_results(game, reader),
            explanation: set_aside
                .or_else(|| self.explanation(game, reader))
                .unwrap_or_else(|| unplayed.to_owned()),
            notes: self.notes(game, reader),
            steps: steps::as_recorded(game),
            to_move: None,
            analysis: (self.analyses.of(game)).map(|found| GameAnalysis::new(game, found, reader)),
        }
    }

    /// A game with no result yet, as far as it has got.
    pub(super) fn replay_in_play<'a>(
        &'a self,
        game: &'a GameView,
        exchanges: &[Exchange],
    ) -> Replay<'a> {
        let (steps, to_move) = steps::of(game, exchanges.to_vec());
        let explanation = "It is being played now.".to_owned();
        Replay {
            steps,
            to_move: to_move.map(|side| side as u8),
            explanation,
            ..self.replay(game, Reader::Public, 0)
        }
    }

    fn notes(&self, game: &GameView, reader: Reader) -> Vec<String> {
        let overruled = game
            .overruled()
            .map(|verdict| format!("The first verdict: {}", reader.explain(game, verdict)));
        let notes = overruled
            .into_iter()
            .chain(game.rerun_note(&self.redaction))
            .chain(self.reason_for_student(game, reader))
            .chain(starved_notes(game))
            .chain(game.remarks());
        notes.map(|note| printable(&note).into_owned()).collect()
    }
}

impl<'a> Replay<'a> {
    /// A game of the arena, for the student who played `side`.
    pub(super) fn of_practice(
        game: &'a GameView,
        side: Side,
        place: String,
        log: Option<Log>,
        analysis: Option<&'a Analysis>,
    ) -> Replay<'a> {
        let reader = Reader::Student(&game.fixture.names[side]);
        let mut players = Side::BOTH.map(|side| Player {
            name: &game.fixture.names[side],
            private: None,
        });
        players[side as usize].private =
            (game.record).map(|record| private(record, side, reader, log));
        let explanation = game.verdict().map(|verdict| reader.explain(game, verdict));
        let notes = starved_notes(game).chain(game.remarks());
        Replay {
            id: &game.fixture.id,
            stage: game.fixture.stage,
            place,
            number: game.fixture.number,
            players,
            result: game.result(),
            reason: game.reason(),
            explanation: explanation.unwrap_or_default(),
            notes: notes.map(|note| printable(&note).into_owned()).collect(),
            is_set_aside: false,
            earlier: Vec::new(),
            steps: steps::as_recorded(game),
            to_move: None,
            analysis: analysis.map(|found| GameAnalysis::new(game, found, reader)),
        }
    }
}

fn starved_notes(game: &GameView) -> impl Iterator<Item = String> {
    let is_starved = |&side: &Side| {
        game.record
            .is_some_and(|record| record.players[side].starved)
    };
    Side::BOTH.into_iter().filter(is_starved).map(|side| {
        format!(
            "Other work on the machine left {} short of its core. Its waiting was not charged.",
            game.fixture.names[side]
        )
    })
}

fn private(record: &GameRecord, side: Side, reader: Reader, log: Option<Log>) -> Private {
    let player = &record.players[side];
    let facts = [
        player
            .runtime
            .as_deref()
            .map(|runtime| printable(runtime).into_owned()),
        (player.peak_memory > 0).then(|| format!("{} at most", size(player.peak_memory))),
        // The seed follows from both names, so it would tell a student who is behind an alias.
        (reader == Reader::Instructor).then(|| {
            format!(
                "REFEREE_SEED={} · on {}",
                record.fixture.seeds[side],
                printable(&record.venue.host)
            )
        }),
    ];
    let symmetry = record.fixture.symmetry;
    Private {
        facts: facts.into_iter().flatten().collect::<Vec<_>>().join(" · "),
        view: (side == Side::Second && !symmetry.is_none()).then(|| {
            format!(
                "It saw the board {}, so its own squares differ from those above.",
                symmetry.describe()
            )
        }),
        silence: log.is_none().then(|| silence(record, side)),
        log,
    }
}

/// Why a side has no log.
fn silence(record: &GameRecord, side: Side) -> &'static str {
    if record.players[side].has_log {
        return "Its log was deleted to make room for newer ones.";
    }
    let mut exchanges = record.exchanges.read_answers().into_iter();
    match exchanges.find(|exchange| exchange.side == side) {
        None => "The game ended before it was asked anything.",
        Some(first) => match &first.answer {
            Answer::Reply(_) => "It printed nothing but its replies.",
            Answer::Fault(fault) if fault.reason() == "no-start" => {
                "It never started, so it has no log."
            }
            Answer::Fault(_) => "It printed nothing.",
        },
    }
}
