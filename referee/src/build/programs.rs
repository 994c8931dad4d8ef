//! The programs that games need, each built once, by whichever core comes to it first.

use std::collections::{BTreeSet, HashMap};
use std::io;
use std::sync::atomic::{AtomicBool, Ordering};

use referee_protocols::StartFailure;
use referee_sandbox::SandboxPool;
use referee_text::escape::printable;
use referee_tournaments::digest::Digest;
use referee_tournaments::roster::Engine;
use tokio::sync::OnceCell;

use super::Builder;
use super::lisp::SharedImage;
use crate::driver::Prepared;
use crate::error::RetryableError;

/// By each engine's version.
pub(crate) struct Programs<'a> {
    slots: HashMap<Digest, Slot<'a>>,
    /// None if every program came ready-made.
    builder: Option<Builder<'a>>,
    lisp_image: Option<SharedImage>,
}

#[derive(Default)]
struct Slot<'a> {
    /// Students who hand in the same files share a version.
    engines: Vec<&'a Engine>,
    prepared: OnceCell<Prepared>,
    /// Whether this run played its trial.
    had_trial: AtomicBool,
}

impl<'a> Programs<'a> {
    /// Builds nothing yet.
    pub(crate) fn new(
        builder: Builder<'a>,
        engines: impl IntoIterator<Item = &'a Engine>,
    ) -> Programs<'a> {
        let mut slots: HashMap<Digest, Slot<'a>> = HashMap::new();
        for engine in engines {
            slots
                .entry(engine.version())
                .or_default()
                .engines
                .push(engine);
        }
        Programs {
            slots,
            builder: Some(builder),
            lisp_image: None,
        }
    }

    /// For many games on this machine: a few seconds now make each of them start sooner.
    pub(crate) fn share_a_lisp_image(&mut self) {
        self.lisp_image = Some(SharedImage::default());
    }

    pub(crate) fn ready_made(
        programs: impl IntoIterator<Item = (Digest, Prepared)>,
    ) -> Programs<'a> {
        let slot = |prepared| Slot {
            prepared: OnceCell::from(prepared),
            ..Slot::default()
        };
        Programs {
            slots: programs
                .into_iter()
                .map(|(version, made)| (version, slot(made)))
                .collect(),
            builder: None,
            lisp_image: None,
        }
    }

    /// Builds the program, or waits for the core that is building it, unless it is ready.
    pub(crate) async fn get(
        &self,
        version: Digest,
        sandboxes: &mut SandboxPool,
    ) -> Result<&Prepared, RetryableError> {
        let unknown = || io::Error::other("a game names an engine that is not in the roster");
        let slot = self.slots.get(&version).ok_or_else(unknown)?;
        let build = async || {
            let (builder, engine) = self
                .builder
                .as_ref()
                .zip(slot.engines.first())
                .ok_or_else(unknown)?;
            let (mut prepared, had_trial) = builder.prepare_noting_trial(engine, sandboxes).await?;
            slot.had_trial.store(had_trial, Ordering::Relaxed);
            if let (Some(image), Ok(program)) = (&self.lisp_image, &mut prepared) {
                image.lend_to(program, builder, sandboxes).await;
            }
            Ok(prepared)
        };
        slot.prepared.get_or_try_init(build).await
    }

    pub(crate) fn if_ready(&self, version: Digest) -> Option<&Prepared> {
        self.slots.get(&version)?.prepared.get()
    }

    pub(crate) fn all_ready(&self) -> impl Iterator<Item = (Digest, &Prepared)> {
        self.slots
            .iter()
            .filter_map(|(&version, slot)| Some((version, slot.prepared.get()?)))
    }

    pub(crate) fn unbuilt_among(
        &self,
        versions: impl IntoIterator<Item = Digest>,
    ) -> BTreeSet<Digest> {
        versions
            .into_iter()
            .filter(|&version| self.if_ready(version).is_none())
            .collect()
    }

    /// What the instructor should know about a program that has been built.
    pub(crate) fn warnings(&self, version: Digest) -> Vec<String> {
        match self.if_ready(version) {
            Some(Ok(program)) => self.after_each_name(version, &program.warnings),
            Some(Err(failure @ StartFailure::Unsupported(_))) => {
                let sequel =
                    "Until then it loses as `no-start`; `run --replay` plays such games again";
                self.after_each_name(version, &[format!("{}. {sequel}", failure.describe())])
            }
            _ => Vec::new(),
        }
    }

    /// What was chosen, if this run chose it. It is said once, so a run that resumes is quiet.
    pub(crate) fn notes(&self, version: Digest) -> Vec<String> {
        let had_trial = self
            .slots
            .get(&version)
            .is_some_and(|slot| slot.had_trial.load(Ordering::Relaxed));
        match self.if_ready(version) {
            Some(Ok(program)) if had_trial => {
                self.after_each_name(version, &[format!("is {}.", program.description)])
            }
            _ => Vec::new(),
        }
    }

    fn after_each_name(&self, version: Digest, phrases: &[String]) -> Vec<String> {
        let engines = self
            .slots
            .get(&version)
            .into_iter()
            .flat_map(|slot| &slot.engines);
        let sentences = engines.flat_map(|engine| {
            phrases
                .iter()
                .map(|phrase| format!("{} {phrase}", engine.name))
        });
        sentences
            .map(|sentence| printable(&sentence).into_owned())
            .collect()
    }
}
