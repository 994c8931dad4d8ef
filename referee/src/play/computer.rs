//! The engine's side of a game against a person.
//!
//! The protocol has no undo, and a pause interrupts a move. After either, a new process is brought
//! to the position: by an opening if the engine takes one, and otherwise by playing the person's
//! moves to it again.

use std::time::Duration;

use referee_protocols::{Answer, Move, Prompt, Question, Reply, Side};
use referee_sandbox::SandboxPool;
use referee_tournaments::journal::Exchange;
use referee_tournaments::roster::Settings;

use crate::driver::{Player, Prepared, Seat, rule_out_the_machine};
use crate::error::{CliError, MAX_TRIES, RetryableError};
use crate::runner::Interrupts;

pub(super) struct Computer<'a> {
    pub(super) program: &'a Prepared,
    pub(super) settings: &'a Settings,
    pub(super) takes_openings: bool,
    pub(super) interrupts: &'a Interrupts,
    pub(super) sandboxes: SandboxPool,
    pub(super) seed: u32,
    /// A process that knows every move but the person's last.
    pub(super) player: Option<Player>,
}

/// An answer, and the number of moves that it follows: all of them, unless a new process chose
/// otherwise on the way.
pub(super) struct Response {
    pub(super) follows: usize,
    pub(super) exchange: Exchange,
}

impl Computer<'_> {
    /// Answers after `moves`, which are all legal, with this much of its total left.
    pub(super) async fn respond(
        &mut self,
        moves: &[Move],
        time_left: Option<Duration>,
    ) -> Result<Response, CliError> {
        let (interrupts, mut tries) = (self.interrupts, 0);
        while !interrupts.is_stopping() {
            match interrupts.undisturbed(self.attempt(moves, time_left)).await {
                Some(Ok(response)) => return Ok(response),
                Some(Err(error)) if tries + 1 == MAX_TRIES => return Err(error.into()),
                Some(Err(error)) => {
                    tracing::warn!("the computer will think again, because {error}");
                    tries += 1;
                }
                None => {}
            }
        }
        Err(CliError::interrupted())
    }

    /// Ends the process, whose board is no longer the game's.
    pub(super) async fn forget(&mut self) {
        if let Some(player) = self.player.take() {
            player.leave(&mut self.sandboxes).await;
        }
    }

    /// Holds the player meanwhile, so that an attempt which is given up takes its process with it.
    async fn attempt(
        &mut self,
        moves: &[Move],
        time_left: Option<Duration>,
    ) -> Result<Response, RetryableError> {
        let side = if moves.len().is_multiple_of(2) {
            Side::First
        } else {
            Side::Second
        };
        let (mut player, mut follows, opening_length) = match self.player.take() {
            Some(player) => (player, moves.len(), 0),
            None => {
                let length = if self.takes_openings {
                    moves.len() / 2 * 2
                } else {
                    0
                };
                let Computer {
                    program,
                    settings,
                    seed,
                    ..
                } = *self;
                let seat = Seat {
                    program,
                    settings,
                    seed,
                    opening: moves[..length].to_vec(),
                };
                (
                    Player::seat(seat, &mut self.sandboxes).await?,
                    length + moves.len() % 2,
                    length,
                )
            }
        };
        loop {
            let question = moves[opening_length..follows]
                .last()
                .map_or(Question::Begin, |last| Question::After(last.clone()));
            // A move that is only played again has been paid for.
            let clocks = &self.settings.clocks;
            let time_left = if follows < moves.len() {
                clocks.total_limit()
            } else {
                time_left
            };
            let exchange = player
                .ask(Prompt {
                    side,
                    question,
                    limit: clocks.deadline(time_left),
                    time_left,
                    is_last_word: false,
                })
                .await?;
            match &exchange.answer {
                Answer::Reply(Reply::Move { played, .. }) if moves.get(follows) == Some(played) => {
                    follows += 2;
                    continue;
                }
                Answer::Reply(_) => {}
                Answer::Fault(fault) => rule_out_the_machine(fault, self.sandboxes.tier()).await?,
            }
            self.player = Some(player);
            return Ok(Response { follows, exchange });
        }
    }
}
