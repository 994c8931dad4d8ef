//! Lisp's candidates: each installed Lisp in turn, first with a plain `load` and then with
//! remedies.

mod attempt;
mod chooser;
mod image;

use std::io;
use std::path::Path;

use referee_engines::hosts::lisp::{self, Hints, Lisp, Task, is_source};
use referee_protocols::{Quote, StartFailure};
use referee_sandbox::SandboxPool;
use referee_tournaments::roster::{Engine, Recipe};

use self::chooser::{Choice, Chooser};
pub(super) use self::image::SharedImage;
use super::Builder;
use super::draft::Draft;
use super::project::Project;
use super::runtimes::{Missing, Runtime, Runtimes};
use super::search::{Search, Stop};
use super::source::{Language, MAX_TEXT_BYTES, SourceFile};
use crate::driver::{Prepared, Program};
use crate::error::RetryableError;
use crate::submission::{Submission, copy_folder};

pub(super) struct Plan {
    /// An error is the machine's, and is raised when the plan is carried out.
    program: Box<io::Result<lisp::Program>>,
    /// The installed Lisps that may run it, in order of preference. Never empty.
    lisps: Vec<(Lisp, Runtime)>,
    /// Those that would have been tried too.
    absent: Vec<Lisp>,
    /// The roster vouches for the routines, which a macro may define out of the scanner's sight.
    has_suffix: bool,
}

impl Plan {
    /// Nothing, if this is not a Lisp submission.
    pub(super) fn make(
        recipe: &Recipe,
        files: &Submission,
        runtimes: &Runtimes,
    ) -> Result<Option<Plan>, Missing> {
        let is_declared = recipe.lisp.is_some() || recipe.suffix.is_some();
        let has_lisp = match &recipe.entry {
            Some(entry) => is_declared || is_source(entry),
            None => files.files().any(is_source),
        };
        // The kit for a game file is a script that speaks JSON, and has no routines to call.
        let is_json_script = |path: &Path| {
            let file =
                (path.to_str()).and_then(|path| SourceFile::read(files, path, MAX_TEXT_BYTES));
            is_source(path)
                && file.is_some_and(|file| file.text.starts_with("#!") && file.mentions_json())
        };
        if !has_lisp || (recipe.suffix.is_none() && files.files().any(is_json_script)) {
            return Ok(None);
        }
        let hints = Hints {
            entry: recipe.entry.as_deref(),
            suffix: recipe.suffix.as_deref(),
        };
        let program = lisp::Program::gather(files.files().collect(), hints, |path, limit| {
            files.read(path, limit)
        });
        let is_unrelated =
            |program: &lisp::Program| program.obstacle().is_some() && program.dialogue().is_none();
        let has_other_program = || {
            files
                .files()
                .any(|path| Language::of(files, path).is_some())
        };
        if !is_declared
            && recipe.entry.is_none()
            && program.as_ref().is_ok_and(is_unrelated)
            && has_other_program()
        {
            return Ok(None);
        }

        let chosen = recipe
            .lisp
            .as_ref()
            .or(recipe.class_lisp.as_ref())
            .and_then(|name| Lisp::named(name));
        let wanted = chosen.map_or(Lisp::ALL.to_vec(), |lisp| vec![lisp]);
        let (mut lisps, mut absent) = (Vec::new(), Vec::new());
        for &lisp in &wanted {
            match runtimes.find(lisp.name()) {
                Ok(runtime) => lisps.push((lisp, runtime)),
                Err(_) => absent.push(lisp),
            }
        }
        if lisps.is_empty() {
            return Err(Missing {
                name: wanted[0].name().to_owned(),
            });
        }
        Ok(Some(Plan {
            program: Box::new(program),
            lisps,
            absent,
            has_suffix: recipe.suffix.is_some(),
        }))
    }

    pub(super) async fn offer(
        &self,
        project: &Project<'_>,
        search: &mut Search<'_>,
    ) -> Result<(), Stop> {
        if let Some(obstacle) = self.program()?.obstacle().filter(|_| !self.has_suffix) {
            return search.fail(StartFailure::Load(Quote::new(obstacle)));
        }
        let mut chooser = Chooser {
            plan: self,
            builder: search.builder,
            sandboxes: search.sandboxes,
            root: &project.root,
            task: Task::Play,
        };
        match chooser.choose().await? {
            Ok(choice) => search
                .record(&choice.draft, choice.program, choice.outcome)
                .map(drop),
            Err(failure) => search.fail(failure),
        }
    }

    fn program(&self) -> io::Result<&lisp::Program> {
        (*self.program)
            .as_ref()
            .map_err(|error| io::Error::new(error.kind(), error.to_string()))
    }
}

impl Builder<'_> {
    /// Makes a Lisp submission ready, in the empty `folder`, to evaluate `call` or else start its
    /// own dialogue. Nothing, if it is not Lisp.
    pub(crate) async fn prepare_dialogue(
        &self,
        engine: &Engine,
        call: Option<&str>,
        folder: &Path,
        sandboxes: &mut SandboxPool,
    ) -> Result<Option<Prepared>, RetryableError> {
        let Some(digest) = engine.submission else {
            return Ok(None);
        };
        let root = Draft::original(self.submissions.path_of(digest));
        let files = Submission::in_folder(root.path())?;
        let plan = super::Plan::make(engine, &files, self.settings, self.runtimes)
            .map_err(io::Error::other)?;
        let Some(plan) = plan.lisp() else {
            return Ok(None);
        };
        let form = call.map(str::to_owned).or(plan.program()?.dialogue());
        // It is loaded even with nothing to call, since a fault in a file may hide its `main-`.
        let task = Task::Demonstrate {
            form: form.as_deref().unwrap_or_default(),
            show_value: call.is_some(),
        };
        let mut chooser = Chooser {
            plan,
            builder: self,
            sandboxes,
            root: &root,
            task,
        };
        Ok(Some(match chooser.choose().await? {
            Err(failure) => Err(failure),
            Ok(_) if form.is_none() => Err(StartFailure::Launch(Quote::new(
                "it has no `main-` or `playKonane`, so give a form with --call",
            ))),
            Ok(Choice { program, draft, .. }) => {
                copy_folder(draft.path(), folder)?;
                Ok(Program {
                    files: Some(folder.to_owned()),
                    ..program
                })
            }
        }))
    }
}
