//! An engine's process: asked questions, timed by its [`Clock`], and frozen in between.

use std::convert::Infallible;
use std::io;
use std::time::{Duration, Instant};

use referee_protocols::{Answer, Clocks, Exit, Fault, GameError, Prompt, Quote, StartFailure};
use referee_sandbox::{ExitReason, Launch, Sandbox, SandboxPool};
use referee_tournaments::journal::{Exchange, PlayerFacts};

use super::clock::{Clock, Grace, Timing};
use super::codec::{self, Asking};
use super::freezing::Freezing;
use super::output::Output;
use super::pipes::InputPipe;
use super::player::Seat;
use super::{Invocation, Program};
use crate::error::RetryableError;

/// How often to look for what no event tells us, such as a question having been read.
const POLL: Duration = Duration::from_millis(1);
/// How long an engine gets to exit once its input or output has ended.
const TIME_TO_EXIT: Duration = Duration::from_millis(250);
/// How long an engine that is waiting for input may take to read it.
const TIME_TO_READ: Duration = Duration::from_millis(250);
const EXIT_POLL: Duration = Duration::from_millis(10);
/// The longest uncharged pause after a reply, for a codec that needs one. It ends once the engine
/// is asleep.
const MAX_PAUSE: Duration = Duration::from_millis(100);

pub(super) struct Process {
    sandbox: Sandbox,
    /// Until the first question.
    launch: Option<Launch>,
    /// Until the game is over.
    input: Option<InputPipe>,
    output: Output,
    clock: Clock,
    freezing: Freezing,
    clocks: Clocks,
    runtime: Option<String>,
    description: String,
    /// It has begun to read its first question, or has replied.
    has_started: bool,
    has_failed: bool,
}

/// What ended a wait.
enum Waited {
    /// With the time that the answer was read.
    Answered(Answer, Instant),
    Ended,
    Late,
    /// The condition that was waited for holds.
    Reached,
}

impl Process {
    pub(super) async fn seat(
        program: &Program,
        seat: Seat<'_>,
        sandboxes: &mut SandboxPool,
    ) -> Result<Process, RetryableError> {
        let Seat {
            settings,
            seed,
            start,
            opening,
            ..
        } = seat;
        let Invocation {
            argv,
            env,
            readable,
        } = program.invocation.with_engine_env(settings, seed);
        let mut sandbox = sandboxes.take(&readable, settings.limits).await?;
        program.put_files_in(&mut sandbox, settings).await?;
        let (input, stdin) = InputPipe::open()?;
        let codec = codec::for_dialect(program.dialect, settings, start, opening)
            .map_err(|error| GameError(error.to_string()))?;
        let (output, [stdout, stderr]) = Output::open(codec)?;
        let clocks = settings.clocks;
        Ok(Process {
            sandbox,
            launch: Some(Launch {
                argv,
                env,
                streams: [stdin, stdout, stderr],
            }),
            input: Some(input),
            output,
            clock: Clock::new(),
            freezing: Freezing::default(),
            clocks,
            runtime: program.runtime.clone(),
            description: program.description.clone(),
            has_started: false,
            has_failed: false,
        })
    }

    pub(super) async fn ask(&mut self, prompt: Prompt) -> Result<Exchange, RetryableError> {
        let (waited, timing) = self.put(&prompt).await?;
        let mut answer = self.interpret(waited, &prompt).await?;
        let cpu_time = self.sandbox.process_tree().last_cpu_time();
        if !self.freezing.can_wait(&answer, cpu_time) {
            self.sandbox.freeze().await?;
        }
        if let Some(&ExitReason::OverLimit(resource)) = self.sandbox.exit_reason() {
            answer = Fault::OverLimit { resource }.into();
        }
        if let Answer::Fault(fault) = &mut answer
            && let Fault::NeverStarted { how, .. } = fault.as_mut()
            && !self.description.is_empty()
        {
            *how = Some(Quote::new(&self.description));
        }
        self.has_failed = matches!(answer, Answer::Fault(_));
        let answer = self.output.heard.codec.complete(answer, timing.charged)?;
        if self.has_started && !prompt.is_last_word {
            self.clock.count(timing);
        }
        // Whole microseconds, as they are recorded, so that `verify` gives the judge the same
        // times.
        Ok(Exchange {
            side: prompt.side,
            answer,
            us: timing.charged.as_micros() as u64,
            cpu_us: timing.cpu_time.as_micros() as u64,
            waited_us: timing.excused.as_micros() as u64,
            effect: None,
        })
    }

