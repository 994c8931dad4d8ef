//! The engine's half of the protocol: keeping its own board, and knowing when to say `win`, `loss` and `forfeit`.

use crate::{Move, Position, Question, Reply, Rules};

/// Speaks the protocol correctly for a player that only chooses moves.
pub struct ProtocolClient {
    position: Box<dyn Position>,
}

impl ProtocolClient {
    pub fn new(rules: &Rules) -> ProtocolClient {
        ProtocolClient {
            position: rules.start(),
        }
    }

    pub fn position(&self) -> &dyn Position {
        self.position.as_ref()
    }

    /// Plays an opening's moves, or says why one is illegal.
    pub fn open(&mut self, opening: &[Move]) -> Result<(), String> {
        opening
            .iter()
            .try_for_each(|&played| self.position.play(played))
    }

    /// Takes a question, and gives the reply if the rules dictate it. Otherwise the player must choose a move.
    pub fn hear(&mut self, question: Question) -> Option<Reply> {
        if let Question::After(played) = question
            && self.position.play(played).is_err()
        {
            self.position.pass();
            return Some(Reply::Forfeit);
        }
        self.position.ending().map(|_| Reply::Loss)
    }

    /// Plays the player's own move, and flags it. An illegal one passes the turn, as it does on the true board.
    pub fn play(&mut self, played: Move) -> Reply {
        let side = self.position.to_move();
        if self.position.play(played).is_err() {
            self.position.pass();
        }
        let claims_win = self
            .position
            .ending()
            .is_some_and(|ending| ending.winner == Some(side));
        Reply::Move { played, claims_win }
    }
}
