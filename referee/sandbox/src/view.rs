//! Which files a confined program may read.

use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

/// The `PATH` of a confined program.
pub const SYSTEM_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

const SYSTEM_FOLDERS: [&str; 8] = [
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/nix/store",
    "/sys/devices/system/cpu",
];

/// How the names begin of what runtimes need from `/etc`. The rest may hold secrets.
const SYSTEM_SETTINGS: [&str; 20] = [
    "alternatives",
    "ld.so.",
    "ld-musl",
    "passwd",
    "group",
    "nsswitch.conf",
    "localtime",
    "timezone",
    "locale",
    "os-release",
    "terminfo",
    "java",
    "crypto-policies",
    "python",
    "perl",
    "php",
    "mono",
    "racket",
    "sbcl",
    "R",
];

/// Whether every confined program can read this path anyway.
pub fn is_system_path(path: &Path) -> bool {
    SYSTEM_FOLDERS.iter().any(|folder| path.starts_with(folder))
}

/// Both lists hold real paths, with no link in them. Where they nest, the deeper path decides.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct View {
    pub(super) readable: Vec<PathBuf>,
    pub(super) hidden: Vec<PathBuf>,
    /// Other names for readable paths, such as `/bin` for `/usr/bin`, each with the real one.
    pub(super) aliases: Vec<(PathBuf, PathBuf)>,
}

impl View {
    /// The system's files and those in `granted`, without `secrets`.
    pub(super) fn new(granted: impl IntoIterator<Item = PathBuf>, secrets: &[PathBuf]) -> View {
        let settings = std::fs::read_dir("/etc")
            .into_iter()
            .flatten()
            .flatten()
            .filter(|entry| {
                let name = entry.file_name();
                SYSTEM_SETTINGS
                    .iter()
                    .any(|start| name.as_encoded_bytes().starts_with(start.as_bytes()))
            });
        let system = SYSTEM_FOLDERS
            .map(PathBuf::from)
            .into_iter()
            .chain(settings.map(|entry| entry.path()));
        let named = system
            .chain(granted)
            .filter_map(|name| Some((name.clone(), name.canonicalize().ok()?)));
        let mut aliases: Vec<(PathBuf, PathBuf)> = named
            .filter(|(name, real)| name.to_str().and(real.to_str()).is_some())
            .collect();
        let mut readable: Vec<PathBuf> = aliases.iter().map(|(_, real)| real.clone()).collect();
        aliases.retain(|(name, real)| {
            name != real && !name.components().any(|part| part == Component::ParentDir)
        });
        aliases.sort();
        readable.sort();
        readable.dedup();

        let is_exposed = |secret: &&PathBuf| {
            readable.iter().any(|path| secret.starts_with(path)) && !readable.contains(secret)
        };
        // Some service accounts have a home such as /usr/sbin, which must stay.
        let holds_programs = |secret: &&PathBuf| {
            SYSTEM_PATH
                .split(':')
                .any(|folder| Path::new(folder).starts_with(secret))
        };
        let secrets: Vec<PathBuf> = secrets
            .iter()
            .filter_map(|secret| secret.canonicalize().ok())
            .collect();
        let hidden = secrets
            .iter()
            .filter(is_exposed)
            .filter(|secret| !holds_programs(secret))
            .cloned()
            .collect();
        View {
            readable,
            hidden,
            aliases,
        }
    }
}
