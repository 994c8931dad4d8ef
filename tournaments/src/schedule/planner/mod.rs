//! Goes through the stages in order, as far as their line-ups are known.

mod matches;
mod swiss_rounds;

use std::collections::HashMap;
use std::mem::discriminant;

use referee_text::escape::printable;

use super::entrants::Entrants;
use super::groups::{self, Dealer};
use super::{Tournament, estimate, line_ups, playing};
use crate::digest::Digest;
use crate::formats::{GroupTable, Ranker, StageTable};
use crate::journal::{Group, History, LineUp};
use crate::roster::{Format, Roster, Stage};

pub(super) struct Planner<'h> {
    history: &'h History,
    roster: &'h Roster,
    regroup: bool,
    /// Once a line-up is made again, none of the later ones in the history stands.
    has_regrouped: bool,
    settings: Digest,
    versions: HashMap<&'h str, Digest>,
    tournament: Tournament<'h>,
}

/// A stage of the roster, or one round of it if it is a Swiss.
#[derive(Clone, Copy)]
struct Step<'h> {
    stage: &'h Stage,
    number: u32,
    round: Option<u32>,
}

impl<'h> Planner<'h> {
    pub(super) fn new(history: &'h History, roster: &'h Roster, regroup: bool) -> Planner<'h> {
        Planner {
            history,
            roster,
            regroup,
            has_regrouped: false,
            settings: roster.settings.digest(),
            versions: playing(roster)
                .map(|engine| (engine.name.as_str(), engine.version()))
                .collect(),
            tournament: Tournament {
                roster,
                stages: Vec::new(),
                games: Vec::new(),
                new_line_ups: Vec::new(),
                later_games: 0,
                warnings: Vec::new(),
                is_complete: true,
            },
        }
    }

    pub(super) fn plan(mut self) -> Tournament<'h> {
        for (number, stage) in (1..).zip(&self.roster.stages) {
            let step = Step {
                stage,
                number,
                round: None,
            };
            // Who goes on is known only when all before is finished.
            let entrants = self
                .tournament
                .is_complete
                .then(|| Entrants::of(self.roster, stage, self.tournament.stages.last()));
            let table = match stage.format {
                Format::Swiss { rounds } => self.plan_swiss(step, rounds, entrants),
                _ => self.plan_groups(step, entrants),
            };
            let Some(table) = table else { break };
            self.tournament.is_complete &= table.complete;
            self.tournament.stages.push(table);
        }
        self.estimate_the_rest();
        self.tournament
    }

    /// Every format but Swiss: all of its games are known from the start.
    fn plan_groups(&mut self, step: Step<'h>, entrants: Option<Entrants>) -> Option<StageTable> {
        let standing = self.standing(step);
        let wanted = entrants
            .as_ref()
            .map(|entrants| self.wanted(step, step.stage.format, entrants, standing));
        let amended = standing.map(|standing| match &entrants {
            Some(entrants) => line_ups::with_late_entrants(
                standing,
                &self.wanted(step, standing.format, entrants, Some(standing)),
            ),
            None => standing.clone(),
        });
        let has_no_choice =
            step.number == 1 && matches!(step.stage.format, Format::RoundRobin | Format::Gauntlet);
        let line_up = if has_no_choice {
            wanted?
        } else {
            self.settle(step, amended, wanted)?
        };

        let first_game = self.tournament.games.len();
        let groups = line_ups::present(&line_up, self.roster);
        let tables = groups
            .into_iter()
            .map(|group| self.plan_group(step, group))
            .collect();
        Some(step.table(self.are_all_played(first_game), tables))
    }

    fn plan_group(&mut self, step: Step<'h>, group: Group) -> GroupTable {
        let first_game = self.tournament.games.len();
        self.add_matches(step, &group);
        if let ([alone], Some(name)) = (group.members.as_slice(), &group.name) {
            let title = step.stage.format.group_title(name);
            self.warn(format!(
                "{alone} is alone in {title} of stage {}, so it has no games there",
                step.number
            ));
        }
        let ranker = Ranker {
            roster: self.roster,
            stage: step.stage,
        };
        GroupTable {
            rows: ranker.rank(&group.members, &self.tournament.games[first_game..], &[]),
            name: group.name,
        }
    }

    /// The line-up that the roster and the results give today.
    fn wanted(
        &self,
        step: Step,
        format: Format,
        entrants: &Entrants,
        standing: Option<&LineUp>,
    ) -> LineUp {
        let groups = match format {
            Format::Groups { size } => {
                let earlier = standing.filter(|line_up| line_up.format == format);
                let dealer = Dealer {
                    roster: self.roster,
                    stage: step.number,
                    size,
                };
                dealer.deal(entrants, earlier.map_or(&[], |line_up| &line_up.groups))
            }
            Format::Divisions => groups::divisions(entrants),
            _ => vec![Group {
                name: None,
                members: entrants.names().map(str::to_owned).collect(),
            }],
        };
        step.line_up(groups, entrants.out.clone())
    }

    fn standing(&self, step: Step) -> Option<&'h LineUp> {
        let is_same_format =
            |line_up: &&LineUp| discriminant(&line_up.format) == discriminant(&step.stage.format);
        self.history
            .line_up(step.number, step.round)
            .filter(is_same_format)
            .filter(|_| !self.has_regrouped)
    }

    /// Chooses between the line-up that stands and the one that is wanted, where either is known.
    fn settle(
        &mut self,
        step: Step,
        standing: Option<LineUp>,
        wanted: Option<LineUp>,
    ) -> Option<LineUp> {
        let line_up = match (standing, wanted) {
            (None, wanted) => wanted?,
            // Its games may be about to stop counting, so they wait.
            (Some(_), None) if self.regroup => return None,
            (Some(standing), None) => standing,
            (Some(standing), Some(wanted)) => {
                match line_ups::moves(&standing, &wanted, self.roster) {
                    Some(moves) if self.regroup => {
                        self.warn(format!("--regroup moves, in {step}, {moves}"));
                        self.has_regrouped = true;
                        LineUp {
                            regrouped: true,
                            ..wanted
                        }
                    }
                    Some(moves) => {
                        self.warn_of_moves(step, &moves);
                        standing
                    }
                    None => standing,
                }
            }
        };
        if self.standing(step) == Some(&line_up) {
            return Some(line_up);
        }
        // An amendment to a regrouped line-up is not itself one.
        let regrouped = line_up.regrouped && self.has_regrouped;
        self.tournament.new_line_ups.push(LineUp {
            regrouped,
            ..line_up.clone()
        });
        Some(line_up)
    }

    /// Later line-ups follow from this one, so only the first that would change is worth telling.
    fn warn_of_moves(&mut self, step: Step, moves: &str) {
        const ADVICE: &str = "`referee run --regroup` would move";
        if !self
            .tournament
            .warnings
            .iter()
            .any(|warning| warning.contains(ADVICE))
        {
            self.warn(format!("the line-up of {step} stands, though it would not be drawn so today; {ADVICE} {moves}"));
        }
    }

    fn warn(&mut self, warning: String) {
        self.tournament
            .warnings
            .push(printable(&warning).into_owned());
    }

    fn are_all_played(&self, first_game: usize) -> bool {
        self.tournament.games[first_game..]
            .iter()
            .all(|game| game.result().is_some())
    }

    fn estimate_the_rest(&mut self) {
        let Some(last) = self.tournament.stages.last() else {
            return;
        };
        let (planned, rest) = self.roster.stages.split_at(self.tournament.stages.len());
        let sizes = last.groups.iter().map(|group| group.rows.len()).collect();
        let places = estimate::places_after(planned[planned.len() - 1].format, sizes);
        self.tournament.later_games += estimate::games_in(self.roster, rest, places);
    }
}

impl Step<'_> {
    fn line_up(self, groups: Vec<Group>, out: Vec<String>) -> LineUp {
        LineUp {
            stage: self.number,
            round: self.round,
            format: self.stage.format,
            groups,
            out,
            basis: None,
            regrouped: false,
        }
    }

    fn table(self, complete: bool, groups: Vec<GroupTable>) -> StageTable {
        StageTable {
            stage: self.number,
            format: self.stage.format,
            complete,
            groups,
        }
    }
}

impl std::fmt::Display for Step<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.round {
            Some(round) => write!(f, "round {round} of stage {}", self.number),
            None => write!(f, "stage {}", self.number),
        }
    }
}
