//! A quick model of a tournament, played many times over to see how far the grades move.
//!
//! It follows each format in outline, with no fixtures, records or rating fit, so that it takes
//! milliseconds for the largest class. The `luck` example compares it with whole simulated
//! tournaments.

use std::cmp::Ordering;

use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Program, Strengths, graded};
use crate::formats::{divisions, groups, knockout, swiss};
use crate::grades::grader::share_for_rank;
use crate::roster::{Format, GradeBy, Grading, Roster, Stage};

/// This many grades in all put the estimate within a few percent.
const WANTED_GRADES: usize = 3000;
const MAX_GAMES: usize = 300_000;
/// What a wide prior on the ratings adds to the slopes of an engine's games. It keeps a step
/// finite.
const PRIOR_SLOPE: f64 = 1e-4;

/// The standard deviation of a student's grade over reruns, as the root mean square over students.
pub(super) fn luck(strengths: &Strengths, roster: &Roster, by: GradeBy) -> f64 {
    let students: Vec<usize> = (0..strengths.programs.len())
        .filter(|&engine| {
            strengths.programs[engine].is_student && strengths.programs[engine].rating.is_some()
        })
        .collect();
    if students.is_empty() {
        return 0.0;
    }
    let games = roster.estimated_games().max(1);
    let reruns = (WANTED_GRADES / students.len())
        .min(MAX_GAMES / games)
        .max(2);
    let truths = if by == GradeBy::ExpectedShare {
        strengths.against_class()
    } else {
        Vec::new()
    };

    let mut random = ChaCha8Rng::seed_from_u64(0);
    let mut grades = vec![Vec::new(); students.len()];
    for _ in 0..reruns {
        let run = Run::play(strengths, roster, &mut random);
        for (grades, &student) in grades.iter_mut().zip(&students) {
            grades.push(run.grade(student, by, &truths));
        }
    }
    let variances = grades.iter().map(|grades| variance(grades));
    (variances.sum::<f64>() / students.len() as f64).sqrt()
}

fn variance(values: &[f64]) -> f64 {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    values
        .iter()
        .map(|value| (value - mean).powi(2))
        .sum::<f64>()
        / (values.len() - 1) as f64
}

/// A predicted share of the points, and how much one more Elo point would add to it.
#[derive(Clone, Copy, Default)]
struct Prediction {
    share: f64,
    slope: f64,
}

impl Strengths {
    fn predict(&self, engine: usize, opponent: usize) -> Prediction {
        match [engine, opponent].map(|engine| self.programs[engine].rating) {
            [Some(own), Some(other)] => Prediction {
                share: self.odds.share(own - other),
                slope: self.odds.slope(own - other),
            },
            [own, _] => Prediction {
                share: f64::from(own.is_some()),
                slope: 0.0,
            },
        }
    }

    /// Each engine's mean prediction against all the others.
    fn against_class(&self) -> Vec<Prediction> {
        let engines = 0..self.programs.len();
        let weight = 1.0 / (engines.len() - 1).max(1) as f64;
        let mean = |engine| {
            let mut mean = Prediction::default();
            for opponent in engines.clone().filter(|&opponent| opponent != engine) {
                mean.add(self.predict(engine, opponent), weight);
            }
            mean
        };
        engines.clone().map(mean).collect()
    }
}

impl Prediction {
    fn add(&mut self, other: Prediction, weight: f64) {
        self.share += other.share * weight;
        self.slope += other.slope * weight;
    }
}

/// One engine's results in one run. A win scores 1 and a loss 0.
#[derive(Clone, Default)]
struct Results {
    matches: usize,
    games: f64,
    score: f64,
    /// Summed over its games, if they are needed.
    predicted: Prediction,
    /// Its score and its games against each threshold's baseline.
    against: Vec<(f64, f64)>,
    stage_score: f64,
    /// The stages that it has played, and its place in the last.
    stages: usize,
    place: u32,
}

struct Run<'a> {
    strengths: &'a Strengths,
    grading: &'a Grading,
    random: &'a mut ChaCha8Rng,
    results: Vec<Results>,
}

