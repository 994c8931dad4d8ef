//! Requests to stop or pause, which every worker can see. The command line makes them from signals.

use tokio::sync::watch;

use crate::error::CliError;

#[derive(Clone, Default)]
pub(crate) struct Interrupts(watch::Sender<State>);

#[derive(Clone, Copy, Default)]
struct State {
    /// No new game may start.
    is_winding_down: bool,
    /// Games in progress are dropped.
    is_stopping: bool,
    /// A person asked for the stop, so work on other machines should end too.
    is_cancelled: bool,
    is_paused: bool,
    /// Rises each time this process is paused or resumed. A game that sees it change has unreliable
    /// clocks.
    pauses: u64,
}

impl Interrupts {
    /// Lets the games in progress finish, and starts no more.
    pub(crate) fn wind_down(&self) {
        self.0.send_modify(|state| state.is_winding_down = true);
    }

    /// Drops the games in progress on this machine.
    pub(crate) fn stop(&self) {
        self.0
            .send_modify(|state| (state.is_winding_down, state.is_stopping) = (true, true));
    }

    /// Like [`stop`](Interrupts::stop), and ends a cluster's jobs too.
    pub(crate) fn cancel(&self) {
        self.0.send_modify(|state| state.is_cancelled = true);
        self.stop();
    }

    /// Drops the games in progress, and starts them again once `wait` has returned.
    pub(crate) fn pause_during(&self, wait: impl FnOnce()) {
        self.0
            .send_modify(|state| (state.is_paused, state.pauses) = (true, state.pauses + 1));
        wait();
        self.0.send_modify(|state| state.is_paused = false);
    }

    /// Starts the games in progress again, after a pause that came without notice.
    pub(crate) fn note_past_pause(&self) {
        self.0.send_modify(|state| state.pauses += 1);
    }

    pub(crate) fn is_winding_down(&self) -> bool {
        self.0.borrow().is_winding_down
    }

    pub(crate) fn is_stopping(&self) -> bool {
        self.0.borrow().is_stopping
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.0.borrow().is_cancelled
    }

    /// Fails if no new work may start.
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