    /// Gets the question to the engine, starting it if need be, and waits for what comes of it.
    async fn put(&mut self, prompt: &Prompt) -> Result<(Waited, Timing), RetryableError> {
        if let Some(launch) = self.launch.take() {
            match self.start_up(launch, prompt).await? {
                Waited::Reached => self.start_clock(),
                Waited::Late => {
                    let timing = self.clock.stop_late(self.clocks.startup_limit());
                    return Ok((Waited::Late, timing));
                }
                // It answered or ended before the first move's clock could start.
                waited => return Ok((waited, Timing::default())),
            }
        } else {
            let question = match self.output.heard.codec.ask(prompt)? {
                Asking::Write(question) => question,
                Asking::Speak(reply) => {
                    let spoken = Waited::Answered(reply.into(), Instant::now());
                    return Ok((spoken, Timing::default()));
                }
            };
            self.start_clock();
            self.write_question(&question)?;
            self.sandbox.thaw()?;
        }

        let waited = self.wait(prompt.limit, None).await?;
        let stopped = match waited {
            Waited::Late => return Ok((waited, self.clock.stop_late(prompt.limit))),
            Waited::Answered(_, read) => read,
            Waited::Ended | Waited::Reached => Instant::now(),
        };
        let tree = self.sandbox.process_tree();
        let timing = self.clock.stop(stopped, prompt.limit, tree, &self.output)?;
        Ok((waited, timing))
    }

    /// Launches the engine, and waits until it has begun to read its first question.
    async fn start_up(
        &mut self,
        launch: Launch,
        prompt: &Prompt,
    ) -> Result<Waited, RetryableError> {
        self.write(&self.output.heard.codec.greeting())?;
        self.clock.start_up(self.sandbox.process_tree());
        self.sandbox.launch(launch)?;
        let limit = self.clocks.startup_limit();
        let is_ready = |process: &Process| process.output.heard.codec.is_ready();
        match self.wait(limit, Some(&is_ready)).await? {
            Waited::Reached => {}
            waited => return Ok(waited),
        }
        let question = match self.output.heard.codec.ask(prompt)? {
            Asking::Speak(reply) => return Ok(Waited::Answered(reply.into(), Instant::now())),
            Asking::Write(question) => question,
        };
        self.write_question(&question)?;
        let has_read = |process: &Process| process.unread() < question.len();
        let waited = self.wait(limit, Some(&has_read)).await?;
        self.has_started = has_read(self);
        Ok(match waited {
            Waited::Late if self.has_started => Waited::Reached,
            waited => waited,
        })
    }

    fn start_clock(&mut self) {
        let is_frozen = self.sandbox.is_frozen();
        self.clock
            .start(is_frozen, self.sandbox.process_tree(), &self.output);
    }

    fn write_question(&mut self, question: &str) -> io::Result<()> {
        self.output.heard.expect_answer();
        self.write(question)
    }

    /// Drains the engine's output until it answers or ends, its clock passes `limit`, or
    /// `condition` holds.
    async fn wait(
        &mut self,
        limit: Duration,
        condition: Option<&dyn Fn(&Process) -> bool>,
    ) -> Result<Waited, RetryableError> {
        loop {
            if self.sandbox.exit_reason().is_some() {
                self.output.close();
            }
            if let Some((answer, read)) = self.output.heard.take_answer() {
                return Ok(Waited::Answered(answer, read));
            }
            if condition.is_some_and(|holds| holds(self)) {
                return Ok(Waited::Reached);
            }
            if self.output.has_ended() {
                return Ok(Waited::Ended);
            }
            let tree = self.sandbox.process_tree();
            if self.clock.is_over(limit, tree, &self.output)? {
                return Ok(Waited::Late);
            }
            let mut wake = self.clock.next_check(limit);
            if condition.is_some() || self.input.as_ref().is_some_and(InputPipe::has_backlog) {
                wake = wake.min(Instant::now() + POLL);
            }
            tokio::select! {
                biased;
                read = self.output.read() => read?,
                exit_reason = self.sandbox.ended() => drop(exit_reason?),
                () = tokio::time::sleep_until(wake.into()) => {}
            }
            let response = std::mem::take(&mut self.output.heard.outbox);
            self.write(&response)?;
        }
    }

    async fn interpret(&mut self, waited: Waited, prompt: &Prompt) -> io::Result<Answer> {
        Ok(match waited {
            Waited::Answered(answer, _) => {
                self.has_started = true;
                self.pause_if_needed().await?;
                answer
            }
            Waited::Ended => self.explain_end().await?.into(),
            _ if self.has_started => prompt.timeout(self.output.near_miss()).into(),
            _ => Fault::never_started(StartFailure::ReadNothing {
                startup_ms: self.clocks.startup_ms,
            })
            .into(),
        })
    }

