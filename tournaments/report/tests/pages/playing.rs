//! Playing a whole tournament in memory, between made-up engines.

use std::time::Duration;

use referee_protocols::{Answer, BySide, Judge, Reply, Side, Tier};
use referee_tournaments::digest::Digest;
use referee_tournaments::journal::{
    Exchange, Fixture, GameRecord, History, PlayerFacts, Record, Venue,
};
use referee_tournaments::roster::{Roster, Settings};
use referee_tournaments::schedule::Schedule;

/// Plays every game that can be played, and tells `keep` each record. `answer` speaks for the side
/// that is asked.
pub(crate) fn play(
    roster: Roster,
    answer: impl Fn(&Fixture, Side, &Judge) -> Answer,
    mut keep: impl FnMut(&Record),
) -> History {
    let settings = roster.settings.clone();
    let mut history = History::default();
    let mut records = vec![Record::Roster(roster)];
    while !records.is_empty() {
        for record in records.drain(..) {
            keep(&record);
            history.add(record);
        }
        let schedule = Schedule::of(&history, false);
        records.extend(schedule.line_ups.into_iter().map(Record::LineUp));
        records.extend(
            schedule
                .playable
                .into_iter()
                .map(|fixture| Record::Game(game(fixture, &settings, &answer))),
        );
    }
    history
}

pub(crate) fn game(
    fixture: Fixture,
    settings: &Settings,
    answer: impl Fn(&Fixture, Side, &Judge) -> Answer,
) -> GameRecord {
    let mut judge = fixture
        .judge(settings)
        .expect("the schedule's openings are legal");
    let mut exchanges = Vec::new();
    while let Some(prompt) = judge.prompt() {
        let us = 1000 * (exchanges.len() as u64 + 1);
        let exchange = Exchange {
            side: prompt.side,
            answer: answer(&fixture, prompt.side, &judge),
            us,
            cpu_us: us / 2,
            waited_us: 0,
            effect: None,
        };
        judge
            .hear(&exchange.answer, Duration::from_micros(us))
            .unwrap();
        exchanges.push(exchange);
    }
    GameRecord {
        verdict: judge.verdict().expect("the game is over").clone().into(),
        fixture,
        exchanges: exchanges.into(),
        players: BySide::from_fn(|_| PlayerFacts {
            has_log: true,
            ..PlayerFacts::default()
        }),
        venue: Venue {
            host: "prof-laptop".into(),
            cpu: "Z80".into(),
            confinement: Tier::Full,
        }
        .into(),
        finished_at: 0,
        rerun: None,
    }
}

/// A legal move that `words` and the move's number fix, correctly flagged.
pub(crate) fn any_move(words: &str, judge: &Judge) -> Answer {
    let mut position = judge.position().duplicate();
    let moves = position.legal_moves();
    let lot = Digest::of([words.as_bytes(), &judge.turns().len().to_le_bytes()]).0 as usize;
    let Some(played) = moves.get(lot % moves.len().max(1)).cloned() else {
        return Reply::Loss.into();
    };
    position.play(&played).expect("the move is legal");
    Reply::Move {
        played,
        claims_win: position
            .ending()
            .is_some_and(|ending| ending.winner.is_some()),
    }
    .into()
}
