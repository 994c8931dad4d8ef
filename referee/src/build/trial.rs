//! The trial: a few moves against a random opponent, to see whether a way of starting a program
//! works.
//!
//! It is played through the driver, in a private copy that is then wiped, and on the engine's own
//! clock, so neither what the program writes nor the machine's load outlasts or decides it.

use std::time::Duration;

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use referee_protocols::{
    Answer, BySide, Cause, Clocks, Exit, Fault, Judge, Position, Prompt, ProtocolClient, Reply,
    Side, StartFailure,
};
use referee_sandbox::SandboxPool;
use referee_text::decode::decode;
use referee_tournaments::roster::Settings;

use crate::driver::{Player, Program, Seat, rule_out_the_machine};
use crate::error::RetryableError;
use crate::game_file;

/// For all the moves together. A program that is still thinking after this has passed.
const THINKING_TIME: Duration = Duration::from_secs(2);
/// However little is left of that, a move gets long enough to show whether it is thinking.
const MIN_MOVE_TIME: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, Debug)]
pub(super) struct Length {
    /// The legal moves that the program must make, unless the game or its time ends first.
    pub(super) moves: u32,
    pub(super) startup_ms: u32,
}

/// How far a way got, from the least to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stage {
    NotBuilt,
    /// It exited with code 0 and read nothing, as a library does.
    DidNothing,
    NotStarted,
    /// It was still running, and had read nothing, when its start-up time ended.
    Loading,
    /// It read a question, and failed after this many legal moves.
    Failed {
        moves: u32,
    },
    Passed,
}

pub(super) struct Outcome {
    pub(super) stage: Stage,
    /// Words that follow "it". Empty if it passed.
    pub(super) why: String,
    /// Its legal moves so far, if it passed because it was still thinking when its time ran out.
    pub(super) thinking_after: Option<u32>,
    pub(super) fault: Option<Fault>,
    /// What it printed, other than replies.
    pub(super) log: String,
}

impl Stage {
    pub(super) fn has_started(self) -> bool {
        self >= Stage::Failed { moves: 0 }
    }
}

impl Outcome {
    pub(super) fn new(stage: Stage, why: impl Into<String>) -> Outcome {
        Outcome {
            stage,
            why: why.into(),
            thinking_after: None,
            fault: None,
            log: String::new(),
        }
    }

    pub(super) fn passed() -> Outcome {
        Outcome::new(Stage::Passed, "")
    }

    fn thinking(moves: u32) -> Outcome {
        Outcome {
            thinking_after: Some(moves),
            ..Outcome::passed()
        }
    }

    pub(super) fn of_fault(fault: Fault, moves: u32, clocks: &Clocks) -> Outcome {
        let stage = match &fault {
            Fault::NeverStarted { failure, .. } => match failure {
                StartFailure::Build(_) => Stage::NotBuilt,
                StartFailure::Ended {
                    exit: Exit::Code(0),
                    ..
                } => Stage::DidNothing,
                StartFailure::ReadNothing { .. } => Stage::Loading,
                _ => Stage::NotStarted,
            },
            _ => Stage::Failed { moves },
        };
        let why = fault.describe(clocks, 2 * moves + 1);
        Outcome {
            fault: Some(fault),
            ..Outcome::new(stage, why)
        }
    }
}

/// Plays the program as the first player.
pub(super) async fn play(
    program: &Program,
    settings: &Settings,
    length: Length,
    sandboxes: &mut SandboxPool,
) -> Result<Outcome, RetryableError> {
    let mut settings = settings.clone();
    settings.clocks.startup_ms = length.startup_ms;
    // The caller names the command in its own words.
    let program = Ok(Program {
        description: String::new(),
        ..program.clone()
    });
    let start = game_file::start(&settings.rules, sandboxes).await?;
    let seat = Seat {
        program: &program,
        settings: &settings,
        seed: 0,
        start: start.as_ref(),
        opening: Vec::new(),
    };
    let mut player = Player::seat(seat, sandboxes).await?;
    let mut outcome = play_moves(&mut player, start, &settings, length.moves).await?;
    if let Some(fault) = &outcome.fault {
        rule_out_the_machine(fault, sandboxes.tier()).await?;
    }
    outcome.log = decode(&player.leave(sandboxes).await.1).into_owned();
    Ok(outcome)
}

async fn play_moves(
    player: &mut Player,
    start: Box<dyn Position>,
    settings: &Settings,
    wanted: u32,
) -> Result<Outcome, RetryableError> {
    let Settings { rules, clocks, .. } = settings;
    let mut judge = Judge::new(start.duplicate(), *clocks);
    let (mut opponent, mut random) = (ProtocolClient::new(start), ChaCha8Rng::seed_from_u64(0));
    let (mut moves, mut time_left) = (0, THINKING_TIME);

    while let Some(prompt) = judge.prompt() {
        if prompt.side == Side::Second {
            let reply = match opponent.hear(&prompt.question)? {
                Some(reply) => reply,
                None => match opponent.position().legal_moves().choose(&mut random) {
                    Some(chosen) => opponent.play(chosen.clone())?,
                    None => Reply::Loss,
                },
            };
            judge.hear(&reply.into(), Duration::ZERO)?;
            continue;
        }
        moves = judge
            .turns()
            .iter()
            .filter(|turn| turn.side == Side::First && turn.is_legal)
            .count() as u32;
        if moves >= wanted || prompt.is_last_word {
            return Ok(Outcome::passed());
        }
        if time_left.is_zero() {
            return Ok(Outcome::thinking(moves));
        }
        let exchange = player
            .ask(Prompt {
                limit: time_left.max(MIN_MOVE_TIME),
                ..prompt
            })
            .await?;
        time_left = time_left.saturating_sub(exchange.time());
        match exchange.answer {
            Answer::Fault(fault) if fault.is_timeout() => {
                // A thread of a program that is computing may read ahead.
                let was_idle = exchange.cpu_us * 2 < exchange.us;
                if !(was_idle && player.is_waiting_for_input().await?) {
                    return Ok(Outcome::thinking(moves));
                }
                let why = format!(
                    "waited for more input instead of replying on move {}",
                    2 * moves + 1
                );
                return Ok(Outcome {
                    why,
                    ..Outcome::of_fault(*fault, moves, clocks)
                });
            }
            Answer::Fault(fault) => return Ok(Outcome::of_fault(*fault, moves, clocks)),
            // Whether it keeps to the time limits is for its games to show.
            reply => judge.hear(&reply, Duration::ZERO)?,
        }
    }
    Ok(match judge.verdict() {
        Some(verdict) if !matches!(verdict.cause, Cause::Board(_)) => {
            let explanation =
                verdict.explain(rules, clocks, BySide::new("the program", "its opponent"));
            Outcome::new(
                Stage::Failed { moves },
                format!("lost its trial: {}", explanation.trim_end_matches('.')),
            )
        }
        _ => Outcome::passed(),
    })
}
