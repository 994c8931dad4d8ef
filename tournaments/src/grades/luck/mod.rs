//! How much of a grade is luck, and what would lessen it.

mod model;

use std::collections::HashSet;
use std::fmt;

use referee_text::document::wrap;
use referee_text::words::count;

use super::Grades;
use super::expected::ClassFit;
use super::odds::{Odds, draw_share};
use crate::formats::groups;
use crate::roster::{Format, GradeBy, Roster, Stage, suggested_keys, suggested_stage, variety_key};
use crate::schedule::Tournament;

/// Luck above this share of full marks comes with advice.
const TOLERABLE: f64 = 0.1;
/// A class that has not played yet is taken to be like this, in Elo points.
const TYPICAL_SPREAD: f64 = 350.0;
const TYPICAL_ADVANTAGE: f64 = 40.0;
const TYPICAL_DRAW_MARGIN: f64 = 80.0;
/// A logistic curve this much steeper is within 1% of the normal distribution.
const LOGISTIC_TO_NORMAL: f64 = 1.702;
/// A remedy is worth naming if it leaves at most this share of the luck.
const WORTHWHILE: f64 = 0.9;
const MAX_ADVISED_GAMES: usize = 100_000;

#[derive(Clone, Debug, PartialEq)]
pub struct Luck {
    /// The standard deviation of a typical student's grade, were the tournament played again and
    /// again.
    pub points: f64,
    pub full_marks: f64,
    /// Empty unless the luck is over a tenth of full marks.
    pub remedies: Vec<Remedy>,
    /// No game has been looked at.
    is_forecast: bool,
    /// Whether the knockout that ends the tournament counts, if it follows another kind of stage.
    counts_knockout: Option<bool>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Remedy {
    /// What to write in the roster.
    pub change: String,
    pub luck: f64,
    /// Negative if it saves games.
    pub more_games: i64,
}

/// A class as the model sees it.
#[derive(Clone, Debug)]
pub(super) struct Strengths {
    programs: Vec<Program>,
    odds: Odds,
    by: GradeBy,
    /// The share of the games that were no repeat of another in their match. None before any is
    /// played.
    distinct: Option<f64>,
}

#[derive(Clone, Debug)]
struct Program {
    name: String,
    is_student: bool,
    /// None for one that never moves.
    rating: Option<f64>,
}

impl Luck {
    /// Before any game: for a class of this size whose strengths are spread as is typical.
    pub fn forecast(roster: &Roster) -> Option<Luck> {
        let has_students = roster.playing().any(|engine| !engine.baseline);
        has_students.then(|| Luck::of(&Strengths::typical(roster), roster))
    }

    fn of(strengths: &Strengths, roster: &Roster) -> Luck {
        let is_knockout = |stage: &Stage| stage.format.is_knockout();
        let ends_in_knockout =
            roster.stages.last().is_some_and(is_knockout) && !roster.stages.iter().all(is_knockout);
        let mut luck = Luck {
            counts_knockout: ends_in_knockout.then(|| graded(roster).len() == roster.stages.len()),
            points: model::luck(strengths, roster, strengths.by),
            full_marks: roster.grading.points,
            remedies: Vec::new(),
            is_forecast: strengths.distinct.is_none(),
        };
        if !luck.is_tolerable(luck.points) {
            luck.remedies = Adviser {
                strengths,
                roster,
                luck: &luck,
            }
            .remedies();
        }
        luck
    }

    /// As it is printed, so that "1.5 of 15" is never called more than a tenth.
    fn is_tolerable(&self, points: f64) -> bool {
        self.rounded(points) <= self.rounded(self.full_marks * TOLERABLE)
    }

    /// To one decimal out of 10 to 99, to two out of 1 to 9, and so on.
    fn rounded(&self, points: f64) -> f64 {
        let scale = 10f64.powf((2.0 - self.full_marks.log10().floor()).max(1.0));
        (points * scale).round() / scale
    }
}

impl Grades {
    /// For the strengths that the games have shown. `roster` is the one that was graded.
    pub fn luck(&self, roster: &Roster) -> Luck {
        Luck::of(&self.strengths, roster)
    }
}

impl Strengths {
    pub(super) fn measured(tournament: &Tournament, fit: &ClassFit, by: GradeBy) -> Strengths {
        let (odds, ratings) = fit.likely_class(TYPICAL_SPREAD);
        let programs = fit.names().zip(ratings).map(|(name, rating)| Program {
            name: name.to_owned(),
            is_student: (tournament.roster.engine(name)).is_some_and(|engine| !engine.baseline),
            rating,
        });
        let games: Vec<_> = (tournament.counted())
            .map(|game| (game.fixture.stage, &game.fixture.names, game.fingerprint()))
            .collect();
        let distinct = games.iter().collect::<HashSet<_>>().len();
        Strengths {
            programs: programs.collect(),
            odds,
            by,
            distinct: Some(distinct as f64 / games.len().max(1) as f64),
        }
    }

