//! What an engine's mistakes have in common, over all its games.

use std::time::Duration;

use referee_protocols::analysis::{After, Analysis, Before, Loss, TurningPoint};
use referee_protocols::{Outcome, Side};
use referee_text::units::exact_time;
use referee_text::words::count;
use serde::Serialize;

use super::Analyses;
use crate::schedule::GameView;

/// The depths that a student's search can hope for, in moves by each side, as `alphabeta:D` counts.
const DEPTHS: [(u32, &str); 4] = [
    (1, "on the next move"),
    (2, "within two moves"),
    (3, "within three moves"),
    (4, "within four moves"),
];
/// Using less than this share of the time is worth a mention.
const LITTLE_TIME: f64 = 0.25;

#[derive(Clone, Debug, Serialize)]
pub struct Habit<'a> {
    pub title: &'static str,
    pub sentence: String,
    /// One for each game that shows it.
    pub instances: Vec<Instance<'a>>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Instance<'a> {
    pub id: &'a str,
    #[serde(rename = "move")]
    pub number: u32,
}

/// An engine's analysed games.
struct Study<'a, 'b> {
    /// "you", or the engine's name.
    subject: &'b str,
    games: Vec<(&'a GameView<'a>, Side, &'b Analysis)>,
    /// How many of them it lost on the board, and how many of all its games it lost in any way.
    losses: usize,
    all_losses: usize,
}

/// The habits that the engine `name` shows in `games`. The sentences call it `subject`.
pub fn habits<'a>(
    games: impl IntoIterator<Item = &'a GameView<'a>>,
    analyses: &Analyses,
    name: &str,
    subject: &str,
) -> Vec<Habit<'a>> {
    let mut study = Study {
        subject,
        games: Vec::new(),
        losses: 0,
        all_losses: 0,
    };
    for game in games {
        let (Some(side), Some(result)) = (game.side_of(name), game.result()) else {
            continue;
        };
        let is_lost = result != Outcome::Draw && result.winner() != Some(side);
        study.all_losses += usize::from(is_lost);
        if let Some(analysis) = analyses.of(game) {
            study.losses += usize::from(is_lost && analysis.loss.is_some());
            study.games.push((game, side, analysis));
        }
    }
    let habits = [
        study.threats(),
        study.lost_turns(),
        study.slow_losses(),
        study.missed_wins(),
        study.unused_time(),
    ];
    habits.into_iter().flatten().collect()
}

