//! Compares today's JSON with a release's, allowing only the changes that later releases may make.

use serde_json::{Value, json};

/// Objects whose keys are data, so that one more key is a changed value and not a new field.
const MAPS: [&str; 3] = ["against", "faults", "remarks"];

/// One line for each released value that is missing or has changed. `names` are the engines'.
pub(crate) fn differences(released: &Value, today: &Value, names: &[&str]) -> Vec<String> {
    differences_at("", released, today, names)
}

fn differences_at(path: &str, released: &Value, today: &Value, names: &[&str]) -> Vec<String> {
    let field = path.rsplit('/').next().unwrap_or_default();
    let compare = |key: &str, old: &Value, new: Option<&Value>| match new {
        Some(new) => differences_at(&format!("{path}/{key}"), old, new, names),
        None => vec![format!("{path}/{key} is missing")],
    };
    let is_same = match (released, today) {
        (Value::Object(old), Value::Object(new)) if !MAPS.contains(&field) => {
            return old
                .iter()
                .flat_map(|(key, old)| compare(key, old, new.get(key)))
                .collect();
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            let items = old.iter().enumerate();
            return items
                .flat_map(|(at, old)| compare(&at.to_string(), old, new.get(at)))
                .collect();
        }
        (Value::String(old), Value::String(new)) if field == "explanation" => {
            let is_named_alike = |name: &&str| has_word(old, name) == has_word(new, name);
            !new.trim().is_empty() && names.iter().all(is_named_alike)
        }
        _ => released == today,
    };
    if is_same {
        Vec::new()
    } else {
        vec![format!("{path} was {released}, and is now {today}")]
    }
}

fn has_word(sentence: &str, word: &str) -> bool {
    sentence
        .split(|c: char| !c.is_alphanumeric())
        .any(|found| found == word)
}

#[test]
fn new_fields_and_new_wording_are_allowed() {
    let released = json!([{"result": "1-0", "explanation": "ada won."}]);
    let today = json!([{"result": "1-0", "explanation": "The win is ada's.", "new": 1}]);
    assert_eq!(differences(&released, &today, &["ada", "bob"]), [""; 0]);
}

#[test]
fn every_other_change_is_a_difference() {
    let changes = [
        (json!({"rank": 1}), json!({"rank": 2})),
        (json!({"group": null}), json!({})),
        (json!({"moves": [1]}), json!({"moves": [1, 2]})),
        (json!({"faults": {}}), json!({"faults": {"crash": 1}})),
        (
            json!({"explanation": "ada won."}),
            json!({"explanation": "bob won."}),
        ),
        (
            json!({"explanation": "ada won."}),
            json!({"explanation": "adam won."}),
        ),
        (
            json!({"explanation": "A draw."}),
            json!({"explanation": ""}),
        ),
        (
            json!({"explanation": "A draw."}),
            json!({"explanation": null}),
        ),
    ];
    for (released, today) in changes {
        assert_eq!(
            differences(&released, &today, &["ada", "bob"]).len(),
            1,
            "{today}"
        );
    }
}
