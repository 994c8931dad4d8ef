//! A round robin with `opponents`.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use referee_protocols::Outcome;
use referee_tournaments::journal::Record;
use referee_tournaments::roster::{Format, Roster};

use crate::class::*;

/// Each engine's opponents.
type Graph = BTreeMap<String, BTreeSet<String>>;

fn class(engines: usize, opponents: usize, seed: i64) -> Class {
    let mut roster = roster(engines, seed, &[Format::RoundRobin]);
    roster.stages[0].opponents = Some(opponents as u32);
    Class::new(roster)
}

/// Records the draw, as `run` does before its first game.
fn draw(class: &mut Class) -> Graph {
    for line_up in class.schedule().line_ups {
        class.add(Record::LineUp(line_up));
    }
    let tournament = class.tournament();
    assert_eq!(tournament.new_line_ups, []);
    let mut graph = Graph::new();
    for names in tournament.games.iter().map(|game| game.fixture.names()) {
        assert!(
            graph
                .entry(names.first.to_string())
                .or_default()
                .insert(names.second.to_string())
        );
    }
    graph
}

fn redraw(class: &mut Class, edit: impl FnOnce(&mut Roster)) -> Graph {
    class.edit(edit);
    draw(class)
}

fn set_opponents(class: &mut Class, opponents: usize) -> Graph {
    redraw(class, |roster| {
        roster.stages[0].opponents = Some(opponents as u32)
    })
}

fn degrees(graph: &Graph) -> Vec<usize> {
    let mut degrees: Vec<usize> = graph.values().map(BTreeSet::len).collect();
    degrees.sort_unstable();
    degrees
}

fn contains(graph: &Graph, part: &Graph) -> bool {
    part.iter().all(|(name, met)| met.is_subset(&graph[name]))
}

/// The number of steps from the first engine to the furthest, if all can be reached.
fn reach(graph: &Graph) -> Option<usize> {
    let mut seen: BTreeSet<&String> = graph.keys().take(1).collect();
    let (mut frontier, mut steps) = (Vec::from_iter(seen.clone()), 0);
    while seen.len() < graph.len() && !frontier.is_empty() {
        let next = frontier.into_iter().flat_map(|name| &graph[name]);
        frontier = next.filter(|name| seen.insert(name)).collect();
        steps += 1;
    }
    (seen.len() == graph.len()).then_some(steps)
}

fn check_new_draw(engines: usize, opponents: usize, seed: i64) {
    let mut class = class(engines, opponents, seed);
    let graph = draw(&mut class);
    let each = opponents.min(engines - 1);
    let mut expected = vec![each; engines];
    expected[engines - 1] += engines * each % 2;
    let case = format!("{engines} engines, {opponents} opponents, seed {seed}");
    assert_eq!(degrees(&graph), expected, "{case}");
    assert!(opponents == 1 || reach(&graph).is_some(), "{case}");
    assert_eq!(
        class.history.roster().estimated_games(),
        expected.iter().sum::<usize>()
    );
}

fn class_size() -> impl Strategy<Value = usize> {
    prop_oneof![2 => 2..=30usize, 1 => 2..=300usize]
}

