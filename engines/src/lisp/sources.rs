//! Finding a submission's Lisp files, and reading them however they were saved.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use referee_protocols::text::{decode, printable, size};

const EXTENSIONS: [&str; 3] = ["lisp", "lsp", "cl"];
const MOST_FILES: usize = 200;
/// Of all the sources together.
const MOST_BYTES: u64 = 4 << 20;
const DEEPEST_FOLDER: usize = 16;
/// Each definition holds its file's path.
const LONGEST_PATH: usize = 255;

/// Whether a file's name says that it is Lisp, and not an editor's or an archiver's litter.
pub fn is_source(path: &Path) -> bool {
    let is_lisp = |extension: &std::ffi::OsStr| EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known));
    path.extension().is_some_and(is_lisp) && !is_litter(path)
}

fn is_litter(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".") || name == "__MACOSX")
}

#[derive(Default)]
pub(super) struct Sources {
    /// Each file's path from the submission's folder, and its text.
    pub(super) files: Vec<(String, String)>,
    /// Says so if some files were past the limits.
    pub(super) left_out: Option<String>,
}

impl Sources {
    /// Reads a file, or every source in a folder. `entry` counts as a source whatever it is called.
    pub(super) fn read(submission: &Path, entry: Option<&Path>) -> io::Result<Sources> {
        let mut paths = Vec::new();
        let folder = if submission.is_dir() {
            find(submission, 0, &mut paths)?;
            paths.extend(entry.map(|entry| submission.join(entry)).filter(|entry| entry.is_file()));
            submission
        } else {
            paths.push(submission.to_owned());
            submission.parent().unwrap_or(submission)
        };
        // A library in a subfolder must not crowd out the student's own files.
        paths.sort_by_key(|path| (path.components().count(), path.clone()));
        paths.dedup();

        let mut sources = Sources::default();
        let mut room = MOST_BYTES;
        for path in paths {
            let name = path.strip_prefix(folder).unwrap_or(&path).to_string_lossy().into_owned();
            match room.checked_sub(fs::metadata(&path)?.len()) {
                Some(left) if sources.files.len() < MOST_FILES && name.len() <= LONGEST_PATH => {
                    room = left;
                    sources.files.push((name, clean(&fs::read(&path)?)));
                }
                _ => _ = sources.left_out.get_or_insert_with(|| past_the_limits(&name)),
            }
        }
        Ok(sources)
    }
}

fn past_the_limits(name: &str) -> String {
    let limits = format!("{MOST_FILES} files, {} in all, paths of {LONGEST_PATH} bytes", size(MOST_BYTES));
    format!("{} is past the limits on Lisp ({limits}), so it counts only if another file loads it", printable(name))
}

/// Follows no link to a folder, so it cannot go round in circles.
fn find(folder: &Path, depth: usize, found: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let path = entry.path();
        if entry.file_type()?.is_dir() && depth < DEEPEST_FOLDER && !is_litter(&path) {
            find(&path, depth + 1, found)?;
        } else if is_source(&path) && path.is_file() {
            found.push(path);
        }
    }
    Ok(())
}

/// The text as every Lisp can read it, with each line where it was.
pub(super) fn clean(bytes: &[u8]) -> String {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&bytes.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>())
    };
    let text = match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        _ => decode(bytes).into_owned(),
    };
    // A byte order mark, the Ctrl-Z of DOS, padding, and the hard space of a pasted web page.
    let text = text.replace("\r\n", "\n").replace('\r', "\n").replace(['\u{feff}', '\u{1a}', '\0', '\u{a0}'], " ");
    match text.strip_prefix("#!") {
        Some(script) => format!(";;{script}"),
        None => text,
    }
}
