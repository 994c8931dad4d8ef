//! An engine that only chooses moves. The referee keeps a board for it, and makes its claims.

use std::time::Duration;

use referee_engines::search::Clock;
use referee_protocols::{
    Answer, Clocks, GameError, Move, PlayError, Position, Prompt, ProtocolClient, Reply,
};

use super::{Asking, Codec, Heard, Style};

/// What such an engine is asked, and how it replies.
pub(super) trait Format {
    fn question(&mut self, turn: &Turn<'_>) -> String;

    /// A move claims no win.
    fn hear(&mut self, line: &[u8]) -> Heard;

    /// Fails if the answer is the game's fault, and not the engine's.
    fn rule_out_the_game(&self, _answer: &Answer, _at: &dyn Position) -> Result<(), GameError> {
        Ok(())
    }

    fn style(&self) -> Style {
        Style::Other
    }
}

/// All that an engine may be told about the move that it is to make.
pub(super) struct Turn<'a> {
    pub(super) position: &'a dyn Position,
    /// Every turn from the start. One that an illegal move has lost is `None`.
    pub(super) history: &'a [Option<Move>],
    pub(super) prompt: &'a Prompt,
    /// What the move can take, with a margin, and leave enough for later ones.
    pub(super) safe_time: Duration,
}

pub(super) struct MovesOnly<F> {
    format: F,
    client: ProtocolClient,
    history: Vec<Option<Move>>,
    clock: Clock,
    has_been_asked: bool,
    /// The reply that the rules dictate, while the engine is asked only to show that it starts.
    withheld: Option<Reply>,
}

impl<F: Format> MovesOnly<F> {
    pub(super) fn new(
        format: F,
        start: &dyn Position,
        clocks: &Clocks,
        opening: Vec<Move>,
    ) -> Result<MovesOnly<F>, PlayError> {
        let mut client = ProtocolClient::new(start.duplicate());
        client.open(&opening)?;
        Ok(MovesOnly {
            format,
            client,
            history: opening.into_iter().map(Some).collect(),
            clock: Clock::new(clocks),
            has_been_asked: false,
            withheld: None,
        })
    }
}

impl<F: Format> Codec for MovesOnly<F> {
    fn ask(&mut self, prompt: &Prompt) -> Result<Asking, GameError> {
        let is_first = !std::mem::replace(&mut self.has_been_asked, true);
        let before = is_first.then(|| self.client.position().duplicate());
        let position = match (self.client.hear(&prompt.question)?, &before) {
            (Some(reply), None) => return Ok(Asking::Speak(reply)),
            // An engine that cannot start must not win by a claim that was made for it.
            (Some(reply), Some(before)) => {
                self.withheld = Some(reply);
                before.as_ref()
            }
            (None, _) => {
                let moves = prompt.question.moves().iter().cloned();
                self.history.extend(moves.map(Some));
                self.client.position()
            }
        };
        let safe_time = match self.withheld {
            Some(_) => Duration::ZERO,
            None => self.clock.allowed_within(prompt.limit),
        };
        Ok(Asking::Write(self.format.question(&Turn {
            position,
            history: &self.history,
            prompt,
            safe_time,
        })))
    }

    fn hear(&mut self, line: &[u8]) -> Heard {
        self.format.hear(line)
    }

    fn complete(&mut self, answer: Answer, time: Duration) -> Result<Answer, GameError> {
        self.clock.charge(time);
        let has_started = !matches!(&answer, Answer::Fault(fault) if fault.is_no_start());
        if let Some(reply) = self.withheld.take().filter(|_| has_started) {
            return Ok(reply.into());
        }
        let position = self.client.position();
        self.format.rule_out_the_game(&answer, position)?;
        let Answer::Reply(Reply::Move { played, .. }) = answer else {
            return Ok(answer);
        };
        let is_legal = position.legal_moves().contains(&played);
        self.history.push(is_legal.then(|| played.clone()));
        Ok(self.client.play(played)?.into())
    }

    fn style(&self) -> Style {
        self.format.style()
    }
}
