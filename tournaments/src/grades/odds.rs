//! What a difference in ratings predicts, in the model of the [ratings](crate::standings::ratings).

use crate::roster::Scoring;
use crate::standings::ratings::Fit;

/// In Elo points, except `draw_share`.
#[derive(Clone, Copy, Debug)]
pub struct Odds {
    pub first_move_advantage: f64,
    pub draw_margin: f64,
    /// What a draw is worth, where a loss is 0 and a win 1.
    pub draw_share: f64,
}

impl Odds {
    pub(super) fn of(fit: &Fit, scoring: &Scoring) -> Odds {
        Odds {
            first_move_advantage: fit.first_move_advantage(),
            draw_margin: fit.draw_margin(),
            draw_share: draw_share(scoring),
        }
    }

    /// The chances that the first player wins, and that it loses, when it is `lead` stronger.
    pub fn of_first(&self, lead: f64) -> (f64, f64) {
        let logistic = |elo: f64| 1.0 / (1.0 + 10f64.powf(-elo / 400.0));
        let lead = lead + self.first_move_advantage;
        (
            logistic(lead - self.draw_margin),
            logistic(-lead - self.draw_margin),
        )
    }

    /// The share of a match's points that goes to a player who is `lead` stronger.
    pub fn share(&self, lead: f64) -> f64 {
        let (win_as_first, loss_as_first) = self.of_first(lead);
        let (loss_as_second, win_as_second) = self.of_first(-lead);
        let win = (win_as_first + win_as_second) / 2.0;
        let loss = (loss_as_first + loss_as_second) / 2.0;
        win + (1.0 - win - loss) * self.draw_share
    }

    /// How much one more Elo point adds to [`share`](Odds::share).
    pub(super) fn slope(&self, lead: f64) -> f64 {
        self.share(lead + 0.5) - self.share(lead - 0.5)
    }
}

/// What a draw is worth, where a loss is 0 and a win 1.
pub(super) fn draw_share(scoring: &Scoring) -> f64 {
    (scoring.draw - scoring.loss) / (scoring.win - scoring.loss)
}
