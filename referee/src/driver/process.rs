//! An engine's process: asked questions, timed against one absolute deadline each, and frozen in between.

use std::io;
use std::time::{Duration, Instant};

use referee_protocols::{Answer, Clocks, Exit, Fault, Prompt, Quote, StartFailure, Tier};
use referee_sandbox::{ExitReason, Launch, Sandbox, SandboxPool};
use referee_tournaments::journal::{Exchange, PlayerFacts};

use super::codec::{self, Asking};
use super::contention::Meter;
use super::output::Output;
use super::pipes::Inlet;
use super::player::Seat;
use super::{Invocation, Program};
use crate::error::RetryableError;
use crate::submission::Submission;

/// How often to look for what no event tells us, such as a question having been read.
const POLL: Duration = Duration::from_millis(1);
/// How long an engine gets to exit once its input or output has ended.
const TIME_TO_EXIT: Duration = Duration::from_millis(250);
/// The longest uncharged pause after a reply, for a codec that needs one. It ends once the engine is asleep.
const LONGEST_PAUSE: Duration = Duration::from_millis(100);

pub(super) struct Process {
    sandbox: Sandbox,
    /// Until the first question.
    launch: Option<Launch>,
    /// Until the game is over.
    input: Option<Inlet>,
    output: Output,
    meter: Meter,
    clocks: Clocks,
    runtime: Option<String>,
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

/// The start of what an engine is charged for.
#[derive(Clone, Copy)]
struct Stopwatch {
    at: Instant,
    cpu_time: Duration,
}

impl Process {
    pub(super) async fn seat(
        program: &Program,
        seat: Seat<'_>,
        sandboxes: &mut SandboxPool,
    ) -> io::Result<Process> {
        let Seat {
            settings,
            seed,
            opening,
            ..
        } = seat;
        let sandbox = sandboxes
            .take(&program.invocation.readable, settings.limits)
            .await?;
        if let Some(files) = &program.files {
            // Copying is most of what a quick game costs, and a trusted engine cannot change its running executable.
            let linked = program
                .invocation
                .own_executable()
                .filter(|_| sandboxes.tier() == Tier::Off);
            Submission::in_folder(files)?.copy_or_link_to(sandbox.folder(), linked)?;
        }
        let (input, stdin) = Inlet::open()?;
        let (output, [stdout, stderr]) = Output::open(
            codec::for_dialect(program.dialect, settings, opening).map_err(io::Error::other)?,
        )?;
        let clocks = settings.clocks;
        let Invocation { argv, env, .. } = program.invocation.with_engine_env(settings, seed);
        Ok(Process {
            sandbox,
            launch: Some(Launch {
                argv,
                env,
                streams: [stdin, stdout, stderr],
            }),
            input: Some(input),
            output,
            meter: Meter::new(clocks.move_limit().min(clocks.average_limit())),
            clocks,
            runtime: program.runtime.clone(),
            has_started: false,
            has_failed: false,
        })
    }

    pub(super) async fn ask(&mut self, prompt: Prompt) -> Result<Exchange, RetryableError> {
        let (stopwatch, waited) = self.put(&prompt).await?;
        let stopped = if let Waited::Answered(_, read) = waited {
            read
        } else {
            Instant::now()
        };
        let cpu_time = self
            .sandbox
            .process_tree()
            .cpu_time()
            .saturating_sub(stopwatch.cpu_time);
        self.meter
            .sample_if_due(self.sandbox.process_tree(), true)?;
        let mut answer = self.interpret(waited).await?;

        let births = self.sandbox.freeze().await?;
        if let Some(&ExitReason::OverLimit(resource)) = self.sandbox.exit_reason() {
            answer = Fault::OverLimit { resource }.into();
        }
        // Whole microseconds, as they are recorded, so that `verify` gives the judge the same times.
        let us = stopped.saturating_duration_since(stopwatch.at).as_micros() as u64;
        let exchange = Exchange {
            side: prompt.side,
            answer,
            us,
            cpu_us: cpu_time.as_micros() as u64,
            waited_us: 0,
        };
        self.has_failed = matches!(exchange.answer, Answer::Fault(_));
        if !prompt.is_last_word {
            self.meter.finish(exchange.time(), births);
            if exchange.time() > prompt.limit
                || matches!(&exchange.answer, Answer::Fault(fault) if fault.is_about_time())
            {
                self.meter.rule_out_overload_of_the_move()?;
            }
        }
        Ok(exchange)
    }

