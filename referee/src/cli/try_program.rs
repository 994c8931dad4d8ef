//! `referee try`.

use std::path::PathBuf;

use referee_engines::hosts::lisp::Lisp;
use referee_text::words::one_of;
use referee_tournaments::roster::Engine;

use super::entrant::Entrant;
use super::settings::SettingsArgs;
use super::signals;
use crate::class::Class;
use crate::error::{CliError, CommandResult};
use crate::runner::results_folder;
use crate::try_program;

/// Run a student's own program on this terminal, confined
///
/// A Lisp program is loaded as in a tournament, and its main-xyzzz is called. Any other is built
/// and started as it is. The exit code is 1 if the program fails.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  referee try submissions/ada --transcript ada.txt\n  \
                        referee try konane.lisp --game konane --call \"(playKonane 8 4 0)\""
)]
pub(super) struct Args {
    /// A file or a folder
    engine: Entrant,
    /// A Lisp form to evaluate instead of (main-xyzzz)
    #[arg(long, value_name = "FORM")]
    call: Option<String>,
    /// Write all that is printed and typed to this new file too
    #[arg(long, value_name = "FILE")]
    transcript: Option<PathBuf>,
    /// The main file of a folder
    #[arg(long, value_name = "FILE")]
    entry: Option<PathBuf>,
    /// sbcl, ecl or clisp [default: the first that loads the program]
    #[arg(long, value_parser = parse_lisp)]
    lisp: Option<Lisp>,
    #[command(flatten)]
    settings: SettingsArgs,
}

fn parse_lisp(name: &str) -> Result<Lisp, String> {
    Lisp::named(name).ok_or_else(|| format!("choose {}", one_of(Lisp::ALL.map(Lisp::name))))
}

pub(super) fn run(args: Args) -> CommandResult {
    let scratch = results_folder::temporary()?;
    let class = Class::in_current_folder(
        args.settings.roster("try", vec![args.engine()?])?,
        scratch.path(),
    )?;
    try_program::run(
        &class,
        scratch.path(),
        args.call.as_deref(),
        args.transcript.as_deref(),
        &signals::listen()?,
    )
}

impl Args {
    fn engine(&self) -> Result<Engine, CliError> {
        let mut engine = self.engine.to_engine();
        match (&self.engine, &self.entry) {
            (Entrant::Builtin(name), _) => {
                return Err(CliError::Input(format!(
                    "{name} is built in; use `referee play --against {name}`"
                )));
            }
            (Entrant::Submitted(folder, _), Some(entry)) if !folder.join(entry).is_file() => {
                return Err(CliError::Input(format!(
                    "there is no file {} in {}",
                    entry.display(),
                    folder.display()
                )));
            }
            _ => {}
        }
        engine.recipe.entry = self.entry.clone();
        engine.recipe.lisp = self.lisp.map(|lisp| lisp.name().to_owned());
        Ok(engine)
    }
}
