//! The named steps, and what can be found at each.

use referee_protocols::{Move, Side};
use serde::{Serialize, Serializer};

use crate::driver::Dialect;

/// In the order in which they are shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Step {
    Loads,
    MovesFirst,
    MovesSecond,
    PlaysLegally,
    ClaimsWin,
    ConcedesLoss,
    CallsOccupied,
    CallsOffBoard,
    KeepsTime,
    WithinLimits,
    LispRoutines,
    LispSuffixes,
}

/// A step's names.
pub(super) struct StepNames {
    /// In JSON.
    pub(super) id: &'static str,
    /// Above a column of the class's table.
    pub(super) heading: &'static str,
    pub(super) title: &'static str,
}

impl Step {
    /// Those that are reached by playing.
    pub(super) const PLAYED: [Step; 10] = [
        Step::Loads,
        Step::MovesFirst,
        Step::MovesSecond,
        Step::PlaysLegally,
        Step::ClaimsWin,
        Step::ConcedesLoss,
        Step::CallsOccupied,
        Step::CallsOffBoard,
        Step::KeepsTime,
        Step::WithinLimits,
    ];

    pub(super) fn first_move_as(side: Side) -> Step {
        if side == Side::First {
            Step::MovesFirst
        } else {
            Step::MovesSecond
        }
    }

    pub(super) fn names(self) -> StepNames {
        let (id, heading, title) = match self {
            Step::Loads => ("loads", "Loads", "Loads"),
            Step::MovesFirst => ("moves-first", "First", "Moves first"),
            Step::MovesSecond => ("moves-second", "Second", "Moves second"),
            Step::PlaysLegally => ("plays-legally", "Legal", "Plays legally"),
            Step::ClaimsWin => ("claims-win", "Win", "Claims its win"),
            Step::ConcedesLoss => ("concedes-loss", "Loss", "Concedes a loss"),
            Step::CallsOccupied => ("calls-occupied", "Occupied", "Calls an occupied move"),
            Step::CallsOffBoard => ("calls-off-board", "Off-board", "Calls an off-board move"),
            Step::KeepsTime => ("keeps-time", "Time", "Keeps time"),
            Step::WithinLimits => ("within-limits", "Limits", "Stays within limits"),
            Step::LispRoutines => ("lisp-routines", "Routines", "Has the five routines"),
            Step::LispSuffixes => ("lisp-suffixes", "Suffixes", "Suffixes its names"),
        };
        StepNames { id, heading, title }
    }

    fn hint(self) -> &'static str {
        match self {
            Step::Loads => {
                "Fix the error above, and hand in every file that the program needs. It must start with no arguments, \
                 and then wait for its first question."
            }
            Step::MovesFirst => {
                "The question `nil` means that you start. Answer with a legal move in the form `(row column nil)`, \
                 counting from 1."
            }
            Step::MovesSecond => {
                "The first question may be your opponent's move. Make it on your board, and answer with a legal move in \
                 the form `(row column nil)`, counting from 1."
            }
            Step::PlaysLegally => {
                "Make both players' moves on your board, and answer each legal move with a legal one. Replay these moves \
                 and compare your board with this one: row 1 is at the bottom, and the row comes first."
            }
            Step::ClaimsWin => {
                "After your own move, test whether you have won. End the reply with `win` if you have, and with `nil` if \
                 you have not."
            }
            Step::ConcedesLoss => {
                "After your opponent's move, and before you search, test whether it has won. Answer `loss` then, and only \
                 then."
            }
            Step::CallsOccupied => {
                "Before you make your opponent's move, test that it ends on an empty square, and answer `forfeit` if it \
                 does not."
            }
            Step::CallsOffBoard => {
                "Before you look a square up, test that its row and column are on the board, and answer `forfeit` if they \
                 are not."
            }
            Step::KeepsTime => {
                "Search less deeply, or watch the clock: REFEREE_MOVE_MS and REFEREE_AVERAGE_MS hold the limits, and \
                 REFEREE_TOTAL_MS any total for the game. Flush standard output after each reply."
            }
            Step::WithinLimits => {
                "Make your tables smaller, look for a recursion or a list that grows without end, and start few threads."
            }
            Step::LispRoutines => {
                "Define `main-`, `init-`, `rules-`, `display-board-` and `move-`, each with your suffix. `referee new \
                 lisp DIR` writes all five."
            }
            Step::LispSuffixes => {
                "End every function's and global's name with your suffix, so that none can clash with a classmate's."
            }
        }
    }

    /// For a step whose usual hint speaks of the line protocol, or of squares.
    pub(super) fn hint_for(self, dialect: Dialect, is_game_file: bool) -> Option<&'static str> {
        let is_move = matches!(
            self,
            Step::MovesFirst | Step::MovesSecond | Step::PlaysLegally
        );
        Some(match (dialect, self) {
            (Dialect::Agent { .. }, Step::Loads) => {
                "Fix the error above, and hand in every file that the program needs. Put code that is only for \
                 testing under `if __name__ == \"__main__\":`."
            }
            (Dialect::Agent { .. }, Step::KeepsTime) => {
                "Return within `seconds`. Or `yield` a move at once, and then each better one: the last that comes in \
                 time is played."
            }
            (Dialect::Agent { .. }, _) if is_move => {
                "`agent(game, seconds)` must return one of `game.moves()`, or yield such moves. You may be either \
                 player: `game.to_move()` says which."
            }
            (Dialect::Json, Step::KeepsTime) => {
                "Reply within the question's \"safe_ms\", and flush standard output after each reply."
            }
            (Dialect::Json, _) if is_move => {
                "Answer each line with `{\"move\": MOVE}` on a line of its own, where MOVE is one of the question's \
                 \"legal\"."
            }
            _ if is_move && is_game_file => {
                "A question is `nil`, your opponent's move, or a list of its moves. Answer with a legal move and a flag, \
                 such as `(3 4 nil)`. The protocol \"json\" lists the legal moves for you."
            }
            _ => return None,
        })
    }

    /// Whether it is about `win`, `loss` or `forfeit`.
    pub(super) fn is_claim(self) -> bool {
        (Step::ClaimsWin..=Step::CallsOffBoard).contains(&self)
    }

    pub(super) fn passed(self, detail: impl Into<String>) -> Finding {
        self.found(Status::Passed, detail.into())
    }

    pub(super) fn skipped(self, why: impl Into<String>) -> Finding {
        self.found(Status::Skipped, why.into())
    }

    pub(super) fn warned(self, detail: impl Into<String>) -> Finding {
        Finding {
            hint: Some(self.hint()),
            ..self.found(Status::Warning, detail.into())
        }
    }

    pub(super) fn failed(self, detail: impl Into<String>) -> Finding {
        Finding {
            hint: Some(self.hint()),
            ..self.found(Status::Failed, detail.into())
        }
    }

    fn found(self, status: Status, detail: String) -> Finding {
        Finding {
            step: self,
            status,
            detail,
            hint: None,
            game: None,
            fault: None,
        }
    }
}

