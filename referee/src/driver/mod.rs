//! Playing one game: the driver feeds the judge, and does nothing else.
//!
//! Bytes, lines, words and meaning are four layers: [`pipes`], [`lines`], [`codec`] and the judge.

mod capture;
mod clock;
mod codec;
mod freezing;
mod lines;
mod log;
mod output;
mod pipes;
mod player;
mod process;
mod program;

use std::path::Path;
use std::time::Duration;
use std::{fs, io};

use referee_protocols::{
    Answer, BySide, Cause, Exit, Fault, Judge, Position, Prompt, Side, StartFailure, Symmetry,
    Tier, Verdict,
};
use referee_sandbox::{SandboxPool, machine};
use referee_tournaments::journal::{Exchange, Fixture, GameRecord, Venue};
use referee_tournaments::roster::Settings;

pub(crate) use capture::OutputCapture;
pub(crate) use codec::Dialect;
pub(crate) use player::{Player, Seat};
pub(crate) use program::{Invocation, Prepared, Program};

use crate::error::{CliError, Context, RetryableError};
use crate::game_file;

/// How long a signal that has hit an engine may take to reach the referee too.
const SIGNAL_LAG: Duration = Duration::from_millis(100);
/// The exit code of a shell whose child got `SIGKILL`.
const KILLED: i32 = 128 + libc::SIGKILL;

/// A game with a sandbox for each engine. Dropping it ends them.
pub(crate) struct Game<'a> {
    fixture: &'a Fixture,
    settings: &'a Settings,
    venue: &'a Venue,
    start: Box<dyn Position>,
    players: BySide<Player>,
    exchanges: Vec<Exchange>,
}

pub(crate) struct Played {
    pub(crate) record: GameRecord,
    pub(crate) logs: BySide<Vec<u8>>,
}

impl Played {
    pub(crate) fn write_logs(&self, results: &Path) -> Result<(), CliError> {
        for side in Side::BOTH
            .into_iter()
            .filter(|&side| !self.logs[side].is_empty())
        {
            let path = self.record.log_path(results, side);
            let written = fs::create_dir_all(path.parent().unwrap_or(results))
                .and_then(|()| fs::write(&path, &self.logs[side]));
            written.context(format_args!("write {}", path.display()))?;
        }
        Ok(())
    }
}

