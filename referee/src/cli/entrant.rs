//! An engine named on the command line, with no roster.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use referee_engines::builtin::{Builtin, NameError};
use referee_text::escape::printable;
use referee_tournaments::roster::{Engine, Protocol, Recipe, Source};

/// Before a path, each says what the engine there speaks.
const PREFIXES: [(&str, Protocol); 2] =
    [("gomocup:", Protocol::Gomocup), ("json:", Protocol::Json)];

/// An ENGINE argument: a built-in name, or a path that exists.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Entrant {
    Builtin(Builtin),
    Submitted(PathBuf, Protocol),
}

impl FromStr for Entrant {
    type Err = String;

    fn from_str(text: &str) -> Result<Entrant, String> {
        let prefixed = (PREFIXES.iter())
            .find_map(|&(prefix, protocol)| Some((text.strip_prefix(prefix)?, protocol)));
        let (path, protocol) = match (text.parse::<Builtin>(), prefixed) {
            (Ok(builtin), _) => return Ok(Entrant::Builtin(builtin)),
            (Err(error @ (NameError::Depth(_) | NameError::Playouts(_))), _) => {
                return Err(error.to_string());
            }
            (_, Some(prefixed)) => prefixed,
            (_, None) => (text, Protocol::Lines),
        };
        let shown = printable(path);
        match fs::metadata(path) {
            Ok(found) if found.is_file() || found.is_dir() => {
                Ok(Entrant::Submitted(path.into(), protocol))
            }
            Ok(_) => Err(format!("`{shown}` is neither a file nor a folder")),
            Err(error) if error.kind() != ErrorKind::NotFound => {
                Err(format!("cannot open `{shown}`: {error}"))
            }
            Err(_) if path.contains(['/', '.']) => {
                Err(format!("there is no file or folder called `{shown}`"))
            }
            Err(_) => Err(format!(
                "there is no such file or folder, and {}",
                NameError::Unknown(path.to_owned())
            )),
        }
    }
}

impl Entrant {
    /// As a roster would list it, named after its file or folder.
    pub(crate) fn to_engine(&self) -> Engine {
        match self {
            Entrant::Builtin(builtin) => {
                let name = builtin.to_string();
                if Path::new(&name).exists() {
                    tracing::warn!(
                        "`{name}` means the built-in engine; write ./{name} for the one in this folder"
                    );
                }
                Engine {
                    source: Source::Builtin(name.clone()),
                    name,
                    openings: true,
                    ..Engine::default()
                }
            }
            Entrant::Submitted(path, protocol) => Engine {
                name: name_of(path),
                source: Source::Path(path.clone()),
                openings: *protocol == Protocol::Json,
                recipe: Recipe {
                    protocol: *protocol,
                    ..Recipe::default()
                },
                ..Engine::default()
            },
        }
    }
}

fn name_of(path: &Path) -> String {
    // `.` and `..` have no name of their own.
    let named = path
        .canonicalize()
        .ok()
        .filter(|_| path.file_name().is_none())
        .unwrap_or(path.to_owned());
    let name = if named.is_dir() {
        named.file_name()
    } else {
        named.file_stem()
    };
    printable(&name.map_or("engine".into(), |name| name.to_string_lossy())).into_owned()
}
