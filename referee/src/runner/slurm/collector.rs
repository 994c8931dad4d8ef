//! Taking from the inbox each game that is wanted, once, unless its result may be a node's fault.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use referee_protocols::{Answer, Fault, Quote, Side, StartFailure, Tier};
use referee_text::escape::printable;
use referee_tournaments::digest::Digest;
use referee_tournaments::journal::{Fixture, GameRecord};

use super::{Batch, Listener, inbox};
use crate::build::Programs;
use crate::error::CliError;
use crate::runner::{Event, Pace, Setup, WorkerPool, local};

pub(super) struct Collector<'a> {
    results: PathBuf,
    pool: &'a WorkerPool,
    /// This machine's.
    tier: Tier,
    /// By key.
    awaited: HashMap<Digest, Fixture>,
    collected: HashSet<Digest>,
    /// For each version that has failed to start on a node, whether it starts on this machine.
    starts_here: HashMap<Digest, bool>,
    warned: HashSet<String>,
    /// Awaited games that the present array has delivered, but that were refused.
    refused: HashSet<Digest>,
    /// Why a result was last refused.
    pub(super) last_error: Option<String>,
}

impl<'a> Collector<'a> {
    pub(super) fn new(results: &Path, pool: &'a WorkerPool) -> Collector<'a> {
        Collector {
            results: results.to_owned(),
            pool,
            tier: pool.venue().confinement,
            awaited: HashMap::new(),
            collected: HashSet::new(),
            starts_here: HashMap::new(),
            warned: HashSet::new(),
            refused: HashSet::new(),
            last_error: None,
        }
    }

    pub(super) fn expect(&mut self, fixtures: &[Fixture]) {
        self.awaited = fixtures
            .iter()
            .map(|fixture| (fixture.key(), fixture.clone()))
            .collect();
    }

    pub(super) fn awaits(&self, fixture: &Fixture) -> bool {
        self.awaited.contains_key(&fixture.key())
    }

    pub(super) fn is_undelivered(&self, fixture: &Fixture) -> bool {
        self.awaits(fixture) && !self.refused.contains(&fixture.key())
    }

    /// For when the refused games have been given to a new array.
    pub(super) fn forget_refusals(&mut self) {
        self.refused.clear();
    }

    pub(super) fn games_awaited(&self) -> usize {
        self.awaited.len()
    }

    /// Gives the listener every awaited game that has arrived. Others stay, since a later run may
    /// want them.
    pub(super) fn collect(
        &mut self,
        batch: &Batch<'_>,
        listener: Listener<'_>,
    ) -> Result<(), CliError> {
        for key in inbox::keys(&self.results) {
            if self.collected.contains(&key) {
                inbox::remove(&self.results, key);
            }
            let Some(fixture) = self.awaited.get(&key) else {
                continue;
            };
            // The key leaves out the symmetry and the opening, which may change until a stage has
            // its first result.
            let Some(played) =
                inbox::read(&self.results, key).filter(|played| played.record.fixture == *fixture)
            else {
                continue;
            };
            if let Some(last_error) = self.node_fault(&played.record, batch)? {
                self.warn_once(last_error.clone(), listener)?;
                self.refused.insert(key);
                self.last_error = Some(last_error);
            } else {
                self.warn_of_a_lesser_tier(&played.record, listener)?;
                listener(Event::Finished(Box::new(played)))?;
                self.awaited.remove(&key);
                self.collected.insert(key);
            }
            inbox::remove(&self.results, key);
        }
        Ok(())
    }

    pub(super) fn warn_once(
        &mut self,
        warning: String,
        listener: Listener<'_>,
    ) -> Result<(), CliError> {
        if self.warned.insert(warning.clone()) {
            listener(Event::Warning(warning))
        } else {
            Ok(())
        }
    }

    fn warn_of_a_lesser_tier(
        &mut self,
        record: &GameRecord,
        listener: Listener<'_>,
    ) -> Result<(), CliError> {
        if record.venue.confinement >= self.tier {
            return Ok(());
        }
        let (host, tier) = (
            printable(&record.venue.host),
            record.venue.confinement.name(),
        );
        let warning = format!(
            "{host} gives only the {tier} tier of confinement; sandbox = \"full\" would refuse it"
        );
        self.warn_once(warning, listener)
    }

    /// A node may lack a library or have another release of a runtime, which no look at its files
    /// would show.
    fn node_fault(
        &mut self,
        record: &GameRecord,
        batch: &Batch<'_>,
    ) -> Result<Option<String>, CliError> {
        for side in Side::BOTH {
            let Some(failure) = start_failure(record, side) else {
                continue;
            };
            let version = record.fixture.versions[side];
            let starts_here = match self.starts_here.get(&version) {
                Some(&known) => known,
                None => self.try_to_start(&record.fixture, side, batch)?,
            };
            self.starts_here.insert(version, starts_here);
            if starts_here {
                let (name, host) = (&record.fixture.names[side], &record.venue.host);
                let last_error = format!(
                    "{name} starts on this machine but not on {host} ({}), so those games do not count. Install what \
                     it needs there, choose other nodes with `constraint` in [slurm], or run without --slurm",
                    describe(&failure)
                );
                return Ok(Some(printable(&last_error).into_owned()));
            }
        }
        Ok(None)
    }

    /// Plays the game here against nobody, which takes one move.
    fn try_to_start(
        &self,
        fixture: &Fixture,
        side: Side,
        batch: &Batch<'_>,
    ) -> Result<bool, CliError> {
        let version = fixture.versions[side];
        let Some(program @ Ok(_)) = batch.setup.programs.if_ready(version) else {
            return Ok(false);
        };
        let (mut trial, nobody) = (fixture.clone(), Digest(!version.0));
        trial.versions[side.other()] = nobody;
        let absent = Err(StartFailure::Launch(Quote::new("there is no opponent")));
        let programs = Programs::ready_made([(version, program.clone()), (nobody, absent)]);
        let setup = Setup {
            settings: batch.setup.settings,
            programs: &programs,
            pace: Pace::default(),
        };
        let played = local::play_one(self.pool, setup, trial)?;
        Ok(start_failure(&played.record, side).is_none())
    }
}

fn start_failure(record: &GameRecord, side: Side) -> Option<StartFailure> {
    let first = record
        .exchanges
        .read_answers()
        .into_iter()
        .find(|exchange| exchange.side == side)?;
    let Answer::Fault(fault) = first.answer else {
        return None;
    };
    if let Fault::NeverStarted { failure, .. } = *fault {
        Some(failure)
    } else {
        None
    }
}

fn describe(failure: &StartFailure) -> String {
    match failure {
        StartFailure::Build(words)
        | StartFailure::Load(words)
        | StartFailure::Launch(words)
        | StartFailure::Unsupported(words)
        | StartFailure::Ended {
            last_words: Some(words),
            ..
        } => words.to_string(),
        StartFailure::Ended { exit, .. } => format!("it {exit}"),
        StartFailure::ReadNothing { .. } => "it read nothing in time".to_owned(),
    }
}
