//! The Lisp host, which lets a file of Lisp functions play as it was handed in.
//!
//! [`Program`] scans a submission without running it.

mod load_order;
mod outline;
mod program;
mod reader;
mod sources;

pub use outline::{Definition, Kind, Place};
pub use program::{Hints, Program};
pub use sources::is_source;
