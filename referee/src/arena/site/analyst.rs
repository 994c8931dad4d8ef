//! Analyses the games that students look at, one at a time. Most practice games are never opened.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::{Condvar, Mutex};
use referee_sandbox::machine;

use crate::analysis::Analyser;
use crate::arena::store::{self, GameId, Store};
use crate::error::{CliError, Context};

const BUDGET: Duration = Duration::from_millis(500);
/// A page that is still open asks again for what was dropped.
const MAX_QUEUED: usize = 200;

#[derive(Clone, Default)]
pub(super) struct Analyst(Arc<Shared>);

#[derive(Default)]
struct Shared {
    queue: Mutex<VecDeque<(GameId, Arc<Analyser>)>>,
    has_work: Condvar,
}

impl Analyst {
    /// The thread lasts as long as the process.
    pub(super) fn start(store: Arc<Store>) -> Result<Analyst, CliError> {
        let analyst = Analyst::default();
        let own = analyst.clone();
        let work = move || {
            machine::lower_this_threads_priority();
            loop {
                let (game, analyser) = own.next();
                if let Err(error) = analyse(game, &analyser, &store) {
                    tracing::warn!("an analysis was not kept, because {error}");
                }
            }
        };
        let thread = std::thread::Builder::new().name("analyst".to_owned());
        thread.spawn(work).context("start the analysis")?;
        Ok(analyst)
    }

    pub(super) fn ask(&self, game: GameId, analyser: &Arc<Analyser>) {
        let mut queue = self.0.queue.lock();
        if queue.len() < MAX_QUEUED && queue.iter().all(|(queued, _)| *queued != game) {
            queue.push_back((game, Arc::clone(analyser)));
            self.0.has_work.notify_one();
        }
    }

    /// For a game that somebody is waiting for.
    pub(super) fn ask_first(&self, game: GameId, analyser: &Arc<Analyser>) {
        let mut queue = self.0.queue.lock();
        queue.retain(|(queued, _)| *queued != game);
        queue.push_front((game, Arc::clone(analyser)));
        queue.truncate(MAX_QUEUED);
        self.0.has_work.notify_one();
    }

    fn next(&self) -> (GameId, Arc<Analyser>) {
        let mut queue = self.0.queue.lock();
        loop {
            match queue.pop_front() {
                Some(next) => return next,
                None => self.0.has_work.wait(&mut queue),
            }
        }
    }
}

/// A game that cannot be analysed is noted as having no analysis, so that it is not tried for ever.
fn analyse(game: GameId, analyser: &Analyser, store: &Store) -> store::Result<()> {
    let (None, Some(record)) = (store.analysis(game)?, store.record(game)?) else {
        return Ok(());
    };
    let analysis = analyser.analyse(&record, BUDGET).unwrap_or_else(|error| {
        tracing::warn!("practice game {} was not analysed: {error}", game.0);
        None
    });
    store.set_analysis(game, analysis.as_ref())
}
