//! The image of SBCL that a tournament's programs share. It holds nothing of any student's.

use std::path::Path;

use fs_err as fs;
use referee_engines::hosts::lisp::{Image, Lisp};
use referee_sandbox::SandboxPool;
use referee_tournaments::digest::Digest;
use tokio::sync::OnceCell;

use super::chooser::{COMPILE_LIMITS, COMPILE_TIME};
use crate::build::Builder;
use crate::build::job::Job;
use crate::build::runtimes::Runtime;
use crate::driver::{Dialect, Invocation, Program};

#[derive(Default)]
pub(crate) struct SharedImage {
    /// How it is started. None if it cannot be saved or run here, which only costs time.
    start: OnceCell<Option<Invocation>>,
}

impl SharedImage {
    /// Has a program that is hosted on SBCL start from the image, which is saved if need be.
    pub(crate) async fn lend_to(
        &self,
        program: &mut Program,
        builder: &Builder<'_>,
        sandboxes: &mut SandboxPool,
    ) {
        if program.dialect != Dialect::Hosted {
            return;
        }
        let Ok(sbcl) = builder.runtimes.find(Lisp::Sbcl.name()) else {
            return;
        };
        let Invocation {
            argv,
            env,
            readable,
        } = &mut program.invocation;
        let Some(command) = argv.iter_mut().find(|word| Path::new(word) == sbcl.path) else {
            return;
        };
        let provider = Provider {
            sbcl: &sbcl,
            image: Image {
                memory: builder.settings.limits.memory,
            },
            builder,
        };
        if let Some(start) = self.start.get_or_init(|| provider.provide(sandboxes)).await {
            command.clone_from(&start.argv[0]);
            env.clone_from(&start.env);
            readable.clone_from(&start.readable);
        }
    }
}

struct Provider<'a> {
    sbcl: &'a Runtime,
    image: Image,
    builder: &'a Builder<'a>,
}

impl Provider<'_> {
    async fn provide(&self, sandboxes: &mut SandboxPool) -> Option<Invocation> {
        let save = self.plain().with(self.image.arguments_to_save());
        let texts = Image::files().map(|(_, text)| text);
        let version = self.sbcl.version()?;
        let key = Digest::of(save.argv.iter().chain(&texts).chain([&version]));
        let folder = self.builder.builds.path_of(key);
        if let Some(start) = self.tried(&folder, sandboxes).await {
            return Some(start);
        }
        self.save(&save, key, sandboxes).await?;
        sandboxes.drop_idle();
        let start = self.tried(&folder, sandboxes).await;
        if start.is_none() {
            let _ = fs::remove_dir_all(folder);
        }
        start
    }

    async fn save(
        &self,
        command: &Invocation,
        key: Digest,
        sandboxes: &mut SandboxPool,
    ) -> Option<()> {
        let builds = &self.builder.builds;
        let draft = builds.draft().ok()?;
        for (name, text) in Image::files() {
            fs::write(draft.path().join(name), text).ok()?;
        }
        run(command, draft.path(), sandboxes).await?;
        // One that a power cut has torn might still start, and then crash in a game.
        let executable = fs::File::open(draft.path().join(Image::EXECUTABLE)).ok()?;
        executable.sync_all().ok()?;
        builds.finish(draft, key).ok().map(drop)
    }

    /// How to start the image in `folder`, if that works in a sandbox.
    async fn tried(&self, folder: &Path, sandboxes: &mut SandboxPool) -> Option<Invocation> {
        let home = fs::read_to_string(folder.join(Image::HOME)).ok()?;
        let executable = folder.join(Image::EXECUTABLE);
        let mut start = self.plain();
        start.argv = vec![executable.to_str()?.to_owned()];
        start.env.push(("SBCL_HOME".to_owned(), home));
        start.readable.push(executable);
        let trial = start.clone().with(self.image.arguments_to_try());
        run(&trial, self.builder.builds.draft().ok()?.path(), sandboxes).await?;
        Some(start)
    }

    fn plain(&self) -> Invocation {
        self.sbcl.invocation(&self.builder.settings.limits)
    }
}

/// Nothing, unless it succeeds.
async fn run(invocation: &Invocation, folder: &Path, sandboxes: &mut SandboxPool) -> Option<()> {
    let job = Job {
        invocation,
        limits: COMPILE_LIMITS,
        cpu_time: COMPILE_TIME,
    };
    let report = job.run(folder, sandboxes).await.ok()?;
    report.has_succeeded().then_some(())
}
