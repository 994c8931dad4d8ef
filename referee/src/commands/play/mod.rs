//! `referee play`.

mod computer;
mod game;
mod person;
mod typed;

use std::convert::Infallible;
use std::hash::{BuildHasher, RandomState};
use std::process::ExitCode;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use referee_engines::builtin::Builtin;
use referee_protocols::{Fault, Side};
use referee_tournaments::roster::Roster;

use super::shared::{Entrant, Terms, results_folder, tell_game};
use crate::class::Class;
use crate::confine::Cells;
use crate::failure::{CommandResult, Failure};
use crate::runner::Crew;
use crate::{console, machine};
use computer::Computer;
use game::{Game, tell_rules};
use person::{Person, Stop, say};

const DEFAULT_DEPTH: u32 = 2;

/// Play against an engine yourself
///
/// The engine runs as it would in a tournament, under the same clocks. You have no clock.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  referee play\n  referee play konane --board 8 --depth 4 --first computer\n  \
                        referee play --against ada.lisp --practice")]
pub(super) struct Args {
    /// five-in-a-row or konane [default: five-in-a-row]
    #[arg(value_name = "GAME", conflicts_with = "game")]
    named_game: Option<String>,
    /// How many moves by each side the computer looks ahead; for a submitted engine it is advice [default: 2]
    #[arg(long, value_name = "D", value_parser = clap::value_parser!(u32).range(1..))]
    depth: Option<u32>,
    /// Who starts each game [default: ask]
    #[arg(long, value_name = "WHO", ignore_case = true)]
    first: Option<Starter>,
    /// A file or a folder, gomocup:PATH, or random, greedy, alphabeta:D or master [default: alphabeta at --depth]
    #[arg(long, value_name = "ENGINE")]
    against: Option<Entrant>,
    /// Ask again after an illegal move, and offer undo and hints
    #[arg(long)]
    practice: bool,
    /// Makes the computer's choices repeatable [default: new each time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    terms: Terms,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Starter {
    Human,
    Computer,
}

pub(super) fn run(args: Args) -> CommandResult {
    let scratch = results_folder::temporary()?;
    let class = Class::in_current_folder(args.roster()?, scratch.path())?;
    let (engine, settings) = (&class.roster.engines[0], &class.roster.settings);
    let confinement = class.confinement(scratch.path())?;
    let crew = Crew::new(confinement.clone(), 1)?;
    class.keep_submissions(scratch.path())?;
    let programs = class.programs([engine], scratch.path())?;
    crew.build(&programs, [engine.version()])?;
    let program =
        programs.if_ready(engine.version()).ok_or_else(|| Failure::machine("the engine was never prepared"))?;
    if let Err(failure) = program {
        let why = Fault::never_started(failure.clone()).describe(&settings.clocks, 1);
        return Err(Failure::Input(format!("{} {why}", engine.name)));
    }

    let interrupts = crew.interrupts();
    let person = Person::at_standard_input(interrupts)?;
    say(format!("Welcome to {}. The computer is {}.", tell_game(&settings.rules), engine.name))?;
    let Err(stop) = machine::async_runtime()?.block_on(async {
        let (cells, takes_openings) = (Cells::new(confinement), engine.openings);
        let computer = Computer { program, settings, takes_openings, interrupts, cells, seed: 0, player: None };
        converse(&args, person, computer).await
    });
    match stop {
        Stop::Left => say("Goodbye.").map(|()| ExitCode::SUCCESS),
        Stop::Failed(failure) => Err(failure),
    }
}

impl Args {
    fn roster(&self) -> Result<Roster, Failure> {
        let mut terms = self.terms.clone();
        terms.game = terms.game.or(self.named_game.clone());
        terms.options.extend(self.depth.map(|depth| ("depth".to_owned(), depth.to_string())));
        let against = match &self.against {
            Some(entrant) => entrant.clone(),
            None => {
                let advised = terms.roster("play", Vec::new())?.settings.rules.depth;
                Entrant::Builtin(Builtin::AlphaBeta(advised.or(Some(DEFAULT_DEPTH))))
            }
        };
        terms.roster("play", vec![against.to_engine()])
    }
}

async fn converse<'a>(args: &Args, mut person: Person<'a>, mut computer: Computer<'a>) -> Result<Infallible, Stop> {
    let mut seeds = ChaCha8Rng::seed_from_u64(args.seed.unwrap_or_else(|| RandomState::new().hash_one(())));
    loop {
        if person.agrees("Would you like to see the rules?").await? {
            tell_rules(&computer.settings.rules, args.practice)?;
        }
        if !person.agrees("Would you like to play a game?").await? {
            return Err(Stop::Left);
        }
        let starts = match args.first {
            Some(starter) => starter == Starter::Human,
            None => person.agrees("Would you like to move first?").await?,
        };
        computer.seed = seeds.random::<u32>() >> 1;
        let side = if starts { Side::First } else { Side::Second };
        Game::new(&mut person, &mut computer, side, args.practice).play().await?;
        computer.forget().await;
        console::print("\n")?;
    }
}
