//! `referee run`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use referee_tournaments::journal::Journal;
use referee_tournaments::roster;

use super::flags::{Jobs, out_folder};
use super::serve::ServerArgs;
use crate::class::Class;
use crate::error::{CliError, CommandResult};
use crate::runner::live::Live;
use crate::runner::{LocalRunner, Runner, Session, WorkerPool, slurm};
use crate::views::dry_run;
use crate::{console, server};

/// Play the games that the results folder lacks, then print and write the standings
///
/// Stop it whenever you like, and run it again to go on. Ctrl-C stops at once. Ctrl-\ (or `kill -USR1`) stops after the
/// games in progress.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  referee run roster.toml\n  referee run roster.toml --out results/trial --jobs 4"
)]
pub(super) struct Args {
    /// The roster, a TOML file; `referee init` writes one
    roster: PathBuf,
    /// The results folder [default: results/<the roster's name> beside the roster]
    #[arg(long, value_name = "DIR", value_parser = out_folder())]
    out: Option<PathBuf>,
    #[command(flatten)]
    jobs: Jobs,
    /// Print the games and how long they can take, and play none
    #[arg(long)]
    dry_run: bool,
    /// Make later stages' groups again, where results have changed since they were made
    #[arg(long)]
    regroup: bool,
    /// Show the report live while the games are played
    #[arg(long)]
    serve: bool,
    /// Play the games as Slurm job arrays; --jobs then limits the tasks that run at once
    #[arg(long)]
    slurm: bool,
    #[command(flatten)]
    server: ServerArgs,
}

pub(super) fn run(args: Args) -> CommandResult {
    let folder = args
        .out
        .clone()
        .unwrap_or_else(|| default_folder(&args.roster));
    let class = Class::load(&args.roster, &folder)?;
    // On a cluster --jobs counts tasks, and this machine only builds.
    let jobs = if args.slurm && !args.dry_run {
        Jobs::default()
    } else {
        args.jobs
    }
    .choose(&class.roster);
    if args.dry_run {
        return dry_run::print(class.roster, &folder, args.regroup, jobs);
    }

    let pool = WorkerPool::new(class.confinement(&folder)?, jobs)?;
    let _server = args
        .serve
        .then(|| server::start_beside_a_run(&folder, &args.server.options()))
        .transpose()?;
    let (journal, history) = Journal::open(&folder)?;
    if !history.games().is_empty() || !history.rulings().is_empty() {
        roster::check_names(&args.roster, history.roster()).map_err(CliError::input)?;
    }

    let mut runner: Box<dyn Runner> = match args.slurm {
        true => slurm::runner(&class, &folder, &pool, args.jobs.jobs)?,
        false => slurm::after_collecting(
            &folder,
            LocalRunner {
                pool: &pool,
                live: Some(Live::new(&folder, "local")),
            },
        ),
    };
    let mut session = Session::begin(&class, &folder, journal, history)?;
    let played = session.play(runner.as_mut(), args.regroup);
    drop(runner);
    let standings = session.end();

    match played {
        Ok(()) => {
            console::print(standings?.to_table())?;
            tracing::info!(
                "The results are in {}. Open {} in a browser.",
                folder.display(),
                folder.join("report/index.html").display()
            );
            Ok(ExitCode::SUCCESS)
        }
        Err(failure) => {
            Err(failure
                .and("Every finished game is kept, and the same command goes on from there."))
        }
    }
}

fn default_folder(roster: &Path) -> PathBuf {
    roster
        .with_file_name("results")
        .join(roster.file_stem().unwrap_or_default())
}
