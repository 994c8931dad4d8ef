//! Games between a person at the keyboard and an engine.

mod computer;
mod game;
mod person;
mod typed;

use std::convert::Infallible;
use std::hash::{BuildHasher, RandomState};
use std::path::Path;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use referee_protocols::{Fault, Side};
use referee_sandbox::{SandboxPool, machine};

use crate::class::Class;
use crate::console;
use crate::error::CliError;
use crate::runner::{Interrupts, WorkerPool};
use computer::Computer;
use game::{Game, show_rules};
use person::{Person, Stop, say};

pub(crate) struct Options {
    /// By default the person is asked before each game.
    pub(crate) person_starts: Option<bool>,
    pub(crate) is_practice: bool,
    pub(crate) seed: Option<u64>,
}

/// Plays the class's one engine until the person leaves. It is built in the temporary folder
/// `scratch`.
pub(crate) fn against(
    class: &Class,
    scratch: &Path,
    options: &Options,
    interrupts: &Interrupts,
) -> Result<(), CliError> {
    let (engine, settings) = (&class.roster.engines[0], &class.roster.settings);
    let confinement = class.confinement(scratch)?;
    let pool = WorkerPool::new(confinement.clone(), 1, interrupts);
    class.keep_submissions(scratch)?;
    let programs = class.programs([engine], scratch)?;
    pool.build(&programs, [engine.version()])?;
    let program = programs
        .if_ready(engine.version())
        .ok_or_else(|| CliError::machine("the engine was never prepared"))?;
    if let Err(failure) = program {
        let why = Fault::never_started(failure.clone()).describe(&settings.clocks, 1);
        return Err(CliError::Input(format!("{} {why}", engine.name)));
    }

    let person = Person::at_standard_input(interrupts)?;
    say(format!(
        "Welcome to {}. The computer is {}.",
        settings.rules.title(),
        engine.name
    ))?;
    let Err(stop) = machine::async_runtime()?.block_on(async {
        let (sandboxes, takes_openings) = (SandboxPool::new(confinement), engine.openings);
        let computer = Computer {
            program,
            settings,
            takes_openings,
            interrupts,
            sandboxes,
            seed: 0,
            player: None,
        };
        converse(options, person, computer).await
    });
    match stop {
        Stop::Left => say("Goodbye."),
        Stop::Failed(failure) => Err(failure),
    }
}

async fn converse<'a>(
    options: &Options,
    mut person: Person<'a>,
    mut computer: Computer<'a>,
) -> Result<Infallible, Stop> {
    let mut seeds = ChaCha8Rng::seed_from_u64(
        options
            .seed
            .unwrap_or_else(|| RandomState::new().hash_one(())),
    );
    loop {
        if person.agrees("Would you like to see the rules?").await? {
            show_rules(&computer.settings.rules, options.is_practice)?;
        }
        if !person.agrees("Would you like to play a game?").await? {
            return Err(Stop::Left);
        }
        let starts = match options.person_starts {
            Some(starts) => starts,
            None => person.agrees("Would you like to move first?").await?,
        };
        computer.seed = seeds.random::<u32>() >> 1;
        let side = if starts { Side::First } else { Side::Second };
        Game::new(&mut person, &mut computer, side, options.is_practice)
            .await?
            .play()
            .await?;
        computer.forget().await;
        console::print("\n")?;
    }
}
