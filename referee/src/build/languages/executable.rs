//! A program in machine code, handed in or just built.

use std::path::Path;

use referee_tournaments::files::read_at_most;

use super::start_each;
use crate::build::command::Command;
use crate::build::draft::Draft;
use crate::build::project::Project;
use crate::build::search::{Search, Stop};
use crate::build::source::relative;

/// An executable that was handed in, or that the roster's `build` made.
pub(super) async fn offer(
    path: &str,
    project: &Project<'_>,
    draft: &Draft,
    search: &mut Search<'_>,
) -> Result<(), Stop> {
    if !is_for_this_machine(&draft.path().join(path)) {
        return search.fail_to_launch(format!(
            "{path} was built for another kind of machine; hand in its source"
        ));
    }
    offer_in(&project.working_folders(path), path, project, draft, search).await
}

pub(super) async fn offer_in(
    folders: &[&str],
    path: &str,
    project: &Project<'_>,
    draft: &Draft,
    search: &mut Search<'_>,
) -> Result<(), Stop> {
    let command = |folder: &&str| {
        line_buffered(Command::own(&relative(path, folder)), project).in_folder(folder)
    };
    start_each(draft, folders.iter().map(command), search).await
}

/// C holds back its output on a pipe, which a student who tests on a terminal never sees.
pub(super) fn line_buffered(command: Command, project: &Project) -> Command {
    match project.runtimes.find("stdbuf") {
        Ok(stdbuf) if project.has_c() => {
            // AddressSanitizer refuses to start after a preloaded library, which is how stdbuf
            // works.
            let mut command = command.env("ASAN_OPTIONS", "verify_asan_link_order=0");
            stdbuf.lend_to(&mut command.invocation);
            command.under([&stdbuf.path.display().to_string(), "-oL"])
        }
        _ => command,
    }
}

/// Whether a binary has the same format and processor as the referee.
fn is_for_this_machine(binary: &Path) -> bool {
    let header = read_at_most(binary, 20).unwrap_or_default();
    match std::env::consts::ARCH {
        _ if cfg!(target_os = "macos") => !header.starts_with(b"\x7fELF"),
        "x86_64" => header.starts_with(b"\x7fELF") && header.ends_with(&[62, 0]),
        "aarch64" => header.starts_with(b"\x7fELF") && header.ends_with(&[183, 0]),
        _ => true,
    }
}
