//! `referee run --slurm` on a real Slurm. Each test starts a cluster of its own with
//! `scripts/cluster`.

#![cfg(target_os = "linux")]

mod bad_nodes;
mod bad_settings;
mod campus;
mod interruptions;
mod replays;
mod sites;
#[path = "../support/mod.rs"]
mod support;
mod the_cluster;
mod tournaments;
