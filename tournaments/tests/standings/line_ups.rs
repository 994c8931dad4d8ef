//! A line-up stands: late entrants, withdrawals, resubmissions and `--regroup`.

use std::collections::BTreeSet;

use referee_protocols::Outcome;
use referee_tournaments::journal::Fixture;
use referee_tournaments::roster::Format;

use crate::class::*;

fn two_rounds(engines: usize) -> Class {
    Class::after(roster(engines, 2, &[GROUPS, Format::Divisions]), by_name)
}

fn without(name: &str, mut groups: Vec<BTreeSet<String>>) -> Vec<BTreeSet<String>> {
    groups
        .iter_mut()
        .for_each(|group| group.retain(|member| member != name));
    groups
}

/// The weakest engine has been mended, and now beats everyone.
fn with_new_champion(fixture: &Fixture) -> Outcome {
    match (fixture.names.first.as_str(), fixture.names.second.as_str()) {
        ("e015", _) => Outcome::FirstWins,
        (_, "e015") => Outcome::SecondWins,
        _ => by_name(fixture),
    }
}

#[test]
fn a_late_entrant_joins_the_smallest_group_and_replays_nobody() {
    for engines in 5..=30 {
        let mut class = two_rounds(engines);
        let before = [1, 2].map(|stage| class.groups(stage));
        class.edit(|roster| roster.engines.push(engine("a-late")));
        assert!(
            class
                .run(by_name)
                .iter()
                .all(|fixture| is_in("a-late", fixture))
        );
        assert_eq!(
            [1, 2].map(|stage| without("a-late", class.groups(stage))),
            before
        );
        let joined = class
            .groups(1)
            .into_iter()
            .find(|group| group.contains("a-late"))
            .unwrap();
        assert_eq!(
            Some(joined.len() - 1),
            before[0].iter().map(BTreeSet::len).min()
        );
        assert_eq!(class.ranks()[0], (1, "a-late".to_owned()));
        assert!(class.schedule().is_complete);
    }
}

#[test]
fn a_second_late_entrant_does_not_move_the_first() {
    let mut class = Class::after(roster(16, 0, &[GROUPS]), by_name);
    for late in ["x", "y", "z", "w"] {
        let before = class.groups(1);
        class.edit(|roster| roster.engines.push(engine(late)));
        assert_eq!(class.regroup(by_name).len(), 8);
        assert_eq!(without(late, class.groups(1)), before);
    }
}

#[test]
fn a_withdrawal_moves_nobody_and_keeps_its_seat() {
    let mut class = two_rounds(16);
    let (before, ranks) = ([1, 2].map(|stage| class.groups(stage)), class.ranks());
    class.edit(|roster| engine_mut(roster, "e000").excused = true);
    assert_eq!(class.run(by_name), []);
    assert_eq!(
        [1, 2].map(|stage| class.groups(stage)),
        before.map(|groups| without("e000", groups))
    );
    assert_eq!(class.standings().excused, ["e000"]);
    assert!(class.schedule().is_complete);

    class.edit(|roster| engine_mut(roster, "e000").excused = false);
    assert_eq!((class.run(by_name), class.ranks()), (vec![], ranks));
}

#[test]
fn a_resubmission_moves_nobody_until_regroup() {
    let mut class = two_rounds(16);
    let divisions = class.groups(2);
    class.edit(|roster| resubmit(roster, "e015"));
    assert_eq!(class.run(with_new_champion).len(), 12);
    assert_eq!(class.groups(2), divisions);
    let warnings = class.schedule().warnings;
    assert!(
        warnings[0].contains("--regroup")
            && warnings[0].contains("e015 from division 4 to division 1"),
        "{warnings:?}"
    );

    assert!(
        class
            .regroup(with_new_champion)
            .iter()
            .all(|fixture| fixture.stage == 2)
    );
    assert_eq!(class.ranks()[0], (1, "e015".to_owned()));
    assert_eq!(class.schedule().warnings, [""; 0]);
}

#[test]
fn a_regroup_ends_as_a_fresh_tournament_would_even_if_it_is_stopped() {
    for formats in [
        &[GROUPS, Format::Divisions, Format::Divisions][..],
        &[SWISS, Format::Divisions],
    ] {
        let mut class = Class::after(roster(16, 2, formats), by_name);
        class.edit(|roster| resubmit(roster, "e015"));
        let fresh = Class::after(class.history.roster().clone(), with_new_champion)
            .tournament()
            .stages;

        let mut unbroken = class.clone();
        unbroken.regroup(with_new_champion);
        assert_eq!(unbroken.tournament().stages, fresh);

        class.run_with(true, 7, |fixture, settings| {
            decided(fixture, settings, with_new_champion(fixture))
        });
        class.run(with_new_champion);
        assert_eq!(class.tournament().stages, fresh);
    }
}

