//! The rules, the protocol and the judge, held to the manual.

mod cases;
mod judge;
mod konane_counts;
mod naive_rules;
mod other_games;
mod total_time;
mod verdicts;
mod wire;
