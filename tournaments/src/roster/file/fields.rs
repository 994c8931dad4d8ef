//! Typed access to a parsed roster. A value that cannot be used is noted as a problem and reads as
//! absent.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};

use referee_protocols::GAMES;
use referee_text::escape::printable;
use referee_text::words::{one_of, same_words};
use serde::de::{DeserializeOwned, IntoDeserializer, value};
use serde_json::Value;
use toml::Spanned;
use toml::de::{DeTable, DeValue};
use unicode_normalization::UnicodeNormalization;

use super::errors::{Problem, line_number, nearest};
use super::keys::{self, Key, Kind};

const MAX_LABEL_LENGTH: usize = 200;

/// One reading of one file.
pub(super) struct Reading<'a> {
    text: &'a str,
    folder: PathBuf,
    problems: RefCell<Vec<Problem>>,
}

impl<'a> Reading<'a> {
    pub(super) fn new(text: &'a str, folder: PathBuf) -> Reading<'a> {
        Reading {
            text,
            folder,
            problems: RefCell::default(),
        }
    }

    pub(super) fn into_problems(self) -> Vec<Problem> {
        self.problems.into_inner()
    }

    fn note(&self, span: Option<Range<usize>>, message: impl Display) {
        self.problems.borrow_mut().push(Problem {
            span,
            message: message.to_string(),
        });
    }
}

/// A table whose keys have been checked against the ones that it may hold.
pub(super) struct Table<'a> {
    reading: &'a Reading<'a>,
    header: Option<Range<usize>>,
    keys: &'static [Key],
    fields: BTreeMap<&'static str, Field<'a>>,
    has_unknown_key: bool,
}

impl<'a> Table<'a> {
    pub(super) fn top(reading: &'a Reading<'a>, document: &'a DeTable<'a>) -> Table<'a> {
        Table::new(reading, None, keys::TOP, Field::all_in(reading, document))
    }

    fn new(
        reading: &'a Reading,
        header: Option<Range<usize>>,
        keys: &'static [Key],
        all: Vec<Field<'a>>,
    ) -> Table<'a> {
        let mut table = Table {
            reading,
            header,
            keys,
            fields: BTreeMap::new(),
            has_unknown_key: false,
        };
        for field in all {
            let Some(key) = keys.iter().find(|key| same_words(key.name, field.key())) else {
                field.reject_key(&keys.iter().map(|key| key.name).collect::<Vec<_>>());
                table.has_unknown_key = true;
                continue;
            };
            if table.fields.insert(key.name, field).is_some() {
                field.reject(format!(
                    "`{}` is spelled in two ways here; keep to one",
                    key.name
                ));
            }
        }
        table
    }

    pub(super) fn get(&self, key: &str) -> Option<Field<'a>> {
        debug_assert!(
            self.keys.iter().any(|known| known.name == key),
            "`{key}` is missing from keys.rs"
        );
        self.fields.get(key).copied()
    }

    pub(super) fn is_on(&self, key: &str) -> bool {
        self.get(key)
            .and_then(|field| field.switch())
            .unwrap_or(false)
    }

    /// One of the key's listed values, as the variant or string of that name.
    pub(super) fn choice<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        let Kind::OneOf(choices) = self.keys.iter().find(|known| known.name == key)?.kind else {
            return None;
        };
        let field = self.get(key)?;
        let typed = field.text()?;
        let choice = choices.iter().find(|choice| same_words(choice, &typed));
        let choice = field.check(choice.ok_or(format!(
            "`{key}` cannot be `{typed}`; choose {}",
            one_of(choices)
        )))?;
        field.check(T::deserialize(
            IntoDeserializer::<value::Error>::into_deserializer(*choice),
        ))
    }

    /// The table `[key]`, which is empty if it is left out.
    pub(super) fn table(&self, key: &str, keys: &'static [Key]) -> Table<'a> {
        let field = self.get(key);
        Table::new(
            self.reading,
            field.map(|field| field.value.span()),
            keys,
            field.map_or(Vec::new(), Field::entries),
        )
    }

    /// The tables `[[header]]`.
    pub(super) fn tables(&self, header: &str, keys: &'static [Key]) -> Vec<Table<'a>> {
        let Some(field) = header.rsplit('.').next().and_then(|key| self.get(key)) else {
            return Vec::new();
        };
        let hint = format!(
            "write `[[{header}]]`, with two brackets, on a line above each {}",
            field.key()
        );
        if !field.is_list() {
            field.reject(&hint);
        }
        let table = |item: Field<'a>| match item.value.get_ref() {
            DeValue::Table(_) => Some(Table::new(
                self.reading,
                Some(item.value.span()),
                keys,
                item.entries(),
            )),
            _ if field.is_list() => item.check(Err(&hint)),
            _ => None,
        };
        field.items().into_iter().filter_map(table).collect()
    }

    /// Notes a problem with the table as a whole.
    pub(super) fn reject(&self, message: impl Display) {
        self.reading.note(self.header.clone(), message);
    }

    /// Notes a problem with a key, or with the table if the key was left to its default.
    pub(super) fn reject_at(&self, key: &str, message: impl Display) {
        self.reading.note(
            self.get(key)
                .map(|field| field.value.span())
                .or(self.header.clone()),
            message,
        );
    }

    /// Notes that a key is missing, unless a misspelt one, which is noted already, may be it.
    pub(super) fn lacks(&self, message: impl Display) {
        if !self.has_unknown_key {
            self.reject(message);
        }
    }
}

