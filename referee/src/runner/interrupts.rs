//! What signals mean to a run.

use std::io;
use std::time::Duration;

use referee_sandbox::system::is_ignored;
use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGUSR1, SIGXFSZ};
use signal_hook::iterator::Signals;
use tokio::sync::watch;

use crate::error::{CliError, Context};

/// How long the games get to end their engines before Ctrl-Z takes effect.
const TIME_TO_CLEAR_UP: Duration = Duration::from_millis(100);

#[derive(Clone)]
pub(crate) struct Interrupts(watch::Sender<State>);

#[derive(Clone, Copy, Default)]
struct State {
    /// No new game may start.
    is_winding_down: bool,
    /// Games in progress are given up.
    is_stopping: bool,
    /// Of the signals that stop a run, only this one shows that a person wants the games to end.
    has_had_ctrl_c: bool,
    is_paused: bool,
    /// Counts the times that this process has stood still. A game that sees it change has lost track of time.
    pauses: u64,
}

impl Interrupts {
    /// Takes over the signals for the rest of this process's life.
    pub(crate) fn listen() -> Result<Interrupts, CliError> {
        let interrupts = Interrupts(watch::Sender::new(State::default()));
        // Left alone, SIGXFSZ would end the referee at a file size limit, where a write should just fail.
        let wanted = [
            SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGTSTP, SIGCONT, SIGXFSZ,
        ];
        let start = || -> io::Result<()> {
            let mut signals = Signals::new(
                wanted
                    .into_iter()
                    .filter(|&signal| signal != SIGHUP || !is_ignored(SIGHUP)),
            )?;
            let listener = interrupts.clone();
            std::thread::Builder::new()
                .spawn(move || {
                    signals
                        .forever()
                        .for_each(|signal| listener.on_signal(signal))
                })
                .map(drop)
        };
        start().context("listen for signals")?;
        Ok(interrupts)
    }

    fn on_signal(&self, signal: i32) {
        match signal {
            SIGINT => {
                self.0.send_modify(|state| state.has_had_ctrl_c = true);
                self.stop();
            }
            SIGTERM | SIGHUP => self.stop(),
            SIGQUIT | SIGUSR1 => {
                self.wind_down();
                tracing::info!("Stopping after the games in progress. Ctrl-C stops at once.");
            }
            SIGTSTP => {
                self.0.send_modify(|state| {
                    (state.is_paused, state.pauses) = (true, state.pauses + 1)
                });
                std::thread::sleep(TIME_TO_CLEAR_UP);
                let _ = signal_hook::low_level::emulate_default_handler(SIGTSTP);
                self.0.send_modify(|state| state.is_paused = false);
            }
            SIGCONT => self.0.send_modify(|state| state.pauses += 1),
            _ => {}
        }
    }

    pub(crate) fn stop(&self) {
        self.0
            .send_modify(|state| (state.is_winding_down, state.is_stopping) = (true, true));
    }

    pub(crate) fn wind_down(&self) {
        self.0.send_modify(|state| state.is_winding_down = true);
    }

    pub(crate) fn is_winding_down(&self) -> bool {
        self.0.borrow().is_winding_down
    }

    pub(crate) fn is_stopping(&self) -> bool {
        self.0.borrow().is_stopping
    }

    pub(crate) fn has_had_ctrl_c(&self) -> bool {
        self.0.borrow().has_had_ctrl_c
    }

    /// The failure to end with, if the run has been told to stop.
    pub(crate) fn check(&self) -> Result<(), CliError> {
        if self.is_winding_down() {
            Err(CliError::interrupted())
        } else {
            Ok(())
        }
    }

    /// Does `work`, unless a stop or a pause comes first.
    pub(crate) async fn undisturbed<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        let mut states = self.0.subscribe();
        let pauses = states.wait_for(|state| !state.is_paused).await.ok()?.pauses;
        let is_disturbed = |state: &State| state.is_stopping || state.pauses != pauses;
        tokio::select! {
            biased;
            _ = states.wait_for(is_disturbed) => None,
            done = work => Some(done),
        }
    }
}
