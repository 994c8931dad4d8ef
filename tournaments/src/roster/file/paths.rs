//! Paths as they are typed, and what to say when one leads nowhere.

use std::path::{Component, Path, PathBuf};
use std::{env, fs, io};

use super::errors::nearest;

/// The absolute path of the folder that a roster's relative paths start from.
pub(super) fn absolute_folder_of(roster: &Path) -> PathBuf {
    let roster = std::path::absolute(roster).unwrap_or_else(|_| roster.to_owned());
    roster.parent().unwrap_or(&roster).to_owned()
}

/// Expands `~`, and drops `.` and doubled or final slashes.
pub(super) fn normalize(typed: &str) -> PathBuf {
    let at_home = Path::new(typed)
        .strip_prefix("~")
        .ok()
        .and_then(|rest| Some(env::home_dir()?.join(rest)));
    let path = at_home.unwrap_or_else(|| typed.into());
    let path: PathBuf = path
        .components()
        .filter(|&part| part != Component::CurDir)
        .collect();
    if path.as_os_str().is_empty() {
        ".".into()
    } else {
        path
    }
}

/// A relative path without its `..` steps, unless they lead out of the folder that it starts from.
pub(super) fn within(path: &Path) -> Option<PathBuf> {
    let mut inside = PathBuf::new();
    for part in path.components() {
        match part {
            Component::Normal(name) => inside.push(name),
            Component::CurDir => {}
            Component::ParentDir if inside.pop() => {}
            _ => return None,
        }
    }
    Some(if inside.as_os_str().is_empty() {
        ".".into()
    } else {
        inside
    })
}

/// How a roster in `folder`, which may not exist yet, names a file. Both start from the current
/// folder.
pub(super) fn seen_from(folder: &Path, file: &Path) -> PathBuf {
    let [folder, file] = [folder, file].map(|path| {
        (path.canonicalize().or_else(|_| std::path::absolute(path)))
            .unwrap_or_else(|_| path.to_owned())
    });
    let near = folder.ancestors().take(2).zip(["", ".."]);
    let mut paths =
        near.filter_map(|(base, up)| Some(Path::new(up).join(file.strip_prefix(base).ok()?)));
    paths.next().unwrap_or_else(|| file.clone())
}

/// Checks that `path`, from `folder`, is a file or a folder.
pub(super) fn must_exist(folder: &Path, path: &Path) -> Result<(), String> {
    let shown = path.display();
    match fs::metadata(folder.join(path)) {
        Ok(found) if found.is_file() || found.is_dir() => Ok(()),
        Ok(_) => Err(format!("`{shown}` is neither a file nor a folder")),
        Err(error) if error.kind() != io::ErrorKind::NotFound => {
            Err(format!("cannot open `{shown}`: {error}"))
        }
        Err(_) => Err(match look_alike(folder, path) {
            _ if folder.join(path).is_symlink() => {
                format!("`{shown}` is a link to something that does not exist")
            }
            Some(near) => format!(
                "`{shown}` does not exist; did you mean `{}`?",
                near.display()
            ),
            None if path.to_string_lossy().get(1..3) == Some(":/") => {
                format!("`{shown}` is on a Windows drive; give its path from the roster's folder")
            }
            None if path.is_absolute() => format!("`{shown}` does not exist; check its spelling"),
            None => format!(
                "`{shown}` does not exist; the path starts from {}",
                folder.display()
            ),
        }),
    }
}

/// An existing path that is a typing mistake or two from `path` at each step, or that has an
/// extension which `path` lacks.
fn look_alike(folder: &Path, path: &Path) -> Option<PathBuf> {
    let mut found = PathBuf::new();
    for part in path.components() {
        let here = folder.join(&found);
        if here.join(part).exists() {
            found.push(part);
            continue;
        }
        let entries = fs::read_dir(here).ok()?.take(2000).flatten();
        let names: Vec<String> = entries
            .filter_map(|entry| entry.file_name().into_string().ok())
            .collect();
        let with_extension = names
            .iter()
            .filter(|name| Path::new(name).file_stem() == Some(part.as_os_str()))
            .min();
        found.push(with_extension.or_else(|| nearest(part.as_os_str().to_str()?, &names))?);
    }
    Some(found)
}

/// A path as one word of a command that is suggested to the user.
pub fn shell_word(path: &Path) -> String {
    let path = path.to_string_lossy();
    shlex::try_quote(&path).unwrap_or_default().into_owned()
}
