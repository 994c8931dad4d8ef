//! What each signal means to a command that runs engines.

use std::time::Duration;

use referee_sandbox::system::is_ignored;
use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGUSR1, SIGXFSZ};
use signal_hook::iterator::Signals;

use crate::error::{CliError, Context};
use crate::runner::Interrupts;

/// How long the games get to end their engines before Ctrl-Z takes effect.
const TIME_TO_END_ENGINES: Duration = Duration::from_millis(100);

/// Handles the signals for the rest of this process's life.
pub(super) fn listen() -> Result<Interrupts, CliError> {
    // Unhandled, SIGXFSZ would end the referee at a file size limit, where a write should just
    // fail.
    let wanted = [
        SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGTSTP, SIGCONT, SIGXFSZ,
    ];
    // `nohup` ignores SIGHUP, and a handler would undo that.
    let wanted = wanted
        .into_iter()
        .filter(|&signal| signal != SIGHUP || !is_ignored(SIGHUP));
    let mut signals = Signals::new(wanted).context("listen for signals")?;
    let interrupts = Interrupts::default();
    let shared = interrupts.clone();
    std::thread::Builder::new()
        .spawn(move || signals.forever().for_each(|signal| handle(signal, &shared)))
        .context("listen for signals")?;
    Ok(interrupts)
}

fn handle(signal: i32, interrupts: &Interrupts) {
    match signal {
        SIGINT => interrupts.cancel(),
        SIGTERM | SIGHUP => interrupts.stop(),
        SIGQUIT | SIGUSR1 => {
            interrupts.wind_down();
            tracing::info!("Stopping after the games in progress. Ctrl-C stops at once.");
        }
        SIGTSTP => interrupts.pause_during(|| {
            std::thread::sleep(TIME_TO_END_ENGINES);
            let _ = signal_hook::low_level::emulate_default_handler(SIGTSTP);
        }),
        SIGCONT => interrupts.note_past_pause(),
        _ => {}
    }
}