impl<'a> Run<'a> {
    fn play(strengths: &'a Strengths, roster: &'a Roster, random: &'a mut ChaCha8Rng) -> Run<'a> {
        let grading = &roster.grading;
        let blank = Results {
            against: vec![(0.0, 0.0); grading.thresholds.len()],
            ..Results::default()
        };
        let results = vec![blank; strengths.programs.len()];
        let mut run = Run {
            strengths,
            grading,
            random,
            results,
        };
        for (index, stage) in graded(roster).iter().enumerate() {
            run.play_stage(index, stage);
        }
        run
    }

    fn play_stage(&mut self, index: usize, stage: &Stage) {
        let goes_on = |&engine: &usize| {
            let Results { stages, place, .. } = self.results[engine];
            let is_needed =
                stage.format == Format::Gauntlet && !self.strengths.programs[engine].is_student;
            is_needed || (stages == index && stage.advance.is_none_or(|last| place <= last))
        };
        let mut entrants: Vec<usize> = (0..self.results.len()).filter(goes_on).collect();
        entrants.shuffle(self.random);
        let sizes = match stage.format {
            Format::Groups { size } => groups::group_sizes(entrants.len(), size),
            Format::Divisions => {
                entrants.sort_by_key(|&engine| self.results[engine].place);
                let places: Vec<u32> = entrants
                    .iter()
                    .map(|&engine| self.results[engine].place)
                    .collect();
                divisions::division_sizes(&places)
            }
            Format::Knockout { .. } => {
                entrants.sort_by_key(|&engine| self.results[engine].place);
                vec![entrants.len()]
            }
            _ => vec![entrants.len()],
        };
        for &engine in &entrants {
            (
                self.results[engine].stages,
                self.results[engine].stage_score,
            ) = (index + 1, 0.0);
        }
        let mut start = 0;
        for size in sizes {
            let group = &mut entrants[start..start + size];
            self.play_group(group, stage);
            self.sort_by_score(group);
            let above = if stage.format == Format::Divisions {
                start
            } else {
                0
            };
            for (place, &engine) in (above as u32 + 1..).zip(&*group) {
                self.results[engine].place = place;
            }
            if stage.format.is_knockout() && index == 0 {
                self.share_places(group);
            }
            start += size;
        }
    }

    /// `group` is in a random order, or for a knockout in order of seed.
    fn play_group(&mut self, group: &mut [usize], stage: &Stage) {
        let (size, games) = (group.len(), self.strengths.distinct_games(stage));
        match stage.format {
            Format::Swiss { rounds } => {
                for _ in 0..swiss::rounds(rounds, size) {
                    group.shuffle(self.random);
                    self.sort_by_score(group);
                    for pair in group.chunks(2) {
                        match *pair {
                            [one, other] => _ = self.play_match(one, other, games),
                            _ => self.results[pair[0]].stage_score += f64::from(games),
                        }
                    }
                }
            }
            Format::Knockout { tie_break_pairs } => {
                self.play_knockout(group, games, tie_break_pairs)
            }
            Format::Gauntlet => {
                let (students, baselines): (Vec<usize>, Vec<usize>) = group
                    .iter()
                    .partition(|&&engine| self.strengths.programs[engine].is_student);
                for student in students {
                    for &baseline in &baselines {
                        self.play_match(student, baseline, games);
                    }
                }
            }
            Format::RoundRobin | Format::Groups { .. } | Format::Divisions => {
                // Seated in a circle, each meets its nearest neighbours, and for an odd number the
                // one opposite.
                let opponents = stage
                    .opponents
                    .map_or(size, |opponents| opponents as usize)
                    .min(size.saturating_sub(1));
                for seat in 0..size {
                    let opposite = (opponents % 2 == 1 && seat < size / 2).then_some(size / 2);
                    for step in (1..=opponents / 2).chain(opposite) {
                        self.play_match(group[seat], group[(seat + step) % size], games);
                    }
                }
            }
        }
    }

    /// Leaves each engine's `stage_score` at the number of rounds that it got through.
    fn play_knockout(&mut self, seeds: &[usize], games: u32, tie_break_pairs: u32) {
        let mut passed = vec![0.0; seeds.len()];
        let mut lines = knockout::seed_order(seeds.len());
        while lines.len() > 1 {
            let winner = |pair: &[usize]| {
                let (higher, lower) = (pair[0].min(pair[1]), pair[0].max(pair[1]));
                let is_upset = seeds.get(lower).is_some_and(|&challenger| {
                    let lengths = [games].into_iter().chain((0..tie_break_pairs).map(|_| 2));
                    let mut leads =
                        lengths.map(|it| self.play_match(seeds[higher], challenger, it));
                    leads.find(|lead| lead.is_ne()) == Some(Ordering::Less)
                });
                if is_upset { lower } else { higher }
            };
            lines = lines.chunks(2).map(winner).collect();
            lines.iter().for_each(|&seed| passed[seed] += 1.0);
        }
        for (&engine, rounds) in seeds.iter().zip(passed) {
            self.results[engine].stage_score = rounds;
        }
    }

    /// Gives engines with equal scores the place of the first of them.
    fn share_places(&mut self, sorted: &[usize]) {
        for pair in sorted.windows(2) {
            let [above, below] = [pair[0], pair[1]].map(|engine| &self.results[engine]);
            if above.stage_score.total_cmp(&below.stage_score).is_eq() {
                self.results[pair[1]].place = above.place;
            }
        }
    }

    /// Ties stay in their random order, in place of tie-breaks.
    fn sort_by_score(&self, group: &mut [usize]) {
        group.sort_by(|&a, &b| {
            self.results[b]
                .stage_score
                .total_cmp(&self.results[a].stage_score)
        });
    }

    /// Gives how the first engine's score compares with the other's.
    fn play_match(&mut self, one: usize, other: usize, games: u32) -> Ordering {
        let mut scores = [0.0; 2];
        let (pair, odds) = ([one, other], self.strengths.odds);
        for (first, second) in [(0, 1), (1, 0)] {
            let (win, loss) =
                match [first, second].map(|side| self.strengths.programs[pair[side]].rating) {
                    [Some(first), Some(second)] => odds.of_first(first - second),
                    [first, second] => (f64::from(first.is_some()), f64::from(second.is_some())),
                };
            for _ in 0..games / 2 {
                match self.random.random::<f64>() {
                    roll if roll < win => scores[first] += 1.0,
                    roll if roll < win + loss => scores[second] += 1.0,
                    _ => scores = scores.map(|score| score + odds.draw_share),
                }
            }
        }
        self.add_match(one, other, scores[0], games.into());
        self.add_match(other, one, scores[1], games.into());
        scores[0].total_cmp(&scores[1])
    }

    fn add_match(&mut self, engine: usize, opponent: usize, score: f64, games: f64) {
        let results = &mut self.results[engine];
        results.matches += 1;
        results.games += games;
        results.score += score;
        results.stage_score += score;
        if self.grading.by == Some(GradeBy::ExpectedShare) {
            results
                .predicted
                .add(self.strengths.predict(engine, opponent), games);
        }
        for (step, against) in self.grading.thresholds.iter().zip(&mut results.against) {
            if step.against == self.strengths.programs[opponent].name {
                *against = (against.0 + score, against.1 + games);
            }
        }
    }

    /// `truths` are each engine's predictions against the class.
    fn grade(&self, student: usize, by: GradeBy, truths: &[Prediction]) -> f64 {
        let (own, full_marks) = (&self.results[student], self.grading.points);
        let points = match by {
            GradeBy::Share => own.score / own.games.max(1.0) * full_marks,
            GradeBy::ExpectedShare => self.expected_share(own, truths[student]) * full_marks,
            GradeBy::Rank => self.share_for_rank(own) * full_marks,
            GradeBy::Thresholds => {
                let steps = self.grading.thresholds.iter().zip(&own.against);
                let met = steps
                    .filter(|&(step, &(score, games))| games > 0.0 && score >= step.share * games);
                met.map(|(step, _)| step.points).fold(0.0, f64::max)
            }
        };
        points.max(self.grading.floor.unwrap_or_default())
    }

    /// To first order: points beyond those predicted count as they are against the engines that it
    /// met, and through the change in its rating against the rest.
    fn expected_share(&self, own: &Results, truth: Prediction) -> f64 {
        let surplus = own.score - own.predicted.share;
        let met = (own.matches as f64 / (self.results.len() - 1).max(1) as f64).min(1.0);
        // Its opponents' ratings are as uncertain as its own, and their errors average out.
        let with_opponents = (1.0 + 1.0 / own.matches.max(1) as f64).sqrt();
        let rating_change = with_opponents * surplus / (own.predicted.slope + PRIOR_SLOPE);
        let change = met * surplus / own.games.max(1.0) + (1.0 - met) * truth.slope * rating_change;
        (truth.share + change).clamp(0.0, 1.0)
    }

    fn share_for_rank(&self, own: &Results) -> f64 {
        let rank = |results: &Results| (std::cmp::Reverse(results.stages), results.place);
        let is_student = |&(_, program): &(&Results, &Program)| program.is_student;
        let students = self
            .results
            .iter()
            .zip(&self.strengths.programs)
            .filter(is_student);
        let ranks = students.map(|(results, _)| rank(results));
        let above = ranks.clone().filter(|&other| other < rank(own)).count();
        let level = ranks.clone().filter(|&other| other == rank(own)).count() - 1;
        share_for_rank(above, level, ranks.count())
    }
}
