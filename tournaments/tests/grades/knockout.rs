//! A knockout at the end counts for grades only if the roster asks.

use referee_protocols::{Cause, Outcome, Side};
use referee_tournaments::grades::{Grades, Luck};
use referee_tournaments::journal::Fixture;
use referee_tournaments::roster::{Format, GradeBy, Roster, Stage};
use referee_tournaments::schedule::Tournament;

use crate::simulation::{Programs, Trial};
use crate::{judged_by, playing, points, roster, strongest_first};

const NAMES: [&str; 5] = ["ada", "bob", "cy", "dee", "eve"];

fn knockout(advance: Option<u32>) -> Stage {
    Stage {
        format: Format::Knockout { tie_break_pairs: 4 },
        advance,
        ..Stage::default()
    }
}

/// In the knockout the weaker engine always wins, by the other's resignation.
fn graded(by: Option<GradeBy>, has_knockout: bool) -> (Grades, Roster) {
    let mut roster = roster(&NAMES);
    roster.grading.by = by;
    roster
        .stages
        .extend(has_knockout.then(|| knockout(Some(4))));
    let play = |fixture: &Fixture| {
        let mut record = judged_by(strongest_first(&NAMES))(fixture);
        if fixture.stage == 2 {
            let side: Side = record.verdict.result.winner().unwrap();
            record.verdict =
                playing::verdict(Outcome::win_for(side.other()), Cause::Resigned { side }).into();
        }
        record
    };
    let history = playing::play(roster.clone(), play);
    (Grades::of(&Tournament::of(&history), &[]).unwrap(), roster)
}

#[test]
fn adding_one_changes_no_grade_and_no_luck() {
    for by in [None, Some(GradeBy::Share), Some(GradeBy::ExpectedShare)] {
        let [(with, longer), (without, shorter)] = [true, false].map(|has| graded(by, has));
        assert_eq!(with.students, without.students, "{by:?}");
        let luck = with.luck(&longer);
        assert!((luck.points - without.luck(&shorter).points).abs() < 0.1);
        assert!(luck.to_string().contains("The knockout changes no grade."));
    }
}

#[test]
fn by_rank_it_counts_and_says_so() {
    let (grades, roster) = graded(Some(GradeBy::Rank), true);
    assert_eq!(
        points(&grades),
        "ada 7.5, bob 3.75, cy 11.25, dee 15, eve 0"
    );
    let forecast = Luck::forecast(&roster).unwrap().to_string();
    assert!(forecast.contains("The knockout counts for grades"));
}

#[test]
fn the_estimate_of_luck_holds_for_knockouts() {
    for stages in [vec![knockout(None)], vec![Stage::default(), knockout(None)]] {
        let figures = Trial {
            students: 20,
            programs: Programs::default(),
            stages,
            by: GradeBy::Rank,
            classes: 8,
            reruns: 4,
        }
        .run();
        let (forecast, luck) = (figures.forecast, figures.luck);
        assert!((forecast / luck - 1.0).abs() < 0.2, "{forecast} for {luck}");
    }
}
