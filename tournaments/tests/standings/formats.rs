//! The right games in every format, at every size of class.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use proptest::prelude::*;
use referee_protocols::Outcome;
use referee_tournaments::journal::Fixture;
use referee_tournaments::roster::{Format, Roster};

use crate::class::*;

type Matches = BTreeSet<(String, String)>;

/// Who met in a stage. Each match must be two games, one started by each engine.
fn matches(played: &[Fixture], stage: u32) -> Matches {
    let mut starts: BTreeMap<(String, String), u32> = BTreeMap::new();
    for fixture in played.iter().filter(|fixture| fixture.stage == stage) {
        *starts
            .entry((
                fixture.names.first.to_string(),
                fixture.names.second.to_string(),
            ))
            .or_default() += 1;
    }
    for ((first, second), &games) in &starts {
        assert_eq!(
            (games, starts.get(&(second.clone(), first.clone()))),
            (1, Some(&1)),
            "{first} v {second}"
        );
    }
    starts.into_keys().filter(|(a, b)| a < b).collect()
}

fn all_within(groups: &[BTreeSet<String>]) -> Matches {
    let pairs = groups.iter().flat_map(|group| {
        group
            .iter()
            .flat_map(move |a| group.iter().map(move |b| (a, b)))
    });
    pairs
        .filter(|(a, b)| a < b)
        .map(|(a, b)| (a.clone(), b.clone()))
        .collect()
}

fn play(roster: Roster) -> (Class, Vec<Fixture>) {
    let mut class = Class::new(roster);
    let played = class.run(by_chance);
    assert!(class.schedule().is_complete);
    assert_eq!(
        played
            .iter()
            .map(|fixture| &fixture.id)
            .collect::<HashSet<_>>()
            .len(),
        played.len()
    );
    (class, played)
}

fn check_swiss(engines: usize, seed: i64, rounds: Option<u32>, expected_rounds: usize) {
    let (class, played) = play(roster(engines, seed, &[Format::Swiss { rounds }]));
    assert_eq!(
        matches(&played, 1).len(),
        engines / 2 * expected_rounds,
        "{engines} engines, seed {seed}"
    );
    for entry in class.standings().entries {
        let tally = entry.tally;
        assert!(tally.byes <= 1);
        assert_eq!((tally.games / 2 + tally.byes) as usize, expected_rounds);
        assert_eq!(
            tally.points,
            f64::from(tally.wins + 2 * tally.byes) + f64::from(tally.draws) / 2.0
        );
    }
}

/// Small classes have the most odd cases, and large ones take longest.
fn class_size() -> impl Strategy<Value = usize> {
    prop_oneof![3 => 2..=20usize, 1 => 2..=200usize]
}

fn any_stages() -> impl Strategy<Value = Vec<Format>> {
    let stages = [
        vec![GROUPS, Format::Divisions],
        vec![SWISS],
        vec![GROUPS, SWISS],
        vec![SWISS, Format::Divisions],
    ];
    prop::sample::select(stages.to_vec())
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn a_gauntlet_sets_every_student_against_every_baseline(engines in class_size(), baselines in 1..5usize) {
        let baselines = baselines.min(engines - 1);
        let mut roster = roster(engines, 0, &[Format::Gauntlet]);
        roster.engines[..baselines].iter_mut().for_each(|engine| engine.baseline = true);
        let (staff, students) = roster.engines.split_at(baselines);
        let expected: Matches =
            staff.iter().flat_map(|a| students.iter().map(|b| (a.name.clone(), b.name.clone()))).collect();
        let (class, played) = play(roster);
        prop_assert_eq!(matches(&played, 1), expected);
        prop_assert!(class.standings().entries.is_sorted_by_key(|entry| entry.baseline));
    }

    #[test]
    fn a_swiss_repeats_no_pairing_or_bye(engines in class_size(), seed: i64) {
        check_swiss(engines, seed, None, (engines as f64).log2().ceil() as usize);
    }

    #[test]
    fn the_order_of_the_roster_decides_nothing(
        order in class_size().prop_flat_map(|engines| Just((0..engines).collect::<Vec<_>>()).prop_shuffle()),
        formats in any_stages(),
        seed: i64,
    ) {
        let plain = roster(order.len(), seed, &formats);
        let engines = order.iter().map(|&index| plain.engines[index].clone()).collect();
        let shuffled = Roster { seed, stages: plain.stages.clone(), ..Roster::new(&plain.name, engines) };
        prop_assert_eq!(play(shuffled).0.tournament().stages, play(plain).0.tournament().stages);
    }

    #[test]
    fn a_stop_at_any_point_changes_nothing(engines in class_size(), formats in any_stages(), seed: i64, stop in 0.0..1.0) {
        let (unbroken, played) = play(roster(engines, seed, &formats));
        let mut resumed = Class::default();
        let kept = 1 + ((unbroken.records.len() - 1) as f64 * stop) as usize;
        unbroken.records[..kept].iter().for_each(|record| resumed.add(record.clone()));
        let before = resumed.history.games().len();
        prop_assert_eq!(before + resumed.run(by_chance).len(), played.len());
        prop_assert_eq!(resumed.tournament().stages, unbroken.tournament().stages);
    }
}

