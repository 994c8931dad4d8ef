//! What changes a grade after the results: the late penalty, and then the instructor's adjustment.

use referee_text::escape::printable;

use super::{Grade, hundredths, percent};
use crate::roster::{Adjustment, Engine, Grading};

pub(super) fn apply(grade: &mut Grade, engine: &Engine, grading: &Grading) {
    let Some(mut points) = grade.points else {
        return;
    };
    if engine.late && engine.plays() {
        grade.explanation += &match grading.late_penalty {
            Some(penalty) => {
                points = hundredths(points * (1.0 - penalty)).min(points);
                format!(
                    " It was handed in late, which costs {} of that and leaves {points}.",
                    percent(penalty)
                )
            }
            None => " It was handed in late, with no penalty.".to_owned(),
        };
    }
    if let Some(Adjustment {
        points: change,
        why,
    }) = &engine.adjust
    {
        let unbounded = hundredths(points + change);
        points = unbounded.clamp(0.0, grading.points.max(0.0));
        let bound = match points {
            _ if points == unbounded => "",
            0.0 => ", the least there is",
            _ => ", the most there is",
        };
        grade.explanation += &format!(
            " The instructor adjusted it by {change:+} to {points}{bound}: {}.",
            printable(why.trim_end_matches('.'))
        );
    }
    grade.points = Some(points);
}
