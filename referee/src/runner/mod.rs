//! Playing many games. A runner knows only its games in flight, and tells of them through [`Event`]s.

mod interrupts;
pub(crate) mod live;
mod local;
mod pool;
mod progress;
mod queue;
pub(crate) mod rerun;
pub(crate) mod results_folder;
mod session;
pub(crate) mod slurm;

use std::time::Duration;

use referee_tournaments::digest::Digest;
use referee_tournaments::journal::Fixture;
use referee_tournaments::roster::Settings;

pub(crate) use interrupts::Interrupts;
pub(crate) use local::LocalRunner;
pub(crate) use pool::{Update, WorkerPool};
pub(crate) use queue::Pace;
pub(crate) use session::Session;

use crate::build::Programs;
use crate::driver::Played;
use crate::error::CliError;

/// Games that can be played in any order.
pub(crate) struct Batch<'a> {
    pub(crate) fixtures: Vec<Fixture>,
    pub(crate) settings: &'a Settings,
    /// The runner builds those that are not ready.
    pub(crate) programs: &'a Programs<'a>,
    /// How long each engine's games have taken so far.
    pub(crate) pace: Pace,
}

impl Batch<'_> {
    /// The version of each engine in each game.
    pub(crate) fn versions(&self) -> impl Iterator<Item = Digest> {
        self.fixtures
            .iter()
            .flat_map(|fixture| [fixture.versions.first, fixture.versions.second])
    }
}

pub(crate) enum Event {
    Finished(Box<Played>),
    /// Something that the instructor should know, such as a game that is being played again.
    Warning(String),
    /// Comes a few times a second.
    Tick {
        time_left: Option<Duration>,
    },
}

/// Takes each event in turn, on the caller's thread. An error stops the games.
pub(crate) type Listener<'a> = &'a mut dyn FnMut(Event) -> Result<(), CliError>;

pub(crate) trait Runner {
    /// Plays every game of the batch, or says why not.
    fn play(&mut self, batch: Batch<'_>, listener: Listener<'_>) -> Result<(), CliError>;
}
