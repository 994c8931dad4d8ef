//! One game against the partner, before the real judge, and what it shows about each step.

use std::time::{Duration, Instant};

use referee_protocols::{
    Answer, BySide, Cause, Fault, GameError, Judge, Lapse, Mistake, Prompt, Remark, Reply, Side,
    Tier, Turn, Verdict,
};
use referee_sandbox::SandboxPool;
use referee_text::escape::printable_lines;
use referee_text::units::exact_time;
use referee_text::words::capitalised;
use referee_tournaments::journal::{Exchange, PlayerFacts};
use referee_tournaments::roster::Settings;

use super::partner::{Aim, Partner};
use super::step::{Evidence, Finding, Step};
use crate::driver::{Player, Prepared, Seat, rule_out_the_machine};
use crate::error::RetryableError;
use crate::game_file;

const MAX_OUTPUT_LINES: usize = 12;
const MAX_OUTPUT_LINE_LENGTH: usize = 200;

#[derive(Clone, Copy)]
pub(super) struct Setup<'a> {
    pub(super) program: &'a Prepared,
    pub(super) settings: &'a Settings,
    pub(super) tier: Tier,
    /// When the check's budget runs out.
    pub(super) deadline: Instant,
    pub(super) aim: Aim,
    /// The engine's.
    pub(super) side: Side,
    pub(super) seed: u32,
}

#[derive(Default)]
pub(super) struct Trial {
    pub(super) findings: Vec<Finding>,
    /// What each of the engine's legal moves was charged.
    pub(super) times: Vec<Duration>,
    pub(super) facts: PlayerFacts,
    /// The engine broke the game off, by a fault or a resignation.
    pub(super) was_broken_off: bool,
    pub(super) cut: Option<Cut>,
}

impl Trial {
    pub(super) fn has_moved(&self) -> bool {
        !self.times.is_empty()
    }
}

/// Why a game was left unfinished, through no fault of the engine's.
#[derive(Debug)]
pub(super) enum Cut {
    OutOfTime,
    OutOfMemory,
    /// The check cannot go on.
    Error(RetryableError),
}

impl From<RetryableError> for Cut {
    fn from(error: RetryableError) -> Cut {
        match error {
            RetryableError::OutOfMemory => Cut::OutOfMemory,
            error => Cut::Error(error),
        }
    }
}

impl From<GameError> for Cut {
    fn from(error: GameError) -> Cut {
        Cut::Error(error.into())
    }
}

impl Setup<'_> {
    /// Even a last word gets the time of a move, so that a slow one can be told from none. A late
    /// reply is a fault.
    async fn ask(&self, player: &mut Player, mut prompt: Prompt) -> Result<Exchange, Cut> {
        let clocks = &self.settings.clocks;
        if prompt.is_last_word {
            prompt.time_left = clocks.total_limit();
            prompt.limit = clocks.deadline(prompt.time_left);
        }
        let asked = player.ask(prompt.clone());
        let answered = tokio::time::timeout_at(self.deadline.into(), asked).await;
        let mut exchange = answered.map_err(|_| Cut::OutOfTime)??;
        if matches!(exchange.answer, Answer::Reply(_)) && exchange.time() > prompt.limit {
            exchange.answer = prompt.timeout(None).into();
        }
        if let Answer::Fault(fault) = &exchange.answer {
            rule_out_the_machine(fault, self.tier).await?;
        }
        Ok(exchange)
    }

    pub(super) async fn play(self, sandboxes: &mut SandboxPool) -> Result<Trial, RetryableError> {
        let Setup {
            program,
            settings,
            seed,
            ..
        } = self;
        let start = game_file::start(&settings.rules, sandboxes).await?;
        let mut player = Player::seat(
            Seat {
                program,
                settings,
                seed,
                start: start.as_ref(),
                opening: Vec::new(),
            },
            sandboxes,
        )
        .await?;
        let judge = Judge::new(start, settings.clocks);
        let mut game = Game {
            setup: self,
            judge,
            trial: Trial::default(),
        };
        match game.play(&mut player).await {
            Err(Cut::Error(error)) => return Err(error),
            Err(cut) => game.trial.cut = Some(cut),
            Ok(()) => {
                let (facts, log) = player.leave(sandboxes).await;
                game.trial.facts = facts;
                game.attach_evidence(&log);
            }
        }
        Ok(game.trial)
    }
}

struct Game<'a> {
    setup: Setup<'a>,
    judge: Judge,
    trial: Trial,
}

