//! The JSON Schema with which editors complete and check a roster.

use referee_protocols::{GAMES, RuleOption, game_names};
use serde_json::{Map, Value, json};

use super::keys::{self, Key, Kind};

/// It describes the plain spelling of each value. The referee itself takes more.
pub fn schema() -> Value {
    let mut schema = table(properties(keys::TOP));
    schema["$schema"] = json!("http://json-schema.org/draft-07/schema#");
    schema["title"] = json!("A roster for referee");
    schema["properties"]["engine"]["items"]["required"] = json!(["name"]);
    schema["properties"]["grading"]["properties"]["threshold"]["items"]["required"] =
        keys::THRESHOLD.iter().map(|key| key.name).collect();
    // A game file has options of its own.
    let built_in: Vec<_> = GAMES.iter().map(|game| game.name()).collect();
    schema["if"] = json!({"properties": {"game": {"enum": built_in}}});
    schema["then"] = json!({"properties": {"rules": built_in_rules()}});
    schema
}

fn built_in_rules() -> Value {
    let options = GAMES.iter().flat_map(|game| {
        game.options()
            .iter()
            .map(|option| rule(game.name(), option))
    });
    table(options.chain(properties(keys::RULES)).collect())
}

fn table(properties: Map<String, Value>) -> Value {
    json!({"type": "object", "properties": properties, "additionalProperties": false})
}

fn properties(keys: &[Key]) -> Map<String, Value> {
    keys.iter()
        .map(|key| property(key.name, of_kind(&key.kind), key.help))
        .collect()
}

fn property(name: &str, mut schema: Value, help: &str) -> (String, Value) {
    schema["description"] = json!(help);
    (name.to_owned(), schema)
}

fn of_kind(kind: &Kind) -> Value {
    match kind {
        Kind::Text => json!({"type": "string"}),
        Kind::Texts => json!({"type": ["string", "array"], "items": {"type": "string"}}),
        Kind::Label => json!({"type": ["string", "integer"]}),
        Kind::Ids => {
            json!({"type": ["string", "integer", "array"], "items": of_kind(&Kind::Label)})
        }
        Kind::Switch => json!({"type": "boolean"}),
        Kind::Integer => json!({"type": "integer"}),
        Kind::Count => json!({"type": "integer", "minimum": 1}),
        Kind::Number => json!({"type": "number"}),
        Kind::Quantity => json!({"type": ["string", "number"]}),
        Kind::OneOf(choices) => json!({"enum": choices}),
        Kind::OrFalse(kind) => json!({"anyOf": [of_kind(kind), {"const": false}]}),
        Kind::Game => json!({"type": "string", "anyOf": [
            {"enum": game_names().collect::<Vec<_>>()},
            {"pattern": r"^openspiel:|\.py$"},
        ]}),
        Kind::Rules => json!({"type": "object"}),
        Kind::Variables => json!({"type": "object", "additionalProperties": of_kind(&Kind::Label)}),
        Kind::Table(keys) => table(properties(keys)),
        Kind::Tables(keys) => json!({"type": "array", "items": table(properties(keys))}),
    }
}

fn rule(game: &str, option: &RuleOption) -> (String, Value) {
    let kind = if option.values.contains(&"true") {
        Kind::Switch
    } else {
        Kind::OneOf(option.values)
    };
    property(
        option.key,
        of_kind(&kind),
        &format!("In {game}. {}", option.help),
    )
}
