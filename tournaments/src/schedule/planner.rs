//! Goes through the stages in order, asking each one's format for rounds until one is not known
//! yet.

use std::mem::discriminant;

use super::game_list::GameList;
use super::{GameView, Tournament};
use crate::formats::{
    Field, GroupMatches, LineUp, NextRound, Round, RoundId, StageState, StageTable, System,
    Warning, estimate,
};
use crate::journal::History;
use crate::roster::Roster;

pub(super) struct Planner<'h, 'k> {
    history: &'h History,
    roster: &'h Roster,
    field: Field<'h>,
    regroup: bool,
    /// Once a line-up is made again, the later ones in the history no longer apply.
    has_regrouped: bool,
    games: GameList<'h, 'k>,
    new_line_ups: Vec<LineUp>,
    later_games: usize,
    warnings: Vec<Warning>,
}

impl<'h, 'k> Planner<'h, 'k> {
    pub(super) fn new(
        history: &'h History,
        roster: &'h Roster,
        regroup: bool,
        keep: &'k mut dyn FnMut(GameView<'h>),
    ) -> Planner<'h, 'k> {
        Planner {
            history,
            roster,
            field: roster.field(),
            regroup,
            has_regrouped: false,
            games: GameList::new(history, roster, keep),
            new_line_ups: Vec::new(),
            later_games: 0,
            warnings: Vec::new(),
        }
    }

    /// All but the games, which have gone to `keep`.
    pub(super) fn plan(mut self) -> Tournament<'h> {
        let mut stages: Vec<StageTable> = Vec::new();
        while stages.len() < self.roster.stages.len() {
            let Some(table) = self.plan_stage(&stages) else {
                break;
            };
            stages.push(table);
        }
        let unplanned = &self.roster.stages[stages.len()..];
        Tournament {
            roster: self.roster,
            never_moved: self.games.never_moved(),
            games: Vec::new(),
            new_line_ups: self.new_line_ups,
            later_games: self.later_games + estimate::games(&self.field, stages.last(), unplanned),
            warnings: self.warnings.iter().map(Warning::to_string).collect(),
            is_complete: stages.iter().all(|table| table.complete),
            stages,
        }
    }

    /// The table of the stage that follows `before`, unless it has no line-up yet.
    fn plan_stage(&mut self, before: &[StageTable]) -> Option<StageTable> {
        let stage = &self.roster.stages[before.len()];
        let system = stage.format.system();
        // Who goes on is known only when every earlier stage is finished.
        let entrants = before.iter().all(|table| table.complete).then(|| {
            (self.field).entrants(stage, before.last(), |player| system.is_exempt(player))
        });
        let mut state = StageState {
            seed: self.roster.seed,
            scoring: self.roster.scoring,
            field: self.field.clone(),
            earlier_stages: &self.roster.stages[..before.len()],
            stage,
            entrants,
            rounds: Vec::new(),
            never_moved: self.games.never_moved(),
        };
        let has_all_rounds = self.plan_rounds(&*system, &mut state);
        if state.rounds.is_empty() {
            return None;
        }
        state.never_moved = self.games.never_moved();
        self.warnings.extend(system.warnings(&state));
        self.later_games += system.unpaired_matches(&state) * stage.games as usize;
        Some(StageTable {
            stage: state.number(),
            format: stage.format,
            complete: has_all_rounds && state.are_matches_over(),
            groups: system.rank(&state),
            bracket: system.bracket(&state),
        })
    }

    /// Adds the rounds that are known, and says whether they are all that the stage will have.
    fn plan_rounds(&mut self, system: &dyn System, state: &mut StageState<'h>) -> bool {
        loop {
            let id = RoundId {
                stage: state.number(),
                round: system.round_number(state),
            };
            let recorded = self.recorded(id);
            let mut settle = |wanted| self.settle(system, state, id, wanted);
            let line_up = match system.next_round(state, recorded) {
                NextRound::Finished => return true,
                NextRound::Implied(line_up) => line_up,
                NextRound::Ready(wanted) => match settle(Some(wanted)) {
                    Some(line_up) => line_up,
                    None => return false,
                },
                NextRound::Waiting { matches } => match settle(None) {
                    Some(line_up) => line_up,
                    None => {
                        self.later_games += matches * state.stage.games as usize;
                        return false;
                    }
                },
                NextRound::Impossible => match settle(None) {
                    Some(line_up) => line_up,
                    None => {
                        let (stage, rounds) = (id.stage, state.rounds.len() as u32);
                        self.warnings.push(Warning::EndedEarly { stage, rounds });
                        return true;
                    }
                },
            };
            let round = self.add_round(system, state, line_up);
            state.rounds.push(round);
        }
    }

    fn add_round(
        &mut self,
        system: &dyn System,
        state: &StageState<'h>,
        line_up: LineUp,
    ) -> Round<'h> {
        let rule = system.match_rule(state.stage);
        let mut groups = Vec::new();
        for (name, members) in line_up.present(&self.field) {
            let matches = system.matches(state, &line_up, &members, &mut |pair, round, group| {
                let id = RoundId {
                    stage: line_up.stage,
                    round: round.or(line_up.round),
                };
                (self.games).add_match(id, group.or(name.as_deref()), pair, &*rule)
            });
            groups.push(GroupMatches {
                matches,
                name,
                members,
            });
        }
        Round { line_up, groups }
    }

    /// The journal's line-up for a round, if it still applies.
    fn recorded(&self, id: RoundId) -> Option<&'h LineUp> {
        let format = &self.roster.stages[id.stage as usize - 1].format;
        self.history
            .line_up(id.stage, id.round)
            .filter(|line_up| discriminant(&line_up.format) == discriminant(format))
            .filter(|_| !self.has_regrouped)
    }

    /// Chooses between the recorded line-up and the one that is `wanted`, where either is known.
    fn settle(
        &mut self,
        system: &dyn System,
        state: &StageState,
        id: RoundId,
        wanted: Option<LineUp>,
    ) -> Option<LineUp> {
        let recorded = self.recorded(id);
        let amended = recorded.map(|line_up| system.amend(state, line_up.clone()));
        let mut is_regrouped = false;
        let line_up = match (amended, wanted) {
            (None, wanted) => system.amend(state, wanted?),
            // Its games may be about to stop counting, so they wait.
            (Some(_), None) if self.regroup => return None,
            (Some(amended), None) => amended,
            (Some(amended), Some(wanted)) => {
                let changes = amended.reseatings(&wanted, &self.field);
                is_regrouped = self.regroup && !changes.is_empty();
                if is_regrouped {
                    self.warnings.push(Warning::Regrouped {
                        line_up: id,
                        changes,
                    });
                    system.amend(state, wanted)
                } else {
                    // Later line-ups follow from this one, so only the first change is reported.
                    let is_outdated = |warning: &_| matches!(warning, Warning::Outdated { .. });
                    if !changes.is_empty() && !self.warnings.iter().any(is_outdated) {
                        self.warnings.push(Warning::Outdated {
                            line_up: id,
                            changes,
                        });
                    }
                    amended
                }
            }
        };
        self.has_regrouped |= is_regrouped;
        if recorded != Some(&line_up) {
            // An amendment to a regrouped line-up is not itself a regrouping.
            self.new_line_ups.push(LineUp {
                regrouped: is_regrouped,
                ..line_up.clone()
            });
        }
        Some(line_up)
    }
}
