//! CSV that is safe to open in a spreadsheet, and CSV as spreadsheets save it.

use std::borrow::Cow;

use referee_text::escape::printable;

use crate::saved_text;

const DELIMITERS: [u8; 4] = *b",;\t|";

/// Keeps text from being taken for a formula. Numbers that we make need no guard.
pub fn guard(text: &str) -> Cow<'_, str> {
    let text = printable(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) {
        Cow::Owned(format!("'{text}"))
    } else {
        text
    }
}

/// Writes the cells as they are, so [`guard`] the ones that hold somebody's text.
pub fn write<Cell: AsRef<str>>(
    rows: impl IntoIterator<Item = impl IntoIterator<Item = Cell>>,
    delimiter: u8,
) -> String {
    let mut writer = csv::WriterBuilder::new()
        .delimiter(delimiter)
        .flexible(true)
        .from_writer(Vec::new());
    for row in rows {
        let cells: Vec<Cell> = row.into_iter().collect();
        writer
            .write_record(cells.iter().map(AsRef::as_ref))
            .expect("writing to memory cannot fail");
    }
    String::from_utf8_lossy(&writer.into_inner().expect("writing to memory cannot fail"))
        .into_owned()
}

/// A table, without the titles above it and the blank rows in it.
pub(crate) struct Sheet {
    pub(crate) header: Vec<String>,
    pub(crate) rows: Vec<SheetRow>,
}

pub(crate) struct SheetRow {
    /// In the file, from 1.
    pub(crate) line: u64,
    /// As saved. There may be fewer or more than in the header.
    pub(crate) cells: Vec<String>,
}

impl Sheet {
    /// Without the untitled columns that a spreadsheet adds at the end.
    pub(crate) fn width(&self) -> usize {
        let last = self
            .header
            .iter()
            .rposition(|title| !title.trim().is_empty());
        last.map_or(0, |last| last + 1)
    }

    /// Finds the first row that `is_header` accepts, in any common encoding and with any common
    /// delimiter.
    pub(crate) fn read(
        bytes: &[u8],
        is_header: impl Fn(&[String]) -> bool,
    ) -> Result<Option<Sheet>, String> {
        if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
            return Err("this is a spreadsheet's own file; save it as CSV".to_owned());
        }
        let text = saved_text::read(bytes, |_| true).map_err(|error| error.to_string())?;
        let sheets = DELIMITERS.into_iter().rev().filter_map(|delimiter| {
            let mut rows = rows_of(&text, delimiter).skip_while(|row| !is_header(&row.cells));
            let header = rows.next()?.cells;
            Some(Sheet {
                rows: rows.filter(|row| row.cells != header).collect(),
                header,
            })
        });
        Ok(sheets.max_by_key(|sheet| sheet.header.len()))
    }
}

impl SheetRow {
    /// A cell without the blanks round it, or the mark that [`guard`] or a person put before it.
    pub(crate) fn cell(&self, column: usize) -> &str {
        let cell = self.cells.get(column).map_or("", |cell| cell.trim());
        let quoted = cell
            .strip_prefix("=\"")
            .and_then(|rest| rest.strip_suffix('"'));
        let marked = cell
            .strip_prefix('\'')
            .filter(|rest| !rest.starts_with(char::is_alphabetic));
        quoted.or(marked).unwrap_or(cell)
    }
}

fn rows_of(text: &str, delimiter: u8) -> impl Iterator<Item = SheetRow> {
    let reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let rows = reader.into_records().flatten().map(|record| {
        // A record's position is that of the empty lines before it.
        let (line, start) = record.position().map_or((0, 0), |position| {
            (position.line(), position.byte() as usize)
        });
        let empty_lines = text
            .bytes()
            .skip(start)
            .take_while(|&byte| byte == b'\n')
            .count();
        SheetRow {
            line: line + empty_lines as u64,
            cells: record.iter().map(str::to_owned).collect(),
        }
    });
    rows.filter(|row| row.cells.iter().any(|cell| !cell.trim().is_empty()))
}
