//! `[scoring]` and `[grading]`.

use referee_text::words::one_of;

use super::fields::Table;
use super::{keys, units};
use crate::roster::{Adjustment, Engine, GradeBy, Grading, Scoring, Threshold};

const MAX_POINTS: f64 = 1e6;
/// In characters.
const MAX_REASON: usize = 1000;

pub(super) fn scoring(table: &Table) -> Scoring {
    let points = |key: &str| table.get(key)?.number(-MAX_POINTS..=MAX_POINTS);
    let usual = Scoring::default();
    let win = points("win").unwrap_or(usual.win);
    let draw = points("draw").unwrap_or(usual.draw);
    let loss = points("loss").unwrap_or(usual.loss);
    if win <= loss || !(loss..=win).contains(&draw) {
        table.reject(format!(
            "a win ({win}) must score more than a loss ({loss}), and a draw ({draw}) must lie between them"
        ));
    }
    Scoring { win, draw, loss }
}

pub(super) fn read(table: &Table, engines: &[Engine]) -> Grading {
    let points = table
        .get("points")
        .and_then(|points| points.number(0.01..=MAX_POINTS));
    let points = points.unwrap_or(Grading::default().points);
    let steps = table.tables("grading.threshold", keys::THRESHOLD);
    let by = table.choice("by");
    match (by, steps.first()) {
        (Some(GradeBy::Thresholds), None) => {
            table.lacks("grading by thresholds needs a `[[grading.threshold]]` with `against`, `share` and `points`");
        }
        (Some(GradeBy::Share | GradeBy::ExpectedShare | GradeBy::Rank), Some(_)) => {
            table.reject_at(
                "by",
                "the thresholds would be ignored; remove them, or write `by = \"thresholds\"`",
            );
        }
        _ => {}
    }
    Grading {
        points,
        by: by.or(steps.first().map(|_| GradeBy::Thresholds)),
        floor: table
            .get("floor")
            .and_then(|floor| floor.number(0.0..=points)),
        late_penalty: table
            .get("late_penalty")
            .and_then(|field| field.parse(parse_penalty))
            .filter(|&share| share > 0.0),
        thresholds: steps
            .iter()
            .filter_map(|step| threshold(step, points, engines))
            .collect(),
    }
}

/// A bare 1 could be meant as one point, and would take the whole grade.
fn parse_penalty(text: &str) -> Result<f64, String> {
    let share = units::parse_share(text).ok();
    share
        .filter(|&share| share < 1.0 || text.ends_with('%'))
        .ok_or_else(|| {
            format!(
                "`{text}` is not a share of the grade; write one such as \"10%\", \
             or take points from one student with `adjust`"
            )
        })
}

/// The `adjust` of an `[[engine]]`.
pub(super) fn adjustment(engine: &Table) -> Option<Adjustment> {
    let field = engine.get("adjust")?;
    let table = field
        .is_table()
        .then(|| engine.table("adjust", keys::ADJUST));
    let fields = table.and_then(|table| table.get("points").zip(table.get("why")));
    let (points, why) = field.check(fields.ok_or(
        "`adjust` needs its points and its reason, as in `adjust = { points = -2, why = \"No report.\" }`",
    ))?;
    let points = points.number(-MAX_POINTS..=MAX_POINTS);
    let words = why.text()?.split_whitespace().collect::<Vec<_>>().join(" ");
    let why = why.check(match words.chars().count() {
        ..=MAX_REASON => Ok(words),
        _ => Err(format!("a reason has at most {MAX_REASON} characters")),
    });
    Some(Adjustment {
        points: points?,
        why: why?,
    })
}

fn threshold(table: &Table, full_marks: f64, engines: &[Engine]) -> Option<Threshold> {
    let required = |key: &str| {
        let field = table.get(key);
        if field.is_none() {
            table.lacks(format!(
                "this threshold has no `{key}`; each needs `against`, `share` and `points`"
            ));
        }
        field
    };
    let against =
        required("against").and_then(|field| field.check(baseline(&field.label()?, engines)));
    let share = required("share").and_then(|field| field.parse(units::parse_share));
    let points = required("points").and_then(|field| field.number(0.0..=full_marks));
    Some(Threshold {
        against: against?,
        share: share?,
        points: points?,
    })
}

fn baseline(name: &str, engines: &[Engine]) -> Result<String, String> {
    let baselines: Vec<&str> = engines
        .iter()
        .filter(|engine| engine.baseline)
        .map(|engine| &*engine.name)
        .collect();
    match engines
        .iter()
        .find(|engine| engine.name.to_lowercase() == name.to_lowercase())
    {
        Some(engine) if !engine.plays() => Err(format!(
            "`{name}` is excused or missing, so nobody will play it; choose another"
        )),
        Some(engine) if engine.baseline => Ok(engine.name.clone()),
        Some(_) => Err(format!(
            "`{name}` is not a baseline; add `baseline = true` to that engine"
        )),
        None if baselines.is_empty() => Err(format!(
            "no engine is called `{name}`; add it, with `baseline = true`"
        )),
        None => Err(format!(
            "no engine is called `{name}`; choose {}",
            one_of(baselines)
        )),
    }
}
