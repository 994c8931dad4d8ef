//! The manual and the published schema keep up with the loader.

use std::fs;
use std::path::{Path, PathBuf};

use referee_tournaments::roster::schema;
use serde_json::Value;

use crate::Class;

fn doc(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../docs")
        .join(name)
}

#[test]
fn every_roster_in_the_manual_loads() {
    for page in ["roster.md", "grades.md"] {
        let text = fs::read_to_string(doc(page)).unwrap();
        let rosters: Vec<&str> = text
            .split("```toml\n")
            .skip(1)
            .filter_map(|rest| rest.split("```").next())
            .collect();
        assert!(!rosters.is_empty(), "{page}");
        for roster in rosters {
            Class::new().load(roster);
        }
    }
}

#[test]
fn the_manual_names_every_key() {
    fn keys(schema: &Value) -> Vec<String> {
        let properties = schema["properties"]
            .as_object()
            .or(schema["items"]["properties"].as_object());
        properties
            .into_iter()
            .flatten()
            .flat_map(|(key, inner)| [vec![key.clone()], keys(inner)].concat())
            .collect()
    }
    let page = fs::read_to_string(doc("roster.md")).unwrap();
    for key in keys(&schema()) {
        assert!(
            page.contains(&format!("`{key}`")) || page.contains(&format!("{key}]")),
            "{key}"
        );
    }
}

#[test]
fn the_published_schema_is_current() {
    let (file, current) = (doc("roster.schema.json"), format!("{:#}\n", schema()));
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&file, &current).unwrap();
    }
    assert!(
        fs::read_to_string(file).unwrap() == current,
        "run this test again with UPDATE_DOCS=1"
    );
}
