//! The engine's half of the protocol: keeping its own board, and knowing when to say `win`, `loss`
//! and `forfeit`.

use crate::{GameError, Move, PlayError, Position, Question, Reply};

/// Speaks the protocol correctly for a player that only chooses moves.
pub struct ProtocolClient {
    position: Box<dyn Position>,
}

impl ProtocolClient {
    pub fn new(start: Box<dyn Position>) -> ProtocolClient {
        ProtocolClient { position: start }
    }

    pub fn position(&self) -> &dyn Position {
        self.position.as_ref()
    }

    pub fn open(&mut self, opening: &[Move]) -> Result<(), PlayError> {
        opening
            .iter()
            .try_for_each(|played| self.position.play(played))
    }

    /// Takes a question, and gives the reply if the rules dictate it. Otherwise the player must
    /// choose a move.
    pub fn hear(&mut self, question: &Question) -> Result<Option<Reply>, GameError> {
        for played in question.moves() {
            if !self.play_or_pass(played)? {
                return Ok(Some(Reply::Forfeit));
            }
        }
        Ok(self.position.ending().map(|_| Reply::Loss))
    }

    /// Plays the player's own move, and flags it.
    pub fn play(&mut self, played: Move) -> Result<Reply, GameError> {
        let side = self.position.to_move();
        self.play_or_pass(&played)?;
        let claims_win = self
            .position
            .ending()
            .is_some_and(|ending| ending.winner == Some(side));
        Ok(Reply::Move { played, claims_win })
    }

    /// An illegal move passes the turn, as it does on the true board. Says whether it was legal.
    fn play_or_pass(&mut self, played: &Move) -> Result<bool, GameError> {
        let is_legal = self.position.try_move(played)?.is_none();
        if !is_legal {
            self.position.pass();
        }
        Ok(is_legal)
    }
}
