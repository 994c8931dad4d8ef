//! The judge: a pure state machine that is told each answer and its time, and gives the next question or the verdict.

mod explain;
pub(crate) mod fault;
pub(crate) mod limits;
pub(crate) mod quote;
pub(crate) mod verdict;

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{
    BySide, Cause, Clocks, Detection, Fault, Lapse, Mark, Move, Offence, Picture, Position,
    Question, Remark, Reply, Rules, Side, Verdict,
};

/// What came of a question.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged, expecting = "a reply such as \"(4 4 nil)\", or a fault")]
pub enum Answer {
    Reply(Reply),
    Fault(Box<Fault>),
}

impl From<Reply> for Answer {
    fn from(reply: Reply) -> Answer {
        Answer::Reply(reply)
    }
}

impl From<Fault> for Answer {
    fn from(fault: Fault) -> Answer {
        Answer::Fault(Box::new(fault))
    }
}

/// The question that the judge wants asked next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Prompt {
    pub side: Side,
    pub question: Question,
    pub limit: Duration,
    /// The result is settled, and the answer can earn no more than a remark.
    pub is_last_word: bool,
}

/// A move that an engine replied with, legal or not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Turn {
    pub side: Side,
    pub played: Move,
    pub is_legal: bool,
    pub time: Duration,
}

/// ```
/// use std::time::Duration;
/// use referee_protocols::{Clocks, Judge, Reply, Rules};
///
/// let mut judge = Judge::new(Rules::default(), Clocks::default());
/// for line in ["(4 4 nil)", "(4 4 nil)", "forfeit"] {
///     let reply = Reply::parse(line.as_bytes()).unwrap();
///     judge.hear(&reply.into(), Duration::from_secs(1));
/// }
/// assert_eq!(judge.verdict().unwrap().reason, "illegal-move");
/// ```
pub struct Judge {
    rules: Rules,
    clocks: Clocks,
    position: Box<dyn Position>,
    opening_length: u32,
    turns: Vec<Turn>,
    remarks: Vec<Remark>,
    state: State,
}

enum State {
    /// The side to move is asked. `uncalled` is its opponent's last move, if that was illegal.
    Playing {
        uncalled: Option<Offence>,
    },
    /// The first player failed before its first move, and the second must earn the win.
    Walkover {
        fault: Box<Fault>,
    },
    /// The last mover's opponent is shown that move, and is remarked on unless it replies as expected.
    LastWord {
        verdict: Verdict,
        side: Side,
        expected: Reply,
    },
    Over(Verdict),
}

impl Judge {
    pub fn new(rules: Rules, clocks: Clocks) -> Judge {
        let position = rules.start();
        let state = State::Playing { uncalled: None };
        Judge {
            rules,
            clocks,
            position,
            opening_length: 0,
            turns: Vec::new(),
            remarks: Vec::new(),
            state,
        }
    }

    /// Starts after an opening: an even number of legal moves that do not end the game.
    pub fn with_opening(rules: Rules, clocks: Clocks, opening: &[Move]) -> Result<Judge, String> {
        let mut judge = Judge::new(rules, clocks);
        for &played in opening {
            judge.position.play(played).map_err(|because| {
                format!("the opening's {played} is illegal because {because}")
            })?;
            judge.opening_length += 1;
        }
        if judge.position.to_move() != Side::First || judge.position.ending().is_some() {
            return Err("an opening must leave the first player to move".to_owned());
        }
        Ok(judge)
    }

    /// The next question, until there is a verdict.
    pub fn prompt(&self) -> Option<Prompt> {
        let question = self.question();
        let (side, limit, is_last_word) = match self.state {
            State::Playing { .. } => (self.position.to_move(), self.clocks.move_limit(), false),
            State::Walkover { .. } => (Side::Second, self.clocks.move_limit(), false),
            State::LastWord { side, .. } => (side, self.clocks.last_word_limit(), true),
            State::Over(_) => return None,
        };
        Some(Prompt {
            side,
            question,
            limit,
            is_last_word,
        })
    }

