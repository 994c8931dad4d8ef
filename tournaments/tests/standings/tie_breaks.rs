//! Tie-breaks, against examples worked by hand.

use proptest::prelude::*;
use referee_protocols::Outcome;
use referee_tournaments::formats::TieBreakKind::{self, *};
use referee_tournaments::journal::{Fixture, Group, LineUp, Record};
use referee_tournaments::roster::{Format, Roster, Scoring};

use crate::class::*;

/// Engines are letters. A row gives an engine's points against each of the others, out of 2.
fn by_crosstable(table: &[&[f64]]) -> impl Fn(&Fixture) -> Outcome {
    move |fixture| {
        let index = fixture
            .names
            .as_ref()
            .map(|name| usize::from(name.as_bytes()[0] - b'a'));
        let (low, high) = (index.first.min(index.second), index.first.max(index.second));
        let points = (table[low][high] - f64::from(fixture.number - 1)).clamp(0.0, 1.0);
        match (points, index.first == low) {
            (0.5, _) => Outcome::Draw,
            (1.0, true) | (0.0, false) => Outcome::FirstWins,
            _ => Outcome::SecondWins,
        }
    }
}

type Line = (u32, char, f64, Option<(TieBreakKind, f64)>);

fn lines(class: &Class) -> Vec<Line> {
    let entries = class.standings().entries.into_iter();
    let letter = |name: &str| name.chars().next().unwrap();
    entries
        .map(|e| {
            (
                e.rank,
                letter(&e.name),
                e.tally.points,
                e.tie_break.map(|by| (by.kind, by.value)),
            )
        })
        .collect()
}

fn round_robin(table: &[&[f64]]) -> Vec<Line> {
    lines(&Class::after(
        named(&["a", "b", "c", "d", "e"][..table.len()]),
        by_crosstable(table),
    ))
}

#[test]
fn direct_encounter_comes_before_sonneborn_berger() {
    // b beat a. Sonneborn-Berger would put a first: 10.25 to 9.75.
    let table: [&[f64]; 4] = [
        &[0., 0.5, 2., 1.],
        &[1.5, 0., 0.5, 1.5],
        &[0., 1.5, 0., 1.5],
        &[1., 0.5, 0.5, 0.],
    ];
    let expected = [
        (1, 'b', 3.5, Some((DirectEncounter, 1.5))),
        (2, 'a', 3.5, Some((DirectEncounter, 0.5))),
        (3, 'c', 3.0, None),
        (4, 'd', 2.0, None),
    ];
    assert_eq!(round_robin(&table), expected);
}

#[test]
fn direct_encounter_is_applied_again_to_those_who_stay_tied() {
    // Four have 4.5. Among them a and b have 3.5, and c and d 2.5; then b beat a, and c beat d.
    let table: [&[f64]; 5] = [
        &[0., 0.5, 2., 1., 1.],
        &[1.5, 0., 1., 1., 1.],
        &[0., 1., 0., 1.5, 2.],
        &[1., 1., 0.5, 0., 2.],
        &[1., 1., 0., 0., 0.],
    ];
    let direct = |rank, name, value| (rank, name, 4.5, Some((DirectEncounter, value)));
    let expected = [
        direct(1, 'b', 1.5),
        direct(2, 'a', 0.5),
        direct(3, 'c', 1.5),
        direct(4, 'd', 0.5),
        (5, 'e', 2.0, None),
    ];
    assert_eq!(round_robin(&table), expected);
}

#[test]
fn sonneborn_berger_rewards_points_against_the_strong() {
    // a: 1·4 + 1·2.5 + 2·1.5 = 9.5. b: 1·4 + 1.5·2.5 + 1.5·1.5 = 10.
    let table: [&[f64]; 4] = [
        &[0., 1., 1., 2.],
        &[1., 0., 1.5, 1.5],
        &[1., 0.5, 0., 1.],
        &[0., 0.5, 1., 0.],
    ];
    let expected = [
        (1, 'b', 4.0, Some((SonnebornBerger, 10.0))),
        (2, 'a', 4.0, Some((SonnebornBerger, 9.5))),
    ];
    assert_eq!(round_robin(&table)[..2], expected);
}

#[test]
fn a_true_tie_shares_a_rank() {
    let table: [&[f64]; 4] = [
        &[0., 2., 0., 2.],
        &[0., 0., 2., 2.],
        &[2., 0., 0., 2.],
        &[0.; 4],
    ];
    assert_eq!(
        round_robin(&table),
        [
            (1, 'a', 4.0, None),
            (1, 'b', 4.0, None),
            (1, 'c', 4.0, None),
            (4, 'd', 0.0, None)
        ]
    );
}

#[test]
fn a_swiss_goes_by_buchholz() {
    let format = Format::Swiss { rounds: Some(2) };
    let mut roster = named(&["a", "b", "c", "d", "e", "f"]);
    roster.stages[0].format = format;
    let mut class = Class::new(roster);
    for (round, pairs) in [(1, ["ab", "cd", "ef"]), (2, ["ac", "be", "df"])] {
        let groups = pairs
            .map(|pair| Group {
                name: None,
                members: pair.chars().map(String::from).collect(),
            })
            .into();
        class.add(Record::LineUp(LineUp {
            stage: 1,
            round: Some(round),
            format,
            groups,
            out: vec![],
            basis: None,
            draw: None,
            regrouped: false,
        }));
    }
    class.run(by_name);
    // b met a (4) and e (2); c met d (2) and a (4); d met c (2) and f (0); e met f (0) and b (2).
    let tied = |rank, name, buchholz| (rank, name, 2.0, Some((Buchholz, buchholz)));
    let middle = [
        tied(2, 'b', 6.0),
        tied(2, 'c', 6.0),
        tied(4, 'd', 2.0),
        tied(4, 'e', 2.0),
    ];
    assert_eq!(lines(&class)[1..5], middle);
}

#[test]
fn rounding_decides_no_rank() {
    let table: [&[f64]; 4] = [
        &[0., 1.5, 0.5, 1.],
        &[0.5, 0., 1.5, 1.],
        &[1.5, 0.5, 0., 1.],
        &[1., 1., 1., 0.],
    ];
    let roster = Roster {
        scoring: Scoring {
            win: 0.2,
            draw: 0.1,
            loss: 0.0,
        },
        ..named(&["a", "b", "c", "d"])
    };
    let lines = lines(&Class::after(roster, by_crosstable(&table)));
    assert!(
        lines
            .iter()
            .all(|&(rank, _, points, _)| (rank, points) == (1, 0.6)),
        "{lines:?}"
    );
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn names_decide_no_rank(halves in prop::collection::vec(0..=4u8, 25), order in Just([0, 1, 2, 3, 4]).prop_shuffle()) {
        let points = |a: usize, b: usize| {
            let points = f64::from(halves[a.min(b) * 5 + a.max(b)]) / 2.0;
            if a < b { points } else { 2.0 - points }
        };
        let ranks = |order: [usize; 5]| {
            let table = order.map(|a| order.map(|b| points(a, b)));
            let lines = round_robin(&table.each_ref().map(|row| &row[..]));
            let mut ranks: Vec<_> = lines.iter().map(|line| (order[line.1 as usize - 'a' as usize], line.0)).collect();
            ranks.sort_unstable();
            ranks
        };
        prop_assert_eq!(ranks(order), ranks([0, 1, 2, 3, 4]));
    }
}