impl<'a> Study<'a, '_> {
    /// Its turning points that `wanted` accepts.
    fn turning_points(&self, wanted: impl Fn(&TurningPoint) -> bool) -> Vec<Instance<'a>> {
        let own = self.games.iter().filter_map(|&(game, side, analysis)| {
            let point = analysis.turning_point()?;
            (point.choice.side == side && wanted(point)).then_some(Instance {
                id: &game.fixture.id,
                number: point.choice.number,
            })
        });
        own.collect()
    }

    /// "In 7 of 9 losses".
    fn in_losses(&self, number: usize) -> String {
        let kind = match self.losses == self.all_losses {
            true => "",
            false => " on the board",
        };
        let noun = if self.losses == 1 { "loss" } else { "losses" };
        format!("In {number} of {} {noun}{kind}", self.losses)
    }

    fn threats(&self) -> Option<Habit<'a>> {
        let (depth, when, instances) = least_depth(|depth| {
            self.turning_points(|point| point.choice.is_legal && is_seen_at(point, depth))
        })?;
        Some(Habit {
            title: "Threats left open",
            sentence: format!(
                "{} {} left a threat that wins {when}. A search of depth {depth} sees {}.",
                self.in_losses(instances.len()),
                self.subject,
                these(&instances)
            ),
            instances,
        })
    }

    fn lost_turns(&self) -> Option<Habit<'a>> {
        let instances = self.turning_points(|point| {
            !point.choice.is_legal && matches!(point.after, After::Lost(_))
        });
        (!instances.is_empty()).then(|| Habit {
            title: "Turns given away",
            sentence: format!(
                "{} {} made an illegal move, lost the turn, and left a forced win.",
                self.in_losses(instances.len()),
                self.subject
            ),
            instances,
        })
    }

    fn slow_losses(&self) -> Option<Habit<'a>> {
        let (deepest, when) = DEPTHS[DEPTHS.len() - 1];
        let instances =
            self.turning_points(|point| point.choice.is_legal && !is_seen_at(point, deepest));
        (instances.len() * 2 > self.losses).then(|| Habit {
            title: "Slow losses",
            sentence: format!(
                "{} the analysis found no threat that wins {when} where {} seemed to go wrong. That \
                 suggests working on the evaluation, as well as on depth.",
                self.in_losses(instances.len()),
                self.subject
            ),
            instances,
        })
    }

    fn missed_wins(&self) -> Option<Habit<'a>> {
        let (depth, when, instances) = least_depth(|depth| {
            let games = self.games.iter();
            let quick = games.filter_map(|&(game, side, analysis)| {
                let at_the_turn = analysis
                    .turning_point()
                    .and_then(|point| match &point.before {
                        Before::Won(win) => Some((&point.choice, win)),
                        _ => None,
                    });
                let missed =
                    (analysis.missed_wins.iter()).map(|missed| (&missed.choice, &missed.win));
                let (choice, _) = missed.chain(at_the_turn).find(|(choice, win)| {
                    choice.side == side && win.within.is_some_and(|moves| moves <= depth)
                })?;
                Some(Instance {
                    id: &game.fixture.id,
                    number: choice.number,
                })
            });
            quick.collect()
        })?;
        Some(Habit {
            title: "Wins missed",
            sentence: format!(
                "In {} of {} {} could have won {when}, and played something else. A search of depth \
                 {depth} finds {}.",
                instances.len(),
                count(self.games.len(), "game"),
                self.subject,
                these(&instances)
            ),
            instances,
        })
    }

    fn unused_time(&self) -> Option<Habit<'a>> {
        let (mut moves, mut used, mut allowed) = (0, Duration::ZERO, Duration::ZERO);
        let mut losses = 0;
        for &(game, side, analysis) in &self.games {
            let loser = analysis.loss.as_ref().map(Loss::loser);
            let own = game.moves().filter(|timed| timed.side == side);
            let times: Vec<f64> = own.map(|timed| timed.ms).collect();
            let game_allowed =
                game.settings.clocks.even_pace(times.len() as u32) * times.len() as u32;
            let game_used = Duration::from_secs_f64(times.iter().sum::<f64>() / 1e3);
            if loser == Some(side) && game_used < game_allowed.mul_f64(LITTLE_TIME) {
                (moves, losses) = (moves + times.len() as u32, losses + 1);
                (used, allowed) = (used + game_used, allowed + game_allowed);
            }
        }
        (losses * 2 > self.losses).then(|| Habit {
            title: "Time left unused",
            sentence: format!(
                "{} {} used under a quarter of the time: {} a move on average, of the {} that the \
                 limits allow. A search that goes deeper until its time is nearly up would see more.",
                self.in_losses(losses),
                self.subject,
                rounded(used / moves),
                rounded(allowed / moves)
            ),
            instances: Vec::new(),
        })
    }
}

/// Whether the move is proven to lose within `depth` of the opponent's moves.
fn is_seen_at(point: &TurningPoint, depth: u32) -> bool {
    matches!(&point.after, After::Lost(win) if win.within.is_some_and(|moves| moves <= depth))
}

/// The least depth that finds two thirds of what the greatest does, with its words and its finds.
fn least_depth<'a>(
    find: impl Fn(u32) -> Vec<Instance<'a>>,
) -> Option<(u32, &'static str, Vec<Instance<'a>>)> {
    let found = DEPTHS.map(|(depth, when)| (depth, when, find(depth)));
    let most = found.last()?.2.len();
    (found.into_iter()).find(|(.., instances)| most > 0 && instances.len() * 3 >= most * 2)
}

fn these(instances: &[Instance]) -> &'static str {
    if instances.len() == 1 {
        "this"
    } else {
        "these"
    }
}

/// To two figures, or to a whole second.
fn rounded(time: Duration) -> String {
    let micros = time.as_micros() as u64;
    let unit = 10u64.pow(micros.max(10).ilog10().min(7) - 1);
    exact_time(Duration::from_micros((micros + unit / 2) / unit * unit))
}
