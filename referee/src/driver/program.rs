//! An engine made ready to run: what preparing hands to the driver.

use std::io;
use std::path::{Path, PathBuf};

use referee_protocols::{EngineEnv, StartFailure};
use referee_sandbox::Sandbox;
use referee_tournaments::roster::Settings;
use serde::{Deserialize, Serialize};

use super::Dialect;
use crate::game_file;
use crate::submission::copy_folder;

/// A submission that cannot be built or loaded is still an entrant: it loses its games as
/// `no-start`.
pub(crate) type Prepared = Result<Program, StartFailure>;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Program {
    /// The folder that each game gets a private copy of. A built-in engine has none.
    pub(crate) files: Option<PathBuf>,
    /// Names what is in `files`, once that can no longer change. A copy may then be used again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) files_key: Option<String>,
    /// An overlay cannot rename a folder that lies under it.
    #[serde(default)]
    pub(crate) avoids_overlay: bool,
    pub(crate) invocation: Invocation,
    pub(crate) dialect: Dialect,
    /// How it was built and is started, in words that follow "it was". Empty for a built-in engine.
    #[serde(default)]
    pub(crate) description: String,
    /// What runs it, such as "SBCL 2.2.9". Recorded with each game.
    pub(crate) runtime: Option<String>,
    /// What the instructor should know about how it is run. Each follows the engine's name.
    pub(crate) warnings: Vec<String>,
}

impl Program {
    /// Gives it its own files, and a game file's.
    pub(crate) async fn put_files_in(
        &self,
        sandbox: &mut Sandbox,
        settings: &Settings,
    ) -> io::Result<()> {
        if let Some(files) = &self.files {
            let copy = |folder: &Path| copy_folder(files, folder);
            let needs_own_copy = self.avoids_overlay && sandbox.may_use_overlay();
            match &self.files_key {
                Some(key) if !needs_own_copy => sandbox.fill(key.clone(), copy).await?,
                _ => copy(sandbox.folder())?,
            }
        }
        game_file::give_to_engine(&settings.rules, sandbox.folder())
    }
}

/// A command to run in the private copy.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Invocation {
    /// The first word is a path: absolute, or relative to the private copy.
    pub(crate) argv: Vec<String>,
    pub(crate) env: Vec<(String, String)>,
    /// What it must read beyond the system's files.
    pub(crate) readable: Vec<PathBuf>,
}

impl Invocation {
    pub(crate) fn new(file: impl Into<String>) -> Invocation {
        Invocation {
            argv: vec![file.into()],
            ..Invocation::default()
        }
    }

    /// The same command, with the `REFEREE_*` variables of a game.
    pub(crate) fn with_engine_env(&self, settings: &Settings, seed: u32) -> Invocation {
        let engine_env = EngineEnv {
            rules: settings.rules.clone(),
            clocks: settings.clocks,
            seed,
        };
        let mut with_engine_env = self.clone();
        with_engine_env.env.extend(
            engine_env
                .to_variables()
                .into_iter()
                .map(|(name, value)| (name.to_owned(), value)),
        );
        game_file::add_to_engine(&settings.rules, &mut with_engine_env);
        with_engine_env
    }

    pub(crate) fn with(
        mut self,
        arguments: impl IntoIterator<Item = impl Into<String>>,
    ) -> Invocation {
        self.argv.extend(arguments.into_iter().map(Into::into));
        self
    }
}
