//! The judge: a pure state machine that is told each answer and its time, and gives the next
//! question or the verdict.

pub(crate) mod clocks;
mod exchange;
mod explain;
pub(crate) mod fault;
pub(crate) mod limits;
mod picture;
pub(crate) mod quote;
pub(crate) mod verdict;

use std::time::Duration;

pub use exchange::{Answer, Prompt, Turn};

use crate::{
    BySide, Cause, Clocks, Detection, Effect, Fault, GameError, IllegalMove, Lapse, Move, Offence,
    Position, Question, Remark, Reply, Revision, Side, Verdict,
};

/// ```
/// use std::time::Duration;
/// use referee_protocols::{Clocks, Judge, Reply, Rules};
///
/// let mut judge = Judge::new(Rules::default().start()?, Clocks::default());
/// for line in ["(4 4 nil)", "(4 4 nil)", "forfeit"] {
///     let reply = Reply::parse(line.as_bytes()).unwrap();
///     judge.hear(&reply.into(), Duration::from_secs(1))?;
/// }
/// assert_eq!(judge.verdict().unwrap().reason, "illegal-move");
/// # Ok::<(), referee_protocols::GameError>(())
/// ```
pub struct Judge {
    clocks: Clocks,
    revision: Revision,
    /// The position after the opening.
    start: Box<dyn Position>,
    position: Box<dyn Position>,
    opening_length: u32,
    turns: Vec<Turn>,
    second_has_answered: bool,
    /// The second player was asked to earn its win with a first move.
    is_walkover: bool,
    remarks: Vec<Remark>,
    state: State,
}

#[derive(Clone)]
enum State {
    /// The side to move is asked. `uncalled` is its opponent's last move, if that was illegal.
    Playing {
        uncalled: Option<Offence>,
    },
    /// The first player lost on move `turn`, before the second was asked anything.
    Walkover {
        cause: Cause,
        turn: u32,
    },
    /// The last mover's opponent is shown that move, and is remarked on unless it replies as
    /// expected.
    LastWord {
        verdict: Verdict,
        side: Side,
        expected: Reply,
    },
    Over(Verdict),
}

impl Judge {
    pub fn new(start: Box<dyn Position>, clocks: Clocks) -> Judge {
        Judge {
            clocks,
            revision: Revision::CURRENT,
            position: start.duplicate(),
            start,
            opening_length: 0,
            turns: Vec::new(),
            second_has_answered: false,
            is_walkover: false,
            remarks: Vec::new(),
            state: State::Playing { uncalled: None },
        }
    }

    /// Starts after an opening: legal moves that leave the first player to move.
    pub fn with_opening(
        mut start: Box<dyn Position>,
        clocks: Clocks,
        opening: &[Move],
    ) -> Result<Judge, GameError> {
        for played in opening {
            if let Some(why) = start.try_move(played)? {
                return Err(GameError(format!(
                    "the opening's {played} is illegal because {why}"
                )));
            }
        }
        if start.to_move() != Side::First || start.ending().is_some() {
            return Err(GameError(
                "an opening must leave the first player to move".to_owned(),
            ));
        }
        Ok(Judge {
            opening_length: opening.len() as u32,
            ..Judge::new(start, clocks)
        })
    }

    /// Judges by the rules of an earlier release.
    pub fn under(self, revision: Revision) -> Judge {
        Judge { revision, ..self }
    }

    /// The next question, until there is a verdict.
    pub fn prompt(&self) -> Option<Prompt> {
        let (side, is_last_word) = match self.state {
            State::Playing { .. } => (self.position.to_move(), false),
            State::Walkover { .. } => (Side::Second, false),
            State::LastWord { side, .. } => (side, true),
            State::Over(_) => return None,
        };
        let (limit, time_left) = if is_last_word {
            (self.clocks.last_word_limit(), None)
        } else {
            let time_left = self.time_left(side);
            (self.clocks.deadline(time_left), time_left)
        };
        Some(Prompt {
            side,
            question: self.question_for(side),
            limit,
            time_left,
            is_last_word,
        })
    }

    /// Takes the answer to the current [`prompt`](Judge::prompt). After the verdict it does
    /// nothing.
    pub fn hear(&mut self, answer: &Answer, time: Duration) -> Result<(), GameError> {
        let Some(prompt) = self.prompt() else {
            return Ok(());
        };
        let answer = match answer {
            Answer::Reply(_) if time > prompt.limit => prompt.timeout(None).into(),
            answer => answer.clone(),
        };
        let is_second = prompt.side == Side::Second;
        self.state = match self.state.clone() {
            State::Playing { uncalled: None } => self.hear_turn(prompt, answer, time)?,
            State::Playing {
                uncalled: Some(offence),
            } => self.hear_after_offence(offence, prompt, answer, time)?,
            State::Walkover { cause, turn } => self.hear_walkover(cause, turn, answer, time)?,
            State::LastWord {
                verdict,
                side,
                expected,
            } => self.hear_last_word(verdict, side, expected, answer),
            over @ State::Over(_) => over,
        };
        self.second_has_answered |= is_second;
        Ok(())
    }