/// A key with its value, or with one item of its list.
#[derive(Clone, Copy)]
pub(super) struct Field<'a> {
    reading: &'a Reading<'a>,
    key: &'a Spanned<toml::de::DeString<'a>>,
    value: &'a Spanned<DeValue<'a>>,
}

impl<'a> Field<'a> {
    fn all_in(reading: &'a Reading<'a>, table: &'a DeTable<'a>) -> Vec<Field<'a>> {
        table
            .iter()
            .map(|(key, value)| Field {
                reading,
                key,
                value,
            })
            .collect()
    }

    pub(super) fn key(self) -> &'a str {
        self.key.get_ref()
    }

    pub(super) fn line(self) -> usize {
        line_number(self.reading.text, self.value.span().start)
    }

    pub(super) fn roster_folder(self) -> &'a Path {
        &self.reading.folder
    }

    pub(super) fn reject(self, message: impl Display) {
        self.reading.note(Some(self.value.span()), message);
    }

    pub(super) fn check<T>(self, result: Result<T, impl Display>) -> Option<T> {
        result.map_err(|message| self.reject(message)).ok()
    }

    /// Notes that the key is none of the `known` ones, with the likeliest fix.
    pub(super) fn reject_key(self, known: &[&str]) {
        let key = self.key();
        let holds_it = |keys: &[Key]| keys.iter().any(|known| same_words(known.name, key));
        let is_rule = GAMES
            .iter()
            .flat_map(|game| game.options())
            .any(|option| same_words(option.key, key));
        let home = keys::TABLES
            .iter()
            .find(|(_, keys)| holds_it(keys))
            .map(|&(header, _)| header);
        let message = match (
            home.or(is_rule.then_some("[rules]")),
            nearest(key, known.iter().copied()),
        ) {
            _ if holds_it(keys::TOP) && !self.value.get_ref().is_table() => {
                format!(
                    "`{key}` does not belong in this table; move it to the top, above the first `[…]` line"
                )
            }
            _ if same_words(key, "deadline") => format!(
                "`{key}` does not belong here; move it under `[arena]`, or under one student's `[[engine]]`"
            ),
            (Some(header), _) => format!("`{key}` does not belong here; move it under `{header}`"),
            (None, Some(near)) => format!("unknown key `{key}`; did you mean `{near}`?"),
            (None, None) => format!("unknown key `{key}`; here you can use {}", one_of(known)),
        };
        self.reading.note(Some(self.key.span()), message);
    }

    fn expected<T>(self, wanted: &str) -> Option<T> {
        self.check(Err(format!("`{}` must be {wanted}", self.key())))
    }

    pub(super) fn is_table(self) -> bool {
        self.value.get_ref().is_table()
    }

    pub(super) fn is_false(self) -> bool {
        matches!(self.value.get_ref(), DeValue::Boolean(false))
    }

    /// `false`, `""` or `[]`.
    pub(super) fn is_nothing(self) -> bool {
        match self.value.get_ref() {
            DeValue::String(text) => text.trim().is_empty(),
            DeValue::Array(items) => items.is_empty(),
            _ => self.is_false(),
        }
    }

    pub(super) fn is_list(self) -> bool {
        self.value.get_ref().is_array()
    }

    /// The items of a list. Anything else is a list of one.
    pub(super) fn items(self) -> Vec<Field<'a>> {
        match self.value.get_ref() {
            DeValue::Array(items) => items.iter().map(|value| Field { value, ..self }).collect(),
            _ => vec![self],
        }
    }

    /// The keys of a table.
    pub(super) fn entries(self) -> Vec<Field<'a>> {
        match self.value.get_ref() {
            DeValue::Table(table) => Field::all_in(self.reading, table),
            _ => self
                .expected("a table: a header in single brackets, with `key = value` lines under it")
                .unwrap_or_default(),
        }
    }

    /// Any single value as text, so that `30` and `"30"` read alike.
    pub(super) fn verbatim(self) -> Option<String> {
        match self.value.get_ref() {
            DeValue::String(text) if text.contains('\0') => {
                self.expected("text with no NUL character")
            }
            DeValue::String(text) => Some(text.to_string()),
            DeValue::Integer(number) => match i128::from_str_radix(number.as_str(), number.radix())
            {
                Ok(number) => Some(number.to_string()),
                Err(_) => self.expected("a smaller number, or text in quotes"),
            },
            DeValue::Float(number) => Some(number.as_str().to_owned()),
            DeValue::Boolean(switch) => Some(switch.to_string()),
            DeValue::Datetime(_) => self.reading.text.get(self.value.span()).map(str::to_owned),
            DeValue::Array(_) | DeValue::Table(_) => {
                self.expected("one value, not a list or a table")
            }
        }
    }

    /// The value with its type, for a game file.
    pub(super) fn json(self) -> Option<Value> {
        match self.value.get_ref() {
            DeValue::Boolean(switch) => Some((*switch).into()),
            DeValue::Integer(_) => self.integer().map(Value::from),
            DeValue::Float(_) => self.number(f64::MIN..=f64::MAX).map(Value::from),
            DeValue::String(_) | DeValue::Datetime(_) => self.verbatim().map(Value::from),
            DeValue::Array(_) => self.items().into_iter().map(Field::json).collect(),
            DeValue::Table(_) => {
                let entry = |field: Field| Some((field.key().to_owned(), field.json()?));
                self.entries().into_iter().map(entry).collect()
            }
        }
    }

    /// Text without the spaces around it. Never empty.
    pub(super) fn text(self) -> Option<String> {
        match self.verbatim()?.trim() {
            "" => self.check(Err(format!(
                "`{}` is empty; fill it in, or remove it",
                self.key()
            ))),
            text => Some(text.to_owned()),
        }
    }

    /// Text that is fit to show in a table. Names fix the games, so ones that look alike are made
    /// the same.
    pub(super) fn label(self) -> Option<String> {
        match self
            .text()?
            .replace('\u{a0}', " ")
            .nfc()
            .collect::<String>()
        {
            text if text.chars().count() > MAX_LABEL_LENGTH => {
                self.expected(&format!("at most {MAX_LABEL_LENGTH} characters"))
            }
            text if printable(&text) != text => {
                self.expected("one line with no control characters; write a backslash as `\\\\`")
            }
            text => Some(text),
        }
    }

    pub(super) fn parse<T>(self, parse: impl FnOnce(&str) -> Result<T, String>) -> Option<T> {
        self.check(parse(&self.text()?))
    }

    pub(super) fn switch(self) -> Option<bool> {
        as_switch(&self.text()?).or_else(|| self.expected("`true` or `false`"))
    }

    pub(super) fn integer(self) -> Option<i64> {
        let text = self.text()?;
        text.strip_suffix(".0")
            .unwrap_or(&text)
            .parse()
            .ok()
            .or_else(|| self.expected("a whole number"))
    }

    pub(super) fn count(self, range: RangeInclusive<u32>) -> Option<u32> {
        let count = u32::try_from(self.integer()?)
            .ok()
            .filter(|count| range.contains(count));
        count.or_else(|| {
            self.expected(&format!(
                "a whole number from {} to {}",
                range.start(),
                range.end()
            ))
        })
    }

    pub(super) fn number(self, range: RangeInclusive<f64>) -> Option<f64> {
        let number = self
            .text()?
            .parse()
            .ok()
            .filter(|number| range.contains(number));
        number.or_else(|| {
            self.expected(&format!(
                "a number from {} to {}",
                range.start(),
                range.end()
            ))
        })
    }
}

pub(super) fn as_switch(text: &str) -> Option<bool> {
    match text.to_lowercase().as_str() {
        "true" | "yes" | "on" | "1" => Some(true),
        "false" | "no" | "off" | "0" => Some(false),
        _ => None,
    }
}
