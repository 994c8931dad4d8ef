//! `referee` runs class tournaments between students' game-playing programs.
//!
//! Each module uses only those below it:
//!
//! ```text
//! cli                                      arguments, signals and printing
//! arena                                    a site for handing in, and practice games
//! check, handout, import, play, server, try_program, views
//! analysis                                 where games were lost
//! runner                                   many games, on this machine or on Slurm
//! class                                    a roster together with its files
//! build                                    from a submission to a program
//! driver                                   one game between two programs
//! game_file                                a game whose rules are Python
//! submission, console, error
//! ```
//!
//! This crate is internal to `referee`: its Rust interface may change in any release.

mod analysis;
mod arena;
mod build;
mod check;
mod class;
mod cli;
mod console;
mod driver;
mod error;
mod game_file;
mod handout;
mod import;
mod play;
mod runner;
mod server;
mod submission;
mod try_program;
mod views;

use std::process::ExitCode;

use clap::Parser;
use referee_sandbox::supervisor;

#[doc(hidden)]
pub use import::engine_names_for;

/// The whole of the executable.
pub fn main() -> ExitCode {
    if std::env::args_os()
        .nth(1)
        .is_some_and(|word| word == supervisor::WORD)
    {
        return supervisor::main();
    }
    cli::CommandLine::parse().run().unwrap_or_else(|error| {
        tracing::error!("{error}");
        error.exit_code()
    })
}
