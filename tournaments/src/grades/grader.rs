//! The three ways to grade, and the floor.

use std::collections::HashMap;

use referee_text::words::{count, counts};

use super::scorecard::{self, Scorecard, Scorecards};
use super::{Grade, listed};
use crate::formats::{Tally, round_points};
use crate::roster::{Engine, GradeBy, Grading, Scoring, Threshold};
use crate::schedule::Tournament;
use crate::standings::Standings;

const UNLIKE_OPPONENTS: &str = "grading by share of points is refused, because the students did not all meet the same \
    opponents: a weak program among weak ones would outscore a strong one among strong ones; write `by = \"rank\"` \
    under `[grading]`, and `referee run` the roster again, which replays nothing";

pub(super) struct Grader<'a> {
    by: GradeBy,
    grading: &'a Grading,
    scoring: &'a Scoring,
    cards: Scorecards<'a>,
    /// Each student's overall rank, in which the baselines are counted too.
    ranks: HashMap<String, u32>,
}

/// Points, and the sentence that accounts for them.
type Mark = (f64, String);

impl<'a> Grader<'a> {
    pub(super) fn new(
        tournament: &'a Tournament,
        standings: &Standings,
    ) -> Result<Grader<'a>, String> {
        let roster = tournament.roster;
        let cards = scorecard::of_students(tournament);
        let by = match (roster.grading.by, scorecard::have_same_opponents(&cards)) {
            (Some(GradeBy::Share), false) => return Err(UNLIKE_OPPONENTS.to_owned()),
            (Some(by), _) => by,
            (None, true) => GradeBy::Share,
            (None, false) => GradeBy::Rank,
        };
        let students = standings.entries.iter().filter(|entry| !entry.baseline);
        let ranks = students
            .map(|entry| (entry.name.clone(), entry.rank))
            .collect();
        Ok(Grader {
            by,
            grading: &roster.grading,
            scoring: &roster.scoring,
            cards,
            ranks,
        })
    }

    pub(super) fn grade(&self, engine: &Engine) -> Grade {
        let (points, explanation) = match self.cards.get(&*engine.name) {
            None if engine.excused => (None, "Excused.".to_owned()),
            None => (
                Some(0.0),
                format!(
                    "No program was handed in, which earns 0 of {}.",
                    self.grading.points
                ),
            ),
            Some(card) if card.total.games == 0 => (None, "No game has a result.".to_owned()),
            Some(card) => {
                let (points, explanation) = self.with_floor(self.mark(&engine.name, card), card);
                (Some(points), explanation)
            }
        };
        Grade {
            name: engine.name.clone(),
            ids: engine.ids.clone(),
            points,
            explanation,
        }
    }

    pub(super) fn warnings(&self) -> Vec<String> {
        let students = |noun: &str, is_meant: &dyn Fn(&Scorecard) -> bool| {
            listed(
                noun,
                self.cards
                    .iter()
                    .filter(|(_, card)| is_meant(card))
                    .map(|(&name, _)| name),
            )
        };
        let idle = students("student", &|card| card.total.games == 0);
        let unmet = self.baselines().into_iter().filter_map(|baseline| {
            let who = students("student", &|card| !card.fixtures.contains_key(baseline))?;
            Some(format!("{who} had no game against {baseline} to reach its thresholds in; add a `gauntlet` stage"))
        });
        unmet
            .chain(idle.map(|who| format!("there is no result, and so no grade, for {who}")))
            .collect()
    }

    fn mark(&self, name: &str, card: &Scorecard) -> Mark {
        let (points, reason) = match self.by {
            GradeBy::Share => {
                let share = scorecard::share(&card.total, self.scoring);
                (
                    share * self.grading.points,
                    format!("Took {}", self.tell_share(&card.total)),
                )
            }
            // A place above others that failed as well is no achievement.
            GradeBy::Rank if card.lost_all_by_faults() => {
                (0.0, "Lost every game by a fault".to_owned())
            }
            GradeBy::Rank => self.by_rank(name),
            GradeBy::Thresholds => self.by_thresholds(card),
        };
        let points = (round_points(points * 100.0).round() / 100.0).min(self.grading.points);
        (
            points,
            format!("{reason}, which earns {points} of {}.", self.grading.points),
        )
    }

    /// Full marks times the share of classmates placed lower, with those placed level counting half.
    fn by_rank(&self, name: &str) -> Mark {
        let rank = self.ranks.get(name).copied().unwrap_or(u32::MAX);
        let others = || {
            self.ranks
                .iter()
                .filter(|&(other, _)| other != name)
                .map(|(_, &rank)| rank)
        };
        let (above, level) = (
            others().filter(|&r| r < rank).count(),
            others().filter(|&r| r == rank).count(),
        );
        let classmates = others().count();
        let behind = (above as f64 + level as f64 / 2.0) / classmates.max(1) as f64;
        let place = match level {
            0 => format!("Took place {}", above + 1),
            _ => format!("Shared places {} to {}", above + 1, above + 1 + level),
        };
        (
            (1.0 - behind) * self.grading.points,
            format!("{place} among {}", count(classmates + 1, "student")),
        )
    }

    fn by_thresholds(&self, card: &Scorecard) -> Mark {
        let is_met = |step: &&Threshold| {
            card.against.get(&*step.against).is_some_and(|tally| {
                scorecard::share(tally, self.scoring) >= round_points(step.share)
            })
        };
        let best = self
            .grading
            .thresholds
            .iter()
            .filter(is_met)
            .max_by(|a, b| a.points.total_cmp(&b.points));
        let result = |baseline: &str| match card.against.get(baseline) {
            Some(tally) => format!("Against {baseline}, took {}.", self.tell_share(tally)),
            None => format!("Did not play {baseline}."),
        };
        let results = self
            .baselines()
            .into_iter()
            .map(result)
            .collect::<Vec<_>>()
            .join(" ");
        match best {
            Some(step) => (
                step.points,
                format!(
                    "{results} Reached {} against {}",
                    percent(step.share),
                    step.against
                ),
            ),
            None => (0.0, format!("{results} Reached no threshold")),
        }
    }

    fn with_floor(&self, (points, reason): Mark, card: &Scorecard) -> Mark {
        let faults = format!(
            "in {} ({})",
            count(card.faulty_games(), "game"),
            counts(&card.faults)
        );
        match (
            self.grading.floor.filter(|&floor| floor > points),
            card.faults.is_empty(),
        ) {
            (None, true) => (points, reason),
            (None, false) => (points, format!("{reason} It was at fault {faults}.")),
            (Some(floor), true) => (
                floor,
                format!("{reason} Raised to {floor} for playing legally."),
            ),
            (Some(floor), false) => (
                points,
                format!(
                    "{reason} The floor of {floor} does not apply, since it was at fault {faults}."
                ),
            ),
        }
    }

    /// The engines that the thresholds name, each once.
    fn baselines(&self) -> Vec<&'a str> {
        let mut names = Vec::new();
        for step in &self.grading.thresholds {
            if !names.contains(&&*step.against) {
                names.push(&*step.against);
            }
        }
        names
    }

    fn tell_share(&self, tally: &Tally) -> String {
        let Tally {
            wins,
            draws,
            losses,
            ..
        } = tally;
        let share = percent(scorecard::share(tally, self.scoring));
        format!("{share} of the points ({wins} won, {draws} drawn, {losses} lost)")
    }
}

/// Rounded down, so that a share which misses a threshold never reads as if it had reached it.
fn percent(share: f64) -> String {
    format!("{}%", round_points(share * 1000.0).floor() / 10.0)
}
