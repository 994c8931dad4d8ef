//! Each kind of fault in plain words, with what usually mends it.

pub(super) struct Kind {
    /// As verdicts give it.
    pub(super) reason: &'static str,
    pub(super) title: &'static str,
    pub(super) mend: &'static str,
}

/// The gravest first.
pub(super) const KINDS: [Kind; 7] = [
    Kind {
        reason: "no-start",
        title: "Never started",
        mend: "The program must build, load and read its first question. `referee check` shows where it stops.",
    },
    Kind {
        reason: "crash",
        title: "Crashed",
        mend: "Answer every question until the input ends. The replay has the position, and the log often the error.",
    },
    Kind {
        reason: "move-time",
        title: "Out of time",
        mend: "Watch the clock while searching, and print each reply on a line of its own, flushed at once.",
    },
    Kind {
        reason: "average-time",
        title: "Too slow on average",
        mend: "Search less deeply, or answer easy moves at once to save time for the hard ones.",
    },
    Kind {
        reason: "illegal-move",
        title: "Illegal move",
        mend: "Put both players' moves on the program's own board. Row 1 is at the bottom, and counting starts at 1.",
    },
    Kind {
        reason: "false-claim",
        title: "False claim",
        mend: "Say `win` only with a move that wins, and `forfeit` only after an illegal move.",
    },
    Kind {
        reason: "resources",
        title: "Over a limit",
        mend: "Keep tables, processes and files within the limits, and do nothing while the opponent thinks.",
    },
];
