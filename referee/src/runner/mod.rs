//! Playing many games.
//!
//! A [`Runner`] pulls games from a [`GameSource`] and hands it each result. In a tournament the
//! source is the [`session`], which alone writes the journal. The commands are [`tournament`],
//! [`rerun`] and [`record`].

mod backlog;
pub(crate) mod capacity;
pub(crate) mod changes;
mod interrupts;
pub(crate) mod live;
mod local;
mod pool;
pub(crate) mod record;
pub(crate) mod rerun;
pub(crate) mod results_folder;
mod sequential;
mod session;
pub(crate) mod slurm;
pub(crate) mod tournament;
mod unplayed;

use std::time::Duration;

use referee_tournaments::journal::Fixture;
use referee_tournaments::roster::Settings;

pub(crate) use interrupts::Interrupts;
pub(crate) use pool::{Update, WorkerPool};
pub(crate) use session::Progress;

use crate::build::Programs;
use crate::driver::Played;
use crate::error::CliError;
use local::LocalRunner;
use referee_tournaments::schedule::Pace;

/// Decides what is played, and keeps the results. It is called only on the thread that called
/// [`Runner::play`].
pub(crate) trait GameSource {
    /// Games that it has not given before, to be played in any order.
    ///
    /// It is asked whenever no game is waiting to start, while others may be in progress. A source
    /// that may stop early or change its priorities should give a few games at a time.
    fn next_games(&mut self) -> Result<Vec<Fixture>, CliError>;

    /// An error stops the games.
    fn handle(&mut self, event: Event) -> Result<(), CliError>;

    /// Whether games may yet come from outside, so that idle workers should wait for them.
    fn is_open(&self) -> bool {
        false
    }
}

pub(crate) enum Event {
    Finished(Box<Played>),
    /// How a program is run, once that has been chosen.
    Note(String),
    /// Something that the instructor should know, such as a game that is being played again.
    Warning(String),
    /// Comes a few times a second.
    Tick {
        time_left: Option<Duration>,
    },
    /// No game is timed on this thread's core until this has been handled, so long work belongs
    /// here. Comes only between games.
    FreeCore,
}

/// What all of a source's games have in common.
pub(crate) struct Setup<'a> {
    settings: &'a Settings,
    /// The runner builds those that are not ready.
    programs: &'a Programs<'a>,
    /// How long each engine's earlier games took.
    pace: Pace,
}

pub(crate) trait Runner {
    /// Plays until the source has no more games. One that cannot be played is an error only after
    /// all the others.
    fn play(&mut self, setup: Setup<'_>, source: &mut dyn GameSource) -> Result<(), CliError>;
}
