//! Findings for a person to read.

use std::collections::BTreeSet;

use referee_text::document::{Table, wrap};
use referee_text::words::count;
use referee_tournaments::roster::Settings;

use super::step::{Assessment, Evidence, Finding, Status, Step};

pub(crate) fn of_one(engine: &Assessment, settings: &Settings) -> String {
    let runtime = engine
        .runtime
        .as_ref()
        .map_or(String::new(), |runtime| format!(" ({runtime})"));
    let findings = || engine.findings.iter();
    let table = Table::default()
        .left("Step", findings().map(|finding| finding.step.names().title))
        .left("Result", findings().map(|finding| word(finding.status)))
        .left(
            "",
            findings().map(|finding| {
                if finding.needs_attention() {
                    "See below."
                } else {
                    &finding.detail
                }
            }),
        );
    let mut parts = vec![
        wrap(
            &format!(
                "{}{runtime} at {}",
                engine.name,
                describe_settings(settings)
            ),
            "",
        ) + &(engine.description.iter())
            .map(|words| wrap(&format!("It was {words}."), ""))
            .collect::<String>(),
        table.to_string(),
    ];
    parts.extend(
        findings()
            .filter(|finding| finding.needs_attention())
            .map(|finding| {
                format!(
                    "{}: {}\n{}",
                    finding.step.names().title,
                    word(finding.status),
                    indent(&explain(finding))
                )
            }),
    );
    parts.push(wrap(&conclusion(engine), ""));
    parts.join("\n")
}

pub(crate) fn of_class(engines: &[Assessment], unchecked: &[&str], settings: &Settings) -> String {
    let steps: BTreeSet<Step> = engines
        .iter()
        .flat_map(|engine| &engine.findings)
        .map(|found| found.step)
        .collect();
    let names = Table::default().left("Engine", engines.iter().map(|engine| &engine.name));
    let table = steps.into_iter().fold(names, |table, step| {
        let status = |engine: &Assessment| {
            Some(
                engine
                    .findings
                    .iter()
                    .find(|found| found.step == step)?
                    .status,
            )
        };
        table.left(
            step.names().heading,
            engines
                .iter()
                .map(|engine| status(engine).map_or("", short_word)),
        )
    });
    let mut parts = vec![
        wrap(&format!("The class at {}", describe_settings(settings)), ""),
        table.to_string(),
    ];
    let described = |engine: &Assessment| {
        Some(wrap(
            &format!("{} was {}.", engine.name, engine.description.as_ref()?),
            "  ",
        ))
    };
    parts.extend(
        Some(engines.iter().filter_map(described).collect::<String>())
            .filter(|lines| !lines.is_empty()),
    );
    parts.extend(engines.iter().filter_map(describe_problems));

    let unproven: Vec<&str> = engines
        .iter()
        .filter(|engine| engine.is_unproven())
        .map(|engine| engine.name.as_str())
        .collect();
    let passed = engines.iter().filter(|engine| engine.has_passed()).count() - unproven.len();
    let mut end = format!(
        "{passed} of {} passed. A dash is a step that was not reached.",
        count(engines.len(), "engine")
    );
    if !unproven.is_empty() {
        end += &format!(
            " No move was seen from {}: check again with a longer --budget, or where more memory is free.",
            unproven.join(", ")
        );
    }
    if !unchecked.is_empty() {
        end += &format!(
            " Not checked, being built in, manual, excused or missing: {}.",
            unchecked.join(", ")
        );
    }
    parts.push(wrap(&end, ""));
    parts.join("\n")
}

fn describe_problems(engine: &Assessment) -> Option<String> {
    let line = |finding: &Finding| {
        let hint = finding.hint.unwrap_or_default();
        wrap(
            format!("{}: {} {hint}", finding.step.names().title, finding.detail).trim_end(),
            "  ",
        )
    };
    let lines: String = engine
        .findings
        .iter()
        .filter(|finding| finding.needs_attention())
        .map(line)
        .collect();
    (!lines.is_empty()).then(|| wrap(&engine.name, "") + &indent(&lines))
}

/// What was found, how to fix it, and the game that showed it.
pub(super) fn explain(finding: &Finding) -> String {
    let hint = finding.hint.map_or(String::new(), |hint| {
        wrap(&format!("To fix it: {hint}"), "")
    });
    wrap(&finding.detail, "")
        + &hint
        + &finding
            .game
            .as_ref()
            .map_or(String::new(), describe_evidence)
}

fn describe_evidence(
    Evidence {
        side,
        piece,
        seed,
        moves,
        board,
        output,
    }: &Evidence,
) -> String {
    let mut text = String::new();
    if !moves.is_empty() {
        let role = format!(
            "The engine played {}{}, with REFEREE_SEED={seed}.",
            side.name(),
            piece
                .as_ref()
                .map_or(String::new(), |piece| format!(" ({piece})"))
        );
        text += &wrap(&format!("{role} The moves were:"), "");
        for row in moves.chunks(8) {
            text += &indent(
                &row.iter()
                    .map(ToString::to_string)
                    .collect::<Vec<_>>()
                    .join(" "),
            );
        }
        text += &indent(board);
    }
    if !output.is_empty() {
        text += &format!(
            "The last that it printed was:\n{}",
            indent(&output.join("\n"))
        );
    }
    text
}

pub(super) fn conclusion(engine: &Assessment) -> String {
    let tally = [
        (Status::Failed, "failed"),
        (Status::Passed, "passed"),
        (Status::Warning, "with a warning"),
        (Status::Skipped, "skipped"),
    ];
    let tally = tally.map(|(status, words)| (engine.count(status), words));
    let tally: Vec<String> = tally
        .iter()
        .filter(|(steps, _)| *steps > 0)
        .map(|(steps, words)| format!("{steps} {words}"))
        .collect();
    let verdict = match engine.has_passed() {
        true if engine.is_unproven() => "could not be checked",
        true => "passes",
        false => "fails",
    };
    format!(
        "{} {verdict}. Of {}: {}.",
        engine.name,
        count(engine.findings.len(), "step"),
        tally.join(", ")
    )
}

fn describe_settings(Settings { rules, clocks, .. }: &Settings) -> String {
    format!("{}, with {}", rules.title(), clocks.describe())
}

pub(super) fn word(status: Status) -> &'static str {
    match status {
        Status::Skipped => "skipped",
        Status::Passed => "passed",
        Status::Warning => "warning",
        Status::Failed => "FAILED",
    }
}

fn short_word(status: Status) -> &'static str {
    match status {
        Status::Skipped => "-",
        Status::Passed => "ok",
        Status::Warning => "warn",
        Status::Failed => "FAIL",
    }
}

fn indent(lines: &str) -> String {
    lines.lines().map(|line| format!("  {line}\n")).collect()
}
