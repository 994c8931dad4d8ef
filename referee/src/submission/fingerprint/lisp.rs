//! Lisp files as their tokens, without the student's suffix, docstrings or letter case.

use std::cmp::Reverse;

use super::tokens::Syntax;

/// Stands where the suffix was.
const PLACEHOLDER: &str = "\0";
const MAX_CANDIDATES: usize = 50;

/// One text for each of a submission's files.
pub(super) fn without_suffix(files: &[String]) -> Vec<String> {
    let files: Vec<Vec<String>> = files.iter().map(|text| tokens(text)).collect();
    let suffix = suffix(&files);
    let plain = |token: &String| {
        let replaced = suffix.and_then(|suffix| replace_suffix(token, suffix));
        replaced.unwrap_or_else(|| token.clone()) + "\n"
    };
    files
        .iter()
        .map(|tokens| tokens.iter().map(plain).collect())
        .collect()
}

fn tokens(text: &str) -> Vec<String> {
    let mut tokens = Syntax::Lisp
        .split(text)
        .filter(|token| !token.trim().is_empty())
        .peekable();
    let mut kept: Vec<String> = Vec::new();
    // For each open list: whether it defines a function, and how many elements it has so far.
    let mut lists: Vec<(bool, usize)> = Vec::new();
    while let Some(token) = tokens.next() {
        let follows_parameters = lists.last() == Some(&(true, 3));
        if token.starts_with('"') && follows_parameters && tokens.peek() != Some(&")") {
            continue;
        }
        let keeps_case = token.starts_with(['"', '|']) || token.starts_with("#\\");
        let token = if keeps_case {
            token.to_owned()
        } else {
            token.to_lowercase()
        };
        if token == ")" {
            lists.pop();
        } else if let Some((defines, length)) = lists.last_mut() {
            *defines |= *length == 0 && matches!(&*token, "defun" | "defmacro" | "defmethod");
            *length += 1;
        }
        if token == "(" {
            lists.push((false, 0));
        }
        kept.push(token);
    }
    kept
}

/// What follows `move-` in a function's name. Helpers such as `move-ok-ada` lose to the one that
/// most names end in.
fn suffix(files: &[Vec<String>]) -> Option<&str> {
    let pairs = files.iter().flat_map(|tokens| tokens.windows(2));
    let names: Vec<&str> = pairs
        .filter(|pair| pair[0] == "defun")
        .map(|pair| &*pair[1])
        .collect();
    let candidates = names
        .iter()
        .filter_map(|name| name.strip_prefix("move-"))
        .filter(|suffix| !suffix.is_empty());
    let uses = |suffix: &str| {
        names
            .iter()
            .filter(|name| name.ends_with(&format!("-{suffix}")))
            .count()
    };
    candidates
        .take(MAX_CANDIDATES)
        .min_by_key(|suffix| (Reverse(uses(suffix)), suffix.len()))
}

/// In a string, it goes wherever it is a word. In a symbol, it goes once, as an ending or a
/// package.
fn replace_suffix(token: &str, suffix: &str) -> Option<String> {
    let lower = token.to_ascii_lowercase();
    let is_string = token.starts_with('"');
    let is_word = |&at: &usize| {
        let (before, after) = (&lower[..at], &lower[at + suffix.len()..]);
        let is_apart =
            !before.ends_with(char::is_alphanumeric) && !after.starts_with(char::is_alphanumeric);
        is_apart && (is_string || before.ends_with(['-', ':']) || after.starts_with(':'))
    };
    let found = lower
        .rmatch_indices(suffix)
        .map(|(at, _)| at)
        .filter(is_word);
    let found: Vec<usize> = found
        .take(if is_string { MAX_CANDIDATES } else { 1 })
        .collect();
    let mut replaced = (!found.is_empty()).then(|| token.to_owned())?;
    for at in found {
        replaced.replace_range(at..at + suffix.len(), PLACEHOLDER);
    }
    Some(replaced)
}
