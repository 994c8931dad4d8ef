//! What results earn: the four rules, and the floor.

use std::collections::{BTreeSet, HashMap};

use referee_text::words::{count, counts};

use super::expected::{ClassFit, Expectation};
use super::scorecard::{self, Scorecard, Scorecards};
use super::{Grade, GradingError, hundredths, listed, percent};
use crate::formats::{Tally, round_points};
use crate::roster::{Engine, GradeBy, Grading, Scoring, Threshold};
use crate::schedule::Tournament;
use crate::standings::Standings;

/// Opponents whose expected share is this close to the class's are called average.
const ABOUT_AVERAGE: f64 = 0.03;

pub(super) struct Grader<'a> {
    pub(super) by: GradeBy,
    grading: &'a Grading,
    scoring: &'a Scoring,
    cards: &'a Scorecards<'a>,
    fit: &'a ClassFit<'a>,
    /// By rank: each student's overall rank, in which the baselines are counted too.
    ranks: HashMap<String, u32>,
    /// By expected share: that of each engine that has moved.
    expectations: HashMap<&'a str, Expectation>,
}

/// Points, and the words that account for them.
type Mark = (f64, String);

impl<'a> Grader<'a> {
    pub(super) fn new(
        tournament: &'a Tournament,
        cards: &'a Scorecards<'a>,
        fit: &'a ClassFit<'a>,
    ) -> Result<Grader<'a>, GradingError> {
        let roster = tournament.roster;
        let by = match (roster.grading.by, scorecard::have_same_opponents(cards)) {
            (Some(GradeBy::Share), false) => return Err(GradingError::UnlikeOpponents),
            (Some(by), _) => by,
            (None, true) => GradeBy::Share,
            (None, false) => GradeBy::Rank,
        };
        let ranks = (by == GradeBy::Rank).then(|| {
            let entries = Standings::of(tournament).entries.into_iter();
            let students = entries.filter(|entry| !entry.baseline);
            students.map(|entry| (entry.name, entry.rank)).collect()
        });
        let expectations = (by == GradeBy::ExpectedShare).then(|| fit.expectations());
        Ok(Grader {
            by,
            grading: &roster.grading,
            scoring: &roster.scoring,
            cards,
            fit,
            ranks: ranks.unwrap_or_default(),
            expectations: expectations.unwrap_or_default(),
        })
    }

    /// The grade that its results earn.
    pub(super) fn grade(&self, engine: &Engine) -> Grade {
        let name = &*engine.name;
        let mark = match self.cards.get(name) {
            None if engine.excused => Err("Excused."),
            None => Ok(self.earning((0.0, "No program was handed in".to_owned()))),
            Some(card) if card.total.games == 0 => Err("No game has a result."),
            Some(card) => Ok(self.with_floor(self.mark(name, card), name, card)),
        };
        let points = mark.as_ref().ok().map(|&(points, _)| points);
        Grade {
            name: engine.name.clone(),
            ids: engine.ids.clone(),
            points,
            explanation: mark.map_or_else(str::to_owned, |(_, words)| words),
            interval: self.interval(name),
            earned: points,
        }
    }

    pub(super) fn warnings(&self) -> Vec<String> {
        let students = |is_meant: &dyn Fn(&Scorecard) -> bool| {
            let meant = scorecard::students(self.cards).filter(|(_, card)| is_meant(card));
            listed("student", meant.map(|(name, _)| name))
        };
        let idle = students(&|card| card.total.games == 0);
        let unmet = self.baselines().into_iter().filter_map(|baseline| {
            let who = students(&|card| card.games_with(baseline) == 0)?;
            Some(format!("{who} had no game against {baseline} to reach its thresholds in; add a `gauntlet` stage"))
        });
        unmet
            .chain(idle.map(|who| format!("there is no result, and so no grade, for {who}")))
            .collect()
    }

    fn mark(&self, name: &str, card: &Scorecard) -> Mark {
        let (points, mut words) = self.earning(match self.by {
            _ if card.never_moved => (
                0.0,
                format!("Made no legal move in {}", count(card.total.games, "game")),
            ),
            GradeBy::Share => (
                scorecard::share(&card.total, self.scoring) * self.grading.points,
                format!("Took {}", self.describe_share(&card.total)),
            ),
            GradeBy::ExpectedShare => self.by_expected_share(name, card),
            // A place above others that failed as well is no achievement.
            GradeBy::Rank if card.lost_all_by_faults() => {
                (0.0, "Lost every game by a fault".to_owned())
            }
            GradeBy::Rank => self.by_rank(name),
            GradeBy::Thresholds => self.by_thresholds(card),
        });
        if let Some([low, high]) = self.interval(name) {
            words += &format!(
                " With many more games it would very likely earn between {low} and {high} (a 95% interval)."
            );
        }
        (points, words)
    }

    /// Rounds the points, and ends the sentence with them.
    fn earning(&self, (points, reason): Mark) -> Mark {
        let full_marks = self.grading.points;
        let points = hundredths(points).min(full_marks);
        (
            points,
            format!("{reason}, which earns {points} of {full_marks}."),
        )
    }

    fn interval(&self, name: &str) -> Option<[f64; 2]> {
        let shares = self.expectations.get(name)?.interval;
        Some(shares.map(|share| hundredths(share * self.grading.points)))
    }

    fn by_expected_share(&self, name: &str, card: &Scorecard) -> Mark {
        let identical = self.fit.identical_to(name);
        let cards = || identical.iter().map(|name| &self.cards[name]);
        let mut record = format!("Took {}", self.describe_share(&card.total));
        if identical.len() > 1 {
            let mut total = Tally::default();
            cards().for_each(|card| total.add(&card.total));
            record += &format!(
                ". It is graded together with {}, and between them they took {}",
                count(identical.len() - 1, "identical program"),
                self.describe_share(&total)
            );
        }
        let opponents: BTreeSet<&str> = cards()
            .flat_map(|card| card.against.keys().copied())
            .collect();
        let share = self.expected_share(name);
        (
            share * self.grading.points,
            format!(
                "{record} against {}. Against the whole class, all the games played predict {} of the points",
                self.describe_opponents(&opponents),
                percent(share)
            ),
        )
    }

    fn expected_share(&self, name: &str) -> f64 {
        self.expectations
            .get(name)
            .map_or(0.0, |expectation| expectation.share)
    }

    fn describe_opponents(&self, opponents: &BTreeSet<&str>) -> String {
        let mean = |names: Vec<&str>| {
            names
                .iter()
                .map(|name| self.expected_share(name))
                .sum::<f64>()
                / names.len() as f64
        };
        let theirs = mean(opponents.iter().copied().collect());
        let everyones = mean(self.fit.names().collect());
        let strength = match theirs - everyones {
            gap if gap < -ABOUT_AVERAGE => "below-average",
            gap if gap > ABOUT_AVERAGE => "above-average",
            _ => "about average",
        };
        format!(
            "{} of {strength} strength (they would take {:.0}% against the class, whose average is {:.0}%)",
            count(opponents.len(), "opponent"),
            theirs * 100.0,
            everyones * 100.0
        )
    }

    /// Full marks times the share of classmates placed lower, with those placed level counting
    /// half.
    fn by_rank(&self, name: &str) -> Mark {
        let rank = self.ranks.get(name).copied().unwrap_or(u32::MAX);
        let others = self.ranks.iter().filter(|&(other, _)| other != name);
        let above = others.clone().filter(|&(_, &other)| other < rank).count();
        let level = others.clone().filter(|&(_, &other)| other == rank).count();
        let students = others.count() + 1;
        let place = match level {
            0 => format!("Took place {}", above + 1),
            _ => format!("Shared places {} to {}", above + 1, above + 1 + level),
        };
        (
            share_for_rank(above, level, students) * self.grading.points,
            format!("{place} among {}", count(students, "student")),
        )
    }

    fn by_thresholds(&self, card: &Scorecard) -> Mark {
        let is_met = |step: &&Threshold| {
            card.against.get(&*step.against).is_some_and(|tally| {
                scorecard::share(tally, self.scoring) >= round_points(step.share)
            })
        };
        let met = self.grading.thresholds.iter().filter(is_met);
        let result = |baseline: &str| match card.against.get(baseline) {
            Some(tally) => format!("Against {baseline}, took {}.", self.describe_share(tally)),
            None => format!("Did not play {baseline}."),
        };
        let results: Vec<String> = self.baselines().into_iter().map(result).collect();
        let results = results.join(" ");
        match met.max_by(|a, b| a.points.total_cmp(&b.points)) {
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

    fn with_floor(&self, (points, reason): Mark, name: &str, card: &Scorecard) -> Mark {
        let faults = (!card.faults.is_empty()).then(|| {
            format!(
                "was at fault in {} ({})",
                count(card.faulty_games(), "game"),
                counts(&card.faults)
            )
        });
        let Some(floor) = self.grading.floor.filter(|&floor| floor > points) else {
            let faults = faults.map(|faults| format!(" It {faults}."));
            return (points, reason + &faults.unwrap_or_default());
        };
        // Programs that are graded as one must not be parted by the floor.
        let copy_earns_floor = self.by == GradeBy::ExpectedShare
            && (self.fit.identical_to(name).iter()).any(|copy| self.cards[copy].earns_floor());
        if card.earns_floor() {
            (
                floor,
                format!("{reason} Raised to {floor} for playing legally."),
            )
        } else if copy_earns_floor {
            (
                floor,
                format!(
                    "{reason} Raised to {floor}, as an identical program was for playing legally."
                ),
            )
        } else {
            let why = faults.unwrap_or_else(|| "played no game to its end".to_owned());
            (
                points,
                format!("{reason} The floor of {floor} does not apply, since it {why}."),
            )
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

    fn describe_share(&self, tally: &Tally) -> String {
        let share = percent(scorecard::share(tally, self.scoring));
        format!(
            "{share} of the points ({} won, {} drawn, {} lost)",
            tally.wins, tally.draws, tally.losses
        )
    }
}

/// The share of full marks for a student with `above` classmates placed higher and `level` tied.
pub(super) fn share_for_rank(above: usize, level: usize, students: usize) -> f64 {
    1.0 - (above as f64 + level as f64 / 2.0) / (students - 1).max(1) as f64
}