    /// The verdict, once nothing is left to ask.
    pub fn verdict(&self) -> Option<&Verdict> {
        match &self.state {
            State::Over(verdict) => Some(verdict),
            _ => None,
        }
    }

    /// Every move replied so far. The opening's are not among them.
    pub fn turns(&self) -> &[Turn] {
        &self.turns
    }

    pub fn position(&self) -> &dyn Position {
        self.position.as_ref()
    }

    /// The [`effect`](Position::effect) of the last move, if there have been more than `turns`
    /// and it was legal.
    pub fn effect_since(&self, turns: usize) -> Option<Effect> {
        self.turns.get(turns).filter(|turn| turn.is_legal)?;
        self.position.effect()
    }

    fn question_for(&self, side: Side) -> Question {
        if self.is_walkover {
            return Question::Begin;
        }
        let unseen = self
            .turns
            .iter()
            .rposition(|turn| turn.side == side)
            .map_or(0, |own| own + 1);
        match &self.turns[unseen..] {
            [turn] => Question::After(turn.played.clone()),
            turns => Question::after(turns.iter().map(|turn| turn.played.clone()).collect()),
        }
    }

    /// How many moves a side has made, and what they took.
    fn time_used(&self, side: Side) -> (u32, Duration) {
        let own = self.turns.iter().filter(|turn| turn.side == side);
        own.fold((0, Duration::ZERO), |(moves, spent), turn| {
            (moves + 1, spent + turn.time)
        })
    }

    fn time_left(&self, side: Side) -> Option<Duration> {
        self.clocks.total_ms?;
        let (moves, spent) = self.time_used(side);
        self.clocks.time_left(moves, spent)
    }

    fn turns_passed(&self) -> u32 {
        self.opening_length + self.turns.len() as u32
    }

    fn hear_turn(
        &mut self,
        prompt: Prompt,
        answer: Answer,
        time: Duration,
    ) -> Result<State, GameError> {
        let side = prompt.side;
        let cause = match answer {
            Answer::Reply(Reply::Move { played, claims_win }) => {
                return self.hear_move(side, played, claims_win, time);
            }
            Answer::Reply(Reply::Loss) => Cause::Resigned { side },
            Answer::Reply(Reply::Forfeit) => Cause::FalseForfeit {
                side,
                after: prompt.question.moves().last().cloned(),
            },
            Answer::Fault(fault) => Cause::Fault { side, fault },
        };
        Ok(self.lose(side, cause, self.turns_passed() + 1))
    }

    fn hear_after_offence(
        &mut self,
        offence: Offence,
        prompt: Prompt,
        answer: Answer,
        time: Duration,
    ) -> Result<State, GameError> {
        let detection = match &answer {
            Answer::Reply(Reply::Forfeit) => Detection::Called,
            // It never saw the illegal move, so that is not what broke it.
            Answer::Fault(fault) if fault.is_no_start() => {
                let cause = Cause::IllegalMove {
                    offence,
                    detection: Detection::AtOnce,
                };
                return match self.both_lose(cause, fault) {
                    Some(verdict) => Ok(State::Over(verdict)),
                    None => self.hear_turn(prompt, answer, time),
                };
            }
            Answer::Reply(Reply::Move { .. }) => {
                self.remark(prompt.side, Lapse::MissedIllegalMove);
                return self.hear_turn(prompt, answer, time);
            }
            Answer::Reply(Reply::Loss) | Answer::Fault(_) => {
                self.remark(prompt.side, Lapse::MissedIllegalMove);
                Detection::BrokeOpponent
            }
        };
        Ok(State::Over(self.decide(
            Cause::IllegalMove { offence, detection },
            self.turns_passed(),
        )))
    }

    fn hear_move(
        &mut self,
        side: Side,
        played: Move,
        claims_win: bool,
        time: Duration,
    ) -> Result<State, GameError> {
        if let Some(because) = self.play(side, &played, time)? {
            return Ok(self.hear_illegal_move(
                Offence {
                    side,
                    played,
                    because,
                },
                claims_win,
            ));
        }
        let ending = self.position.ending();
        let has_won = ending
            .as_ref()
            .is_some_and(|ending| ending.winner == Some(side));
        if claims_win && !has_won {
            return Ok(self.lose(side, Cause::FalseWin { side, played }, self.turns_passed()));
        }
        if has_won && !claims_win {
            self.remark(side, Lapse::UnclaimedWin);
        }
        Ok(
            match ending.map(|ending| self.decide_on_the_board(Cause::Board(ending))) {
                Some(verdict) if has_won => State::LastWord {
                    verdict,
                    side: side.other(),
                    expected: Reply::Loss,
                },
                Some(verdict) => State::Over(verdict),
                None => self.play_on(None),
            },
        )
    }