#[test]
fn everyone_has_as_many_opponents_but_for_one_when_the_total_is_odd() {
    for engines in 2..=16 {
        for opponents in 1..=engines {
            (0..3).for_each(|seed| check_new_draw(engines, opponents, seed));
        }
    }
    check_new_draw(300, 17, 0);
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_new_draw_is_even_and_connected(engines in class_size(), opponents in 1..=24usize, seed: i64) {
        check_new_draw(engines, opponents, seed);
    }

    #[test]
    fn raising_opponents_only_adds_games_and_lowering_only_drops_some(
        engines in class_size(), low in 2..=12usize, more in 1..=12usize, seed: i64,
    ) {
        let mut class = class(engines, low, seed);
        let before = draw(&mut class);
        let after = set_opponents(&mut class, low + more);
        prop_assert!(contains(&after, &before));
        let (each, degrees) = ((low + more).min(engines - 1), degrees(&after));
        prop_assert!(degrees[0] >= each && degrees[engines - 1] <= each + 1);
        prop_assert_eq!(set_opponents(&mut class, low), before);
    }

    #[test]
    fn late_entrants_only_add_games_of_their_own(
        engines in class_size(), opponents in 2..=12usize, late in 1..=12usize, seed: i64,
    ) {
        let mut class = class(engines, opponents, seed);
        let before = draw(&mut class);
        let names = (0..late).map(|number| engine(&format!("a-late{number}")));
        let after = redraw(&mut class, |roster| roster.engines.extend(names));
        prop_assert!(contains(&after, &before) && reach(&after).is_some());
        for (name, met) in &before {
            prop_assert!(after[name].difference(met).all(|new| new.starts_with("a-late")));
        }
        let degrees = degrees(&after);
        prop_assert!(degrees[0] >= opponents.min(engines + late - 1));
        prop_assert!(degrees[engines + late - 1] <= opponents + 2, "{degrees:?}");
        if late * opponents < engines {
            prop_assert!(degrees[engines + late - 1] <= opponents + 1);
            prop_assert!(after["a-late0"].iter().all(|name| before.contains_key(name)));
        }
    }

    #[test]
    fn a_resubmission_or_a_withdrawal_moves_nobody(
        engines in class_size(), opponents in 2..=12usize, seed: i64, is_removed: bool,
    ) {
        let mut class = class(engines + 1, opponents, seed);
        let before = draw(&mut class);
        prop_assert_eq!(&redraw(&mut class, |roster| resubmit(roster, "e001")), &before);

        let whole = class.history.roster().clone();
        let mut without = before.clone();
        without.remove("e000");
        without.values_mut().for_each(|met| met.retain(|name| name != "e000"));
        let after = redraw(&mut class, |roster| match is_removed {
            true => drop(roster.engines.remove(0)),
            false => roster.engines[0].excused = true,
        });
        prop_assert_eq!(after, without);
        prop_assert_eq!(redraw(&mut class, |roster| *roster = whole), before);
    }
}

/// A ring with short cuts would take many steps to cross, and would have many triangles.
#[test]
fn the_draw_is_as_mixed_as_a_random_graph_and_follows_the_seed() {
    let graphs = [0, 1, 2].map(|seed| draw(&mut class(300, 6, seed)));
    for graph in &graphs {
        assert!(reach(graph).unwrap() <= 5);
        let shared = |met: &BTreeSet<String>| -> usize {
            (met.iter()
                .map(|other| graph[other].intersection(met).count()))
            .sum()
        };
        // A random 6-regular graph has 5³/6, or about 21.
        assert!(graph.values().map(shared).sum::<usize>() / 6 < 40);
    }
    assert!(graphs[0] != graphs[1] && graphs[0] == draw(&mut class(300, 6, 0)));
}

#[test]
fn withdrawals_that_split_the_field_are_bridged() {
    let mut class = class(12, 2, 0);
    let cut_off = draw(&mut class).remove("e000").unwrap();
    let after = redraw(&mut class, |roster| {
        roster
            .engines
            .retain(|engine| !cut_off.contains(&engine.name))
    });
    assert_eq!((after.len(), after["e000"].len()), (10, 1));
    assert!(reach(&after).is_some());
}

#[test]
fn an_extra_match_gains_no_place() {
    let mut class = class(5, 3, 0);
    class.run(|_| Outcome::Draw);
    let standings = class.standings();
    assert!(
        standings
            .entries
            .iter()
            .any(|entry| entry.tally.points == 4.0)
    );
    assert!(standings.entries.iter().all(|entry| entry.rank == 1));
    assert!(standings.to_table().contains("points per match"));
}

#[test]
fn a_later_stage_draws_among_those_who_advance() {
    let mut roster = roster(16, 0, &[GROUPS, Format::RoundRobin]);
    (roster.stages[1].advance, roster.stages[1].opponents) = (Some(2), Some(3));
    let mut class = Class::new(roster);
    assert_eq!(class.schedule().later_games, 24);
    assert_eq!(class.run(by_name).len(), 48 + 24);
    class.edit(|roster| roster.stages[1].opponents = None);
    assert_eq!(class.run(by_name).len(), 56 - 24);
}
