//! `master` for the analysis of a finished game, which wants a score even where the move is plain.

use std::cmp::Reverse;

use super::{Choice, Expert, MAX_PLIES, Master, PROVEN, SOLVER_SHARE, static_score};
use crate::search::Deadline;

impl<N: Expert> Master<N> {
    /// The best of `moves` and its score, unless there are none. A proven loss means that all lose.
    pub(crate) fn examine(
        &mut self,
        root: &N,
        moves: &[N::Move],
        deadline: &mut Deadline,
    ) -> Option<Choice<N::Move>> {
        let mut choices: Vec<_> = (moves.iter())
            .map(|&played| Choice {
                played,
                score: -static_score(&root.after(played)),
            })
            .collect();
        choices.sort_by_key(|choice| Reverse(choice.score));
        self.search.start_turn(deadline.clone());
        for plies in 1..=MAX_PLIES {
            let nodes_before = self.search.deadline.nodes();
            if is_proven(&mut choices) || self.deepen(root, &mut choices, plies).is_err() {
                break;
            }
            if root.may_end_within(plies) && !is_proven(&mut choices) {
                let nodes = self.search.deadline.nodes() - nodes_before;
                self.search
                    .solve_choices(root, &mut choices, SOLVER_SHARE * nodes);
            }
        }
        *deadline = self.search.deadline.clone();
        is_proven(&mut choices);
        choices.first().copied()
    }
}

/// Drops the choices that lose, unless all do, and says whether the first one's score is certain.
fn is_proven<M>(choices: &mut Vec<Choice<M>>) -> bool {
    if choices.iter().all(|choice| choice.score <= -PROVEN) {
        return true;
    }
    choices.retain(|choice| choice.score > -PROVEN);
    choices[0].score >= PROVEN
}
