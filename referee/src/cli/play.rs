//! `referee play`.

use std::process::ExitCode;

use referee_engines::builtin::Builtin;
use referee_tournaments::roster::WrittenRoster;

use super::entrant::Entrant;
use super::settings::SettingsArgs;
use super::signals;
use crate::class::Class;
use crate::error::{CliError, CommandResult};
use crate::play::{self, Options};
use crate::runner::results_folder;

const DEFAULT_DEPTH: u32 = 2;

/// Play against an engine yourself
///
/// The engine runs as it would in a tournament, under the same clocks. You have no clock.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  referee play\n  referee play konane --board 8 --depth 4 --first computer\n  \
                        referee play --against ada.lisp --practice"
)]
pub(super) struct Args {
    /// A game's name, openspiel:NAME or a game file [default: five-in-a-row]
    #[arg(value_name = "GAME", conflicts_with = "game")]
    named_game: Option<String>,
    /// How many moves by each side the computer looks ahead; for a submitted engine it is advice
    /// [default: 2]
    #[arg(long, value_name = "D", value_parser = clap::value_parser!(u32).range(1..))]
    depth: Option<u32>,
    /// Who starts each game [default: ask]
    #[arg(long, value_name = "WHO", ignore_case = true)]
    first: Option<Starter>,
    /// A file or a folder, gomocup:PATH, or random, greedy, alphabeta:D or master [default:
    /// alphabeta at --depth]
    #[arg(long, value_name = "ENGINE")]
    against: Option<Entrant>,
    /// Ask again after an illegal move, and offer undo and hints
    #[arg(long)]
    practice: bool,
    /// Makes the computer's choices repeatable [default: new each time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    settings: SettingsArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Starter {
    Human,
    Computer,
}

pub(super) fn run(args: Args) -> CommandResult {
    let scratch = results_folder::temporary()?;
    let class = Class::in_current_folder(args.roster()?, scratch.path())?;
    let options = Options {
        person_starts: args.first.map(|starter| starter == Starter::Human),
        is_practice: args.practice,
        seed: args.seed,
    };
    play::against(&class, scratch.path(), &options, &signals::listen()?).map(|()| ExitCode::SUCCESS)
}

impl Args {
    fn roster(&self) -> Result<WrittenRoster, CliError> {
        let mut settings = self.settings.clone();
        settings.game = settings.game.or(self.named_game.clone());
        settings.options.extend(
            self.depth
                .map(|depth| ("depth".to_owned(), depth.to_string())),
        );
        let against = match &self.against {
            Some(entrant) => entrant.clone(),
            None => {
                let advised = settings
                    .roster("play", Vec::new())?
                    .class
                    .settings
                    .rules
                    .depth;
                Entrant::Builtin(Builtin::AlphaBeta(advised.or(Some(DEFAULT_DEPTH))))
            }
        };
        settings.roster("play", vec![against.to_engine()])
    }
}
