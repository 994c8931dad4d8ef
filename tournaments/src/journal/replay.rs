//! Going through a recorded game one answer at a time, for all that verifies, prints or draws it.

use referee_protocols::{GameError, Judge, Prompt, Revision, Turn};

use super::{Exchange, Fixture};
use crate::roster::Settings;

pub struct Replay<'a> {
    judge: Judge,
    exchanges: std::slice::Iter<'a, Exchange>,
    opening_length: usize,
}

/// One answer, and what the judge made of it.
pub struct ReplayStep<'a> {
    pub exchange: &'a Exchange,
    /// The question that it answered. A sound record has no answer after the last question.
    pub prompt: Option<Prompt>,
    /// The move that it made, legal or not.
    pub turn: Option<Turn>,
    /// The number of that move, counting the opening's.
    pub number: usize,
}

impl<'a> Replay<'a> {
    /// The game need not be finished.
    pub fn new(
        fixture: &Fixture,
        exchanges: &'a [Exchange],
        settings: &Settings,
        revision: Revision,
    ) -> Result<Replay<'a>, GameError> {
        Ok(Replay {
            judge: fixture.judge(settings)?.under(revision),
            exchanges: exchanges.iter(),
            opening_length: fixture.opening.len(),
        })
    }

    /// Gives the judge the next answer, if there is one.
    pub fn step(&mut self) -> Result<Option<ReplayStep<'a>>, GameError> {
        let Some(exchange) = self.exchanges.next() else {
            return Ok(None);
        };
        let (prompt, turns) = (self.judge.prompt(), self.judge.turns().len());
        self.judge.hear(&exchange.answer, exchange.time())?;
        Ok(Some(ReplayStep {
            exchange,
            prompt,
            turn: self.judge.turns().get(turns).cloned(),
            number: self.opening_length + turns + 1,
        }))
    }

    /// The judge after the last step, with the board and any verdict.
    pub fn judge(&self) -> &Judge {
        &self.judge
    }
}

impl ReplayStep<'_> {
    /// Whether the result was settled before this answer.
    pub fn is_after_the_end(&self) -> bool {
        self.prompt
            .as_ref()
            .is_none_or(|prompt| prompt.is_last_word)
    }
}
