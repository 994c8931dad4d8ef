//! What a file is, going by its name.

/// Folders and files that editors, archivers and build tools leave behind.
const LITTER_NAMES: &str = "__macosx .ds_store thumbs.db desktop.ini .git .svn .hg .idea .vscode .vs __pycache__ \
    .ipynb_checkpoints .mypy_cache .pytest_cache .venv venv";
/// Backups and compiled files.
const LEFTOVERS: &str = "swp swo bak orig tmp fasl fas";
const DOCUMENTS: &str = "pdf doc docx odt rtf pages ppt pptx odp xls xlsx ods mp4 mov avi mkv webm";
const ARCHIVES: &str = "zip tar tgz gz";
const CLOSED_ARCHIVES: &str = "rar 7z bz2 xz zst";
const DATA: &str =
    "txt md markdown rst tex html htm log out csv tsv json yml yaml png jpg jpeg gif heic svg";

pub(super) const VENV_MARKER: &str = "pyvenv.cfg";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileKind {
    Litter,
    /// A report, a video or a backup. Unlike litter, it shows that somebody handed something in.
    Unwanted,
    Archive,
    /// An archive of a kind that we cannot open.
    ClosedArchive,
    /// Not a program, though a program may read it.
    Data,
    /// Anything else may be part of a program.
    Program,
}

impl FileKind {
    pub(crate) fn of(path: &str) -> FileKind {
        let path = path.to_lowercase();
        let name = path.rsplit('/').next().unwrap_or_default();
        let is_in = |list: &str| {
            name.rsplit_once('.')
                .is_some_and(|(_, extension)| is_listed(list, extension))
        };
        let is_built = ["/target/debug/", "/target/release/"]
            .iter()
            .any(|built| format!("/{path}").contains(built));
        let is_leftover = is_in(LEFTOVERS) || name.ends_with('~');
        if path.split('/').any(is_litter) || is_built || (is_leftover && name.starts_with('.')) {
            FileKind::Litter
        } else if is_in(DOCUMENTS) || is_leftover {
            FileKind::Unwanted
        } else if is_in(ARCHIVES) {
            FileKind::Archive
        } else if is_in(CLOSED_ARCHIVES) {
            FileKind::ClosedArchive
        } else if is_in(DATA) || name.starts_with('.') || is_listed("readme license licence", name)
        {
            FileKind::Data
        } else {
            FileKind::Program
        }
    }
}

/// Whether a file or folder of this name is litter, with all that is in it.
pub(super) fn is_litter(name: &str) -> bool {
    is_listed(LITTER_NAMES, name)
        || ["._", ".#", "~$"]
            .iter()
            .any(|start| name.starts_with(start))
        || (name.starts_with('#') && name.ends_with('#'))
}

/// Whether Python made this path, given from a folder that holds [`VENV_MARKER`].
///
/// The rest stays, since some students make the environment in their project's own folder.
pub(super) fn is_part_of_venv(path: &str) -> bool {
    let path = path.to_lowercase();
    let (top, below) = path.split_once('/').unwrap_or((&path, ""));
    let is_library = ["python", "pypy", "site-packages"]
        .iter()
        .any(|start| below.starts_with(start));
    is_listed(
        "pyvenv.cfg .gitignore cachedir.tag bin scripts include lib64 share etc",
        top,
    ) || (top == "lib" && is_library)
}

pub(super) fn is_listed(list: &str, word: &str) -> bool {
    list.split(' ')
        .any(|listed| listed.eq_ignore_ascii_case(word))
}
