//! A program that made no legal move ranks last and has no rating.

use std::sync::Arc;

use referee_protocols::{Outcome, Side};
use referee_tournaments::journal::{Fixture, GameRecord};
use referee_tournaments::roster::{Format, Roster, Settings};

use crate::class::*;

/// `idle` resigns at once, yet is given every game as second player, as older rules could do.
/// Everyone else moves, and loses every game against the rest.
fn with_idle(fixture: &Fixture, settings: &Settings) -> GameRecord {
    let lines: &[&str] = match (&*fixture.names.first, &*fixture.names.second) {
        ("idle", _) => &["loss"],
        (_, "idle") => &["(1 1 win)"],
        _ => return decided(fixture, settings, Outcome::BothLose),
    };
    let mut record = scripted(
        fixture,
        settings,
        replies(lines).into_iter().chain(replies(&["loss"])),
    );
    Arc::make_mut(&mut record.verdict).result = match &*fixture.names.first {
        "idle" => Outcome::BothLose,
        _ => Outcome::SecondWins,
    };
    record
}

fn played(roster: Roster, play: impl Fn(&Fixture, &Settings) -> GameRecord) -> Class {
    let mut class = Class::new(roster);
    class.run_with(false, usize::MAX, play);
    class
}

fn never_moved(class: &Class) -> Vec<&str> {
    class.tournament().never_moved.into_iter().collect()
}

#[test]
fn it_is_last_whatever_its_points_and_does_not_advance() {
    let mut roster = named(&["ada", "bob", "idle"]);
    roster.stages.push(roster.stages[0].clone());
    roster.stages[1].advance = Some(1);
    let class = played(roster, with_idle);
    assert!(class.groups(2)[0].iter().eq(["ada", "bob"]));
    let standings = class.standings();
    let idle = &standings.entries[2];
    assert_eq!(
        (&*idle.name, idle.rank, idle.tally.points),
        ("idle", 3, 2.0)
    );
    assert_eq!(
        (idle.never_moved, idle.rating, standings.ratings),
        (true, None, None)
    );
    assert!(
        standings
            .to_table()
            .contains("ranked last and not rated: idle.")
    );
}

#[test]
fn it_is_last_in_every_format_even_if_it_wins_a_group_of_its_own() {
    for format in [Format::RoundRobin, GROUPS, SWISS, Format::Gauntlet] {
        let mut roster = named(&["ada", "bob", "cy", "idle"]);
        roster.stages[0].format = format;
        roster.engines[0].baseline = true;
        let ranks = played(roster, with_idle).ranks();
        assert_eq!(ranks[3], (4, "idle".to_owned()), "{format:?}");
    }

    let mut roster = named(&["a", "b", "x", "y"]);
    roster.stages[0].format = GROUPS;
    for (engine, group) in roster.engines.iter_mut().zip(["1", "1", "2", "2"]) {
        engine.group = Some(group.to_owned());
    }
    let class = played(roster, |fixture, settings| match is_in("x", fixture) {
        true => scripted(fixture, settings, replies(&["loss", "loss"])),
        false => decided(fixture, settings, by_name(fixture)),
    });
    let ranks: Vec<u32> = class.ranks().iter().map(|(rank, _)| *rank).collect();
    assert_eq!(
        (ranks, never_moved(&class)),
        (vec![1, 2, 3, 3], vec!["x", "y"])
    );
}

#[test]
fn illegal_moves_are_no_moves_even_if_nobody_calls_them() {
    let class = played(named(&["ada", "wild"]), |fixture, settings| {
        let lines: &[&str] = match &*fixture.names.first {
            "wild" => &["(0 0 nil)", "(1 1 nil)", "(1 1 nil)", "loss"],
            _ => &[
                "(1 1 nil)",
                "(1 1 nil)",
                "(2 2 nil)",
                "(9 9 nil)",
                "forfeit",
            ],
        };
        scripted(fixture, settings, replies(lines))
    });
    assert_eq!(never_moved(&class), ["wild"]);
}

#[test]
fn an_engine_that_has_not_had_its_turn_is_not_one() {
    let mut class = Class::new(named(&["ada", "idle"]));
    assert_eq!(never_moved(&class), [""; 0]);
    let mut playable = class.schedule().playable.into_iter();
    let fixture = playable.find(|game| game.names.first == "idle").unwrap();
    let mut record = with_idle(&fixture, &Settings::default());
    Arc::make_mut(&mut record.verdict).result = Outcome::SecondWins;
    record.exchanges = record.exchanges.read()[..1].to_vec().into();
    class.add(referee_tournaments::journal::Record::Game(record));
    assert_eq!(never_moved(&class), ["idle"]);
}

#[test]
fn a_ruling_counts_as_play_only_if_it_gives_points() {
    let mut roster = named(&["ada", "hand", "idle"]);
    engine_mut(&mut roster, "hand").manual = true;
    let mut class = played(roster, with_idle);
    let waiting = class.schedule().waiting;
    for fixture in &waiting {
        class.rule(fixture.clone(), Outcome::BothLose, "nobody came");
    }
    assert_eq!(never_moved(&class), ["idle"]);

    let fixture = waiting
        .iter()
        .find(|game| game.names.first == "idle")
        .unwrap();
    class.rule(
        fixture.clone(),
        Outcome::win_for(Side::First),
        "it ran on a laptop",
    );
    assert_eq!(never_moved(&class), [""; 0]);
}

#[test]
fn a_resubmission_that_moves_is_ranked_as_usual() {
    let mut class = played(named(&["idle", "zed"]), with_idle);
    class.edit(|roster| resubmit(roster, "idle"));
    class.run(by_name);
    assert_eq!(class.ranks()[0], (1, "idle".to_owned()));
}
