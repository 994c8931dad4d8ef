//! Late work, adjustments, and grades that have been released.

use referee_tournaments::digest::Digest;
use referee_tournaments::grades::Grades;
use referee_tournaments::journal::{History, Record};
use referee_tournaments::roster::{Adjustment, GradeBy, Roster};
use referee_tournaments::schedule::Tournament;

use crate::playing::{play, play_on};
use crate::{grade, judged_by, points, roster, strongest_first};

fn adjust(points: f64) -> Option<Adjustment> {
    Some(Adjustment {
        points,
        why: "See the report.".into(),
    })
}

#[test]
fn the_late_penalty_follows_the_floor_and_the_adjustment_follows_both() {
    let mut roster = roster(&["a", "b", "c", "d"]);
    (roster.grading.floor, roster.grading.late_penalty) = (Some(8.0), Some(0.1));
    roster.engines[1].late = true;
    (roster.engines[2].late, roster.engines[2].adjust) = (true, adjust(-2.0));
    let grades = grade(roster, strongest_first(&["a", "b", "c"])).unwrap();
    assert_eq!(points(&grades), "a 15, b 9, c 5.2, d 8");
    assert!(grades.students[2].explanation.ends_with(
        "Raised to 8 for playing legally. It was handed in late, which costs 10% of that and leaves 7.2. \
         The instructor adjusted it by -2 to 5.2: See the report."
    ));
}

#[test]
fn an_adjustment_stays_within_the_scale_and_fills_no_blank() {
    let mut roster = roster(&["a", "b", "excused", "missing"]);
    for (engine, points) in roster.engines.iter_mut().zip([1.0, -1.0, 3.0, 3.0]) {
        (engine.late, engine.adjust) = (true, adjust(points));
    }
    (roster.engines[2].excused, roster.engines[3].missing) = (true, true);
    let grades = grade(roster, strongest_first(&["a"])).unwrap();
    assert_eq!(points(&grades), "a 15, b 0, excused , missing 3");
    assert!(
        grades.students[0]
            .explanation
            .contains("late, with no penalty. The instructor adjusted it by +1 to 15, the most")
    );
}

/// A class of a, b and c, in that order of strength, whose grades have been released.
struct Term(History);

impl Term {
    fn released(by: GradeBy) -> Term {
        let mut roster = roster(&["a", "b", "c"]);
        roster.grading.by = Some(by);
        let mut term = Term(play(roster, judged_by(strongest_first(&["a", "b", "c"]))));
        assert_eq!(points(&term.grades()), "a 15, b 7.5, c 0");
        assert_eq!(term.changes(), [""; 0]);
        term.release(&term.grades());
        term
    }

    fn release(&mut self, grades: &Grades) {
        self.0
            .add(Record::Release(grades.release(self.0.roster(), 0)));
    }

    fn edit(&mut self, order: &[&str], edit: impl FnOnce(&mut Roster)) {
        let mut roster = self.0.roster().clone();
        edit(&mut roster);
        play_on(&mut self.0, roster, judged_by(strongest_first(order)));
    }

    fn resubmit_c_as_the_best(&mut self) {
        self.edit(&["c"], |roster| {
            roster.engines[2].submission = Some(Digest::of(["better"]))
        });
    }

    fn grades(&self) -> Grades {
        Grades::of(&Tournament::of(&self.0), self.0.releases()).unwrap()
    }

    fn changes(&self) -> Vec<String> {
        self.grades()
            .changes
            .iter()
            .map(ToString::to_string)
            .collect()
    }
}

#[test]
fn a_classmates_resubmission_or_late_entry_lowers_no_released_grade() {
    for by in [GradeBy::Share, GradeBy::ExpectedShare, GradeBy::Rank] {
        let mut term = Term::released(by);
        term.resubmit_c_as_the_best();
        assert_eq!(points(&term.grades()), "a 15, b 7.5, c 15");
        assert_eq!(
            term.changes(),
            [
                "a: stays at 15, though its results now earn 7.5",
                "b: stays at 7.5, though its results now earn 0",
                "c: from 0 to 15, as its program has changed"
            ]
        );
        assert!(
            term.grades().students[1]
                .explanation
                .ends_with("keeps the 7.5 that it had earned when the grades were released.")
        );

        term.release(&term.grades());
        term.edit(&["d"], |class| class.engines.extend(roster(&["d"]).engines));
        assert_eq!(points(&term.grades()), "a 15, b 7.5, c 15, d 15");
        assert_eq!(term.changes()[3], "d: from no grade to 15, as it is new");
    }
}

#[test]
fn a_students_own_resubmission_counts_even_if_it_is_worse() {
    let mut term = Term::released(GradeBy::Share);
    term.edit(&["b", "c"], |roster| {
        roster.engines[0].submission = Some(Digest::of(["worse"]))
    });
    assert_eq!(points(&term.grades()), "a 0, b 15, c 7.5");
    assert_eq!(
        term.changes()[1],
        "b: from 7.5 to 15, as the results or `[grading]` have changed"
    );
}

#[test]
fn a_penalty_applies_once_to_a_released_grade_and_can_be_lifted() {
    let mut term = Term::released(GradeBy::Share);
    term.resubmit_c_as_the_best();
    term.edit(&[], |roster| {
        (roster.grading.late_penalty, roster.engines[0].late) = (Some(0.2), true);
        roster.engines[1].adjust = adjust(-1.0);
    });
    assert_eq!(
        term.changes()[0],
        "a: from 15 to 12, as its late penalty or `adjust` has changed"
    );
    term.release(&term.grades());
    assert_eq!(points(&term.grades()), "a 12, b 6.5, c 15");
    term.edit(&[], |roster| roster.engines[0].late = false);
    assert_eq!(points(&term.grades()), "a 15, b 6.5, c 15");
}

#[test]
fn a_released_grade_follows_a_change_of_full_marks() {
    let mut term = Term::released(GradeBy::Share);
    term.resubmit_c_as_the_best();
    term.edit(&[], |roster| roster.grading.points = 10.0);
    assert_eq!(points(&term.grades()), "a 10, b 5, c 10");
}

#[test]
fn students_who_leave_are_listed() {
    let mut term = Term::released(GradeBy::Share);
    term.edit(&[], |roster| drop(roster.engines.pop()));
    assert_eq!(
        term.changes()[1],
        "c: from 0 to no grade, as it is no longer graded"
    );
    term.edit(&[], |roster| roster.engines[0].excused = true);
    assert_eq!(points(&term.grades()), "a , b 7.5");
}

#[test]
fn grading_afresh_can_replace_a_release() {
    let mut term = Term::released(GradeBy::Share);
    term.resubmit_c_as_the_best();
    let afresh = Grades::afresh(&Tournament::of(&term.0), term.0.releases()).unwrap();
    assert_eq!(afresh.changes.len(), 3);
    term.release(&afresh);
    assert_eq!(points(&term.grades()), "a 7.5, b 0, c 15");
}
