//! One program, and the folder in which it is built.

use std::path::{Path, PathBuf};

use referee_sandbox::SandboxPool;
use referee_tournaments::digest::Digest;
use referee_tournaments::roster::{Engine, WrittenRoster};
use tokio::sync::OnceCell;

use crate::arena::course::Course;
use crate::arena::store::{self, Store};
use crate::arena::student::Upload;
use crate::class::Class;
use crate::driver::Prepared;
use crate::error::{CliError, Context};
use crate::runner::capacity::{Work, jobs_for};

pub(super) struct Contestant {
    /// As it is written.
    engine: Engine,
    /// What a program of the roster's was when it was listed. An upload never changes.
    version: Option<Digest>,
    /// It is laid out as a results folder is, and named by all that decides the build.
    folder: PathBuf,
    ready: OnceCell<Ready>,
}

pub(super) struct Ready {
    /// With the hash of its files.
    pub(super) engine: Engine,
    pub(super) program: Prepared,
}

impl Contestant {
    /// None if the student has left the roster.
    pub(super) fn of_upload(upload: &Upload, course: &Course, store: &Store) -> Option<Contestant> {
        let engine = course.with_upload(upload)?;
        let name = format!("upload-{}", upload.id.0);
        Some(Contestant::new(engine, None, &name, course, store))
    }

    /// A program that the roster names. `version` is from [`version_of`].
    pub(super) fn listed(
        engine: &Engine,
        version: Digest,
        course: &Course,
        store: &Store,
    ) -> Contestant {
        let name = format!(
            "listed-{}",
            Digest::of([&engine.name, &version.to_string()])
        );
        Contestant::new(engine.clone(), Some(version), &name, course, store)
    }

    fn new(
        engine: Engine,
        version: Option<Digest>,
        name: &str,
        course: &Course,
        store: &Store,
    ) -> Contestant {
        let hash = Digest::of([
            course.check_conditions().to_string(),
            engine.version().to_string(),
            format!("{:?}", course.roster.class.grants),
        ]);
        Contestant {
            engine,
            version,
            folder: store.practice_folder().join(format!("{name}-{hash}")),
            ready: OnceCell::new(),
        }
    }

    pub(super) fn engine(&self) -> &Engine {
        &self.engine
    }

    pub(super) fn folder(&self) -> &Path {
        &self.folder
    }

    /// Builds it as `run` would, under the tournament's own settings, unless the folder has that
    /// build. The class holds this engine alone.
    pub(super) async fn build(
        &self,
        course: &Course,
        sandboxes: &mut SandboxPool,
    ) -> Result<(Class, Prepared), CliError> {
        let class = class_of(&self.engine, course)?;
        let engine = &class.roster.engines[0];
        if self
            .version
            .is_some_and(|listed| listed != engine.version())
        {
            return Err(CliError::input("its files have changed"));
        }
        jobs_for(&class, Work::Practice, 1)?;
        std::fs::create_dir_all(&self.folder).context("make a folder for a build")?;
        class.keep_submissions(&self.folder)?;
        let programs = class.programs([engine], &self.folder)?;
        let program = programs.get(engine.version(), sandboxes).await?.clone();
        drop(programs);
        Ok((class, program))
    }

    /// For games. A program that cannot be built is an error here and not a loss: an upload was
    /// built for its check, so something else has changed.
    pub(super) async fn ready(
        &self,
        course: &Course,
        sandboxes: &mut SandboxPool,
    ) -> Result<&Ready, CliError> {
        let build = async || match self.build(course, sandboxes).await? {
            (_, Err(failure)) => Err(CliError::Machine(format!("it {}", failure.describe()))),
            (mut class, program) => Ok(Ready {
                engine: class.roster.engines.remove(0),
                program,
            }),
        };
        self.ready.get_or_try_init(build).await
    }

    /// What this fails to remove, the next arena does.
    pub(super) fn remove_build(&self) {
        let _ = std::fs::remove_dir_all(&self.folder);
    }
}

/// Reads and hashes the files of a program that the roster names.
pub(super) fn version_of(engine: &Engine, course: &Course) -> Result<Digest, CliError> {
    Ok(class_of(engine, course)?.roster.engines[0].version())
}

fn class_of(engine: &Engine, course: &Course) -> Result<Class, CliError> {
    let roster = WrittenRoster {
        engines: vec![engine.clone()],
        class: course.roster.class.clone(),
        ..WrittenRoster::new(&course.roster.name, Vec::new())
    };
    // A baseline whose path is the class's folder must not take the uploads with it.
    let arena = course.path.with_file_name(store::FOLDER);
    Class::with_loaded_game(roster, &course.path, &arena)
}
