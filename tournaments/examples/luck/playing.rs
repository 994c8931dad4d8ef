//! Playing a tournament in memory, with results that the caller chooses.

use referee_protocols::{BySide, Cause, Outcome, Reply, Revision, Side, Tier, Verdict};
use referee_tournaments::journal::{Exchange, Fixture, GameRecord, History, Record, Venue};
use referee_tournaments::roster::Roster;
use referee_tournaments::schedule::Schedule;

pub(crate) fn play(roster: Roster, game: impl Fn(&Fixture) -> GameRecord) -> History {
    let mut history = History::default();
    play_on(&mut history, roster, game);
    history
}

/// As `referee run` does with a changed roster.
pub(crate) fn play_on(
    history: &mut History,
    roster: Roster,
    game: impl Fn(&Fixture) -> GameRecord,
) {
    history.add(Record::Roster(roster));
    loop {
        let schedule = Schedule::of(history, false);
        for line_up in schedule.line_ups {
            history.add(Record::LineUp(line_up));
        }
        if schedule.playable.is_empty() {
            return;
        }
        for fixture in &schedule.playable {
            history.add(Record::Game(game(fixture)));
        }
    }
}

pub(crate) fn on_the_board(result: Outcome) -> Verdict {
    verdict(result, Cause::TurnLimit)
}

pub(crate) fn verdict(result: Outcome, cause: Cause) -> Verdict {
    Verdict {
        result,
        reason: "made up".into(),
        cause,
        turn: 2,
        revision: Revision::CURRENT,
        remarks: Vec::new(),
    }
}

/// A record of five-in-a-row with one legal move by each side. The moves follow from `game`.
pub(crate) fn record(fixture: &Fixture, verdict: Verdict, game: u64) -> GameRecord {
    let exchange = |side, square: u64| {
        let line = format!("({} {} nil)", square / 8 + 1, square % 8 + 1);
        let reply = Reply::parse(line.as_bytes()).expect("it is a move");
        Exchange {
            side,
            answer: reply.into(),
            us: 0,
            cpu_us: 0,
            waited_us: Default::default(),
            effect: None,
        }
    };
    GameRecord {
        fixture: fixture.clone(),
        exchanges: vec![
            exchange(Side::First, game % 32),
            exchange(Side::Second, 32 + game / 32 % 32),
        ]
        .into(),
        verdict: verdict.into(),
        players: BySide::default(),
        venue: Venue {
            host: String::new(),
            cpu: String::new(),
            confinement: Tier::Off,
        }
        .into(),
        finished_at: 0,
        rerun: None,
    }
}
