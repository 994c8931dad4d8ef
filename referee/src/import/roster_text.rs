//! Editing a roster's bytes. No line is decoded and encoded again, so what is not edited cannot
//! change.

use std::collections::BTreeMap;

use referee_text::decode::{Encoding, UTF_8, UTF_16BE, UTF_16LE, decode_with_encoding};

pub(super) struct RosterText {
    /// Each with its line end.
    lines: Vec<Vec<u8>>,
    encoding: &'static Encoding,
    line_end: &'static str,
    /// By the index of the line that they go before.
    insertions: BTreeMap<usize, Vec<u8>>,
}

impl RosterText {
    pub(super) fn new(bytes: &[u8]) -> RosterText {
        let (text, encoding) = decode_with_encoding(bytes);
        let line_end = ["\r\n", "\r"].into_iter().find(|end| text.contains(end));
        let mut roster = RosterText {
            lines: Vec::new(),
            encoding,
            line_end: line_end.unwrap_or("\n"),
            insertions: BTreeMap::new(),
        };
        let [lf, cr, ctrl_z] = ["\n", "\r", "\u{1a}"].map(|unit| roster.encode(unit));
        let mut units: Vec<&[u8]> = bytes.chunks(lf.len()).collect();
        // DOS programs end a file with Ctrl-Z, and nothing may follow it.
        while units.pop_if(|unit| *unit == ctrl_z).is_some() {}
        let lines = units.chunk_by(|&unit, &next| unit != lf && (unit != cr || next == lf));
        roster.lines = lines.map(<[&[u8]]>::concat).collect();
        if units.last().is_some_and(|&last| last != lf && last != cr) {
            roster.append("\n");
        }
        roster
    }

    pub(super) fn append(&mut self, text: &str) {
        self.insert_before(self.lines.len() + 1, text);
    }

    /// Lines are counted from 1, in the roster as it was read.
    pub(super) fn insert_before(&mut self, line: usize, text: &str) {
        let bytes = self.encode(&text.replace('\n', self.line_end));
        self.insertions.entry(line - 1).or_default().extend(bytes);
    }

    pub(super) fn replace_line(&mut self, line: usize, text: &str) {
        if let Some(bytes) = self.lines.get_mut(line - 1) {
            bytes.clear();
            self.insert_before(line, text);
        }
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let parts = (0..=self.lines.len())
            .flat_map(|index| [self.insertions.get(&index), self.lines.get(index)]);
        parts.flatten().flatten().copied().collect()
    }

    /// A legacy code page is only a guess, so it gets TOML's escapes, which are the same in all.
    fn encode(&self, text: &str) -> Vec<u8> {
        let escaped = |character: char| match u32::from(character) {
            ..0x80 => character.to_string(),
            code @ ..0x1_0000 => format!("\\u{code:04x}"),
            code => format!("\\U{code:08x}"),
        };
        if self.encoding == UTF_8 {
            text.into()
        } else if self.encoding == UTF_16LE {
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if self.encoding == UTF_16BE {
            text.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            text.chars().map(escaped).collect::<String>().into()
        }
    }
}