    async fn explain_end(&mut self) -> io::Result<Fault> {
        let exit_reason = self.wait_for_exit().await?;
        self.output.close();
        let last_words = self.output.last_words();
        Ok(
            match exit_reason.unwrap_or(ExitReason::Exited(Exit::ClosedOutput)) {
                ExitReason::Unlaunchable(why) => {
                    Fault::never_started(StartFailure::Launch(Quote::new(why)))
                }
                ExitReason::OverLimit(resource) => Fault::OverLimit { resource },
                ExitReason::Exited(exit) if self.has_started || exit == Exit::ClosedOutput => {
                    Fault::Ended {
                        exit,
                        near_miss: self.output.near_miss(),
                        last_words,
                    }
                }
                ExitReason::Exited(exit) => {
                    Fault::never_started(StartFailure::Ended { exit, last_words })
                }
            },
        )
    }

    async fn wait_for_exit(&mut self) -> io::Result<Option<ExitReason>> {
        let mut grace = Grace::new(TIME_TO_EXIT);
        let (mut next_check, mut is_over) = (Instant::now() + EXIT_POLL, false);
        loop {
            tokio::select! {
                biased;
                exit_reason = self.sandbox.ended() => return exit_reason.map(Some),
                () = tokio::time::sleep_until(next_check.into()) => {
                    // One more round, for an exit that was reported during the check.
                    if is_over {
                        return Ok(None);
                    }
                    is_over = grace.is_over(self.sandbox.process_tree());
                    next_check = Instant::now() + if is_over { POLL } else { EXIT_POLL };
                }
                read = self.output.read() => read?,
            }
        }
    }

    async fn pause_if_needed(&mut self) -> io::Result<()> {
        let mut grace = Grace::new(MAX_PAUSE);
        while self.output.heard.codec.needs_a_pause()
            && !self.output.has_ended()
            && !grace.is_over(self.sandbox.process_tree())
        {
            if let Ok(read) = tokio::time::timeout(POLL, self.output.read()).await {
                read?;
            } else if self.sandbox.process_tree().is_asleep() {
                break;
            }
        }
        Ok(())
    }

    fn write(&mut self, text: &str) -> io::Result<()> {
        self.input
            .as_mut()
            .map_or(Ok(()), |input| input.write(text))
    }

    fn unread(&self) -> usize {
        self.input.as_ref().map_or(0, InputPipe::unread)
    }

    /// Sends an empty line, and sees whether it is read with no reply. No game can go on after
    /// this.
    pub(super) async fn is_waiting_for_input(&mut self) -> Result<bool, RetryableError> {
        self.start_clock();
        self.write("\n")?;
        self.sandbox.thaw()?;
        let has_read = |process: &Process| process.unread() == 0;
        let waited = self.wait(TIME_TO_READ, Some(&has_read)).await?;
        Ok(matches!(waited, Waited::Reached | Waited::Ended))
    }

    /// See [`Freezing`].
    pub(super) fn freeze_late(&mut self) {
        self.freezing.allow_waiting();
    }

    /// Reads its output while its opponent thinks, and freezes it if that lasts.
    pub(super) async fn stand_by(&mut self) -> io::Result<Infallible> {
        loop {
            let due = self.freezing.due().filter(|_| self.sandbox.is_running());
            tokio::select! {
                biased;
                () = tokio::time::sleep_until(due.unwrap_or_else(Instant::now).into()),
                    if due.is_some() => self.sandbox.start_freezing()?,
                read = self.output.read() => read?,
            }
        }
    }

    pub(super) async fn dismiss(&mut self) -> io::Result<()> {
        if self.launch.is_none() && !self.has_failed {
            self.write(self.output.heard.codec.farewell())?;
            self.input = None;
            self.sandbox.thaw()?;
            self.wait_for_exit().await?;
        }
        Ok(())
    }

    pub(super) async fn leave(mut self, sandboxes: &mut SandboxPool) -> (PlayerFacts, Vec<u8>) {
        let stopped = self.sandbox.stop().await;
        if stopped.is_ok() {
            sandboxes.put_back(self.sandbox);
        }
        self.output.close();
        let log = self.output.heard.log();
        (
            PlayerFacts {
                peak_memory: stopped.unwrap_or(0),
                runtime: self.runtime.map(Into::into),
                has_log: !log.is_empty(),
                starved: self.clock.is_starved(),
            },
            log,
        )
    }
}
