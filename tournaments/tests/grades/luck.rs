//! The estimate of luck and the intervals, against a small run of the `luck` example's simulation.

use referee_tournaments::grades::Luck;
use referee_tournaments::roster::{Format, GradeBy, Roster, Stage, Threshold, suggested_stage};

use crate::simulation::{Figures, Programs, Trial};
use crate::{by_chance, grade, roster};

fn stages(formats: &[Format]) -> Vec<Stage> {
    let stage = |&format| Stage {
        format,
        ..Stage::default()
    };
    formats.iter().map(stage).collect()
}

const TWO_ROUNDS: [Format; 2] = [Format::Groups { size: 4 }, Format::Divisions];

fn class(students: usize, formats: &[Format]) -> Roster {
    let names: Vec<String> = (0..students)
        .map(|number| format!("s{number:03}"))
        .collect();
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    Roster {
        stages: stages(formats),
        ..roster(&names)
    }
}

#[track_caller]
fn assert_estimates_are_near(figures: &Figures) {
    for estimate in [figures.reported, figures.forecast] {
        assert!(
            (estimate / figures.luck - 1.0).abs() < 0.2,
            "{estimate} for {}",
            figures.luck
        );
    }
}

#[test]
fn the_recipe_leaves_little_luck_and_its_intervals_hold() {
    for (students, classes, reruns) in [(24, 12, 4), (60, 5, 4), (300, 1, 3)] {
        let stage = suggested_stage(students, &Default::default());
        let figures = Trial {
            students,
            programs: Programs::default(),
            stages: vec![stage],
            by: GradeBy::ExpectedShare,
            classes,
            reruns,
        }
        .run();
        let coverage = figures.coverage.unwrap();
        assert!(
            figures.games <= 23 * students,
            "{students}: {} games",
            figures.games
        );
        assert!(figures.luck <= 0.9, "{students}: {}", figures.luck);
        assert!((0.93..=0.97).contains(&coverage), "{students}: {coverage}");
        assert_estimates_are_near(&figures);
    }
}

#[test]
fn the_estimate_holds_where_there_is_much_luck() {
    let few = vec![Stage {
        opponents: Some(3),
        ..Stage::default()
    }];
    for (stages, by) in [
        (stages(&TWO_ROUNDS), GradeBy::Rank),
        (few, GradeBy::ExpectedShare),
    ] {
        let trial = Trial {
            students: 24,
            programs: Programs::default(),
            stages,
            by,
            classes: 8,
            reruns: 5,
        };
        assert_estimates_are_near(&trial.run());
    }
}

#[test]
fn advice_comes_only_over_a_tenth_of_full_marks_and_gives_its_cost() {
    let little = Luck::forecast(&class(24, &[Format::RoundRobin])).unwrap();
    assert!(
        little.points < 1.0 && little.remedies.is_empty(),
        "{little}"
    );

    let much = Luck::forecast(&class(60, &TWO_ROUNDS)).unwrap();
    let [rule, recipe] = &much.remedies[..] else {
        panic!("{much}")
    };
    assert!(
        much.points > 2.0 && rule.luck < 1.0 && recipe.luck < 1.0,
        "{much}"
    );
    assert_eq!(
        (&*rule.change, rule.more_games),
        ("`by = \"expected-share\"` under `[grading]`", 0)
    );
    assert!(
        recipe.change.contains("`opponents = 20`") && recipe.more_games == 1200 - 1020,
        "{much}"
    );
}

#[test]
fn following_the_advice_gives_what_it_promised() {
    let mut few = class(40, &[Format::RoundRobin]);
    (few.grading.by, few.stages[0].opponents) = (Some(GradeBy::ExpectedShare), Some(2));
    let remedy = Luck::forecast(&few).unwrap().remedies.remove(0);
    let opponents = remedy
        .change
        .trim_matches('`')
        .strip_prefix("opponents = ")
        .unwrap()
        .parse()
        .unwrap();
    assert_eq!(remedy.more_games, 40 * (i64::from(opponents) - 2));
    few.stages[0].opponents = Some(opponents);
    let after = Luck::forecast(&few).unwrap();
    assert!(
        after.points == remedy.luck && after.remedies.is_empty(),
        "{after}"
    );
}

#[test]
fn thresholds_are_advised_more_games_and_no_other_rule() {
    let mut roster = class(20, &[Format::Gauntlet]);
    roster.engines[0].baseline = true;
    roster.grading.by = Some(GradeBy::Thresholds);
    roster.grading.thresholds = vec![Threshold {
        against: "s000".into(),
        share: 0.5,
        points: 15.0,
    }];
    let luck = Luck::forecast(&roster).unwrap();
    assert!(
        matches!(&luck.remedies[..], [only] if only.change.starts_with("`games = ")),
        "{luck}"
    );
}

#[test]
fn a_floor_of_full_marks_or_a_class_that_never_moved_leaves_no_luck() {
    let luck = |roster: Roster| {
        grade(roster.clone(), by_chance)
            .unwrap()
            .luck(&roster)
            .points
    };
    let mut equals = class(6, &[Format::RoundRobin]);
    assert!(luck(equals.clone()) > 1.5);
    equals.grading.floor = Some(15.0);
    assert_eq!(luck(equals), 0.0);
    assert_eq!(luck(roster(&["idle1", "idle2"])), 0.0);
}
