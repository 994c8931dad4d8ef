//! What every format provides. The defaults are those of a round robin in each group.

use super::field::{Field, Player};
use super::knockout::Bracket;
use super::line_up::LineUp;
use super::matches::{FixedLength, Match, MatchRule};
use super::ranking::Ranking;
use super::stage::Stage;
use super::state::StageState;
use super::table::GroupTable;
use super::warning::Warning;

/// A format's system of pairing and ranking.
pub(crate) trait System {
    /// Says why the format cannot be played by this field, or as the first stage.
    fn check(&self, _field: &Field, _is_first: bool) -> Result<(), &'static str> {
        Ok(())
    }

    /// The size of the stage before it has a line-up.
    fn estimate(&self, stage: &Stage, entry: &ExpectedEntry) -> Estimate;

    /// Whether this engine enters the stage whatever its place in the one before.
    fn is_exempt(&self, _player: Player) -> bool {
        false
    }

    /// The number of the next round, if the format has rounds.
    fn round_number(&self, _state: &StageState) -> Option<u32> {
        None
    }

    /// The round that today's roster and results give. `recorded` is the journal's line-up for it,
    /// which the caller prefers if the two differ.
    fn next_round(&self, state: &StageState, recorded: Option<&LineUp>) -> NextRound;

    /// Brings a line-up up to date with the roster, as for a late entrant, without moving anyone.
    fn amend(&self, _state: &StageState, line_up: LineUp) -> LineUp {
        line_up
    }

    /// Who meets whom among the `members` of one group of `line_up`.
    fn pairs<'a>(
        &self,
        _state: &StageState,
        _line_up: &LineUp,
        members: &[&'a str],
    ) -> Vec<[&'a str; 2]> {
        all_pairs(members).collect()
    }

    /// The matches of one group, each made by `add`. Only a format whose pairs depend on each
    /// other's results needs more than [`pairs`](System::pairs).
    fn matches<'a>(
        &self,
        state: &StageState<'a>,
        line_up: &LineUp,
        members: &[&'a str],
        add: &mut AddMatch<'_, 'a>,
    ) -> Vec<Match<'a>> {
        let pairs = self.pairs(state, line_up, members).into_iter();
        pairs.map(|pair| add(pair, None, None)).collect()
    }

    /// How many more matches its line-ups will have, once results show who plays them.
    fn unpaired_matches(&self, _state: &StageState) -> usize {
        0
    }

    fn bracket(&self, _state: &StageState) -> Option<Bracket> {
        None
    }

    fn match_rule(&self, stage: &Stage) -> Box<dyn MatchRule> {
        Box::new(FixedLength(stage.games))
    }

    fn rank(&self, state: &StageState) -> Vec<GroupTable> {
        Ranking::default().each_group(state)
    }

    fn warnings(&self, state: &StageState) -> Vec<Warning> {
        let alone = state.groups().filter_map(|group| match group.members[..] {
            [engine] => Some(Warning::Alone {
                engine: engine.to_owned(),
                stage: state.number(),
                group: state.stage.format.group_title(group.name.as_ref()?),
            }),
            _ => None,
        });
        alone.collect()
    }
}

/// Makes the match between two engines, with its results so far. It may be given a round's number
/// and name, which stand in for the line-up's round and group.
pub(crate) type AddMatch<'f, 'a> =
    dyn FnMut([&'a str; 2], Option<u32>, Option<&str>) -> Match<'a> + 'f;

pub(crate) enum NextRound {
    /// To be recorded in the journal, since it rests on results or on chance.
    Ready(LineUp),
    /// It follows from the roster alone, so the journal needs no copy.
    Implied(LineUp),
    /// It depends on results to come. The rounds from this one on will have about `matches`.
    Waiting {
        matches: usize,
    },
    /// The stage should have another round, but there is no way to pair it.
    Impossible,
    Finished,
}

/// Who is expected to enter a stage.
pub(crate) struct ExpectedEntry {
    /// Each entrant's place in the stage before, best first.
    pub(super) places: Vec<u32>,
    /// The engines in the stage before, whether or not they go on.
    pub(super) candidates: usize,
    pub(super) baselines: usize,
}

pub(crate) struct Estimate {
    pub(super) matches: usize,
    pub(super) group_sizes: Vec<usize>,
}

impl NextRound {
    /// For a format that has one round, whose `line_up` is known once the entrants are.
    pub(super) fn only(state: &StageState, line_up: impl FnOnce() -> Option<LineUp>) -> NextRound {
        if !state.rounds.is_empty() {
            return NextRound::Finished;
        }
        line_up().map_or(NextRound::Waiting { matches: 0 }, NextRound::Ready)
    }

    /// Leaves the line-up out of the journal if `is_implied`.
    pub(super) fn implied_if(self, is_implied: bool) -> NextRound {
        match self {
            NextRound::Ready(line_up) if is_implied => NextRound::Implied(line_up),
            other => other,
        }
    }
}

impl Estimate {
    pub(super) fn round_robins(group_sizes: Vec<usize>) -> Estimate {
        let matches = |&size: &usize| size * size.saturating_sub(1) / 2;
        Estimate {
            matches: group_sizes.iter().map(matches).sum(),
            group_sizes,
        }
    }
}

pub(super) fn all_pairs<'a>(members: &[&'a str]) -> impl Iterator<Item = [&'a str; 2]> {
    (1..)
        .zip(members)
        .flat_map(|(next, &one)| members[next..].iter().map(move |&other| [one, other]))
}