impl<'a> Game<'a> {
    pub(crate) async fn seat(
        fixture: &'a Fixture,
        settings: &'a Settings,
        programs: BySide<&Prepared>,
        venue: &'a Venue,
        sandboxes: &mut SandboxPool,
    ) -> Result<Game<'a>, RetryableError> {
        let start = game_file::start(&settings.rules, sandboxes).await?;
        let BySide { first, second } = BySide::from_fn(|side| {
            let seen = |played| view_of(side, fixture).apply(played, settings.rules.board());
            let opening = fixture.opening.iter().map(seen).collect();
            Seat {
                program: programs[side],
                settings,
                seed: fixture.seeds[side],
                start: start.as_ref(),
                opening,
            }
        });
        let mut players = BySide::new(
            Player::seat(first, sandboxes).await?,
            Player::seat(second, sandboxes).await?,
        );
        // A game file may think for long between two moves, when no engine is looked after.
        if settings.rules.file().is_none() {
            players.first.freeze_late();
            players.second.freeze_late();
        }
        Ok(Game {
            fixture,
            settings,
            venue,
            start,
            players,
            exchanges: Vec::new(),
        })
    }

    /// Plays to the verdict, showing each exchange to `observer`.
    pub(crate) async fn play(
        &mut self,
        mut observer: impl FnMut(&Exchange),
    ) -> Result<Verdict, RetryableError> {
        let mut judge = Judge::with_opening(
            self.start.duplicate(),
            self.settings.clocks,
            &self.fixture.opening,
        )?;
        while let Some(prompt) = judge.prompt() {
            let mut exchange = self.ask(&prompt).await?;
            if let Answer::Fault(fault) = &exchange.answer
                && (!prompt.is_last_word || fault.is_no_start())
            {
                rule_out_the_machine(fault, self.venue.confinement).await?;
            }
            let turns = judge.turns().len();
            judge.hear(&exchange.answer, exchange.time())?;
            exchange.effect = judge.effect_since(turns).map(Box::new);
            observer(&exchange);
            self.exchanges.push(exchange);
        }
        let verdict = judge
            .verdict()
            .ok_or_else(|| io::Error::other("the judge gave no verdict"))?
            .clone();
        if matches!(verdict.cause, Cause::AverageTime { .. }) {
            tokio::time::sleep(SIGNAL_LAG).await;
        }
        Ok(verdict)
    }

    /// Ends both engines, and makes the record.
    pub(crate) async fn clear_up(self, verdict: Verdict, sandboxes: &mut SandboxPool) -> Played {
        let Game {
            fixture,
            venue,
            mut players,
            exchanges,
            ..
        } = self;
        tokio::join!(players.first.dismiss(), players.second.dismiss());
        let (first, first_log) = players.first.leave(sandboxes).await;
        let (second, second_log) = players.second.leave(sandboxes).await;
        let record = GameRecord {
            fixture: fixture.clone(),
            exchanges: exchanges.into(),
            verdict: verdict.into(),
            players: BySide::new(first, second),
            venue: venue.clone().into(),
            finished_at: machine::now(),
            rerun: None,
        };
        Played {
            record,
            logs: BySide::new(first_log, second_log),
        }
    }

    /// Asks in the engine's view of the board, and gives the answer in the referee's.
    async fn ask(&mut self, prompt: &Prompt) -> Result<Exchange, RetryableError> {
        let (view, board) = (
            view_of(prompt.side, self.fixture),
            self.settings.rules.board(),
        );
        let question = prompt.question.map(|played| view.apply(played, board));
        let (asked, waiting) = self.players.split_mut(prompt.side);
        let mut exchange = tokio::select! {
            biased;
            exchange = asked.ask(Prompt { question, ..*prompt }) => exchange?,
            error = waiting.stand_by() => return Err(error.into()),
        };
        if let Answer::Reply(reply) = &mut exchange.answer {
            *reply = reply.map(|played| view.inverse().apply(played, board));
        }
        Ok(exchange)
    }
}

fn view_of(side: Side, fixture: &Fixture) -> Symmetry {
    if side == Side::Second {
        fixture.symmetry
    } else {
        Symmetry::None
    }
}

/// A fault may be the machine's doing: a full disk, no memory, or a signal that is on its way to
/// the referee too.
pub(crate) async fn rule_out_the_machine(fault: &Fault, tier: Tier) -> Result<(), RetryableError> {
    let exit = match fault {
        Fault::Ended { exit, .. }
        | Fault::NeverStarted {
            failure: StartFailure::Ended { exit, .. },
            ..
        } => Some(*exit),
        _ => None,
    };
    if matches!(exit, Some(Exit::Signal(libc::SIGKILL) | Exit::Code(KILLED)))
        && machine::has_killed_for_memory()
    {
        return Err(RetryableError::OutOfMemory);
    }
    if tier < Tier::Full && !matches!(fault, Fault::OverLimit { .. }) && machine::is_scratch_full()
    {
        return Err(io::Error::from(io::ErrorKind::StorageFull).into());
    }
    // A shell or a JVM that a signal ends gives 128 and its number.
    if matches!(exit, Some(Exit::Signal(_) | Exit::Code(129..))) || fault.is_about_time() {
        tokio::time::sleep(SIGNAL_LAG).await;
    }
    Ok(())
}

/// This machine, as a record describes it.
pub(crate) fn venue(confinement: Tier) -> Venue {
    Venue {
        host: machine::host_name(),
        cpu: machine::cpu_name(),
        confinement,
    }
}
