//! `match --sprt`: a runner that plays a match's games in order, and no more once a sequential test
//! has stopped.

use std::collections::VecDeque;

use referee_tournaments::journal::{Fixture, GameRecord};
use referee_tournaments::roster::Settings;
use referee_tournaments::schedule::GameView;
use referee_tournaments::standings::sprt::{SequentialTest, llr_limit};

use super::{Event, GameSource, Runner, Setup};
use crate::error::CliError;

/// How far each job may get ahead of a game that is slow, or cannot be played.
const MAX_GAMES_AHEAD_PER_JOB: usize = 16;
const GAMES_BETWEEN_NOTES: u32 = 100;

pub(super) struct SequentialRunner<'a> {
    pub(super) runner: &'a mut dyn Runner,
    /// With the games that the folder already holds.
    pub(super) test: &'a mut SequentialTest,
    pub(super) jobs: usize,
}

impl Runner for SequentialRunner<'_> {
    fn play(&mut self, setup: Setup<'_>, source: &mut dyn GameSource) -> Result<(), CliError> {
        if self.test.stopped_by.is_some() {
            return Ok(());
        }
        let mut waiting = source.next_games()?;
        waiting.sort_by_key(|game| game.number);
        let mut games = InOrder {
            source,
            test: self.test,
            settings: setup.settings,
            waiting: waiting.into(),
            jobs: self.jobs,
            in_progress: 0,
        };
        self.runner.play(setup, &mut games)
    }
}

struct InOrder<'a> {
    source: &'a mut dyn GameSource,
    test: &'a mut SequentialTest,
    settings: &'a Settings,
    waiting: VecDeque<Fixture>,
    jobs: usize,
    in_progress: usize,
}

impl InOrder<'_> {
    fn add(&mut self, record: &GameRecord) {
        self.in_progress -= 1;
        self.test.add(&GameView {
            fixture: record.fixture.clone().into(),
            group: None,
            round: None,
            is_by_hand: false,
            record: Some(record),
            ruling: None,
            settings: self.settings,
        });
    }
}

impl GameSource for InOrder<'_> {
    /// Only as many as can start at once, since the next result may make the rest needless.
    fn next_games(&mut self) -> Result<Vec<Fixture>, CliError> {
        if self.test.stopped_by.is_some() {
            return Ok(Vec::new());
        }
        let last = self.test.games() as usize + MAX_GAMES_AHEAD_PER_JOB * self.jobs;
        let near = (self.waiting).partition_point(|game| game.number as usize <= last);
        let games = near.min(self.jobs - self.in_progress);
        self.in_progress += games;
        Ok(self.waiting.drain(..games).collect())
    }

    fn handle(&mut self, event: Event) -> Result<(), CliError> {
        let before = self.test.games();
        if let Event::Finished(played) = &event {
            self.add(&played.record);
        }
        self.source.handle(event)?;
        let (games, llr, limit) = (self.test.games(), self.test.llr, llr_limit());
        if games / GAMES_BETWEEN_NOTES > before / GAMES_BETWEEN_NOTES {
            let note = format!("After {games} games the LLR is {llr:+.2}, of ±{limit:.2} needed.");
            self.source.handle(Event::Note(note))?;
        }
        Ok(())
    }
}
