//! From all of an engine's games to one finding for each step.

use std::cmp::Reverse;
use std::time::Duration;

use referee_protocols::StartFailure;
use referee_protocols::{Clocks, Tier};
use referee_text::escape::printable;
use referee_text::units::{exact_time, size};
use referee_text::words::count;

use super::step::{Assessment, Finding, Status, Step};
use super::trial::{Cut, Trial};
use crate::driver::{Dialect, Prepared};

pub(super) struct Trials {
    pub(super) clocks: Clocks,
    pub(super) tier: Tier,
    /// It names no illegal move to try an engine with.
    pub(super) is_game_file: bool,
    pub(super) dialect: Dialect,
    pub(super) played: Vec<Trial>,
}

impl Trials {
    pub(super) fn status(&self, step: Step) -> Status {
        self.worst(step)
            .map_or(Status::Skipped, |finding| finding.status)
    }

    /// How many ordinary moves never came.
    pub(super) fn timeouts(&self) -> usize {
        self.ordinary_faults()
            .filter(|&reason| matches!(reason, "move-time" | "total-time"))
            .count()
    }

    pub(super) fn assess(&self, name: &str, program: &Prepared) -> Assessment {
        let warnings = program
            .as_ref()
            .map_or(&[][..], |program| &program.warnings);
        let finding = |step| match self.worst(step) {
            Some(finding)
                if step == Step::Loads && matches!(program, Err(StartFailure::Unsupported(_))) =>
            {
                Finding {
                    hint: Some("Ask the instructor to provide this, or do without it."),
                    ..finding.clone()
                }
            }
            Some(finding) if finding.needs_attention() => Finding {
                hint: (step.hint_for(self.dialect, self.is_game_file)).or(finding.hint),
                ..finding.clone()
            },
            _ if step.is_claim() && self.dialect.has_no_claims() && self.has_moved() => {
                step.passed("The referee does this for it.")
            }
            Some(_) if step == Step::Loads && !warnings.is_empty() => {
                let sentences = warnings
                    .iter()
                    .map(|warning| format!("The engine {}.", printable(warning)));
                Finding {
                    hint: None,
                    ..step.warned(sentences.collect::<Vec<_>>().join(" "))
                }
            }
            Some(_) if step == Step::PlaysLegally => step.passed(format!(
                "{} in {}.",
                count(self.times().count(), "move"),
                count(self.played.len(), "game")
            )),
            Some(finding) => finding.clone(),
            None if step == Step::KeepsTime && self.has_moved() => self.describe_times(),
            None if step == Step::WithinLimits && self.has_moved() => self.describe_memory(),
            None => step.skipped(self.why_unreached(step)),
        };
        Assessment {
            name: name.to_owned(),
            runtime: program
                .as_ref()
                .ok()
                .and_then(|program| program.runtime.clone()),
            description: (program.as_ref().ok())
                .map(|program| printable(&program.description).into_owned())
                .filter(|words| !words.is_empty()),
            findings: Step::PLAYED.map(finding).into(),
            has_moved: self.has_moved(),
            was_broken_off: self.was_broken_off(),
        }
    }

    /// The first of the worst findings. An engine that fails in the same way at an ordinary move is
    /// blamed once.
    fn worst(&self, step: Step) -> Option<&Finding> {
        let is_repeat = |finding: &Finding| {
            has_one_right_reply(step)
                && self
                    .ordinary_faults()
                    .any(|reason| Some(reason) == finding.fault)
        };
        let findings = self
            .findings()
            .filter(|finding| finding.step == step && !is_repeat(finding));
        findings.min_by_key(|finding| Reverse(finding.status))
    }

    fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.played.iter().flat_map(|trial| &trial.findings)
    }

    fn ordinary_faults(&self) -> impl Iterator<Item = &'static str> {
        self.findings()
            .filter(|finding| !has_one_right_reply(finding.step))
            .filter_map(|finding| finding.fault)
    }

    fn times(&self) -> impl Iterator<Item = Duration> {
        self.played.iter().flat_map(|trial| &trial.times).copied()
    }

    fn has_moved(&self) -> bool {
        self.times().next().is_some()
    }

    fn was_broken_off(&self) -> bool {
        self.played.iter().any(|trial| trial.was_broken_off)
    }

    fn describe_times(&self) -> Finding {
        let mean = self.times().sum::<Duration>() / self.times().count() as u32;
        let figures = format!(
            "{} a move on average, and {} at most.",
            exact_time(mean),
            exact_time(self.times().max().unwrap_or_default()),
        );
        // The average is judged on whole games alone, and none of those was over it.
        if let Some(limit) = self.clocks.average_limit().filter(|&limit| mean > limit) {
            let risk = format!(
                "A whole game at that pace would be lost, as the limit is {}.",
                exact_time(limit)
            );
            return Step::KeepsTime.warned(format!("The engine took {figures} {risk}"));
        }
        let time_left = |trial: &Trial| {
            let spent = trial.times.iter().sum();
            self.clocks.time_left(trial.times.len() as u32, spent)
        };
        match self.played.iter().filter_map(time_left).min() {
            Some(left) => Step::KeepsTime.passed(format!(
                "{figures} It ended each game with {} or more of its total left.",
                exact_time(left)
            )),
            None => Step::KeepsTime.passed(figures),
        }
    }

    fn describe_memory(&self) -> Finding {
        match self
            .played
            .iter()
            .map(|trial| trial.facts.peak_memory)
            .max()
        {
            _ if self.tier == Tier::Off => Step::WithinLimits.skipped("The sandbox is off."),
            _ if self.cuts().any(|cut| matches!(cut, Cut::OutOfMemory)) => {
                Step::WithinLimits.skipped(NO_MEMORY)
            }
            Some(peak @ 1..) => {
                Step::WithinLimits.passed(format!("{} of memory at most.", size(peak)))
            }
            _ => Step::WithinLimits.passed(""),
        }
    }

    fn cuts(&self) -> impl Iterator<Item = &Cut> {
        self.played.iter().filter_map(|trial| trial.cut.as_ref())
    }

    fn why_unreached(&self, step: Step) -> &'static str {
        match (
            self.played.last().and_then(|trial| trial.cut.as_ref()),
            step,
        ) {
            (_, Step::CallsOccupied | Step::CallsOffBoard) if self.is_game_file => {
                "This game does not need it."
            }
            (Some(Cut::OutOfTime), _) => "The check's time ran out first; --budget gives it more.",
            _ if self.status(Step::Loads) == Status::Failed => "It did not load.",
            _ if self.was_broken_off() => "Its games were broken off before this.",
            (Some(Cut::OutOfMemory), _) => NO_MEMORY,
            (_, Step::ClaimsWin) => "It won no game, although its opponent tried to lose.",
            (_, Step::ConcedesLoss) => "Its opponent could not beat it.",
            _ => "No game came to such a position.",
        }
    }
}

const NO_MEMORY: &str = "This machine ran out of memory.";

fn has_one_right_reply(step: Step) -> bool {
    matches!(
        step,
        Step::ConcedesLoss | Step::CallsOccupied | Step::CallsOffBoard
    )
}
