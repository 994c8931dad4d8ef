//! `run` and the driver under it, with real processes.

#[path = "../../../protocols/tests/contract/cases.rs"]
mod cases;
mod confinement;
mod examples;
mod fairness;
mod gomocup;
mod interrupts;
mod languages;
mod limits;
mod resubmissions;
mod support;
mod unruly;
mod verdicts;
