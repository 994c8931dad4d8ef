//! The Lisp host, which lets a file of Lisp functions play as it was handed in.
//!
//! [`Program`] scans a submission without running it, and gives the files to put beside it. [`Lisp::command`] then
//! starts the host, whose own source is in this crate's `host` folder.

mod host;
mod load_order;
mod outline;
mod plan;
mod program;
mod reader;
mod sources;
mod trial;

pub use host::{Lisp, Task};
pub use outline::{Definition, Kind, Place};
pub use program::{Hints, Program};
pub use sources::is_source;
pub use trial::Trial;
