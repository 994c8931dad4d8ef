//! The engine's side of a game against a person.
//!
//! The protocol has no undo, and a pause interrupts a move. After either, a new process is brought
//! to the position: by an opening if the engine takes one, and otherwise by playing the person's
//! moves to it again.

use std::ops::Range;

use referee_protocols::{Answer, Move, Prompt, Question, Reply, Side, Turn};
use referee_sandbox::SandboxPool;
use referee_tournaments::journal::Exchange;
use referee_tournaments::roster::Settings;

use crate::driver::{Player, Prepared, Seat, rule_out_the_machine};
use crate::error::{CliError, MAX_TRIES, RetryableError};
use crate::game_file;
use crate::runner::Interrupts;

pub(super) struct Computer<'a> {
    pub(super) program: &'a Prepared,
    pub(super) settings: &'a Settings,
    pub(super) takes_openings: bool,
    pub(super) interrupts: &'a Interrupts,
    pub(super) sandboxes: SandboxPool,
    pub(super) seed: u32,
    /// A process, and how many of the game's moves it knows.
    pub(super) player: Option<(Player, usize)>,
}

/// An answer, and the number of moves that it follows: all of them, unless a new process chose
/// otherwise on the way.
pub(super) struct Response {
    pub(super) follows: usize,
    pub(super) exchange: Exchange,
}

impl Computer<'_> {
    /// Answers the judge's prompt after `turns`, which are all legal.
    pub(super) async fn respond(
        &mut self,
        turns: &[Turn],
        prompt: &Prompt,
    ) -> Result<Response, CliError> {
        let (interrupts, mut tries) = (self.interrupts, 0);
        while !interrupts.is_stopping() {
            match interrupts.undisturbed(self.attempt(turns, prompt)).await {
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
        if let Some((player, _)) = self.player.take() {
            player.leave(&mut self.sandboxes).await;
        }
    }

    /// Holds the player meanwhile, so that an attempt which is given up takes its process with it.
    async fn attempt(
        &mut self,
        turns: &[Turn],
        prompt: &Prompt,
    ) -> Result<Response, RetryableError> {
        let side = prompt.side;
        let mover = |index: usize| turns.get(index).map_or(side, |turn| turn.side);
        let moves = |range: Range<usize>| -> Vec<Move> {
            turns[range]
                .iter()
                .map(|turn| turn.played.clone())
                .collect()
        };
        let (mut player, mut known) = match self.player.take() {
            Some(kept) => kept,
            None => {
                let may_open = |&length: &usize| {
                    self.takes_openings && length % 2 == 0 && mover(length) == Side::First
                };
                let length = (0..=turns.len()).rfind(may_open).unwrap_or(0);
                let start = game_file::start(&self.settings.rules, &mut self.sandboxes).await?;
                let seat = Seat {
                    program: self.program,
                    settings: self.settings,
                    seed: self.seed,
                    start: start.as_ref(),
                    opening: moves(0..length),
                };
                (Player::seat(seat, &mut self.sandboxes).await?, length)
            }
        };
        loop {
            let follows = (known..turns.len())
                .find(|&index| mover(index) == side)
                .unwrap_or(turns.len());
            let earlier = turns.get(follows);
            // A move that is only played again has been paid for.
            let clocks = &self.settings.clocks;
            let time_left = earlier.map_or(prompt.time_left, |_| clocks.total_limit());
            let exchange = player
                .ask(Prompt {
                    side,
                    question: Question::after(moves(known..follows)),
                    limit: clocks.deadline(time_left),
                    time_left,
                    is_last_word: false,
                })
                .await?;
            known = follows + 1;
            match &exchange.answer {
                Answer::Reply(Reply::Move { played, .. })
                    if earlier.is_some_and(|turn| turn.played == *played) =>
                {
                    continue;
                }
                Answer::Reply(_) => {}
                Answer::Fault(fault) => rule_out_the_machine(fault, self.sandboxes.tier()).await?,
            }
            self.player = Some((player, known));
            return Ok(Response { follows, exchange });
        }
    }
}
