//! `journal.jsonl`, the one source of truth: a header line, then one [`Record`] a line, only ever
//! appended.

mod appender;
mod entries;
mod error;
mod exchanges;
mod history;
mod lock;
mod packing;
mod reader;
mod record;
mod replay;
mod sharing;
mod syncer;
mod writer;

pub use crate::formats::{Group, LineUp};
pub use entries::{Annulment, Record, Release, ReleasedGrade, Ruling};
pub use error::{JournalError, Loss};
pub use exchanges::Exchanges;
pub use history::History;
pub use reader::Follower;
pub use record::{Exchange, Fixture, GameRecord, PlayerFacts, Rerun, Venue};
pub use replay::{Replay, ReplayStep};
pub use writer::{Journal, Restoration};

pub const FILE_NAME: &str = "journal.jsonl";
/// The newest format that this release reads, and the one that it writes.
const FORMAT: u64 = 1;
/// In bytes. The longest real line is the roster of a very large class.
const MAX_LINE_LENGTH: usize = 16 << 20;
