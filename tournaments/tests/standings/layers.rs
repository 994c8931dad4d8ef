//! Imports in this crate run one way.

use std::fs;
use std::path::{Path, PathBuf};

/// Each may import only those before it.
const LAYERS: [&str; 11] = [
    "digest",
    "files",
    "spreadsheet",
    "formats",
    "roster",
    "journal",
    "schedule",
    "analysis",
    "standings",
    "grades",
    "ladder",
];

fn sources(path: PathBuf) -> Vec<PathBuf> {
    match fs::read_dir(&path) {
        Ok(entries) => entries
            .flat_map(|entry| sources(entry.unwrap().path()))
            .collect(),
        Err(_) => vec![path],
    }
}

#[test]
fn no_module_imports_a_later_one() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut imports = 0;
    for (index, layer) in LAYERS.iter().enumerate() {
        let (folder, file) = (root.join(layer), root.join(format!("{layer}.rs")));
        for path in sources(if folder.is_dir() { folder } else { file }) {
            let text = fs::read_to_string(&path).unwrap();
            let code = text
                .lines()
                .filter(|line| !line.trim_start().starts_with("//"));
            for line in code.filter(|line| line.contains("crate::")) {
                let is_imported = |later: &&str| line.contains(&format!("crate::{later}"));
                assert!(
                    !LAYERS[index + 1..].iter().any(is_imported),
                    "{path:?}: {line}"
                );
                imports += 1;
            }
        }
    }
    assert!(imports > 0);
}