    /// The students stand at even quantiles of a normal distribution, and so do the baselines.
    fn typical(roster: &Roster) -> Strengths {
        let mut programs = Vec::new();
        for is_student in [true, false] {
            let engines: Vec<_> = roster
                .playing()
                .filter(|engine| engine.baseline != is_student)
                .collect();
            programs.extend(engines.iter().enumerate().map(|(index, engine)| {
                let quantile = (index as f64 + 0.5) / engines.len() as f64;
                let deviations = (quantile / (1.0 - quantile)).ln() / LOGISTIC_TO_NORMAL;
                Program {
                    name: engine.name.clone(),
                    is_student,
                    rating: Some(deviations * TYPICAL_SPREAD),
                }
            }));
        }
        let is_alike = |stage: &Stage| gives_same_opponents(stage, programs.len());
        let usual_rule = if graded(roster).iter().all(is_alike) {
            GradeBy::Share
        } else {
            GradeBy::Rank
        };
        Strengths {
            odds: Odds {
                first_move_advantage: TYPICAL_ADVANTAGE,
                draw_margin: TYPICAL_DRAW_MARGIN,
                draw_share: draw_share(&roster.scoring),
            },
            by: roster.grading.by.unwrap_or(usual_rule),
            programs,
            distinct: None,
        }
    }

    /// The games of a match that tell something new. Even.
    fn distinct_games(&self, stage: &Stage) -> u32 {
        let pairs = f64::from(stage.games / 2) * self.distinct.unwrap_or(1.0);
        2 * (pairs.round() as u32).max(1)
    }
}

fn graded(roster: &Roster) -> &[Stage] {
    &roster.stages[..roster.graded_stages()]
}

fn gives_same_opponents(stage: &Stage, engines: usize) -> bool {
    stage.advance.is_none()
        && match stage.format {
            Format::RoundRobin => stage
                .opponents
                .is_none_or(|opponents| opponents as usize + 1 >= engines),
            Format::Groups { size } => groups::group_sizes(engines, size).len() == 1,
            Format::Gauntlet | Format::Divisions => true,
            Format::Swiss { .. } => false,
            Format::Knockout { .. } => engines <= 2,
        }
}

/// Tries changes to the roster in the model.
struct Adviser<'a> {
    strengths: &'a Strengths,
    roster: &'a Roster,
    luck: &'a Luck,
}

const NEW_RULE: &str = "`by = \"expected-share\"` under `[grading]`";

