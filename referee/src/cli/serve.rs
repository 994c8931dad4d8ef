//! `referee serve`.

use std::net::IpAddr;
use std::path::PathBuf;
use std::process::ExitCode;

use crate::console;
use crate::error::CommandResult;
use crate::server::{Options, Server};

/// Show the report live, with the games in play and a view for a projector
///
/// It follows a `referee run` on the same folder, or shows a finished tournament. Viewers can
/// change nothing. Ctrl-C stops it.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  referee serve results/roster\n  referee serve results/roster --public --listen 0.0.0.0",
    mut_args(|arg| arg.requires(clap::builder::Resettable::Reset))
)]
pub(super) struct Args {
    /// The results folder, or the class folder
    #[arg(value_name = "DIR", value_parser = super::flags::results_or_class())]
    folder: PathBuf,
    #[command(flatten)]
    server: ServerArgs,
}

// The server's flags, which `run` takes too. There they need `--serve`; `Args` lifts that.
#[derive(clap::Args)]
pub(super) struct ServerArgs {
    /// The port to serve on; 0 takes any free one [default: 8055, or a free one if that is taken]
    #[arg(long, value_name = "N", requires = "serve")]
    port: Option<u16>,
    /// Serve under aliases, with no names, ids or logs
    #[arg(long, requires = "serve")]
    public: bool,
    /// The address to serve on; 0.0.0.0 lets other machines watch [default: 127.0.0.1]
    #[arg(long, value_name = "ADDRESS", requires = "serve")]
    listen: Option<IpAddr>,
    /// Another name by which viewers may ask for this machine
    #[arg(long, value_name = "NAME", requires = "serve")]
    allow_host: Vec<String>,
}

impl ServerArgs {
    pub(super) fn options(&self) -> Options {
        Options {
            port: self.port,
            public: self.public,
            listen: self.listen,
            allow_host: self.allow_host.clone(),
        }
    }
}

pub(super) fn run(args: Args) -> CommandResult {
    let server = Server::for_folder(&args.folder, &args.server.options())?;
    console::print(format_args!("{}\n", server.url()))?;
    tracing::info!(
        "The view for a projector is {}#projector. Ctrl-C stops the server.",
        server.url()
    );
    server.wait().map(|()| ExitCode::SUCCESS)
}
