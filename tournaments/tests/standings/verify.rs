//! Judging recorded games again.

use std::sync::Arc;

use referee_protocols::{Fault, Outcome, Rules, Side};
use referee_tournaments::journal::{Exchange, GameRecord, Record};
use referee_tournaments::roster::Format;
use referee_tournaments::schedule::verify::doubts;

use crate::class::*;

const FIVE: [&str; 10] = [
    "(1 1 nil)",
    "(2 1 nil)",
    "(1 2 nil)",
    "(2 2 nil)",
    "(1 3 nil)",
    "(2 3 nil)",
    "(1 4 nil)",
    "(2 4 nil)",
    "(1 5 win)",
    "loss",
];

/// What `verify` says of a won game after an edit.
fn doubt_after(edit: impl FnOnce(&mut GameRecord)) -> Option<String> {
    let mut class = Class::new(named(&["ada", "bob"]));
    let mut record = scripted(
        &class.tournament().games[0].fixture,
        &class.history.roster().settings,
        replies(&FIVE),
    );
    edit(&mut record);
    class.add(Record::Game(record));
    doubts(&class.history).pop().map(|doubt| doubt.why)
}

#[test]
fn true_records_stand() {
    for game in ["five-in-a-row", "konane"] {
        let mut roster = roster(5, 4, &[Format::RoundRobin]);
        roster.settings.rules = Rules::named(game).unwrap();
        roster.stages[0].openings = true;
        roster.engines[1..]
            .iter_mut()
            .for_each(|engine| engine.openings = true);
        let mut class = Class::new(roster);
        assert_eq!(class.run_with(false, usize::MAX, played_out).len(), 20);
        assert_eq!(doubts(&class.history).len(), 0);
    }
    assert_eq!(
        doubt_after(|record| edit(record, |all| all[0].us += 1)),
        None
    );
}

fn edit(record: &mut GameRecord, change: impl FnOnce(&mut Vec<Exchange>)) {
    let mut exchanges = record.exchanges.read();
    change(&mut exchanges);
    record.exchanges = exchanges.into();
}

#[test]
fn an_edit_that_changes_a_verdict_is_caught() {
    type Edit = fn(&mut GameRecord);
    let edits: [(Edit, &str); 10] = [
        (
            |r| Arc::make_mut(&mut r.verdict).result = Outcome::SecondWins,
            "recorded as 0-1 (five), but its replies and times give 1-0 (five)",
        ),
        (
            |r| edit(r, |all| all[2].answer = replies(&["(8 8 nil)"]).remove(0)),
            "give 0-1 (false-claim)",
        ),
        (
            |r| edit(r, |all| all[2].us = 31_000_000),
            "give 0-1 (move-time)",
        ),
        (
            |r| {
                edit(r, |all| {
                    all[..9]
                        .iter_mut()
                        .step_by(2)
                        .for_each(|e| e.us = 21_000_000)
                })
            },
            "give 0-1 (average-time)",
        ),
        (|r| edit(r, |all| all.truncate(5)), "do not finish the game"),
        (
            |r| edit(r, |all| all.push(all[0].clone())),
            "answer 11 comes after the game's end",
        ),
        (
            |r| edit(r, |all| all[1].side = Side::First),
            "answer 2 is from the engine that was not asked",
        ),
        (
            |r| {
                edit(r, |all| {
                    all[9].answer = Fault::TimedOut { near_miss: None }.into()
                })
            },
            "details or remarks differ",
        ),
        (
            |r| std::mem::swap(&mut r.fixture.names.first, &mut r.fixture.names.second),
            "on these sides",
        ),
        (
            |r| r.fixture.settings.0 += 1,
            "no roster in the journal has its rules",
        ),
    ];
    for (edit, expected) in edits {
        let doubt = doubt_after(edit).unwrap_or_default();
        assert!(doubt.contains(expected), "`{doubt}` lacks `{expected}`");
    }
}

#[test]
fn a_games_moves_are_the_judges_turns() {
    let crash = || vec![Fault::TimedOut { near_miss: None }.into()];
    let games = [
        replies(&FIVE),
        replies(&[&FIVE[..9], &["(8 8 nil)"]].concat()),
        replies(&["(1 1 nil)", "(1 1 nil)", "forfeit"]),
        replies(&["(1 1 nil)", "(1 1 win)", "(2 2 nil)"]),
        replies(&["(1 1 nil)", "(1 1 nil)", "(2 2 nil)", "loss"]),
        [crash(), replies(&["(4 4 nil)"])].concat(),
        [replies(&["(4 4 nil)"]), crash()].concat(),
    ];
    for (answers, moves) in games.into_iter().zip([9, 9, 2, 2, 3, 1, 1]) {
        let mut class = Class::new(named(&["ada", "bob"]));
        class.run_with(false, 1, |fixture, settings| {
            scripted(fixture, settings, answers.clone())
        });
        assert_eq!(
            class.tournament().counted().next().unwrap().moves().count(),
            moves,
            "{answers:?}"
        );
    }
}
