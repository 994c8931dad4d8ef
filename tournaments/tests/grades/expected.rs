//! Grading by expected share.

use referee_protocols::{BySide, Cause, Outcome, Side, Verdict};
use referee_tournaments::digest::Digest;
use referee_tournaments::grades::Grades;
use referee_tournaments::roster::{Format, GradeBy, Roster, Stage};

use crate::playing::{on_the_board, verdict};
use crate::{by_chance, grade, points, roster, strongest_first};

const EIGHT: [&str; 8] = ["a", "b", "c", "d", "e", "f", "g", "h"];

fn expected(names: &[&str], stages: &[Format]) -> Roster {
    let mut roster = roster(names);
    roster.grading.by = Some(GradeBy::ExpectedShare);
    let stage = |&format| Stage {
        format,
        ..Stage::default()
    };
    roster.stages = stages.iter().map(stage).collect();
    roster
}

fn make_identical(roster: &mut Roster, names: &[&str]) {
    for engine in roster
        .engines
        .iter_mut()
        .filter(|engine| names.contains(&&*engine.name))
    {
        engine.submission = Some(Digest::of(["the same files"]));
    }
}

fn of(grades: &Grades, name: &str) -> f64 {
    let grade = grades.students.iter().find(|grade| grade.name == name);
    grade.unwrap().points.unwrap()
}

#[test]
fn a_full_round_robin_gives_the_share_itself() {
    let mut roster = expected(
        &["a", "b", "c", "d", "idle", "staff"],
        &[Format::RoundRobin],
    );
    roster.scoring.win = 3.0;
    let by_expected_share = grade(roster.clone(), by_chance).unwrap();
    roster.grading.by = Some(GradeBy::Share);
    assert_eq!(
        points(&by_expected_share),
        points(&grade(roster, by_chance).unwrap())
    );
}

#[test]
fn the_explanation_gives_the_record_the_opponents_and_the_interval() {
    let roster = expected(&["a", "b", "c"], &[Format::RoundRobin]);
    let grades = grade(roster, strongest_first(&["a", "b", "c"])).unwrap();
    let [low, high] = grades.students[0].interval.unwrap();
    assert!((5.0..14.0).contains(&low) && high == 15.0, "{low} {high}");
    assert_eq!(
        grades.students[0].explanation,
        format!(
            "Took 100% of the points (4 won, 0 drawn, 0 lost) against 2 opponents of below-average strength \
             (they would take 25% against the class, whose average is 50%). Against the whole class, all the \
             games played predict 100% of the points, which earns 15 of 15. With many more games it would very \
             likely earn between {low} and 15 (a 95% interval)."
        )
    );
}

#[test]
fn the_same_record_earns_more_against_stronger_opponents() {
    let mut roster = expected(&EIGHT, &[Format::Groups { size: 4 }, Format::RoundRobin]);
    for (index, engine) in roster.engines.iter_mut().enumerate() {
        engine.group = Some((index / 4).to_string());
    }
    // The winners meet, which shows that the group of a to d is the stronger.
    roster.stages[1].advance = Some(1);
    let grades = grade(roster, strongest_first(&EIGHT)).unwrap();
    for runner_up in [1, 5] {
        assert!(
            grades.students[runner_up]
                .explanation
                .contains("(4 won, 0 drawn, 2 lost)")
        );
    }
    assert!(
        of(&grades, "b") > of(&grades, "f") + 1.0,
        "{}",
        points(&grades)
    );
}

#[test]
fn identical_submissions_get_one_grade_after_any_format() {
    let groups = Format::Groups { size: 4 };
    let swiss = Format::Swiss { rounds: None };
    for stages in [
        &[Format::RoundRobin][..],
        &[groups],
        &[groups, Format::Divisions],
        &[swiss],
    ] {
        let mut roster = expected(&EIGHT, stages);
        let apart = grade(roster.clone(), by_chance).unwrap();
        assert!(of(&apart, "b") != of(&apart, "e") || of(&apart, "b") != of(&apart, "g"));
        make_identical(&mut roster, &["b", "e", "g"]);
        let grades = grade(roster, by_chance).unwrap();
        assert_eq!([of(&grades, "e"), of(&grades, "g")], [of(&grades, "b"); 2]);
        assert!(
            grades.students[1]
                .explanation
                .contains("together with 2 identical programs")
        );
    }
}

#[test]
fn the_same_files_run_in_another_way_are_another_program() {
    let mut roster = expected(&["a", "b"], &[Format::RoundRobin]);
    make_identical(&mut roster, &["a", "b"]);
    assert_eq!(
        points(&grade(roster.clone(), strongest_first(&["a"])).unwrap()),
        "a 7.5, b 7.5"
    );
    roster.engines[0].recipe.command = Some(vec!["./run".into(), "--deep".into()]);
    assert_eq!(
        points(&grade(roster, strongest_first(&["a"])).unwrap()),
        "a 15, b 0"
    );
}

#[test]
fn the_floor_does_not_part_identical_submissions() {
    let mut roster = expected(&["a", "b", "c"], &[Format::RoundRobin]);
    roster.grading.floor = Some(8.0);
    make_identical(&mut roster, &["b", "c"]);
    let c_slips_once = |names: BySide<&str>| -> Verdict {
        match (names.first, names.second) {
            ("a", "c") => verdict(
                Outcome::FirstWins,
                Cause::FalseForfeit {
                    side: Side::Second,
                    after: None,
                },
            ),
            ("a", _) => on_the_board(Outcome::FirstWins),
            _ => on_the_board(Outcome::SecondWins),
        }
    };
    assert_eq!(
        points(&grade(roster, c_slips_once).unwrap()),
        "a 15, b 8, c 8"
    );
}

#[test]
fn a_repeated_game_does_not_narrow_the_interval() {
    let interval = |games| {
        let mut roster = expected(&["a", "b", "c"], &[Format::RoundRobin]);
        roster.stages[0].games = games;
        grade(roster, strongest_first(&["a", "b", "c"]))
            .unwrap()
            .students[1]
            .interval
    };
    assert!(interval(2).is_some());
    assert_eq!(interval(2), interval(20));
}