#[test]
fn a_ruling_lets_nobody_into_a_final_until_regroup() {
    let mut roster = roster(4, 0, &[Format::RoundRobin, Format::RoundRobin]);
    roster.stages[1].advance = Some(2);
    let mut class = Class::new(roster);
    for fixture in class
        .run(by_name)
        .into_iter()
        .filter(|fixture| is_in("e003", fixture))
    {
        let result = if fixture.names.first == "e003" {
            Outcome::FirstWins
        } else {
            Outcome::SecondWins
        };
        class.rule(fixture, result, "appeal");
    }
    assert_eq!(class.run(by_name), []);
    assert!(class.schedule().warnings[0].ends_with("e001 out of the stage, e003 into the stage"));
    assert_eq!(class.regroup(by_name).len(), 2);
}

#[test]
fn group_keys_make_the_groups_and_a_changed_key_needs_regroup() {
    let mut roster = roster(7, 0, &[GROUPS]);
    for (engine, key) in roster
        .engines
        .iter_mut()
        .zip(["mon", "tue", "mon", "tue", "mon", "mon"])
    {
        engine.group = Some(key.to_owned());
    }
    let mut class = Class::after(roster, by_name);
    assert!(class.groups(1)[1].iter().eq(["e001", "e003", "e006"]));

    class.edit(|roster| engine_mut(roster, "e000").group = Some("tue".to_owned()));
    assert_eq!(class.run(by_name), []);
    assert!(class.schedule().warnings[0].ends_with("e000 from group mon to group tue"));
    assert_eq!(class.regroup(by_name).len(), 6);
}

#[test]
fn a_changed_group_size_needs_regroup() {
    let mut class = Class::after(roster(12, 0, &[GROUPS]), by_name);
    class.edit(|roster| roster.stages[0].format = Format::Groups { size: 6 });
    assert_eq!(
        (class.run(by_name).len(), class.schedule().warnings.len()),
        (0, 1)
    );
    class.regroup(by_name);
    assert_eq!(
        class
            .groups(1)
            .iter()
            .map(BTreeSet::len)
            .collect::<Vec<_>>(),
        [6, 6]
    );
}

#[test]
fn in_a_swiss_a_withdrawn_opponent_leaves_a_bye() {
    let mut class = Class::after(roster(8, 0, &[SWISS]), by_name);
    class.edit(|roster| drop(roster.engines.remove(0)));
    assert_eq!(class.run(by_name), []);
    let standings = class.standings();
    assert!(standings.complete);
    assert_eq!(
        standings
            .entries
            .iter()
            .map(|entry| entry.tally.byes)
            .sum::<u32>(),
        3
    );
}

#[test]
fn in_a_swiss_a_late_entrant_joins_the_next_round() {
    let mut class = Class::new(roster(8, 0, &[SWISS]));
    class.run_with(false, 5, played_out);
    class.edit(|roster| roster.engines.push(engine("late")));
    class.run(by_name);
    let standings = class.standings();
    let late = standings
        .entries
        .iter()
        .find(|entry| entry.name == "late")
        .unwrap()
        .tally;
    assert_eq!(
        (late.games / 2 + late.byes, standings.progress.counted),
        (2, class.history.games().len())
    );
    assert!(
        class
            .schedule()
            .warnings
            .iter()
            .any(|warning| warning.starts_with("late entered stage 1 late, and misses 1 round"))
    );
}

#[test]
fn games_by_hand_wait_while_the_rest_are_played() {
    let mut roster = roster(8, 0, &[GROUPS, Format::Divisions]);
    engine_mut(&mut roster, "e003").manual = true;
    let mut class = Class::new(roster);
    for _stage in 1..=2 {
        assert_eq!(class.run(by_name).len(), 18);
        let schedule = class.schedule();
        assert_eq!((schedule.waiting.len(), schedule.is_complete), (6, false));
        schedule
            .waiting
            .into_iter()
            .for_each(|fixture| class.rule(fixture, Outcome::Draw, "by hand"));
    }
    assert!(class.schedule().is_complete);
}

#[test]
fn an_engine_made_manual_waits_for_its_games_again() {
    let mut class = Class::after(roster(4, 0, &[Format::RoundRobin]), by_name);
    class.edit(|roster| engine_mut(roster, "e003").manual = true);
    let schedule = class.schedule();
    assert_eq!(
        (
            schedule.counted,
            schedule.waiting.len(),
            schedule.playable.len()
        ),
        (6, 6, 0)
    );
}
