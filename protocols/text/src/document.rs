//! Headings, paragraphs and tables, laid out for a terminal or as Markdown. Any text in them stays
//! text in both.

use std::fmt::{self, Display};

use comfy_table::CellAlignment;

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
    is_right_aligned: bool,
}

impl Table {
    /// Adds a column of words.
    pub fn left(self, title: impl Display, cells: impl IntoIterator<Item = impl Display>) -> Table {
        self.with(title, cells, false)
    }

    /// Adds a column of figures.
    pub fn right(
        self,
        title: impl Display,
        cells: impl IntoIterator<Item = impl Display>,
    ) -> Table {
        self.with(title, cells, true)
    }

    fn with(
        mut self,
        title: impl Display,
        cells: impl IntoIterator<Item = impl Display>,
        is_right: bool,
    ) -> Table {
        let cells: Vec<String> = cells.into_iter().map(|cell| cell.to_string()).collect();
        if cells.iter().any(|cell| !cell.is_empty()) {
            self.columns.push(Column {
                title: title.to_string(),
                cells,
                is_right_aligned: is_right,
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
        let rule = self.columns.iter().map(|column| {
            if column.is_right_aligned {
                "--:"
            } else {
                "---"
            }
            .to_owned()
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
        let mut table = comfy_table::Table::new();
        table.load_style(comfy_table::presets::NOTHING);
        table.add_rows(
            self.rows()
                .map(|row| row.into_iter().map(printable).collect::<Vec<_>>()),
        );
        for (laid_out, column) in table.column_iter_mut().zip(&self.columns) {
            laid_out.set_padding((0, 2));
            laid_out.set_cell_alignment(if column.is_right_aligned {
                CellAlignment::Right
            } else {
                CellAlignment::Left
            });
        }
        table
            .lines()
            .try_for_each(|line| writeln!(f, "{}", line.trim_end()))
    }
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
