//! Headings, paragraphs and tables, laid out for a terminal or as Markdown. Any text in them stays
//! text in both.

use std::fmt::{self, Display};

use unicode_width::UnicodeWidthStr;

use crate::escape::printable;

/// Paragraphs on a terminal are wrapped to this many characters.
const LINE_WIDTH: usize = 100;

pub enum Block {
    Title(String),
    Heading(String),
    Paragraph(String),
    List(Vec<String>),
    Table(Table),
}

/// Built a column at a time. A column with nothing in it is left out.
#[derive(Default)]
pub struct Table {
    columns: Vec<Column>,
}

struct Column {
    title: String,
    cells: Vec<String>,
    alignment: Alignment,
}

/// Words go to the left, and figures to the right.
#[derive(Clone, Copy)]
pub enum Alignment {
    Left,
    Right,
}

impl Table {
    /// Adds a column of words.
    pub fn left(self, title: impl Display, cells: impl IntoIterator<Item = impl Display>) -> Table {
        self.with(title, cells, Alignment::Left)
    }

    /// Adds a column of figures.
    pub fn right(
        self,
        title: impl Display,
        cells: impl IntoIterator<Item = impl Display>,
    ) -> Table {
        self.with(title, cells, Alignment::Right)
    }

    fn with(
        mut self,
        title: impl Display,
        cells: impl IntoIterator<Item = impl Display>,
        alignment: Alignment,
    ) -> Table {
        let cells: Vec<String> = cells.into_iter().map(|cell| cell.to_string()).collect();
        if cells.iter().any(|cell| !cell.is_empty()) {
            self.columns.push(Column {
                title: title.to_string(),
                cells,
                alignment,
            });
        }
        self
    }

    /// The titles, then each row.
    fn rows(&self) -> impl Iterator<Item = Vec<&str>> {
        let height = self
            .columns
            .iter()
            .map(|column| column.cells.len())
            .max()
            .unwrap_or(0);
        let row = |index| {
            self.columns
                .iter()
                .map(|column| column.cells.get(index).map_or("", String::as_str))
                .collect()
        };
        [self
            .columns
            .iter()
            .map(|column| column.title.as_str())
            .collect()]
        .into_iter()
        .chain((0..height).map(row))
    }

    fn to_markdown(&self) -> String {
        let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
        let rule = self.columns.iter().map(|column| match column.alignment {
            Alignment::Left => "---".to_owned(),
            Alignment::Right => "--:".to_owned(),
        });
        let mut lines: Vec<String> = self
            .rows()
            .map(|row| line(row.into_iter().map(escape).collect()))
            .collect();
        lines.insert(1, line(rule.collect()));
        lines.concat()
    }
}

/// For a terminal, with a newline after every row.
impl Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let alignments: Vec<_> = self.columns.iter().map(|column| column.alignment).collect();
        lay_out(f, &alignments, || self.rows())
    }
}

/// Prints as a [`Table`] does, but holds no cell: `row` makes each row again when it is needed.
pub fn long_table<T, const N: usize>(
    columns: [(&str, Alignment); N],
    items: &[T],
    row: impl Fn(&T) -> [String; N],
) -> impl Display {
    fmt::from_fn(move |f| {
        let mut is_used = [false; N];
        for cells in items.iter().map(&row) {
            (is_used.iter_mut().zip(cells))
                .for_each(|(is_used, cell)| *is_used |= !cell.is_empty());
        }
        let rows = || {
            let titles = columns.map(|(title, _)| title.to_owned());
            let rows = [titles].into_iter().chain(items.iter().map(&row));
            rows.map(|cells| only(is_used, cells))
        };
        lay_out(f, &only(is_used, columns.map(|column| column.1)), rows)
    })
}

fn only<T, const N: usize>(is_wanted: [bool; N], all: [T; N]) -> Vec<T> {
    let pairs = all.into_iter().zip(is_wanted);
    (pairs.filter_map(|(each, is_wanted)| is_wanted.then_some(each))).collect()
}

fn lay_out<Rows: Iterator<Item = Vec<impl AsRef<str>>>>(
    f: &mut fmt::Formatter<'_>,
    alignments: &[Alignment],
    rows: impl Fn() -> Rows,
) -> fmt::Result {
    let mut widths = vec![0; alignments.len()];
    for row in rows() {
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = printable(cell.as_ref()).width().max(*width);
        }
    }
    for row in rows().filter(|row| !row.is_empty()) {
        let mut line = String::new();
        for ((cell, width), alignment) in row.iter().zip(&widths).zip(alignments) {
            let cell = printable(cell.as_ref());
            let gap = " ".repeat(width - cell.width());
            line.extend(match alignment {
                Alignment::Left => [&cell, &*gap, "  "],
                Alignment::Right => [&*gap, &cell, "  "],
            });
        }
        writeln!(f, "{}", line.trim_end())?;
    }
    Ok(())
}

pub fn for_terminal(blocks: &[Block]) -> String {
    let mut text = String::new();
    let mut follows_heading = true;
    for block in blocks {
        if !follows_heading {
            text.push('\n');
        }
        follows_heading = matches!(block, Block::Title(_) | Block::Heading(_));
        text += &match block {
            Block::Title(words) | Block::Heading(words) | Block::Paragraph(words) => {
                wrap(words, "")
            }
            Block::List(items) => items.iter().map(|item| wrap(item, "  ")).collect(),
            Block::Table(table) => table.to_string(),
        };
    }
    text
}

pub fn as_markdown(blocks: &[Block]) -> String {
    let written = blocks.iter().map(|block| match block {
        Block::Title(words) => format!("# {}\n", escape(words)),
        Block::Heading(words) => format!("## {}\n", escape(words)),
        Block::Paragraph(words) => escape(words) + "\n",
        Block::List(items) => items
            .iter()
            .map(|item| format!("- {}\n", escape(item)))
            .collect(),
        Block::Table(table) => table.to_markdown(),
    });
    written.collect::<Vec<_>>().join("\n")
}

/// Breaks text into lines for a terminal, all but the first after `indent`.
pub fn wrap(text: &str, indent: &str) -> String {
    // A path or a flag stays whole, so that it can be copied.
    let options = textwrap::Options::new(LINE_WIDTH)
        .subsequent_indent(indent)
        .break_words(false)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::fill(&printable(text), options) + "\n"
}

fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for character in printable(text).chars() {
        match character {
            // Not every Markdown reader lets a backslash escape these.
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '&' => escaped += "&amp;",
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '#' | '~' | '$' => {
                escaped.extend(['\\', character])
            }
            _ => escaped.push(character),
        }
    }
    escaped
}