#[test]
fn a_round_robin_sets_everyone_against_everyone() {
    for engines in (2..=12).chain([37, 200]) {
        let (class, played) = play(roster(engines, 0, &[Format::RoundRobin]));
        assert_eq!(played.len(), engines * (engines - 1));
        assert_eq!(matches(&played, 1), all_within(&class.groups(1)));
    }
}

#[test]
fn groups_are_even_and_everyone_plays_on_in_a_division() {
    for engines in 2..=200 {
        // Large divisions take long to play, so only some sizes have them.
        let stages = if engines <= 40 || engines % 50 == 0 {
            2
        } else {
            1
        };
        let (class, played) = play(roster(
            engines,
            engines as i64,
            &[GROUPS, Format::Divisions][..stages],
        ));
        let groups = class.groups(1);
        let sizes: BTreeSet<usize> = groups.iter().map(BTreeSet::len).collect();
        assert!(sizes.last().unwrap() - sizes.first().unwrap() <= 1);
        assert!(
            sizes.iter().all(|size| (3.min(engines)..=5).contains(size)),
            "{engines} engines: {sizes:?}"
        );
        for stage in 1..=stages {
            let groups = class.groups(stage);
            assert_eq!(
                groups.iter().flatten().collect::<HashSet<_>>().len(),
                engines
            );
            assert!(groups.iter().all(|group| group.len() >= 3.min(engines)));
            assert_eq!(matches(&played, stage as u32), all_within(&groups));
        }
    }
}

#[test]
fn two_rounds_put_the_strongest_first() {
    for engines in 5..=100 {
        let class = Class::after(
            roster(engines, 7 * engines as i64, &[GROUPS, Format::Divisions]),
            by_name,
        );
        let ranks = class.ranks();
        assert_eq!(
            (&ranks[0], ranks[1].0),
            (&(1, "e000".to_owned()), 2),
            "{engines} engines"
        );
    }
}

#[test]
fn a_division_holds_the_engines_of_one_place_and_ranks_above_the_next() {
    let class = Class::after(roster(16, 3, &[GROUPS, Format::Divisions]), by_name);
    let (groups, divisions) = (class.groups(1), class.groups(2));
    for (place, division) in divisions.iter().enumerate() {
        assert_eq!(
            *division,
            groups
                .iter()
                .map(|group| group.iter().nth(place).unwrap().clone())
                .collect()
        );
    }
    let entries = class.standings().entries;
    assert!(
        entries
            .iter()
            .map(|entry| &entry.name)
            .eq(divisions.iter().flatten())
    );
    assert_eq!(
        (entries[0].tally.points, entries[0].total.points),
        (6.0, 12.0)
    );
}

#[test]
fn engines_tied_for_a_place_all_take_it() {
    let class = Class::after(roster(12, 0, &[GROUPS, Format::Divisions]), |_| {
        Outcome::Draw
    });
    assert_eq!(class.groups(2).len(), 1);
    assert!(class.ranks().iter().all(|(rank, _)| *rank == 1));
}

#[test]
fn advance_lets_the_best_places_go_on() {
    let mut roster = roster(16, 1, &[GROUPS, Format::Divisions, Format::RoundRobin]);
    roster.stages[1].advance = Some(2);
    roster.stages[2].advance = Some(3);
    let mut class = Class::new(roster);
    let start = class.schedule();
    assert_eq!((start.playable.len(), start.later_games), (48, 24 + 6));
    assert_eq!(class.run(by_name).len(), 48 + 24 + 6);
    assert!(
        class.groups(3)[0]
            .iter()
            .eq(class.groups(2)[0].iter().take(3))
    );
    let reached: Vec<(u32, u32)> = class
        .standings()
        .entries
        .iter()
        .map(|entry| (entry.stage, entry.rank))
        .collect();
    let finalists = [
        (3, 1),
        (3, 2),
        (3, 3),
        (2, 4),
        (2, 5),
        (2, 6),
        (2, 7),
        (2, 8),
    ];
    assert_eq!(
        reached,
        [&finalists[..], &[(1, 9); 4], &[(1, 13); 4]].concat()
    );
}

