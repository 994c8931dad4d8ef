//! `referee` runs class tournaments between students' game-playing programs.

mod class;
mod commands;
mod confine;
mod console;
mod failure;
mod game;
mod machine;
mod prepare;
mod program;
mod runner;
mod slurm;
mod submission;
mod trouble;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    if std::env::args_os().nth(1).is_some_and(|word| word == confine::supervisor::WORD) {
        return confine::supervisor::main();
    }
    commands::CommandLine::parse().run().unwrap_or_else(|failure| {
        tracing::error!("{failure}");
        failure.exit_code()
    })
}
