//! One way to load a program on one Lisp, how it fared, and which of several fared best.

use referee_engines::hosts::lisp::{Findings, Lisp, Loading, Probe};
use referee_protocols::{Fault, Quote};

use crate::build::runtimes::Runtime;
use crate::build::trial::{Outcome, Stage};

/// Any failure before this many moves counts against a way. After them, only a Lisp error does.
const FIRST_MOVES: u32 = 3;

#[derive(Clone, Copy)]
pub(super) struct Way<'a> {
    pub(super) lisp: Lisp,
    pub(super) runtime: &'a Runtime,
    pub(super) loading: Loading<'a>,
}

pub(super) struct Attempt<'a> {
    pub(super) way: Way<'a>,
    pub(super) result: Progress,
}

pub(super) enum Progress {
    /// The host named the fault, after so many top-level forms.
    Failed {
        why: Quote,
        forms: u32,
    },
    /// Words that follow "it".
    Ended(String),
    /// It was still loading when its start-up time ran out.
    Slow {
        asked_for_input: bool,
    },
    Loaded {
        findings: Findings,
        trial: Outcome,
    },
}

/// From the worst to the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    NotLoaded {
        forms: u32,
    },
    Ended,
    Slow,
    /// Past the first moves, how long it lasted is mostly chance.
    FailedTrial {
        moves: u32,
    },
    /// It passed, but a game can reach code that will fail.
    Doubtful,
    /// It passed, but its time ran out before the game ended.
    Thinking,
    Passed,
}

impl Progress {
    /// `end` is how the Lisp ended, in words that follow "it", unless its time ran out.
    pub(super) fn of_probe(probe: Probe, end: Option<String>) -> Progress {
        match (probe, end) {
            (Probe::Loaded(findings), _) => Progress::Loaded {
                findings,
                trial: Outcome::passed(),
            },
            (Probe::Failed { why, forms }, _) => Progress::Failed { why, forms },
            (Probe::OutOfMemory, _) => Progress::Ended("ran out of memory".to_owned()),
            (Probe::Unfinished { .. }, Some(how)) => Progress::Ended(how),
            (Probe::Unfinished { asked_for_input }, None) => Progress::Slow { asked_for_input },
        }
    }

    pub(super) fn rank(&self) -> Rank {
        match self {
            Progress::Failed { forms, .. } => Rank::NotLoaded { forms: *forms },
            Progress::Ended(_) => Rank::Ended,
            Progress::Slow { .. } => Rank::Slow,
            Progress::Loaded { findings, trial } => match failed_after(trial) {
                Some(moves) => Rank::FailedTrial {
                    moves: moves.min(FIRST_MOVES),
                },
                None if findings.flaw.is_some() || findings.missing.is_some() => Rank::Doubtful,
                None if trial.thinking_after.is_some() => Rank::Thinking,
                None => Rank::Passed,
            },
        }
    }

    /// Its legal moves when the trial's time ran out.
    fn thinking_after(&self) -> Option<u32> {
        match self {
            Progress::Loaded { trial, .. } => trial.thinking_after,
            _ => None,
        }
    }
}

/// The number of legal moves before a failure that another way might not have.
fn failed_after(trial: &Outcome) -> Option<u32> {
    let is_error = matches!(trial.fault, Some(Fault::Errored { .. }));
    match trial.stage {
        Stage::Passed => None,
        Stage::Failed { moves } => (moves < FIRST_MOVES || is_error).then_some(moves),
        _ => Some(0),
    }
}

/// The index of the first of the best among the attempts that pass `filter`.
pub(super) fn best(attempts: &[Attempt<'_>], filter: impl Fn(&Way<'_>) -> bool) -> Option<usize> {
    (0..attempts.len())
        .filter(|&index| filter(&attempts[index].way))
        .rev()
        .max_by_key(|&index| attempts[index].result.rank())
}

impl Attempt<'_> {
    /// Whether there is no point in trying `next` after this.
    pub(super) fn rules_out(&self, next: &Way<'_>) -> bool {
        match self.result.rank() {
            Rank::Passed => true,
            // A first move that never comes may be an endless loop that another Lisp does not have.
            Rank::Thinking => self.result.thinking_after() != Some(0) || next.lisp == self.way.lisp,
            // What is slow to load here would hardly be quicker there.
            _ => matches!(
                self.result,
                Progress::Slow {
                    asked_for_input: false
                }
            ),
        }
    }

    /// Whether it passed only by being too slow to reach the late move on which `earlier` failed.
    pub(super) fn stopped_short_of(&self, earlier: &Attempt<'_>) -> bool {
        let Progress::Loaded { trial, .. } = &earlier.result else {
            return false;
        };
        let moves = failed_after(trial).zip(self.result.thinking_after());
        self.way.lisp != earlier.way.lisp
            && moves.is_some_and(|(failed, reached)| failed >= FIRST_MOVES.max(reached))
    }

    /// Why its Lisp was passed over.
    fn complaint(&self) -> String {
        let lisp = self.way.lisp;
        let text = match &self.result {
            Progress::Failed { why, .. } => format!("{lisp} cannot load it: {why}"),
            Progress::Ended(how) => format!("{lisp} cannot load it: it {how}"),
            Progress::Slow { .. } => format!("{lisp} did not load it in time"),
            Progress::Loaded { findings, trial } => match (&findings.flaw, &findings.missing) {
                (Some(flaw), _) => format!("{lisp} cannot compile it: {flaw}"),
                (_, Some(missing)) if failed_after(trial).is_none() => {
                    format!("on {lisp} {missing}")
                }
                _ if trial.thinking_after.is_some() => {
                    format!("on {lisp} its first move did not end")
                }
                _ => format!("on {lisp} it {}", trial.why),
            },
        };
        text.trim_end_matches('.').to_owned()
    }

    /// What the instructor should know of this choice. Each follows the engine's name.
    pub(super) fn warnings(&self, others: &[Attempt<'_>]) -> Vec<String> {
        let lisp = self.way.lisp;
        let reasons: Vec<String> = (Lisp::ALL.into_iter())
            .take_while(|&earlier| earlier != lisp)
            .filter_map(|earlier| best(others, |way| way.lisp == earlier))
            .map(|index| others[index].complaint())
            .collect();
        let mut warnings = Vec::new();
        if !reasons.is_empty() {
            warnings.push(format!(
                "falls back to {lisp} because {}",
                reasons.join("; and ")
            ));
        }
        if let Progress::Loaded { findings, .. } = &self.result {
            let Findings {
                note,
                flaw,
                unused_flaw,
                missing,
            } = findings;
            let faulty = flaw.iter().chain(unused_flaw);
            warnings
                .extend(faulty.map(|flaw| format!("will fail if it reaches faulty code {flaw}")));
            warnings.extend(
                missing
                    .iter()
                    .map(|missing| format!("may fail because {missing}")),
            );
            warnings.extend(
                note.iter()
                    .map(|note| format!("may not be set up in full: {note}")),
            );
        }
        warnings
    }
}
