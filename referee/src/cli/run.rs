//! `referee run`.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;

use referee_tournaments::roster::shell_word;

use super::flags::{Jobs, default_results, out_folder, roster_or_class};
use super::serve::ServerArgs;
use super::{progress, signals};
use crate::arena::entries;
use crate::class::read_roster;
use crate::error::CommandResult;
use crate::runner::tournament::{self, RunOptions, SlurmOptions};
use crate::views::dry_run;
use crate::{console, server};

/// Play the games that the results folder lacks, then print and write the standings
///
/// Stop it whenever you like, and run it again to go on. Ctrl-C stops at once. Ctrl-\ (or
/// `kill -USR1`) stops after the games in progress.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  referee run roster.toml\n  referee run roster.toml --out results/trial --jobs 4\n  referee run roster.toml --replay no-start"
)]
pub(super) struct Args {
    /// The roster, or the class folder that holds roster.toml; `referee init` writes one
    #[arg(value_parser = roster_or_class())]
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
    /// Play games again, and count the new ones: an engine's, those with a verdict's reason such as
    /// no-start, or those that were `starved`. Games with a ruling stand. It may be given more than
    /// once
    #[arg(long, value_name = "WHAT")]
    replay: Vec<String>,
    /// Show the report live while the games are played
    #[arg(long)]
    serve: bool,
    /// Go on serving after the last game, until Ctrl-C
    #[arg(long, requires = "serve")]
    keep_serving: bool,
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
        .unwrap_or_else(|| default_results(&args.roster));
    let mut interrupts = None;
    if !args.dry_run && entries::is_unsettled(&args.roster)? {
        let jobs = args.jobs.jobs.filter(|_| !args.slurm).map(usize::from);
        entries::settle(&args.roster, jobs, interrupts.insert(signals::listen()?))?;
    }
    let class = entries::class(read_roster(&args.roster)?, &args.roster, &folder)?;
    class.require_a_student()?;
    class.warn_of_replaced_files();
    // On a cluster --jobs counts tasks, and this machine only builds.
    let jobs = if args.slurm && !args.dry_run {
        Jobs::default()
    } else {
        args.jobs
    }
    .choose(&class.roster);
    let options = RunOptions {
        roster_file: &args.roster,
        jobs,
        slurm: args.slurm.then_some(SlurmOptions {
            max_running_tasks: args.jobs.jobs,
        }),
        regroup: args.regroup,
        replay: &args.replay,
    };
    if args.dry_run {
        return dry_run::print(&class, &folder, &options);
    }
    let interrupts = interrupts.map_or_else(signals::listen, Ok)?;
    let server = args
        .serve
        .then(|| server::start_beside_a_run(&folder, &class.roster, &args.server.options()))
        .transpose()?;
    let outcome = tournament::run(&class, &folder, options, &interrupts, progress::display())?;

    let starved = outcome.starved_games();
    let standings = outcome.standings.map_err(|error| match args.replay.is_empty() {
        _ if outcome.is_journal_lost => error,
        true => error.and("Every finished game is kept, and the same command goes on from there."),
        false => error.and("Every finished game is kept, and the same command without --replay goes on from there."),
    })?;
    let is_summary = io::stdout().is_terminal();
    console::print(if is_summary {
        standings.to_summary() + "\n"
    } else {
        standings.to_table()
    })?;
    if starved > 0 {
        tracing::warn!(
            "{}. The same command with `--replay starved` plays such games again.",
            progress::describe_starved(starved)
        );
    }
    tracing::info!(
        "The results are in {}. Open {} in a browser.",
        folder.display(),
        folder.join("report/index.html").display()
    );
    if standings.complete && standings.stages.iter().any(|stage| stage.bracket.is_some()) {
        tracing::info!(
            "Add #present to its address to show the knockout without giving away the winner."
        );
    }
    if is_summary {
        tracing::info!(
            "`referee standings {}` prints every table.",
            shell_word(&folder)
        );
    }
    if let Some(server) = server.filter(|_| args.keep_serving) {
        server.serve_until(|| interrupts.is_winding_down());
    }
    Ok(ExitCode::SUCCESS)
}
