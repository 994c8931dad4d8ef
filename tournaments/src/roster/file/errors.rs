//! A roster's mistakes, each shown under its line.

use std::fmt;
use std::ops::Range;
use std::path::Path;

use referee_text::escape::printable;
use referee_text::words::count;

const MAX_SHOWN: usize = 200;
/// How many characters of a line are shown on each side of the start of a mistake.
const MARGIN: usize = 100;
const LONGEST_MESSAGE: usize = 600;

pub(super) struct Problem {
    /// The bytes at fault, unless the fault is that something is missing from the whole file.
    pub(super) span: Option<Range<usize>>,
    /// The cause and the mend.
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
            report += &match span.clone().map(|span| Excerpt::new(text, span)) {
                Some(excerpt) => format!(
                    "\n\n{file}:{}:{}: {message}\n{excerpt}",
                    excerpt.line, excerpt.column
                ),
                None => format!("\n\n{file}: {message}"),
            };
        }
        if problems.len() > MAX_SHOWN {
            report += &format!("\n\n… and {} more", problems.len() - MAX_SHOWN);
        }
        RosterErrors(report)
    }
}

/// Cuts the middle, which is where a message quotes a value, and keeps the mend at the end.
fn shortened(message: &str) -> String {
    let characters: Vec<char> = message.chars().collect();
    if characters.len() <= LONGEST_MESSAGE {
        return message.to_owned();
    }
    let (start, end) = (
        &characters[..LONGEST_MESSAGE / 4],
        &characters[characters.len() - LONGEST_MESSAGE / 4..],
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

/// A line with its mistake underlined.
struct Excerpt {
    line: usize,
    column: usize,
    before: String,
    rest: String,
    marked: usize,
}

impl Excerpt {
    fn new(text: &str, span: Range<usize>) -> Excerpt {
        let line = line_around(text, span.start);
        let start = text.floor_char_boundary(span.start);
        let end = text.floor_char_boundary(span.end).clamp(start, line.end);
        let show = |part: &str, skip: usize| {
            let part: String = part.chars().skip(skip).take(MARGIN).collect();
            printable(&part.replace('\t', " ")).into_owned()
        };
        let column = text[line.start..start].chars().count();
        Excerpt {
            line: line_number(text, start),
            column: column + 1,
            before: show(&text[line.start..start], column.saturating_sub(MARGIN)),
            rest: show(&text[start..line.end], 0),
            marked: show(&text[start..end], 0).chars().count().max(1),
        }
    }
}

impl fmt::Display for Excerpt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{:>7} | {}{}", self.line, self.before, self.rest)?;
        write!(
            f,
            "{:>7} | {}{}",
            "",
            " ".repeat(self.before.chars().count()),
            "^".repeat(self.marked)
        )
    }
}

/// The choice that is nearest to `typed`, if one is near.
pub(super) fn nearest<S: AsRef<str>>(
    typed: &str,
    choices: impl IntoIterator<Item = S>,
) -> Option<S> {
    let typed = typed.chars().take(256).collect::<String>().to_lowercase();
    let slips = |choice: &S| strsim::osa_distance(&typed, &choice.as_ref().to_lowercase());
    let nearest = choices
        .into_iter()
        .min_by_key(|choice| (slips(choice), choice.as_ref().to_owned()))?;
    (slips(&nearest) <= (typed.chars().count() / 3).clamp(1, 3)).then_some(nearest)
}
