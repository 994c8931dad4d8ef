//! What more than one command needs.

mod entrant;
mod flags;
mod progress;
pub(super) mod results_folder;
mod session;
mod terms;

pub(super) use entrant::Entrant;
pub(super) use flags::{Jobs, out_folder};
pub(super) use session::Session;
pub(super) use terms::{Terms, tell_game};
