//! The runner that plays on this machine's cores.

use std::io;
use std::time::Instant;

use parking_lot::Mutex;
use referee_protocols::BySide;
use referee_protocols::text::printable;
use referee_tournaments::record::Fixture;

use super::live::Live;
use super::queue::Queue;
use super::{Batch, Crew, Event, Listener, Runner, Update};
use crate::confine::Cells;
use crate::failure::Failure;
use crate::game::Game;

pub(crate) struct LocalRunner<'a> {
    pub(crate) crew: &'a Crew,
    pub(crate) live: Option<Live>,
}

impl Runner for LocalRunner<'_> {
    fn play(&mut self, batch: Batch<'_>, listener: Listener<'_>) -> Result<(), Failure> {
        let Batch { fixtures, settings, programs, pace } = batch;
        let (venue, live) = (self.crew.venue(), self.live.as_ref());
        let queue = Mutex::new(Queue::new(&fixtures, pace));

        let play = async |&fixture: &&Fixture, cells: &mut Cells| {
            let program =
                |version| programs.get(&version).ok_or_else(|| io::Error::other("an engine was never prepared"));
            let programs = BySide::new(program(fixture.versions.first)?, program(fixture.versions.second)?);
            let started = Instant::now();
            live.inspect(|live| live.start(fixture));
            let onlooker = |exchange: &_| _ = live.inspect(|live| live.add(fixture, exchange));
            let played = Game { fixture, settings, programs, venue: &venue }.play(cells, onlooker).await?;
            Ok((Box::new(played), started.elapsed()))
        };
        let update = |update: Update<&Fixture, (Box<crate::game::Played>, _)>| match update {
            Update::Done(fixture, (played, elapsed)) => {
                queue.lock().note(&played.record, elapsed);
                live.inspect(|live| live.finish(fixture));
                listener(Event::Finished(played))
            }
            Update::Spoilt(Fixture { id, names, .. }, trouble) => {
                let warning =
                    format!("game {id} ({} v {}) will be played again, because {trouble}", names.first, names.second);
                listener(Event::Warning(printable(&warning).into_owned()))
            }
            Update::Tick => {
                live.inspect(|live| live.publish());
                let work_left = queue.lock().work_left();
                listener(Event::Tick { time_left: work_left.map(|work| work / self.crew.jobs() as u32) })
            }
        };
        self.crew.work(|| queue.lock().next(), play, update)
    }
}
