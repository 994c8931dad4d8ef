//! Simulated classes, played through the real schedule and graded by the real grader.

use std::f64::consts::TAU;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use referee_protocols::Outcome;
use referee_tournaments::digest::Digest;
use referee_tournaments::grades::{Grades, Luck, Odds};
use referee_tournaments::journal::Fixture;
use referee_tournaments::roster::{Engine, GradeBy, Roster, Stage};
use referee_tournaments::schedule::Tournament;

use crate::playing;

/// The standard deviation of the programs' ratings, in Elo points.
const SPREAD: f64 = 350.0;
const ODDS: Odds = Odds {
    first_move_advantage: 40.0,
    draw_margin: 80.0,
    draw_share: 0.5,
};
/// The most that one program's style is worth against another's, in Elo points.
const STYLE_ADVANTAGE: f64 = 300.0;

#[derive(Clone, Copy, Default)]
pub(crate) struct Programs {
    /// Two programs on the same sides always play the same game.
    pub(crate) are_deterministic: bool,
    /// Each has a style, an angle, which beats those just behind it on the circle.
    pub(crate) have_styles: bool,
    /// As in Konane.
    pub(crate) never_draw: bool,
}

pub(crate) struct Trial {
    pub(crate) students: usize,
    pub(crate) programs: Programs,
    pub(crate) stages: Vec<Stage>,
    pub(crate) by: GradeBy,
    pub(crate) classes: u64,
    /// Of each class, with different seeds.
    pub(crate) reruns: i64,
}

/// Luck is in points of 15.
pub(crate) struct Figures {
    pub(crate) games: usize,
    /// The standard deviation of a student's grade over the reruns, as the root mean square.
    pub(crate) luck: f64,
    /// What `grades` said after each class's first run, as the mean.
    pub(crate) reported: f64,
    /// What `--dry-run` says.
    pub(crate) forecast: f64,
    /// The share of the intervals that held the true grade, if there are intervals.
    pub(crate) coverage: Option<f64>,
}

impl Trial {
    pub(crate) fn run(&self) -> Figures {
        let (mut variances, mut reported, mut held) = (Vec::new(), Vec::new(), Vec::new());
        for seed in 0..self.classes {
            let class = Class::draw(self.students, self.programs, seed);
            let grade = |rerun| class.grade(self.roster(seed as i64 * self.reruns + rerun));
            let runs: Vec<Grades> = (0..self.reruns).map(grade).collect();
            reported.push(runs[0].luck(&self.roster(0)).points);
            for student in 0..self.students {
                let truth = class.true_share(student) * runs[0].full_marks;
                let grades = runs.iter().map(|grades| &grades.students[student]);
                let points: Vec<f64> = grades.clone().filter_map(|grade| grade.points).collect();
                variances.push(variance(&points));
                // The ends are rounded to a hundredth.
                let holds = |[low, high]: [f64; 2]| (low - 0.005..=high + 0.005).contains(&truth);
                held.extend(grades.filter_map(|grade| Some(f64::from(holds(grade.interval?)))));
            }
        }
        Figures {
            games: self.roster(0).estimated_games(),
            luck: mean(&variances).sqrt(),
            reported: mean(&reported),
            forecast: Luck::forecast(&self.roster(0)).map_or(0.0, |luck| luck.points),
            coverage: (!held.is_empty()).then(|| mean(&held)),
        }
    }

    /// Each engine is named by its number.
    fn roster(&self, seed: i64) -> Roster {
        let engine = |number| Engine {
            name: format!("{number:04}"),
            ..Engine::default()
        };
        let mut roster = Roster::new("Simulation", (0..self.students).map(engine).collect());
        (roster.seed, roster.stages, roster.grading.by) =
            (seed, self.stages.clone(), Some(self.by));
        roster
    }
}

struct Class {
    programs: Programs,
    seed: u64,
    ratings: Vec<f64>,
    styles: Vec<f64>,
}

impl Class {
    fn draw(students: usize, programs: Programs, seed: u64) -> Class {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut uniform = || 1.0 - random.random::<f64>();
        // The Box-Muller transform.
        let normal = |_| (-2.0 * uniform().ln()).sqrt() * (TAU * uniform()).cos() * SPREAD;
        let ratings = (0..students).map(normal).collect();
        let styles = (0..students).map(|_| TAU * uniform()).collect();
        Class {
            programs,
            seed,
            ratings,
            styles,
        }
    }

    fn grade(&self, roster: Roster) -> Grades {
        let history = playing::play(roster, |fixture: &Fixture| {
            let [first, second] = [&fixture.names.first, &fixture.names.second]
                .map(|name| name.parse().expect("a name is a number"));
            let game = match self.programs.are_deterministic {
                true => self.only_game(first, second),
                false => fixture.key().0,
            };
            playing::record(
                fixture,
                playing::on_the_board(self.result(first, second, game)),
                game,
            )
        });
        Grades::of(&Tournament::of(&history), &[]).expect("the class has students")
    }

    /// The random number that stands for the one game of two deterministic programs.
    fn only_game(&self, first: usize, second: usize) -> u64 {
        Digest::of([self.seed, first as u64, second as u64].map(u64::to_be_bytes)).0
    }

    fn odds(&self) -> Odds {
        let draw_margin = if self.programs.never_draw {
            0.0
        } else {
            ODDS.draw_margin
        };
        Odds {
            draw_margin,
            ..ODDS
        }
    }

    fn lead(&self, one: usize, other: usize) -> f64 {
        let style = STYLE_ADVANTAGE * (self.styles[one] - self.styles[other]).sin();
        self.ratings[one] - self.ratings[other]
            + if self.programs.have_styles {
                style
            } else {
                0.0
            }
    }

    fn result(&self, first: usize, second: usize, game: u64) -> Outcome {
        let (win, loss) = self.odds().of_first(self.lead(first, second));
        match game as f64 / u64::MAX as f64 {
            roll if roll < win => Outcome::FirstWins,
            roll if roll < win + loss => Outcome::SecondWins,
            _ => Outcome::Draw,
        }
    }

    /// Its share of the points in a round robin that went on for ever.
    fn true_share(&self, student: usize) -> f64 {
        let first_scores =
            |first, second| match self.result(first, second, self.only_game(first, second)) {
                Outcome::FirstWins => 1.0,
                Outcome::Draw => 0.5,
                _ => 0.0,
            };
        let share = |other| match self.programs.are_deterministic {
            true => (first_scores(student, other) + 1.0 - first_scores(other, student)) / 2.0,
            false => self.odds().share(self.lead(student, other)),
        };
        let others = (0..self.ratings.len()).filter(|&other| other != student);
        mean(&others.map(share).collect::<Vec<_>>())
    }
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

fn variance(values: &[f64]) -> f64 {
    let mean = mean(values);
    values
        .iter()
        .map(|value| (value - mean).powi(2))
        .sum::<f64>()
        / (values.len() - 1) as f64
}
