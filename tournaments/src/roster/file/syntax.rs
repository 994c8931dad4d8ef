//! Parsing TOML, and naming the likely cause of text that is not TOML.

use toml::de::{DeTable, Error};

use super::arena;
use super::errors::{Problem, line_around};

/// Enough to fill a screen. A file with more is not a roster at all.
const MAX_FAULTY_LINES: usize = 50;

pub(super) fn parse(text: &str) -> Result<DeTable<'_>, Vec<Problem>> {
    let (document, mut errors) = DeTable::parse_recoverable(text);
    if errors.is_empty() {
        return Ok(document.into_inner());
    }
    errors.sort_by_key(|error| error.span().map(|span| span.start));
    let mut problems = Vec::new();
    let mut told_up_to = None;
    for error in &errors {
        let span = error.span();
        let start = span.as_ref().map(|span| span.start);
        // One mistake gives several errors on its line.
        if (start <= told_up_to && !problems.is_empty()) || problems.len() == MAX_FAULTY_LINES {
            continue;
        }
        let line = start.map(|start| line_around(text, start));
        told_up_to = line.as_ref().map(|line| line.end);
        problems.push(Problem {
            span,
            message: explain(error, line.map_or("", |line| text[line].trim())),
        });
    }
    Err(problems)
}

fn explain(error: &Error, line: &str) -> String {
    let said = error.message();
    let code = line.split(" #").next().unwrap_or_default().trim();
    let habit = odd_character(code)
        .or_else(|| repetition(said, code))
        .or_else(|| other_notation(said, code));
    habit.unwrap_or_else(|| format!("this is not TOML: {said}"))
}

fn odd_character(code: &str) -> Option<String> {
    if code.contains(['“', '”', '„', '‘', '’', '«', '»']) && !code.ends_with('"')
        || code.contains("= “")
    {
        return Some(
            "these are curly quotes, as a word processor makes; type straight ones (\") instead"
                .into(),
        );
    }
    let is_unseen = |c: char| {
        !c.is_ascii() && c.is_whitespace() || matches!(c, '\u{200b}'..='\u{200f}' | '\u{feff}')
    };
    let unseen = code.chars().find(|&c| is_unseen(c))?;
    Some(format!(
        "this line holds a non-breaking or invisible space (U+{:04X}), as pasted text often does; type it again",
        u32::from(unseen)
    ))
}

fn repetition(said: &str, code: &str) -> Option<String> {
    if !said.contains("duplicate") {
        return None;
    }
    let name = code.split('=').next()?.trim_matches(['[', ']', ' ']);
    Some(match (code.starts_with('['), name) {
        (true, "engine" | "stage" | "grading.threshold") => {
            format!(
                "write `[[{name}]]`, with two brackets, above every one of them; `[{name}]` can stand only once"
            )
        }
        (true, _) => format!("`[{name}]` stands twice; put all its keys under the first"),
        (false, _) => format!(
            "`{name}` is given twice in one table; remove one, or add the `[[engine]]` or `[[stage]]` line between them"
        ),
    })
}

fn other_notation(said: &str, code: &str) -> Option<String> {
    if said.contains("recurs") {
        return Some(
            "lists and tables are nested more than 80 deep, the limit; a roster needs 3 levels"
                .into(),
        );
    }
    if code.starts_with("```") {
        return Some("this is the fence around an example, pasted with it; remove the line".into());
    }
    if code.starts_with("//") || code.starts_with(';') {
        return Some("a comment starts with `#`".into());
    }
    let is_key = |key: &str| {
        !key.is_empty()
            && key
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c))
    };
    let Some((key, value)) = code
        .split_once('=')
        .map(|(key, value)| (key.trim(), value.trim()))
    else {
        let (key, _) = code.split_once(':').filter(|(key, _)| is_key(key))?;
        return Some(format!(
            "a roster is TOML, which puts `=` after a key, not `:`; write `{key} = …`"
        ));
    };
    let is_decimal_comma =
        value.contains(',') && value.replacen(',', ".", 1).parse::<f64>().is_ok();
    match value.chars().next() {
        _ if !is_key(key) => None,
        None => Some(format!(
            "`{key}` has no value; give it one, or remove the line"
        )),
        _ if key == "deadline" && !value.starts_with(['"', '\'']) => Some(format!(
            "this is not a date and time; write the year first, as in `{}`",
            arena::EXAMPLE
        )),
        _ if is_decimal_comma => {
            Some("write a number with a point for its decimals and no comma, such as 0.5".into())
        }
        _ if matches!(
            value.to_lowercase().as_str(),
            "true" | "false" | "yes" | "no"
        ) =>
        {
            Some("write `true` or `false`, in small letters".into())
        }
        _ if said.contains("escape") => {
            Some("in double quotes a backslash starts an escape; write `/` or `\\\\`".into())
        }
        Some('"') if value.matches('"').count() % 2 == 1 => {
            Some("this text has no closing quote; add one".into())
        }
        Some('"' | '\'' | '[' | '{') => None,
        Some(_) => Some(format!("text needs quotes; write `{key} = \"{value}\"`")),
    }
}
