//! Just enough JSON for the referee's lines.

use std::fmt;
use std::iter::Peekable;
use std::str::Chars;

#[derive(Clone, Debug, PartialEq)]
pub enum Json {
    Null,
    Number(i64),
    Text(String),
    /// An object is the list of its names and values in turn.
    List(Vec<Json>),
}

impl Json {
    pub fn read(line: &str) -> Json {
        value(&mut line.chars().peekable()).unwrap_or(Json::Null)
    }

    pub fn items(&self) -> &[Json] {
        match self {
            Json::List(items) => items,
            _ => &[],
        }
    }

    pub fn field(&self, name: &str) -> &Json {
        let mut pairs = self.items().chunks(2);
        let found = pairs.find(|pair| matches!(&pair[0], Json::Text(text) if text == name));
        found.map_or(&Json::Null, |pair| &pair[1])
    }
}

/// Nothing at a closing bracket.
fn value(rest: &mut Peekable<Chars>) -> Option<Json> {
    match rest.find(|&c| !",: ".contains(c))? {
        ']' | '}' => None,
        '[' | '{' => Some(Json::List(std::iter::from_fn(|| value(rest)).collect())),
        '"' => {
            let mut text = String::new();
            while let Some(c) = rest.next().filter(|&c| c != '"') {
                text.push(if c == '\\' { rest.next()? } else { c });
            }
            Some(Json::Text(text))
        }
        first => {
            let mut word = first.to_string();
            word.extend(std::iter::from_fn(|| rest.next_if(|c| c.is_alphanumeric())));
            Some(word.parse().map_or(Json::Null, Json::Number))
        }
    }
}

impl fmt::Display for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Json::Null => f.write_str("null"),
            Json::Number(number) => write!(f, "{number}"),
            Json::Text(text) => write!(f, "{text:?}"),
            Json::List(items) => {
                let items: Vec<String> = items.iter().map(Json::to_string).collect();
                write!(f, "[{}]", items.join(", "))
            }
        }
    }
}