impl Game<'_> {
    async fn play(&mut self, player: &mut Player) -> Result<(), Cut> {
        let Setup {
            settings,
            aim,
            side,
            seed,
            ..
        } = self.setup;
        let mut partner = Partner::new(
            aim,
            &settings.rules,
            self.judge.position().duplicate(),
            seed,
        );
        while let Some(prompt) = self.judge.prompt() {
            if prompt.side != side {
                let reply = partner.reply(&prompt.question, self.trial.has_moved())?;
                self.judge.hear(&reply.into(), Duration::ZERO)?;
                continue;
            }
            let exchange = self.setup.ask(player, prompt.clone()).await?;
            if self.judge.turns().last().is_some_and(|turn| !turn.is_legal) {
                self.expect(Reply::Forfeit, aim.step(), prompt, &exchange);
                return Ok(());
            } else if prompt.is_last_word {
                self.expect(Reply::Loss, Step::ConcedesLoss, prompt, &exchange);
                self.judge.hear(&exchange.answer, Duration::ZERO)?;
            } else if let Answer::Fault(fault) = &exchange.answer {
                self.note_fault(fault, self.step_for_a_move());
                self.trial.was_broken_off = true;
                return Ok(());
            } else {
                self.hear_reply(exchange)?;
            }
        }
        if let Some(verdict) = self.judge.verdict().cloned() {
            self.note_verdict(&verdict);
        }
        Ok(())
    }

    /// The step that answers for the engine's next move.
    fn step_for_a_move(&self) -> Step {
        if self.trial.has_moved() {
            Step::PlaysLegally
        } else {
            Step::first_move_as(self.setup.side)
        }
    }

    fn hear_reply(&mut self, exchange: Exchange) -> Result<(), GameError> {
        let (time, turns) = (exchange.time(), self.judge.turns().len());
        self.note(Step::Loads.passed(""));
        self.judge.hear(&exchange.answer, time)?;
        if let Some(Turn { is_legal: true, .. }) = self.judge.turns().get(turns) {
            self.note(self.step_for_a_move().passed(""));
            self.trial.times.push(time);
        }
        Ok(())
    }

    /// Takes the answer to a question that has only one right reply.
    fn expect(&mut self, right: Reply, step: Step, prompt: Prompt, exchange: &Exchange) {
        let question = &prompt.question;
        let what = if right == Reply::Loss {
            "which won the game"
        } else {
            "which was illegal"
        };
        let time = exchange.time();
        match &exchange.answer {
            Answer::Reply(reply) if *reply != right => self.note(step.failed(format!(
                "The engine answered `{reply}` to {question}, {what}, where it should answer `{right}`."
            ))),
            Answer::Reply(_) if time > prompt.limit => self.note(step.warned(format!(
                "The engine took {} to answer `{right}`, but once a game is decided the referee waits only {}.",
                exact_time(time),
                exact_time(prompt.limit)
            ))),
            Answer::Reply(_) => self.note(step.passed("")),
            Answer::Fault(fault) if matches!(**fault, Fault::OverLimit { .. }) => self.note_fault(fault, step),
            Answer::Fault(fault) => {
                let detail = format!("The answer to {question}, {what}, should be `{right}`. {}", self.describe(fault));
                self.note(Finding { fault: Some(fault.reason()), ..step.failed(detail) });
            }
        }
    }

    /// A fault counts against `otherwise` unless it has a step of its own.
    fn note_fault(&mut self, fault: &Fault, otherwise: Step) {
        let step = match fault {
            Fault::NeverStarted { .. } => Step::Loads,
            Fault::OverLimit { .. } => Step::WithinLimits,
            // It was quick enough, but what it wrote was no reply.
            Fault::TimedOut {
                near_miss: Some(miss),
            }
            | Fault::TotalUsed {
                near_miss: Some(miss),
                ..
            } if miss.mistake != Mistake::OnlyChatter => otherwise,
            Fault::TimedOut { .. } | Fault::TotalUsed { .. } => Step::KeepsTime,
            Fault::Ended { .. } | Fault::Errored { .. } => otherwise,
        };
        if !matches!(step, Step::Loads | Step::WithinLimits) {
            self.note(Step::Loads.passed(""));
        }
        self.note(Finding {
            fault: Some(fault.reason()),
            ..step.failed(self.describe(fault))
        });
    }

    fn describe(&self, fault: &Fault) -> String {
        format!(
            "The engine {}.",
            fault.describe(
                &self.setup.settings.clocks,
                self.judge.turns().len() as u32 + 1
            )
        )
    }

    fn note_verdict(&mut self, verdict: &Verdict) {
        let (side, explanation) = (self.setup.side, self.explain(verdict));
        if verdict.remarks.contains(&Remark {
            side,
            kind: Lapse::UnclaimedWin,
        }) {
            self.note(
                Step::ClaimsWin.failed(format!("The engine {}.", Lapse::UnclaimedWin.describe())),
            );
        } else if self
            .judge
            .position()
            .ending()
            .is_some_and(|ending| ending.winner == Some(side))
        {
            self.note(Step::ClaimsWin.passed(""));
        }
        let finding = match verdict.cause {
            Cause::Board(_) | Cause::TurnLimit => return,
            Cause::AverageTime { .. } => return self.note(Step::KeepsTime.failed(explanation)),
            Cause::FalseWin { .. } => Step::ClaimsWin.failed(explanation),
            // The rules allow it, but it is more often a mistake.
            Cause::Resigned { .. } if self.trial.has_moved() => {
                Step::ConcedesLoss.warned(explanation)
            }
            _ => self.step_for_a_move().failed(explanation),
        };
        self.note(finding);
        self.trial.was_broken_off = true;
    }

    fn explain(&self, verdict: &Verdict) -> String {
        let Setup { settings, side, .. } = self.setup;
        let names = BySide::from_fn(|named| {
            if named == side {
                "the engine"
            } else {
                "its opponent"
            }
        });
        capitalised(&verdict.explain(&settings.rules, &settings.clocks, names))
    }

    fn note(&mut self, finding: Finding) {
        self.trial.findings.push(finding);
    }

    fn attach_evidence(&mut self, log: &[u8]) {
        let log = printable_lines(log);
        let lines: Vec<&str> = log.lines().filter(|line| !line.trim().is_empty()).collect();
        let last_lines = lines[lines.len().saturating_sub(MAX_OUTPUT_LINES)..].iter();
        let evidence = Evidence {
            side: self.setup.side,
            piece: self.setup.settings.rules.piece_name(self.setup.side),
            seed: self.setup.seed,
            moves: self
                .judge
                .turns()
                .iter()
                .map(|turn| turn.played.clone())
                .collect(),
            board: self.judge.picture().to_string(),
            output: last_lines
                .map(|line| line.chars().take(MAX_OUTPUT_LINE_LENGTH).collect())
                .collect(),
        };
        for finding in self
            .trial
            .findings
            .iter_mut()
            .filter(|finding| finding.needs_attention())
        {
            finding.game = Some(evidence.clone());
        }
    }
}