    /// Gets the question to the engine, starting it if need be, and waits for what comes of it.
    async fn put(&mut self, prompt: &Prompt) -> Result<(Stopwatch, Waited), RetryableError> {
        let Some(launch) = self.launch.take() else {
            let stopwatch = self.start_stopwatch();
            if let Asking::Speak(reply) = self.write_question(prompt)? {
                return Ok((stopwatch, Waited::Answered(reply.into(), stopwatch.at)));
            }
            self.sandbox.thaw()?;
            return Ok((
                stopwatch,
                self.wait(stopwatch.at + prompt.limit, None).await?,
            ));
        };

        self.write(&self.output.heard.codec.greeting())?;
        self.sandbox.launch(launch)?;
        let launched = self.start_stopwatch();
        let deadline = launched.at + self.clocks.startup_limit();
        let mut waited = self
            .wait(
                deadline,
                Some(&|process| process.output.heard.codec.is_ready()),
            )
            .await?;
        if let Waited::Reached = waited {
            waited = match self.write_question(prompt)? {
                Asking::Speak(reply) => Waited::Answered(reply.into(), launched.at),
                Asking::Write(question) => {
                    let waited = self
                        .wait(deadline, Some(&|process| process.unread() < question.len()))
                        .await?;
                    self.has_started = self.unread() < question.len();
                    waited
                }
            };
        }
        match waited {
            Waited::Late if !self.has_started => Ok((launched, waited)),
            Waited::Reached | Waited::Late => {
                let stopwatch = self.start_stopwatch();
                Ok((
                    stopwatch,
                    self.wait(stopwatch.at + prompt.limit, None).await?,
                ))
            }
            // Start-up is not thinking, and nothing that it did came after.
            Waited::Answered(..) | Waited::Ended => Ok((self.start_stopwatch(), waited)),
        }
    }

    fn start_stopwatch(&mut self) -> Stopwatch {
        self.meter.start(self.sandbox.process_tree());
        Stopwatch {
            cpu_time: self.sandbox.process_tree().cpu_time(),
            at: Instant::now(),
        }
    }

    fn write_question(&mut self, prompt: &Prompt) -> io::Result<Asking> {
        let asking = self.output.heard.codec.ask(&prompt.question);
        if let Asking::Write(question) = &asking {
            self.output.heard.expect_answer();
            self.write(question)?;
        }
        Ok(asking)
    }

    /// Drains the engine's output until it answers or ends, the deadline passes, or `condition` holds.
    async fn wait(
        &mut self,
        deadline: Instant,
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
            let now = Instant::now();
            if now > deadline {
                return Ok(Waited::Late);
            }
            self.meter
                .sample_if_due(self.sandbox.process_tree(), false)?;
            let wake = deadline.min(if condition.is_some() {
                now + POLL
            } else {
                self.meter.next_sample()
            });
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

    async fn interpret(&mut self, waited: Waited) -> io::Result<Answer> {
        Ok(match waited {
            Waited::Answered(answer, _) => {
                self.has_started = true;
                self.pause_if_needed().await?;
                answer
            }
            Waited::Ended => self.explain_end().await?.into(),
            _ if self.has_started => Fault::TimedOut {
                near_miss: self.output.near_miss(),
            }
            .into(),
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
        let patience = tokio::time::sleep(TIME_TO_EXIT);
        tokio::pin!(patience);
        loop {
            tokio::select! {
                biased;
                exit_reason = self.sandbox.ended() => return exit_reason.map(Some),
                () = &mut patience => return Ok(None),
                read = self.output.read() => read?,
            }
        }
    }

    async fn pause_if_needed(&mut self) -> io::Result<()> {
        let started = Instant::now();
        while self.output.heard.codec.needs_a_pause()
            && started.elapsed() < LONGEST_PAUSE
            && !self.output.has_ended()
        {
            if let Ok(read) = tokio::time::timeout(POLL, self.output.read()).await {
                read?;
            } else if self.sandbox.process_tree().is_asleep() {
                break;
            }
        }
        Ok(())
    }

    fn write(&self, text: &str) -> io::Result<()> {
        self.input
            .as_ref()
            .filter(|_| !text.is_empty())
            .map_or(Ok(()), |input| input.write(text))
    }

    fn unread(&self) -> usize {
        self.input.as_ref().map_or(0, Inlet::unread)
    }

    pub(super) async fn read(&mut self) -> io::Result<()> {
        self.output.read().await
    }

    pub(super) fn meter(&self) -> &Meter {
        &self.meter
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
                runtime: self.runtime,
                has_log: !log.is_empty(),
                starved: false,
            },
            log,
        )
    }
}