    fn hear_illegal_move(&mut self, offence: Offence, claims_win: bool) -> State {
        let (side, has_shape) = (offence.side, self.position.has_shape(&offence.played));
        if has_shape && !claims_win && self.position.uncalled_turn_limit().is_some() {
            self.position.pass();
            return self.play_on(Some(offence));
        }
        let cause = Cause::IllegalMove {
            offence,
            detection: Detection::AtOnce,
        };
        if !has_shape {
            return self.lose(side, cause, self.turns_passed());
        }
        State::LastWord {
            verdict: self.decide(cause, self.turns_passed()),
            side: side.other(),
            expected: Reply::Forfeit,
        }
    }

    fn hear_walkover(
        &mut self,
        cause: Cause,
        turn: u32,
        answer: Answer,
        time: Duration,
    ) -> Result<State, GameError> {
        let (earned, second_fault) = match answer {
            Answer::Reply(Reply::Move { played, .. }) => {
                self.position = self.start.duplicate();
                (self.play(Side::Second, &played, time)?.is_none(), None)
            }
            Answer::Reply(Reply::Loss | Reply::Forfeit) => (false, None),
            Answer::Fault(second_fault) => (false, Some(second_fault)),
        };
        let cause = match cause {
            Cause::Fault { fault, .. } if turn == self.opening_length + 1 => Cause::Walkover {
                fault,
                second_fault,
                earned,
            },
            cause => Cause::EarlyLoss {
                cause: Box::new(cause),
                second_fault,
                earned,
            },
        };
        Ok(State::Over(self.decide(cause, turn)))
    }

    fn hear_last_word(
        &mut self,
        verdict: Verdict,
        side: Side,
        expected: Reply,
        answer: Answer,
    ) -> State {
        match answer {
            Answer::Reply(reply) if reply == expected => {}
            Answer::Fault(fault) if fault.is_no_start() => {
                if expected == Reply::Forfeit
                    && let Some(verdict) = self.both_lose(verdict.cause.clone(), &fault)
                {
                    return State::Over(verdict);
                }
            }
            _ if expected == Reply::Loss => self.remark(side, Lapse::MissedLoss),
            _ => self.remark(side, Lapse::MissedIllegalMove),
        }
        State::Over(Verdict {
            remarks: self.remarks.clone(),
            ..verdict
        })
    }

    /// `side` loses on move `turn`. A second player that has not been asked anything must earn the
    /// win.
    fn lose(&mut self, side: Side, cause: Cause, turn: u32) -> State {
        let must_earn =
            matches!(cause, Cause::Fault { .. }) || self.revision >= Revision::EarnedWins;
        if side == Side::First && !self.second_has_answered && must_earn {
            self.is_walkover = true;
            return State::Walkover { cause, turn };
        }
        State::Over(self.decide(cause, turn))
    }

    /// The verdict on an illegal first move against an engine that never started.
    fn both_lose(&self, cause: Cause, no_start: &Fault) -> Option<Verdict> {
        let cause = Cause::EarlyLoss {
            cause: Box::new(cause),
            second_fault: Some(Box::new(no_start.clone())),
            earned: false,
        };
        (self.revision >= Revision::EarnedWins && !self.second_has_answered)
            .then(|| self.decide(cause, self.turns_passed()))
    }

    /// Says why the move is illegal, if it is.
    fn play(
        &mut self,
        side: Side,
        played: &Move,
        time: Duration,
    ) -> Result<Option<IllegalMove>, GameError> {
        let illegal = self.position.try_move(played)?;
        self.turns.push(Turn {
            side,
            played: played.clone(),
            is_legal: illegal.is_none(),
            time,
        });
        Ok(illegal)
    }

    fn play_on(&self, uncalled: Option<Offence>) -> State {
        match self.position.uncalled_turn_limit() {
            Some(limit) if self.turns_passed() >= limit => {
                State::Over(self.decide_on_the_board(Cause::TurnLimit))
            }
            _ => State::Playing { uncalled },
        }
    }

    /// Only a game that ran its course is judged on the average, since a short one gives no chance
    /// to bring it down.
    fn decide_on_the_board(&self, cause: Cause) -> Verdict {
        let averages_us = BySide::from_fn(|side| self.average_over_limit(side));
        let cause = if averages_us == BySide::default() {
            cause
        } else {
            Cause::AverageTime {
                averages_us,
                overturned: cause.outcome(),
            }
        };
        self.decide(cause, self.turns_passed())
    }

    fn average_over_limit(&self, side: Side) -> Option<u64> {
        let (moves, total) = self.time_used(side);
        (total > self.clocks.average_limit()? * moves)
            .then(|| total.as_micros().div_ceil(moves.into()) as u64)
    }

    fn decide(&self, cause: Cause, turn: u32) -> Verdict {
        Verdict {
            result: cause.outcome(),
            reason: cause.reason().to_owned(),
            cause,
            turn,
            remarks: self.remarks.clone(),
            revision: self.revision,
        }
    }

    fn remark(&mut self, side: Side, kind: Lapse) {
        let remark = Remark { side, kind };
        if !self.remarks.contains(&remark) {
            self.remarks.push(remark);
        }
    }
}
