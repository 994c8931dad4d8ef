//! `referee` runs class tournaments between students' game-playing programs.

mod commands;
mod console;
mod failure;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    let command_line = commands::CommandLine::parse();
    console::start_logging(command_line.verbose);
    command_line.command.run().unwrap_or_else(|failure| {
        tracing::error!("{failure}");
        failure.exit_code()
    })
}
