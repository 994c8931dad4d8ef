//! Findings for a program to read: our own JSON, and Gradescope's `results.json`.

use referee_protocols::Rules;
use referee_report::arena::{CheckReport, CheckStep};
use serde_json::{Value, json};

use super::step::{Assessment, Finding, Status};
use super::text;
use crate::error::CliError;

pub(crate) fn plain(engines: &[Assessment], unchecked: &[&str], rules: &Rules) -> String {
    let engine = |engine: &Assessment| {
        let Assessment {
            name,
            runtime,
            description,
            findings,
            ..
        } = engine;
        json!({ "name": name, "passed": engine.has_passed(), "runtime": runtime, "how": description, "steps": findings })
    };
    written(json!({
        "passed": engines.iter().all(Assessment::has_passed),
        "game": rules.game_name(),
        "board": rules.board(),
        "engines": engines.iter().map(engine).collect::<Vec<_>>(),
        "unchecked": unchecked,
    }))
}

/// For the arena's pages.
pub(crate) fn report(engine: &Assessment) -> CheckReport {
    let step = |finding: &Finding| CheckStep {
        step: finding.step.names().id.to_owned(),
        title: finding.step.names().title.to_owned(),
        status: text::word(finding.status).to_lowercase(),
        detail: finding.detail.clone(),
        hint: finding.hint.map(Into::into),
        evidence: evidence(finding),
    };
    CheckReport {
        how: engine.description.clone(),
        steps: engine.findings.iter().map(step).collect(),
    }
}

fn evidence(finding: &Finding) -> Option<String> {
    let only_the_game = Finding {
        detail: String::new(),
        hint: None,
        ..finding.clone()
    };
    Some(text::explain(&only_the_game).trim().to_owned()).filter(|text| !text.is_empty())
}

/// The steps share the points equally. A skipped one earns its share, unless the engine kept it
/// from being reached.
pub(crate) fn gradescope(engine: &Assessment, points: f64) -> String {
    let earns = |finding: &Finding| match finding.status {
        Status::Passed | Status::Warning => true,
        Status::Skipped => engine.played_on(),
        Status::Failed => false,
    };
    let worth =
        |steps: usize| (points * steps as f64 / engine.findings.len() as f64 * 1e4).round() / 1e4;
    let test = |finding: &Finding| {
        let title = finding.step.names().title;
        json!({
            "name": match finding.status {
                Status::Passed | Status::Failed => title.to_owned(),
                status => format!("{title} ({})", text::word(status)),
            },
            "status": if finding.status == Status::Failed { "failed" } else { "passed" },
            "score": worth(earns(finding).into()),
            "max_score": worth(1),
            "output": text::explain(finding).trim_end(),
        })
    };
    written(json!({
        "score": worth(engine.findings.iter().filter(|finding| earns(finding)).count()),
        "output": text::conclusion(engine) ,
        "tests": engine.findings.iter().map(test).collect::<Vec<_>>(),
    }))
}

/// With no `results.json`, the student would see only that the autograder broke.
pub(crate) fn gradescope_failure(failure: &CliError) -> String {
    written(json!({ "score": 0, "output": format!("The check could not be run: {failure}") }))
}

fn written(json: Value) -> String {
    format!("{json:#}\n")
}
