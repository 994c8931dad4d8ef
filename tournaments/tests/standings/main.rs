//! The journal, the schedule, standings and ratings, tried on simulated classes.

mod changes;
mod class;
mod formats;
mod journal;
mod knockout;
mod ladder;
mod layers;
mod line_ups;
mod never_moved;
mod opponents;
mod ratings;
mod rulings;
mod sprt;
#[path = "../../examples/sprt/simulation.rs"]
mod sprt_simulation;
mod summary;
mod tables;
mod tie_breaks;
mod variety;
mod verify;
