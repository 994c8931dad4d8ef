//! The command line. Each command is a module with its `Args`, which hold its help, and its `run`.

mod analyse;
mod arena;
mod check;
mod doctor;
mod entrant;
mod flags;
mod games;
mod gradebook;
mod grades;
mod handout;
mod help_files;
mod import;
mod init;
mod match_engines;
mod new;
mod play;
mod progress;
mod record;
mod report;
mod rerun;
mod run;
mod serve;
mod settings;
mod show;
mod signals;
mod standings;
mod subprocess;
mod try_program;
mod verify;

use crate::console;
use crate::error::CommandResult;

/// Runs class tournaments between students' game-playing programs.
#[derive(clap::Parser)]
#[command(
    name = "referee",
    version,
    max_term_width = 110,
    after_help = "Example:\n  referee init class && referee run class/roster.toml"
)]
pub(crate) struct CommandLine {
    #[command(subcommand)]
    command: Command,
    /// Say more about what the referee is doing
    #[arg(short, long, global = true, display_order = 100)]
    verbose: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    Run(run::Args),
    Standings(standings::Args),
    Games(games::Args),
    Show(show::Args),
    Analyse(analyse::Args),
    Verify(verify::Args),
    Rerun(rerun::Args),
    Record(record::Args),
    Report(report::Args),
    Serve(serve::Args),
    Grades(grades::Args),
    Init(init::Args),
    Handout(handout::Args),
    Import(import::Args),
    Arena(arena::Args),
    Check(check::Args),
    Match(match_engines::Args),
    Try(try_program::Args),
    Play(play::Args),
    New(new::Args),
    Engine(subprocess::EngineArgs),
    Doctor(doctor::Args),
    Completions(help_files::CompletionsArgs),
    Manual(help_files::ManualArgs),
    Worker(subprocess::WorkerArgs),
}

impl CommandLine {
    pub(crate) fn run(self) -> CommandResult {
        console::start_logging(self.verbose);
        match self.command {
            Command::Run(args) => run::run(args),
            Command::Standings(args) => standings::run(args),
            Command::Games(args) => games::run(args),
            Command::Show(args) => show::run(args),
            Command::Analyse(args) => analyse::run(args),
            Command::Verify(args) => verify::run(args),
            Command::Rerun(args) => rerun::run(args),
            Command::Record(args) => record::run(args),
            Command::Report(args) => report::run(args),
            Command::Serve(args) => serve::run(args),
            Command::Grades(args) => grades::run(args),
            Command::Init(args) => init::run(args),
            Command::Handout(args) => handout::run(args),
            Command::Import(args) => import::run(args),
            Command::Arena(args) => arena::run(args),
            Command::Check(args) => check::run(args),
            Command::Match(args) => match_engines::run(args),
            Command::Try(args) => try_program::run(args),
            Command::Play(args) => play::run(args),
            Command::New(args) => new::run(args),
            Command::Engine(args) => subprocess::engine(args),
            Command::Doctor(args) => doctor::run(args),
            Command::Completions(args) => help_files::completions(args),
            Command::Manual(args) => help_files::manual(args),
            Command::Worker(args) => subprocess::worker(args),
        }
    }
}
