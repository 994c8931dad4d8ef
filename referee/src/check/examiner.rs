//! Which games an engine plays, until every step has been reached or is out of reach.

use std::time::{Duration, Instant};

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use referee_engines::builtin::Builtin;
use referee_protocols::{BySide, Side};
use referee_sandbox::SandboxPool;
use referee_tournaments::roster::Settings;

use super::partner::Aim;
use super::step::{Assessment, Status, Step};
use super::trial::Setup;
use super::trials::Trials;
use crate::driver::{Dialect, Prepared};
use crate::error::RetryableError;

/// The partner's aim and the engine's side. The shortest games come first, in case the time runs
/// out.
const ROUND: [(Aim, Side); 6] = [
    (Aim::Occupied, Side::First),
    (Aim::OffBoard, Side::Second),
    (Aim::Lose, Side::First),
    (Aim::Win(Builtin::AlphaBeta(Some(2))), Side::Second),
    (Aim::Lose, Side::Second),
    (Aim::Win(Builtin::Master), Side::Second),
];
/// After the first round, only games for steps that have not been reached are played.
const MAX_ROUNDS: usize = 5;
/// Games against a strong engine are long, and it may well be unbeatable.
const ROUNDS_PLAYED_TO_WIN: usize = 2;
/// Each move that never comes costs the whole move limit.
const MAX_TIMEOUTS: usize = 2;
/// A check that is over sooner shows no progress.
const PROGRESS_DELAY: Duration = Duration::from_secs(3);

pub(super) struct Examiner<'a> {
    pub(super) name: &'a str,
    pub(super) program: &'a Prepared,
    pub(super) settings: &'a Settings,
    pub(super) seed: u64,
    pub(super) deadline: Instant,
    pub(super) shows_progress: bool,
}

impl Examiner<'_> {
    pub(super) async fn examine(
        &self,
        sandboxes: &mut SandboxPool,
    ) -> Result<Assessment, RetryableError> {
        let Examiner {
            program,
            settings,
            deadline,
            ..
        } = *self;
        let tier = sandboxes.tier();
        let mut trials = Trials {
            clocks: settings.clocks,
            tier,
            is_game_file: settings.rules.file().is_some(),
            dialect: (program.as_ref()).map_or(Dialect::Lines, |program| program.dialect),
            played: Vec::new(),
        };
        let (started, mut seeds) = (Instant::now(), ChaCha8Rng::seed_from_u64(self.seed));
        let mut can_move = BySide::new(true, true);

        for (round, (aim, side)) in
            (0..MAX_ROUNDS).flat_map(|round| ROUND.map(|game| (round, game)))
        {
            let seed = seeds.random::<u32>() >> 1;
            let Some(side) = [side, side.other()]
                .into_iter()
                .find(|&side| can_move[side])
            else {
                break;
            };
            if !is_worth_playing(aim, round, &trials) {
                continue;
            }
            if self.shows_progress && started.elapsed() > PROGRESS_DELAY {
                tracing::info!(
                    "Playing game {}, for the step `{}`.",
                    trials.played.len() + 1,
                    aim.step().names().id
                );
            }
            let trial = Setup {
                program,
                settings,
                tier,
                deadline,
                aim,
                side,
                seed,
            }
            .play(sandboxes)
            .await?;
            can_move[side] = trial.has_moved() || !trial.was_broken_off;
            trials.played.push(trial);
            if trials.status(Step::Loads) == Status::Failed || Instant::now() >= deadline {
                break;
            }
        }
        Ok(trials.assess(self.name, program))
    }
}

fn is_worth_playing(aim: Aim, round: usize, trials: &Trials) -> bool {
    let is_illegal = matches!(aim, Aim::Occupied | Aim::OffBoard);
    if trials.dialect.has_no_claims() && (round > 0 || is_illegal)
        || trials.is_game_file && is_illegal
    {
        return false;
    }
    let has_many_timeouts = trials.timeouts() >= MAX_TIMEOUTS;
    match trials.status(aim.step()) {
        Status::Skipped if round == 0 => true,
        Status::Skipped => {
            !has_many_timeouts && (round < ROUNDS_PLAYED_TO_WIN || !matches!(aim, Aim::Win(_)))
        }
        Status::Passed | Status::Warning => !has_many_timeouts && round == 0,
        Status::Failed => false,
    }
}
