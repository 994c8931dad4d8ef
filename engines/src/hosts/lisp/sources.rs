//! Finding a submission's Lisp files, and reading them however they were saved.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::{fs, io};

use referee_text::decode::decode;
use referee_text::escape::printable;
use referee_text::units::size;

const EXTENSIONS: [&str; 3] = ["lisp", "lsp", "cl"];
const MAX_FILES: usize = 200;
/// Of all the sources together.
const MAX_BYTES: u64 = 4 << 20;
/// Each definition holds its file's path.
const MAX_PATH_BYTES: usize = 255;

/// Whether a file's path in a submission says that it is Lisp, and not an editor's or an archiver's
/// file.
pub fn is_source(path: &Path) -> bool {
    let is_lisp = |extension: &OsStr| {
        EXTENSIONS
            .iter()
            .any(|known| extension.eq_ignore_ascii_case(known))
    };
    let is_hidden = |name: &OsStr| {
        name.len() > 2 && name.as_encoded_bytes().starts_with(b".") || name == "__MACOSX"
    };
    path.extension().is_some_and(is_lisp) && !path.iter().any(is_hidden)
}

#[derive(Default)]
pub(super) struct Sources {
    /// Each file's path from the submission's folder, and its bytes.
    pub(super) files: Vec<(String, Vec<u8>)>,
    /// Says so if some files were past the limits.
    pub(super) left_out: Option<String>,
}

impl Sources {
    /// Reads the sources among `paths`. `entry` counts as one whatever it is called.
    pub(super) fn gather(
        mut paths: Vec<&Path>,
        entry: Option<&Path>,
        read: impl Fn(&Path, u64) -> io::Result<Vec<u8>>,
    ) -> io::Result<Sources> {
        paths.retain(|&path| is_source(path) || Some(path) == entry);
        // A library in a subfolder must not crowd out the student's own files.
        paths.sort_by_key(|&path| (Some(path) != entry, path.components().count(), path));

        let mut sources = Sources::default();
        let mut room = MAX_BYTES;
        for (index, path) in paths.into_iter().enumerate() {
            let name = path.to_string_lossy().into_owned();
            let is_wanted = index < MAX_FILES && name.len() <= MAX_PATH_BYTES;
            match is_wanted.then(|| read(path, room + 1)).transpose()? {
                Some(bytes) if bytes.len() as u64 <= room => {
                    room -= bytes.len() as u64;
                    sources.files.push((name, bytes));
                }
                _ => {
                    _ = sources
                        .left_out
                        .get_or_insert_with(|| past_the_limits(&name))
                }
            }
        }
        Ok(sources)
    }
}

fn past_the_limits(name: &str) -> String {
    let limits = format!(
        "{MAX_FILES} files, {} in all, paths of {MAX_PATH_BYTES} bytes",
        size(MAX_BYTES)
    );
    format!(
        "{} is past the limits on Lisp ({limits}), so it counts only if another file loads it",
        printable(name)
    )
}

/// The plain files in a folder, by their paths from it. A link could lead to the instructor's own,
/// and is left out.
pub(super) fn files_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let (mut files, mut unread) = (Vec::new(), vec![PathBuf::new()]);
    while let Some(subfolder) = unread.pop() {
        for entry in fs::read_dir(folder.join(&subfolder))? {
            let entry = entry?;
            match entry.file_type()? {
                kind if kind.is_dir() => unread.push(subfolder.join(entry.file_name())),
                kind if kind.is_file() => files.push(subfolder.join(entry.file_name())),
                _ => {}
            }
        }
    }
    Ok(files)
}

/// The text as every Lisp can read it, with each line where it was.
pub(super) fn clean(bytes: &[u8]) -> String {
    // A byte order mark, the Ctrl-Z of DOS, padding, and the hard space of a pasted web page.
    let text = decode(bytes)
        .replace("\r\n", "\n")
        .replace('\r', "\n")
        .replace(['\u{feff}', '\u{1a}', '\0', '\u{a0}'], " ");
    match text.strip_prefix("#!") {
        Some(script) => format!(";;{script}"),
        None => text,
    }
}
