use referee_protocols::{BySide, Cause, Lapse, Outcome, Remark, Side, Verdict};
use referee_tournaments::roster::{Format, GradeBy, Roster, Scoring, Stage, Threshold};

use crate::{grade, points, roster, strongest_first, verdict};

fn staged(names: &[&str], formats: &[Format]) -> Roster {
    Roster {
        stages: formats
            .iter()
            .map(|&format| Stage {
                format,
                ..Stage::default()
            })
            .collect(),
        ..roster(names)
    }
}

/// Engines whose names start with "liar" lose every game by a false claim.
fn with_liars(judge: impl Fn(BySide<&str>) -> Verdict) -> impl Fn(BySide<&str>) -> Verdict {
    move |names| match Side::BOTH
        .into_iter()
        .find(|&side| names[side].starts_with("liar"))
    {
        Some(side) => verdict(
            Outcome::win_for(side.other()),
            Cause::FalseForfeit { side, after: None },
        ),
        None => judge(names),
    }
}

#[test]
fn a_round_robin_is_graded_by_share_and_baselines_get_no_grade() {
    let grades = grade(
        roster(&["a", "b", "c", "staff"]),
        strongest_first(&["staff", "a"]),
    )
    .unwrap();
    assert_eq!(points(&grades), "a 10, b 2.5, c 2.5");
    assert_eq!(
        grades.students[0].explanation,
        "Took 66.6% of the points (4 won, 0 drawn, 2 lost), which earns 10 of 15."
    );
}

#[test]
fn a_share_runs_from_all_losses_to_all_wins_under_any_scoring() {
    let roster = Roster {
        scoring: Scoring {
            win: 3.0,
            draw: 0.0,
            loss: -1.0,
        },
        ..roster(&["a", "b", "c"])
    };
    assert_eq!(
        points(&grade(roster, strongest_first(&["a"])).unwrap()),
        "a 15, b 1.88, c 1.88"
    );
}

#[test]
fn ranks_are_spaced_evenly_among_students_and_ties_share() {
    let mut roster = roster(&["a", "b", "c", "d", "staff"]);
    roster.grading.by = Some(GradeBy::Rank);
    let grades = grade(roster, strongest_first(&["staff", "a", "b"])).unwrap();
    assert_eq!(points(&grades), "a 15, b 10, c 2.5, d 2.5");
    assert_eq!(
        grades.students[2].explanation,
        "Shared places 3 to 4 among 4 students, which earns 2.5 of 15."
    );
}

#[test]
fn unlike_opponents_are_graded_by_rank_and_never_by_share() {
    let names = ["a", "b", "c", "d", "e", "f", "g", "h"];
    let groups = Format::Groups { size: 4 };
    for formats in [
        &[groups][..],
        &[groups, Format::Divisions],
        &[Format::Swiss { rounds: Some(3) }],
    ] {
        let mut roster = staged(&names, formats);
        let grades = grade(roster.clone(), strongest_first(&names)).unwrap();
        assert!(
            grades
                .students
                .iter()
                .all(|grade| grade.explanation.contains("among 8 students")),
            "{grades:?}"
        );
        assert!(
            grades
                .students
                .iter()
                .all(|grade| grade.points <= grades.students[0].points)
        );
        roster.grading.by = Some(GradeBy::Share);
        assert!(
            grade(roster, strongest_first(&names))
                .unwrap_err()
                .contains("by = \"rank\"")
        );
    }
}

#[test]
fn one_group_or_a_gauntlet_is_still_graded_by_share() {
    let names = ["a", "staff1", "b", "staff2"];
    for (format, expected) in [
        (Format::Groups { size: 4 }, "a 15, b 5"),
        (Format::Gauntlet, "a 15, b 7.5"),
    ] {
        assert_eq!(
            points(&grade(staged(&names, &[format]), strongest_first(&names)).unwrap()),
            expected
        );
    }
}

#[test]
fn the_best_threshold_that_is_reached_counts() {
    let mut roster = staged(
        &["a", "b", "c", "d", "staff-easy", "staff-hard"],
        &[Format::Gauntlet],
    );
    let step = |against: &str, share, points| Threshold {
        against: against.into(),
        share,
        points,
    };
    roster.grading.by = Some(GradeBy::Thresholds);
    roster.grading.thresholds = vec![
        step("staff-hard", 0.5, 15.0),
        step("staff-easy", 0.5, 6.0),
        step("staff-easy", 0.75, 9.0),
    ];
    let order = strongest_first(&["a", "staff-hard", "b", "staff-easy", "d"]);
    let judge = |names: BySide<&str>| {
        order(names.map(|name| if name == "c" { "staff-easy" } else { name }))
    };
    let grades = grade(roster, judge).unwrap();
    assert_eq!(points(&grades), "a 15, b 9, c 6, d 0");
    assert!(
        grades.students[2]
            .explanation
            .ends_with("2 drawn, 0 lost). Reached 50% against staff-easy, which earns 6 of 15.")
    );
    assert!(grades.warnings.is_empty());
}