impl Serialize for Step {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.names().id)
    }
}

/// Where games disagree about a step, the later of these stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Status {
    Skipped,
    Passed,
    Warning,
    Failed,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct Finding {
    pub(super) step: Step,
    pub(super) status: Status,
    /// Whole sentences, which a passed step may do without.
    pub(super) detail: String,
    #[serde(rename = "mend")]
    pub(super) hint: Option<&'static str>,
    pub(super) game: Option<Evidence>,
    /// The reason for which the engine gave no reply, if that is what was found.
    #[serde(skip)]
    pub(super) fault: Option<&'static str>,
}

impl Finding {
    pub(super) fn needs_attention(&self) -> bool {
        self.status >= Status::Warning
    }
}

/// The game in which something went wrong, so that the student can make it happen again.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Evidence {
    pub(super) side: Side,
    #[serde(skip)]
    pub(super) piece: Option<String>,
    /// Its `REFEREE_SEED`.
    pub(super) seed: u32,
    /// Both sides'.
    pub(super) moves: Vec<Move>,
    pub(super) board: String,
    /// The last lines that the engine printed, apart from replies.
    pub(super) output: Vec<String>,
}

/// All that was found out about one engine.
#[derive(Clone, Debug)]
pub(crate) struct Assessment {
    pub(super) name: String,
    pub(super) runtime: Option<String>,
    /// How it was built and started, in words that follow "it was".
    pub(super) description: Option<String>,
    /// One for each step that applies to it, in order.
    pub(super) findings: Vec<Finding>,
    pub(super) has_moved: bool,
    pub(super) was_broken_off: bool,
}

impl Assessment {
    pub(super) fn count(&self, status: Status) -> usize {
        self.findings
            .iter()
            .filter(|finding| finding.status == status)
            .count()
    }

    /// Adds a sentence, which changes no status.
    pub(super) fn note_at_loading(&mut self, sentence: &str) {
        if let Some(finding) = self
            .findings
            .iter_mut()
            .find(|found| found.step == Step::Loads)
        {
            finding.detail = format!("{} {sentence}", finding.detail)
                .trim_start()
                .to_owned();
        }
    }

    pub(crate) fn has_passed(&self) -> bool {
        self.count(Status::Failed) == 0
    }

    /// Nothing failed, but the budget or a lack of memory kept every move from being seen.
    pub(crate) fn is_unproven(&self) -> bool {
        self.has_passed() && !self.has_moved
    }

    /// It played, and cut no game short, so it is not to blame for any step that was skipped.
    pub(super) fn played_on(&self) -> bool {
        self.has_moved && !self.was_broken_off
    }
}
