//! `run` and the driver under it, with real processes.

#[path = "../../../protocols/tests/contract/cases.rs"]
mod cases;
mod class;
mod class_folder;
#[cfg(target_os = "linux")]
mod confinement;
#[cfg(target_os = "linux")]
mod copies;
mod examples;
#[cfg(target_os = "linux")]
mod fairness;
mod gomocup;
mod inherited;
mod interrupts;
mod journal;
mod knockout;
mod languages;
mod limits;
mod lisp_image;
mod provide;
mod replays;
mod resubmissions;
mod sharing;
#[path = "../support/mod.rs"]
mod support;
mod throughput;
mod troubles;
mod unruly;
mod verdicts;