#[test]
fn baselines_stay_for_a_later_gauntlet() {
    let mut roster = roster(6, 0, &[Format::RoundRobin, Format::Gauntlet]);
    roster.stages[1].advance = Some(2);
    engine_mut(&mut roster, "e005").baseline = true;
    let played = Class::new(roster).run(by_name);
    let expected = ["e000", "e001"].map(|name| (name.to_owned(), "e005".to_owned()));
    assert_eq!(matches(&played, 2), expected.into());
}

#[test]
fn the_estimate_is_exact_without_ties() {
    for formats in [
        &[GROUPS, Format::Divisions][..],
        &[SWISS],
        &[Format::RoundRobin, Format::Divisions, SWISS],
    ] {
        for engines in [2, 5, 9, 22] {
            let mut class = Class::new(roster(engines, 0, formats));
            let start = class.schedule();
            assert_eq!(
                start.playable.len() + start.later_games,
                class.run(by_name).len(),
                "{engines} in {formats:?}"
            );
        }
    }
}

#[test]
fn a_swiss_pairs_equal_scores_and_leaves_one_leader() {
    let class = Class::after(roster(32, 5, &[SWISS]), by_name);
    let tournament = class.tournament();
    let wins_before = |round, name: &str| {
        let earlier = tournament.games.iter().filter(|game| game.round < round);
        earlier
            .filter(|game| game.fixture.names[game.result().unwrap().winner().unwrap()] == *name)
            .count()
    };
    for game in &tournament.games {
        let names = &game.fixture.names;
        assert_eq!(
            wins_before(game.round, &names.first),
            wins_before(game.round, &names.second)
        );
    }
    let entries = class.standings().entries;
    assert_eq!(
        (
            entries[0].name.as_str(),
            entries[0].tally.points,
            entries[1].tally.points
        ),
        ("e000", 10.0, 8.0)
    );
}

#[test]
fn a_swiss_bye_goes_to_the_lowest_score() {
    for seed in 0..20 {
        let mut class = Class::after(
            roster(9, seed, &[Format::Swiss { rounds: Some(1) }]),
            by_name,
        );
        let before = class.standings().entries;
        class.edit(|roster| roster.stages[0].format = Format::Swiss { rounds: Some(2) });
        let after = class.standings().entries;
        let rested = |name: &String| {
            after
                .iter()
                .any(|entry| entry.name == *name && entry.tally.byes == 1)
        };
        let second_bye = before
            .iter()
            .find(|entry| entry.tally.byes == 0 && rested(&entry.name))
            .unwrap();
        assert_eq!(second_bye.tally.points, 0.0);
    }
}

#[test]
fn a_swiss_as_long_as_a_round_robin_is_paired_to_the_end() {
    for engines in 2..=12usize {
        for seed in 0..6 {
            check_swiss(engines, seed, Some(50), engines.next_multiple_of(2) - 1);
        }
    }
}

/// Results folders hold these, so no release may change them.
#[test]
fn ids_and_seeds_are_fixed_for_good() {
    let playable = Class::new(named(&["bob", "ada"])).schedule().playable;
    let facts: Vec<_> = playable
        .iter()
        .map(|f| {
            (
                f.id.as_str(),
                f.names.first.as_str(),
                f.seeds.first,
                f.seeds.second,
            )
        })
        .collect();
    assert_eq!(
        facts,
        [
            ("df4jdnzrqh", "ada", 1019340048, 1547298327),
            ("dmcd8bp4b2", "bob", 1678018016, 1640199910)
        ]
    );

    let larger = Class::new(named(&["ada", "al", "bob"])).schedule().playable;
    assert!(playable.iter().all(|fixture| larger.contains(fixture)));
    let reseeded = Class::new(Roster {
        seed: 1,
        ..named(&["ada", "bob"])
    })
    .schedule()
    .playable;
    assert!(reseeded.iter().all(|other| {
        playable
            .iter()
            .all(|f| f.id != other.id && f.seeds != other.seeds)
    }));
    let many = Class::new(roster(10, 0, &[Format::RoundRobin]))
        .schedule()
        .playable;
    assert!(
        many.iter()
            .all(|fixture| fixture.seeds.first.max(fixture.seeds.second) < 1 << 31)
    );
}
