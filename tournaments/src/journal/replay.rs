//! Going through a recorded game one answer at a time, for all that verifies, prints or draws it.

use referee_protocols::{Effects, GameError, Judge, Position, Prompt, Revision, Turn};

use super::{Exchange, Fixture};
use crate::roster::Settings;

pub struct Replay {
    judge: Judge,
    effects: Effects,
    exchanges: std::vec::IntoIter<Exchange>,
    opening_length: usize,
}

/// One answer, and what the judge made of it.
pub struct ReplayStep {
    pub exchange: Exchange,
    /// The question that it answered. A sound record has no answer after the last question.
    pub prompt: Option<Prompt>,
    /// The move that it made, legal or not.
    pub turn: Option<Turn>,
    /// The number of that move, counting the opening's.
    pub number: usize,
}

impl Replay {
    /// The game need not be finished. A game file is not run: the record stands in for it.
    pub fn new(
        fixture: &Fixture,
        exchanges: Vec<Exchange>,
        settings: &Settings,
        revision: Revision,
    ) -> Result<Replay, GameError> {
        let (start, effects) = settings.rules.recorded_start(&fixture.opening)?;
        let replay = Replay::from_position(start, fixture, exchanges, settings, revision)?;
        Ok(Replay { effects, ..replay })
    }

    /// Goes by the rules of `start`, whatever effects the record holds.
    pub fn from_position(
        start: Box<dyn Position>,
        fixture: &Fixture,
        exchanges: Vec<Exchange>,
        settings: &Settings,
        revision: Revision,
    ) -> Result<Replay, GameError> {
        Ok(Replay {
            judge: Judge::with_opening(start, settings.clocks, &fixture.opening)?.under(revision),
            effects: Effects::default(),
            exchanges: exchanges.into_iter(),
            opening_length: fixture.opening.len(),
        })
    }

    /// Gives the judge the next answer, if there is one.
    pub fn step(&mut self) -> Result<Option<ReplayStep>, GameError> {
        let Some(exchange) = self.exchanges.next() else {
            return Ok(None);
        };
        let (prompt, turns) = (self.judge.prompt(), self.judge.turns().len());
        self.effects.set(exchange.effect.as_deref().cloned());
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

impl ReplayStep {
    /// Whether the result was settled before this answer.
    pub fn is_after_the_end(&self) -> bool {
        self.prompt
            .as_ref()
            .is_none_or(|prompt| prompt.is_last_word)
    }
}
