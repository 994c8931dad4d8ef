//! One side of one game: an engine's process, or the reason why it has none.

use std::io;

use referee_protocols::{Fault, Move, Position, Prompt, StartFailure};
use referee_sandbox::SandboxPool;
use referee_tournaments::journal::{Exchange, PlayerFacts};
use referee_tournaments::roster::Settings;

use super::Prepared;
use super::process::Process;
use crate::error::RetryableError;

/// An engine, and what it is told about the game that it is to play.
pub(crate) struct Seat<'a> {
    pub(crate) program: &'a Prepared,
    pub(crate) settings: &'a Settings,
    pub(crate) seed: u32,
    /// The game's first position, before any opening.
    pub(crate) start: &'a dyn Position,
    /// As this engine sees the board.
    pub(crate) opening: Vec<Move>,
}

/// Dropping a player ends its processes.
pub(crate) struct Player(Result<Box<Process>, StartFailure>);

impl Player {
    /// Gives the engine its private copy. It is launched at its first question, so it never starts
    /// on its opponent's time.
    pub(crate) async fn seat(
        seat: Seat<'_>,
        sandboxes: &mut SandboxPool,
    ) -> Result<Player, RetryableError> {
        Ok(Player(match seat.program {
            Ok(program) => Ok(Box::new(Process::seat(program, seat, sandboxes).await?)),
            Err(failure) => Err(failure.clone()),
        }))
    }

    pub(crate) async fn ask(&mut self, prompt: Prompt) -> Result<Exchange, RetryableError> {
        match &mut self.0 {
            Ok(process) => process.ask(prompt).await,
            Err(failure) => Ok(Exchange {
                side: prompt.side,
                answer: Fault::never_started(failure.clone()).into(),
                us: 0,
                cpu_us: 0,
                waited_us: 0,
                effect: None,
            }),
        }
    }

    /// For an engine that has not replied: whether it wants more input, and so is not merely
    /// asleep.
    pub(crate) async fn is_waiting_for_input(&mut self) -> Result<bool, RetryableError> {
        match &mut self.0 {
            Ok(process) => process.is_waiting_for_input().await,
            Err(_) => Ok(false),
        }
    }

    /// Lets a quick engine run until [`stand_by`](Player::stand_by) freezes it.
    pub(super) fn freeze_late(&mut self) {
        self.0.iter_mut().for_each(|process| process.freeze_late());
    }

    /// Looks after the engine while its opponent thinks. It returns only with an error.
    pub(super) async fn stand_by(&mut self) -> io::Error {
        let Ok(process) = &mut self.0 else {
            return std::future::pending().await;
        };
        let Err(error) = process.stand_by().await;
        error
    }

    /// Tells the engine that the game is over, and gives it a moment to exit.
    pub(crate) async fn dismiss(&mut self) {
        if let Ok(process) = &mut self.0 {
            // An error here must not cost the game its result.
            let _ = process.dismiss().await;
        }
    }

    /// Ends whatever is left of the engine, and gives what is known of it, with its log.
    pub(crate) async fn leave(self, sandboxes: &mut SandboxPool) -> (PlayerFacts, Vec<u8>) {
        match self.0 {
            Ok(process) => process.leave(sandboxes).await,
            Err(_) => Default::default(),
        }
    }
}
