//! `referee arena`.

use std::net::IpAddr;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use referee_text::words::count;

use super::flags::roster_or_class;
use super::signals;
use crate::arena::{self, Admin, Choice, Options};
use crate::console;
use crate::error::{CliError, CommandResult};

/// Serve a site where students hand in, see `check`'s steps and climb a practice ladder
///
/// It keeps its data in arena/ beside the roster, and follows changes to the roster. `referee run`
/// then plays each student's entry. Ctrl-C stops it.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  referee arena class\n  referee arena class --links > links.csv\n  referee arena class --reissue ada"
)]
pub(super) struct Args {
    /// The roster, or the class folder that holds roster.toml
    #[arg(value_parser = roster_or_class())]
    roster: PathBuf,
    /// The port to serve on; 0 takes any free one [default: 8056]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// The address to serve on; 0.0.0.0 lets other machines in, without encryption [default: 127.0.0.1]
    #[arg(long, value_name = "ADDRESS")]
    listen: Option<IpAddr>,
    /// How many checks and practice games to run at once [default: one for each physical core]
    #[arg(short, long, value_name = "N", value_parser = super::flags::parse_jobs)]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    task: Task,
}

#[derive(clap::Args)]
#[group(multiple = false)]
#[command(next_help_heading = "Instead of serving, or beside a running arena")]
struct Task {
    /// Print a CSV with each student's name, id and secret link
    #[arg(long)]
    links: bool,
    /// Print the secret link of the staff's page
    #[arg(long)]
    staff_link: bool,
    /// Stop a student's link from working; their uploads still count
    #[arg(long, value_name = "NAME")]
    revoke: Option<String>,
    /// Replace a student's link, and print the new one
    #[arg(long, value_name = "NAME")]
    reissue: Option<String>,
    /// Replace the staff's link, and print the new one
    #[arg(long)]
    reissue_staff: bool,
    /// Set a student's entry: an upload's number, `path` for the roster's, or `last` for the last
    /// upload that passed
    #[arg(long, num_args = 2, value_names = ["NAME", "ENTRY"], action = clap::ArgAction::Set)]
    choose: Option<Vec<String>>,
    /// Check again the uploads that a student has failed with since their last pass
    #[arg(long, value_name = "NAME")]
    recheck: Option<String>,
    /// Move a link and uploads to the name that the roster now gives a student with no `id`
    #[arg(long, num_args = 2, value_names = ["OLD", "NEW"], action = clap::ArgAction::Set)]
    rename: Option<Vec<String>>,
}

pub(super) fn run(args: Args) -> CommandResult {
    let (task, admin) = (&args.task, || Admin::open(&args.roster, args.port));
    let line = |text: String| console::print(text + "\n");
    if task.links {
        console::print(admin()?.links()?)?;
    } else if task.staff_link {
        line(admin()?.staff_link()?)?;
    } else if task.reissue_staff {
        line(admin()?.reissue_staff_link()?)?;
    } else if let Some(name) = &task.reissue {
        line(admin()?.reissue(name)?)?;
    } else if let Some(name) = &task.revoke {
        admin()?.revoke(name)?;
        tracing::info!("The link no longer works. --reissue makes a new one.");
    } else if let Some([name, entry]) = task.choose.as_deref() {
        admin()?.choose(name, parse_choice(entry)?)?;
        tracing::info!("The next `referee run` plays that entry.");
    } else if let Some(name) = &task.recheck {
        let uploads = count(admin()?.recheck(name)?, "upload");
        tracing::info!("{uploads} will be checked again.");
    } else if let Some([old, new]) = task.rename.as_deref() {
        admin()?.rename(old, new)?;
        tracing::info!("The old link and its uploads are now under the new name.");
    } else {
        let options = Options {
            listen: args.listen,
            port: args.port,
            jobs: args.jobs.map(usize::from),
        };
        arena::serve(&args.roster, &options, &signals::listen()?)?;
    }
    Ok(ExitCode::SUCCESS)
}

fn parse_choice(entry: &str) -> Result<Choice, CliError> {
    match entry {
        "last" => Ok(Choice::LastPassed),
        "path" => Ok(Choice::RosterPath),
        number => (number.parse().map(Choice::Upload))
            .map_err(|_| CliError::input("give --choose an upload's number, `path` or `last`")),
    }
}
