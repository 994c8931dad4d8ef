//! Each kind of fault in plain words, with what usually fixes it.

pub(super) struct Kind {
    /// As verdicts give it.
    pub(super) reason: &'static str,
    pub(super) title: &'static str,
    pub(super) hint: &'static str,
}

/// The most serious first.
pub(super) const KINDS: [Kind; 8] = [
    Kind {
        reason: "no-start",
        title: "Never started",
        hint: "The program must build, load and read its first question. `referee check` shows where it stops.",
    },
    Kind {
        reason: "crash",
        title: "Crashed",
        hint: "Answer every question until the input ends. The replay has the position, and the log often the error.",
    },
    Kind {
        reason: "move-time",
        title: "Out of time",
        hint: "Watch the clock while searching, and print each reply on a line of its own, flushed at once.",
    },
    Kind {
        reason: "total-time",
        title: "Out of time for the game",
        hint: "Keep count of the time used, and spend only a small part of what is left on each move.",
    },
    Kind {
        reason: "average-time",
        title: "Too slow on average",
        hint: "Search less deeply, or answer easy moves at once to save time for the hard ones.",
    },
    Kind {
        reason: "illegal-move",
        title: "Illegal move",
        hint: "Put both players' moves on the program's own board. Row 1 is at the bottom, and counting starts at 1.",
    },
    Kind {
        reason: "false-claim",
        title: "False claim",
        hint: "Say `win` only with a move that wins, and `forfeit` only after an illegal move.",
    },
    Kind {
        reason: "resources",
        title: "Over a limit",
        hint: "Keep tables, processes and files within the limits, and do nothing while the opponent thinks.",
    },
];

/// It counts as `no-start`, but the instructor may be the one to fix it.
pub(super) const UNSUPPORTED: Kind = Kind {
    reason: "no-start",
    title: "Needs something that the machine lacks",
    hint: "Install it or add the roster key. `referee run ROSTER --replay no-start` then plays these games again.",
};

/// Whatever the reasons, which are listed too.
pub(super) const NEVER_MOVED: Kind = Kind {
    reason: "",
    title: "Never made a legal move",
    hint: "Such a program ranks below every other, and has no rating. `referee check` shows what stops it.",
};

/// No fault, but in game after game it usually comes from a bug.
pub(super) const RESIGNING: Kind = Kind {
    reason: "resigned",
    title: "Resigns often",
    hint: "Say `loss` only when the opponent's move has won. In any other position it gives the game away.",
};