    /// Takes the answer to the current [`prompt`](Judge::prompt). After the verdict it does nothing.
    pub fn hear(&mut self, answer: &Answer, time: Duration) {
        let Some(prompt) = self.prompt() else { return };
        let answer = match answer {
            Answer::Reply(_) if time > prompt.limit => Fault::TimedOut { near_miss: None }.into(),
            answer => answer.clone(),
        };
        self.state = match std::mem::replace(&mut self.state, State::Playing { uncalled: None }) {
            State::Playing { uncalled: None } => self.hear_turn(prompt.side, answer, time),
            State::Playing {
                uncalled: Some(offence),
            } => self.hear_after_offence(offence, answer, time),
            State::Walkover { fault } => self.hear_walkover(fault, answer, time),
            State::LastWord {
                verdict,
                side,
                expected,
            } => self.hear_last_word(verdict, side, expected, &answer),
            over @ State::Over(_) => over,
        };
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

    /// The true board, with the last move marked, as illegal if it was.
    pub fn picture(&self) -> Picture {
        let mut picture = self.position.picture();
        if let Some(turn) = self.turns.last().filter(|turn| !turn.is_legal) {
            picture.marks.clear();
            picture.mark(turn.played.squares(), Mark::Illegal);
        }
        picture
    }

    fn question(&self) -> Question {
        self.turns
            .last()
            .map_or(Question::Begin, |turn| Question::After(turn.played))
    }

    fn turns_passed(&self) -> u32 {
        self.opening_length + self.turns.len() as u32
    }

    fn hear_turn(&mut self, side: Side, answer: Answer, time: Duration) -> State {
        let cause = match answer {
            Answer::Reply(Reply::Move { played, claims_win }) => {
                return self.hear_move(side, played, claims_win, time);
            }
            Answer::Reply(Reply::Loss) => Cause::Resigned { side },
            Answer::Reply(Reply::Forfeit) => Cause::false_forfeit(side, self.question()),
            Answer::Fault(fault) if self.turns.is_empty() => return State::Walkover { fault },
            Answer::Fault(fault) => Cause::Fault { side, fault },
        };
        State::Over(self.decide(cause, self.turns_passed() + 1))
    }

    fn hear_after_offence(&mut self, offence: Offence, answer: Answer, time: Duration) -> State {
        let side = offence.side.other();
        let detection = match &answer {
            Answer::Reply(Reply::Forfeit) => Detection::Called,
            // It never saw the illegal move, so that is not what broke it.
            never_started if is_no_start(never_started) => {
                return self.hear_turn(side, answer, time);
            }
            Answer::Reply(Reply::Move { .. }) => {
                self.remark(side, Lapse::MissedIllegalMove);
                return self.hear_turn(side, answer, time);
            }
            Answer::Reply(Reply::Loss) | Answer::Fault(_) => {
                self.remark(side, Lapse::MissedIllegalMove);
                Detection::BrokeOpponent
            }
        };
        State::Over(self.decide(
            Cause::IllegalMove { offence, detection },
            self.turns_passed(),
        ))
    }

    fn hear_move(&mut self, side: Side, played: Move, claims_win: bool, time: Duration) -> State {
        if let Err(because) = self.play(side, played, time) {
            return self.hear_illegal_move(
                Offence {
                    side,
                    played,
                    because,
                },
                claims_win,
            );
        }
        let ending = self.position.ending();
        let has_won = ending
            .as_ref()
            .is_some_and(|ending| ending.winner == Some(side));
        if claims_win && !has_won {
            return State::Over(self.decide(Cause::FalseWin { side, played }, self.turns_passed()));
        }
        if has_won && !claims_win {
            self.remark(side, Lapse::UnclaimedWin);
        }
        match ending.map(|ending| self.decide_on_the_board(Cause::Board(ending))) {
            Some(verdict) if has_won => State::LastWord {
                verdict,
                side: side.other(),
                expected: Reply::Loss,
            },
            Some(verdict) => State::Over(verdict),
            None => self.play_on(None),
        }
    }

    fn hear_illegal_move(&mut self, offence: Offence, claims_win: bool) -> State {
        let game = self.rules.game();
        let has_shape = game.has_shape(offence.played);
        if has_shape && !claims_win && game.illegal_moves_must_be_called(&self.rules) {
            self.position.pass();
            return self.play_on(Some(offence));
        }
        let side = offence.side.other();
        let verdict = self.decide(
            Cause::IllegalMove {
                offence,
                detection: Detection::AtOnce,
            },
            self.turns_passed(),
        );
        if has_shape {
            State::LastWord {
                verdict,
                side,
                expected: Reply::Forfeit,
            }
        } else {
            State::Over(verdict)
        }
    }

    fn hear_walkover(&mut self, fault: Box<Fault>, answer: Answer, time: Duration) -> State {
        let turn = self.turns_passed() + 1;
        let (earned, second_fault) = match answer {
            Answer::Reply(Reply::Move { played, .. }) => {
                (self.play(Side::Second, played, time).is_ok(), None)
            }
            Answer::Reply(Reply::Loss | Reply::Forfeit) => (false, None),
            Answer::Fault(second_fault) => (false, Some(second_fault)),
        };
        State::Over(self.decide(
            Cause::Walkover {
                fault,
                second_fault,
                earned,
            },
            turn,
        ))
    }

    fn hear_last_word(
        &mut self,
        verdict: Verdict,
        side: Side,
        expected: Reply,
        answer: &Answer,
    ) -> State {
        if *answer != expected.into() && !is_no_start(answer) {
            self.remark(
                side,
                if expected == Reply::Loss {
                    Lapse::MissedLoss
                } else {
                    Lapse::MissedIllegalMove
                },
            );
        }
        State::Over(Verdict {
            remarks: self.remarks.clone(),
            ..verdict
        })
    }

    fn play(&mut self, side: Side, played: Move, time: Duration) -> Result<(), String> {
        let legality = self.position.play(played);
        self.turns.push(Turn {
            side,
            played,
            is_legal: legality.is_ok(),
            time,
        });
        legality
    }

    fn play_on(&self, uncalled: Option<Offence>) -> State {
        if self.turns_passed() >= self.rules.turn_limit() {
            State::Over(self.decide_on_the_board(Cause::TurnLimit))
        } else {
            State::Playing { uncalled }
        }
    }

    /// Only a game that ran its course is judged on the average, since a short one gives no chance to bring it down.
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
        let times = self
            .turns
            .iter()
            .filter(|turn| turn.side == side)
            .map(|turn| turn.time);
        let (moves, total) = (times.clone().count() as u32, times.sum::<Duration>());
        (total > self.clocks.average_limit() * moves)
            .then(|| total.as_micros().div_ceil(moves.into()) as u64)
    }

    fn decide(&self, cause: Cause, turn: u32) -> Verdict {
        Verdict {
            result: cause.outcome(),
            reason: cause.reason().to_owned(),
            cause,
            turn,
            remarks: self.remarks.clone(),
        }
    }

    fn remark(&mut self, side: Side, kind: Lapse) {
        let remark = Remark { side, kind };
        if !self.remarks.contains(&remark) {
            self.remarks.push(remark);
        }
    }
}

fn is_no_start(answer: &Answer) -> bool {
    matches!(answer, Answer::Fault(fault) if matches!(**fault, Fault::NeverStarted { .. }))
}