#[test]
fn students_who_never_met_a_threshold_s_baseline_are_named() {
    let mut roster = staged(
        &["a", "b", "c", "d", "e", "staff"],
        &[Format::Groups { size: 3 }],
    );
    roster.grading.by = Some(GradeBy::Thresholds);
    roster.grading.thresholds = vec![Threshold {
        against: "staff".into(),
        share: 0.0,
        points: 5.0,
    }];
    let grades = grade(roster, strongest_first(&[])).unwrap();
    assert!(
        grades.warnings[0].starts_with("3 students ("),
        "{:?}",
        grades.warnings
    );
    assert_eq!(
        grades
            .students
            .iter()
            .filter(|grade| grade.points == Some(5.0))
            .count(),
        2
    );
}

#[test]
fn the_floor_is_only_for_legal_play() {
    let mut roster = roster(&["a", "honest", "liar", "sly"]);
    roster.grading.floor = Some(12.0);
    let order = strongest_first(&["a", "sly", "honest"]);
    let sly_goes_uncalled = |names: BySide<&str>| {
        let missed = (names.first == "sly").then_some(Remark {
            side: Side::Second,
            kind: Lapse::MissedIllegalMove,
        });
        Verdict {
            remarks: missed.into_iter().collect(),
            ..order(names)
        }
    };
    let grades = grade(roster, with_liars(sly_goes_uncalled)).unwrap();
    assert_eq!(points(&grades), "a 15, honest 12, liar 0, sly 10");
    assert!(
        grades.students[1]
            .explanation
            .ends_with("earns 5 of 15. Raised to 12 for playing legally.")
    );
    assert!(
        grades.students[2]
            .explanation
            .ends_with("since it was at fault in 6 games (6 false-claim).")
    );
}

#[test]
fn a_program_that_only_failed_gets_nothing_for_its_rank() {
    let mut roster = roster(&["a", "liar1", "liar2"]);
    roster.grading.by = Some(GradeBy::Rank);
    let both_fail = |names: BySide<&str>| match names.first != "a" && names.second != "a" {
        true => {
            let averages_us = BySide {
                first: Some(1),
                second: Some(1),
            };
            verdict(
                Outcome::BothLose,
                Cause::AverageTime {
                    averages_us,
                    overturned: Outcome::Draw,
                },
            )
        }
        false => with_liars(strongest_first(&[]))(names),
    };
    assert_eq!(
        points(&grade(roster, both_fail).unwrap()),
        "a 15, liar1 0, liar2 0"
    );
}

#[test]
fn a_student_with_no_result_gets_a_blank_and_a_warning() {
    let mut roster = roster(&["a", "b", "by-hand"]);
    roster.engines[2].manual = true;
    let grades = grade(roster, strongest_first(&["a"])).unwrap();
    assert_eq!(points(&grades), "a 15, b 0, by-hand ");
    assert_eq!(
        grades.warnings,
        ["there is no result, and so no grade, for 1 student (by-hand)"]
    );
}

#[test]
fn a_program_that_never_moved_gets_nothing_under_any_rule() {
    for by in [
        GradeBy::Share,
        GradeBy::ExpectedShare,
        GradeBy::Rank,
        GradeBy::Thresholds,
    ] {
        // Each idle one is given a win when the other resigns first, as the first release gave it.
        let mut roster = roster(&["a", "idle1", "idle2", "staff"]);
        (roster.grading.by, roster.grading.floor) = (Some(by), Some(8.0));
        roster.grading.thresholds = vec![Threshold {
            against: "staff".into(),
            share: 0.0,
            points: 15.0,
        }];
        let grades = grade(roster, strongest_first(&["a"])).unwrap();
        assert_eq!(points(&grades), "a 15, idle1 0, idle2 0");
        assert_eq!(
            grades.students[1].explanation,
            "Made no legal move in 6 games, which earns 0 of 15. \
             The floor of 8 does not apply, since it played no game to its end."
        );
    }
}

#[test]
fn the_floor_needs_one_game_that_was_played_to_its_end() {
    let mut roster = roster(&["a", "b", "quitter"]);
    roster.grading.floor = Some(8.0);
    let resigning_unless_against = |patient: &'static str| {
        move |names: BySide<&str>| match Side::BOTH
            .into_iter()
            .find(|&side| names[side] == "quitter")
        {
            Some(side) if names[side.other()] != patient => {
                verdict(Outcome::win_for(side.other()), Cause::Resigned { side })
            }
            _ => strongest_first(&["a", "b"])(names),
        }
    };
    let grades =
        |patient| points(&grade(roster.clone(), resigning_unless_against(patient)).unwrap());
    assert_eq!(grades("nobody"), "a 15, b 8, quitter 0");
    assert_eq!(grades("b"), "a 15, b 8, quitter 8");
}
