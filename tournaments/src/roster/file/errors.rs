//! A roster's mistakes, each shown under its line.

use std::ops::Range;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use referee_text::escape::printable;
use referee_text::words::count;

const MAX_SHOWN: usize = 200;
const MAX_MESSAGE_LENGTH: usize = 600;

pub(super) struct Problem {
    /// The bytes at fault, unless the fault is that something is missing from the whole file.
    pub(super) span: Option<Range<usize>>,
    /// The cause and the fix.
    pub(super) message: String,
}

/// Everything that is wrong with a roster, as plain text.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct RosterErrors(String);

impl RosterErrors {
    pub(super) fn unreadable(path: &Path, why: &str) -> RosterErrors {
        RosterErrors(format!(
            "cannot read the roster {}: {why}",
            printable(&path.to_string_lossy())
        ))
    }

    pub(super) fn new(path: &Path, text: &str, mut problems: Vec<Problem>) -> RosterErrors {
        problems.sort_by_key(|problem| problem.span.as_ref().map_or(usize::MAX, |span| span.start));
        let file = printable(&path.to_string_lossy()).into_owned();
        let mut report = format!("{file} has {}", count(problems.len(), "mistake"));
        for Problem { span, message } in problems.iter().take(MAX_SHOWN) {
            let message = shortened(&printable(message));
            report += &match span {
                Some(span) => format!("\n\n{}", excerpt(&file, text, span, &message)),
                None => format!("\n\n{file}: {message}"),
            };
        }
        if problems.len() > MAX_SHOWN {
            report += &format!("\n\n… and {} more", problems.len() - MAX_SHOWN);
        }
        RosterErrors(report)
    }
}

/// Cuts the middle, which is where a message quotes a value, and keeps the fix at the end.
fn shortened(message: &str) -> String {
    let characters: Vec<char> = message.chars().collect();
    if characters.len() <= MAX_MESSAGE_LENGTH {
        return message.to_owned();
    }
    let (start, end) = (
        &characters[..MAX_MESSAGE_LENGTH / 4],
        &characters[characters.len() - MAX_MESSAGE_LENGTH / 4..],
    );
    start.iter().chain(&['…']).chain(end).collect()
}

/// The bytes of the line that holds `offset`, without its end.
pub(super) fn line_around(text: &str, offset: usize) -> Range<usize> {
    let offset = text.floor_char_boundary(offset);
    let start = text[..offset].rfind('\n').map_or(0, |newline| newline + 1);
    start
        ..text[offset..]
            .find('\n')
            .map_or(text.len(), |length| offset + length)
}

pub(super) fn line_number(text: &str, offset: usize) -> usize {
    text[..text.floor_char_boundary(offset)]
        .matches('\n')
        .count()
        + 1
}

/// `FILE:LINE:COLUMN: message`, as editors read it, and then the line with its mistake underlined.
fn excerpt(file: &str, text: &str, span: &Range<usize>, message: &str) -> String {
    let line = line_around(text, span.start);
    let start = text.floor_char_boundary(span.start);
    let end = text.floor_char_boundary(span.end).clamp(start, line.end);
    let (number, column) = (
        line_number(text, start),
        text[line.start..start].chars().count() + 1,
    );
    let snippet = Snippet::source(&text[line.clone()])
        .line_start(number)
        .annotation(AnnotationKind::Primary.span(start - line.start..end - line.start));
    let drawn = Renderer::plain().render(&[Group::with_level(Level::ERROR).element(snippet)]);
    let lines: Vec<_> = drawn.lines().map(printable).collect();
    format!("{file}:{number}:{column}: {message}\n{}", lines.join("\n"))
}

/// The choice that is nearest to `typed`, if one is near.
pub(super) fn nearest<S: AsRef<str>>(
    typed: &str,
    choices: impl IntoIterator<Item = S>,
) -> Option<S> {
    let typed = typed.chars().take(256).collect::<String>().to_lowercase();
    let typos = |choice: &S| strsim::osa_distance(&typed, &choice.as_ref().to_lowercase());
    let nearest = choices
        .into_iter()
        .min_by_key(|choice| (typos(choice), choice.as_ref().to_owned()))?;
    (typos(&nearest) <= (typed.chars().count() / 3).clamp(1, 3)).then_some(nearest)
}
