//! A check or a game, as a worker does it. Whatever goes wrong is an outcome, so that no task can
//! stop the others.

use std::sync::Arc;
use std::time::{Duration, Instant};

use referee_protocols::{Answer, BySide, Fault, Side, StartFailure};
use referee_sandbox::SandboxPool;
use referee_tournaments::journal::GameRecord;
use referee_tournaments::ladder::Pairing;
use referee_tournaments::roster::Engine;
use referee_tournaments::schedule::single_game;

use super::contestant::{Contestant, Ready};
use crate::arena::course::Course;
use crate::arena::store::PlayerId;
use crate::arena::student::Upload;
use crate::check::{self, Assessment};
use crate::driver::{self, Game, Played};
use crate::error::{CliError, RetryableError};
use crate::runner::Interrupts;

/// Not the roster's seed, which students could work out from their games.
const SEED: i64 = 0;
/// For setting a check's first game up.
const CHECK_MARGIN: Duration = Duration::from_secs(10);

pub(super) struct Task {
    pub(super) work: Work,
    pub(super) course: Arc<Course>,
    pub(super) started: Instant,
    /// A stop drops this task alone.
    pub(super) interrupts: Interrupts,
}

pub(super) enum Work {
    Check(Upload, Arc<Contestant>),
    Play(Pairing<PlayerId>, BySide<Arc<Contestant>>),
}

pub(super) enum Outcome {
    Checked(Assessment),
    /// With the seconds for which each side held the core.
    Played(Box<Played>, BySide<f64>),
    Failed(Failure),
    Dropped,
}

/// Never a student's fault.
pub(super) enum Failure {
    /// The program on this side of a game cannot be started.
    Program(Side, String),
    GameFile(String),
    Machine(String),
}

impl Task {
    /// `interrupts` are the whole process's.
    pub(super) async fn run(
        &self,
        interrupts: &Interrupts,
        sandboxes: &mut SandboxPool,
    ) -> Outcome {
        let work = async {
            match &self.work {
                Work::Check(_, contestant) => (check(contestant, &self.course, sandboxes).await)
                    .map(Outcome::Checked)
                    .map_err(|error| Failure::Machine(error.to_string())),
                Work::Play(pairing, contestants) => {
                    play(pairing, contestants, &self.course, sandboxes).await
                }
            }
        };
        let done = interrupts.undisturbed(self.interrupts.undisturbed(work));
        match done.await.flatten() {
            Some(done) => done.unwrap_or_else(Outcome::Failed),
            None => Outcome::Dropped,
        }
    }
}

/// An error leaves the upload unchecked.
pub(super) async fn check(
    contestant: &Contestant,
    course: &Course,
    sandboxes: &mut SandboxPool,
) -> Result<Assessment, CliError> {
    let (class, program) = contestant.build(course, sandboxes).await?;
    let clocks = class.roster.settings.clocks;
    // A program that never moves must fail, even if a move may take longer than a check.
    let first_move = clocks.startup_limit() + clocks.deadline(clocks.total_limit()) + CHECK_MARGIN;
    for budget in [course.roster.arena.check_time, first_move] {
        let engine = &class.roster.engines[0];
        let assessed = check::assess_built(
            engine,
            &program,
            &class,
            contestant.folder(),
            budget,
            sandboxes,
        );
        let assessment = assessed.await?;
        if !assessment.is_unproven() {
            return Ok(assessment);
        }
    }
    Err(CliError::machine(
        "no move of it was seen, since the machine is short of memory or far too busy",
    ))
}

async fn play(
    pairing: &Pairing<PlayerId>,
    contestants: &BySide<Arc<Contestant>>,
    course: &Course,
    sandboxes: &mut SandboxPool,
) -> Result<Outcome, Failure> {
    let mut ready = async |side: Side| {
        let ready = contestants[side].ready(course, sandboxes).await;
        ready.map_err(|error| Failure::Program(side, error.to_string()))
    };
    let ready: BySide<&Ready> = BySide::new(ready(Side::First).await?, ready(Side::Second).await?);
    // Students are shown the record, so it holds nobody's name.
    let engines = BySide::from_fn(|side| Engine {
        name: format!("player-{}", pairing.players[side].0),
        ..ready[side].engine.clone()
    });
    let (settings, stage) = (course.practice_settings(), &course.roster.stages[0]);
    let fixture = single_game(SEED, stage, &settings, engines.as_ref(), pairing.number);
    let (venue, started) = (driver::venue(sandboxes.tier()), Instant::now());

    let programs = ready.map(|ready| &ready.program);
    let mut game = Game::seat(&fixture, &settings, programs, &venue, sandboxes).await?;
    let verdict = game.play(|_| {}).await?;
    let played = game.clear_up(verdict, sandboxes).await;
    if let Some(failure) = failure_to_launch(&played.record) {
        return Err(failure);
    }
    let seconds = seconds_held(&played.record, started.elapsed());
    Ok(Outcome::Played(Box::new(played), seconds))
}

/// The program was launched when it was built, so its runtime has gone since.
fn failure_to_launch(record: &GameRecord) -> Option<Failure> {
    record.exchanges.read_answers().iter().find_map(|exchange| {
        let Answer::Fault(fault) = &exchange.answer else {
            return None;
        };
        match &**fault {
            Fault::NeverStarted {
                failure: failure @ StartFailure::Launch(_),
                ..
            } => Some(Failure::Program(
                exchange.side,
                format!("it {}", failure.describe()),
            )),
            _ => None,
        }
    })
}

/// Each side's thinking, and half of the rest.
fn seconds_held(record: &GameRecord, elapsed: Duration) -> BySide<f64> {
    let mut thinking = BySide::new(0.0, 0.0);
    for exchange in record.exchanges.read_answers() {
        thinking[exchange.side] += exchange.time().as_secs_f64();
    }
    let rest = (elapsed.as_secs_f64() - thinking.first - thinking.second).max(0.0);
    thinking.map(|seconds| seconds + rest / 2.0)
}

impl From<RetryableError> for Failure {
    fn from(error: RetryableError) -> Failure {
        match error {
            RetryableError::BrokenGame(_) => Failure::GameFile(error.to_string()),
            _ => Failure::Machine(error.to_string()),
        }
    }
}

impl Work {
    pub(super) fn contestants(&self) -> Vec<&Arc<Contestant>> {
        match self {
            Work::Check(_, contestant) => vec![contestant],
            Work::Play(_, contestants) => vec![&contestants.first, &contestants.second],
        }
    }
}

impl Failure {
    pub(super) fn why(&self) -> &str {
        let (Failure::Program(_, why) | Failure::GameFile(why) | Failure::Machine(why)) = self;
        why
    }
}
