//! A roster as a person wrote it, before anything has been found out about its programs.

use referee_protocols::{Grants, SandboxMode};

use super::copies::drop_unique_fingerprints;
use super::{
    ArenaSettings, Engine, Fingerprint, Grading, Protocol, Recipe, Roster, Scoring, Settings,
    Slurm, Source, Stage,
};
use crate::digest::Digest;

/// What a roster file or a command line says. Only a [`Roster`] can be played or journalled, and
/// [`resolve`](WrittenRoster::resolve) makes one.
#[derive(Clone, Debug, PartialEq)]
pub struct WrittenRoster {
    pub name: String,
    pub seed: i64,
    pub class: ClassSettings,
    pub scoring: Scoring,
    pub grading: Grading,
    pub slurm: Slurm,
    pub arena: ArenaSettings,
    pub stages: Vec<Stage>,
    pub engines: Vec<Engine>,
}

/// What a roster asks of every engine.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ClassSettings {
    pub settings: Settings,
    pub sandbox: SandboxMode,
    pub grants: Grants,
    pub lisp: Option<String>,
    /// The roster's own engines have been given these already.
    pub defaults: Defaults,
}

/// `[defaults]`: how a submission is run, unless its engine says otherwise.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Defaults {
    pub recipe: Recipe,
    pub openings: bool,
}

impl Defaults {
    /// For an engine that no roster lists. One that names its protocol is complete as it is.
    pub fn apply_to(&self, engine: &mut Engine) {
        let (own, usual) = (&mut engine.recipe, self.recipe.clone());
        if !matches!(engine.source, Source::Path(_)) || own.protocol != Protocol::Lines {
            return;
        }
        (own.provide, own.build, own.protocol) = (usual.provide, usual.build, usual.protocol);
        if own.entry.is_none() {
            (own.command, own.entry) = (usual.command, usual.entry);
        }
        engine.openings |= self.openings;
    }
}

/// What was found out about an engine's program. The default is for an engine that is not run.
#[derive(Clone, Copy, Debug, Default)]
pub struct Resolved {
    /// The hash of its files.
    pub submission: Option<Digest>,
    /// The hash of the staff's files among those.
    pub provided: Option<Digest>,
    pub fingerprint: Option<Fingerprint>,
    pub is_lisp: bool,
    /// It is given whole positions, so an opening needs no code of its own.
    pub takes_openings: bool,
    /// Of a built-in engine whose play has changed since the first release.
    pub revision: Option<u32>,
}

impl WrittenRoster {
    /// A round robin with every default.
    pub fn new(name: &str, engines: Vec<Engine>) -> WrittenRoster {
        WrittenRoster {
            name: name.to_owned(),
            seed: 0,
            class: ClassSettings::default(),
            scoring: Scoring::default(),
            grading: Grading::default(),
            slurm: Slurm::default(),
            arena: ArenaSettings::default(),
            stages: vec![Stage::default()],
            engines,
        }
    }

    /// `examine` is shown each engine, with the class's Lisp in its recipe. Only a Lisp program
    /// keeps that, so that changing it sets no other engine's results aside.
    pub fn resolve(self, mut examine: impl FnMut(&Engine, &Settings) -> Resolved) -> Roster {
        let ClassSettings {
            settings,
            sandbox,
            grants,
            lisp,
            defaults: _,
        } = self.class;
        let resolve = |mut engine: Engine| {
            engine.recipe.class_lisp = lisp.clone();
            let Resolved {
                submission,
                provided,
                fingerprint,
                is_lisp,
                takes_openings,
                revision,
            } = examine(&engine, &settings);
            let recipe = Recipe {
                class_lisp: lisp.clone().filter(|_| is_lisp),
                ..engine.recipe
            };
            Engine {
                submission,
                provided,
                fingerprint,
                revision,
                openings: engine.openings || takes_openings,
                recipe,
                ..engine
            }
        };
        let mut engines: Vec<Engine> = self.engines.into_iter().map(resolve).collect();
        drop_unique_fingerprints(&mut engines);
        engines.sort_by(|a, b| a.name.cmp(&b.name));
        Roster {
            name: self.name,
            seed: self.seed,
            settings,
            sandbox,
            grants,
            scoring: self.scoring,
            grading: self.grading,
            slurm: self.slurm,
            stages: self.stages,
            engines,
        }
    }
}