impl Adviser<'_> {
    fn remedies(&self) -> Vec<Remedy> {
        let mut base = self.roster.clone();
        let mut remedies = Vec::new();
        let mut start = String::new();
        if self.strengths.by == GradeBy::Rank {
            base.grading.by = Some(GradeBy::ExpectedShare);
            remedies.push(self.remedy(NEW_RULE.to_owned(), &base));
            start = format!("{NEW_RULE}, and ");
        }
        if remedies
            .iter()
            .all(|remedy| !self.luck.is_tolerable(remedy.luck))
        {
            let (change, games) = (self.with_more_games(&base), &start);
            remedies.extend(change.map(|remedy| Remedy {
                change: format!("{games}{}", remedy.change),
                ..remedy
            }));
        }
        remedies.extend(self.recipe());
        remedies.retain(|remedy| remedy.luck <= self.luck.points * WORTHWHILE);
        remedies
    }

    /// The fewest more games that make the luck tolerable, or else the most that are tried.
    fn with_more_games(&self, base: &Roster) -> Option<Remedy> {
        let mut last = None;
        for factor in [2, 3, 4, 6, 8] {
            let mut roster = base.clone();
            let change = self.multiply_games(&mut roster.stages[..base.graded_stages()], factor)?;
            if roster.estimated_games() > MAX_ADVISED_GAMES {
                break;
            }
            let remedy = last.insert(self.remedy(change, &roster));
            if self.luck.is_tolerable(remedy.luck) {
                break;
            }
        }
        last
    }

    /// New opponents are better than more games, which programs that use no chance would only
    /// repeat.
    fn multiply_games(&self, stages: &mut [Stage], factor: u32) -> Option<String> {
        let everyone = self.strengths.programs.len().saturating_sub(1) as u32;
        if let [
            Stage {
                opponents: Some(opponents),
                ..
            },
        ] = stages
            && opponents.saturating_mul(2) <= everyone
            && self.strengths.by != GradeBy::Thresholds
        {
            *opponents = opponents.saturating_mul(factor).min(everyone);
            return Some(format!("`opponents = {opponents}`"));
        }
        for stage in &mut *stages {
            stage.games = stage.games.checked_mul(factor)?;
        }
        let games = match &*stages {
            [only] => format!("`games = {}` under `[[stage]]`", only.games),
            _ => format!("{factor} times the `games` in every stage"),
        };
        let key = variety_key(self.roster.settings.rules.has_symmetries());
        let variety = match stages
            .iter()
            .all(|stage| stage.symmetries || stage.openings)
        {
            true => String::new(),
            false if self.luck.is_forecast => format!(" with `{key} = true`"),
            false => {
                format!(
                    " (programs that repeat their games need `{key} = true` too, and so a new results folder)"
                )
            }
        };
        Some(games + &variety)
    }

    /// Before any game, the stages can still be replaced.
    fn recipe(&self) -> Option<Remedy> {
        let stage = suggested_stage(self.strengths.programs.len(), &self.roster.settings.rules);
        let is_like_it = matches!(
            graded(self.roster),
            [Stage {
                format: Format::RoundRobin,
                ..
            }]
        );
        if !self.luck.is_forecast || self.strengths.by == GradeBy::Thresholds || is_like_it {
            return None;
        }
        let keys: Vec<String> = suggested_keys(&stage)
            .iter()
            .map(|key| format!("`{key}`"))
            .collect();
        let change = format!(
            "{NEW_RULE}, and one stage with {} in place of these",
            keys.join(" and ")
        );
        let mut roster = self.roster.clone();
        (roster.grading.by, roster.stages) = (Some(GradeBy::ExpectedShare), vec![stage]);
        Some(self.remedy(change, &roster))
    }

    fn remedy(&self, change: String, roster: &Roster) -> Remedy {
        let [before, after] = [self.roster, roster].map(|roster| roster.estimated_games() as i64);
        Remedy {
            change,
            luck: model::luck(
                self.strengths,
                roster,
                roster.grading.by.unwrap_or(self.strengths.by),
            ),
            more_games: after - before,
        }
    }
}

impl fmt::Display for Luck {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(counts) = self.counts_knockout {
            let words = if counts {
                "The knockout counts for grades, since the roster says `by = \"rank\"`."
            } else {
                "The knockout changes no grade. It counts only with `by = \"rank\"` under `[grading]`."
            };
            f.write_str(&wrap(words, ""))?;
        }
        let basis = if self.is_forecast {
            ", in a class with the usual spread of strengths"
        } else {
            ""
        };
        let advice = match (self.is_tolerable(self.points), self.remedies.is_empty()) {
            (true, _) => "",
            (false, true) => {
                " That is over a tenth of full marks, and more games would do little to lessen it."
            }
            (false, false) => " That is over a tenth of full marks. To lessen it:",
        };
        let summary = format!(
            "Luck: if the tournament were played again, a typical grade would move by about {} of {}{basis}.{advice}",
            self.rounded(self.points),
            self.full_marks
        );
        f.write_str(&wrap(&summary, ""))?;
        for Remedy {
            change,
            luck,
            more_games,
        } in &self.remedies
        {
            let cost = match *more_games {
                0 => "no more games".to_owned(),
                ..0 => count(-more_games, "fewer game"),
                1.. => count(more_games, "more game"),
            };
            f.write_str(&wrap(
                &format!("- To {}, for {cost}: {change}.", self.rounded(*luck)),
                "  ",
            ))?;
        }
        Ok(())
    }
}
