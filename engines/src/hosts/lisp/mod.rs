//! The Lisp host, which lets a file of Lisp functions play as it was handed in.
//!
//! [`Program`] scans a submission without running it, and offers ways to load it. A [`Loading`]
//! gives the files to put beside the program, and the command that starts the host. The host's own
//! source is in `runtime/`.

mod command;
mod image;
mod load_order;
mod loading;
mod outline;
mod plan;
mod probe;
mod program;
mod reader;
mod sources;

pub use command::{COMPILED_FOLDER, Lisp, Task};
pub use image::Image;
pub use loading::{Loading, Remedies};
pub use outline::{Definition, Kind, Place};
pub use probe::{Findings, Probe};
pub use program::{Hints, Program};
pub use sources::is_source;
