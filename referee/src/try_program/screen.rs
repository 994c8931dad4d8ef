//! What the instructor sees, and the transcript of it.

use std::fs::File;
use std::io::Write;

use parking_lot::Mutex;
use referee_text::decode::decode;
use referee_text::escape::printable;
use referee_text::units::size;

use crate::console;
use crate::error::{CliError, Context};

/// A program that prints without end must not fill the disk.
const MAX_TRANSCRIPT_SIZE: usize = 16 << 20;

#[derive(Default)]
pub(super) struct Screen(Mutex<State>);

#[derive(Default)]
struct State {
    transcript: Option<File>,
    transcribed: usize,
    /// The start of a character whose other bytes are still to come.
    partial: Vec<u8>,
    is_mid_line: bool,
    /// The demonstration goes on without its transcript, and says so at the end.
    failure: Option<CliError>,
}

impl Screen {
    pub(super) fn new(transcript: Option<File>) -> Screen {
        Screen(Mutex::new(State {
            transcript,
            ..State::default()
        }))
    }

    /// Shows what the program printed.
    pub(super) fn show(&self, bytes: &[u8]) {
        let mut state = self.0.lock();
        let mut bytes = [&state.partial, bytes].concat();
        let unfinished = bytes
            .utf8_chunks()
            .last()
            .map_or(0, |chunk| chunk.invalid().len());
        state.partial = bytes.split_off(bytes.len() - unfinished);
        state.put(&bytes, true);
    }

    /// Records a line that was typed, and shows it unless a terminal has done so.
    pub(super) fn echo(&self, line: &[u8], is_shown: bool) {
        self.0.lock().put(line, !is_shown);
    }

    pub(super) fn finish(&self) -> Result<(), CliError> {
        let mut state = self.0.lock();
        let rest = std::mem::take(&mut state.partial);
        state.put(&rest, true);
        if state.is_mid_line {
            state.put(b"\n", true);
        }
        state.failure.take().map_or(Ok(()), Err)
    }
}

impl State {
    fn put(&mut self, bytes: &[u8], is_to_show: bool) {
        let Some(&last) = bytes.last() else { return };
        self.is_mid_line = last != b'\n';
        let text = escaped(bytes);
        let shown = if is_to_show {
            console::print(&text)
        } else {
            Ok(())
        };
        if let Err(failure) = self.transcribe(&text).and(shown) {
            self.failure.get_or_insert(failure);
        }
    }

    fn transcribe(&mut self, text: &str) -> Result<(), CliError> {
        let Some(mut file) = self.transcript.take() else {
            return Ok(());
        };
        self.transcribed += text.len();
        if self.transcribed > MAX_TRANSCRIPT_SIZE {
            let limit = size(MAX_TRANSCRIPT_SIZE as u64);
            return writeln!(file, "\n[The transcript stops here, at {limit}.]")
                .context("write the transcript");
        }
        file.write_all(text.as_bytes())
            .context("write the transcript")?;
        self.transcript = Some(file);
        Ok(())
    }
}

/// Text that cannot steer a terminal, with its lines and tabs kept.
fn escaped(bytes: &[u8]) -> String {
    let text = decode(bytes).replace('\r', "");
    let pieces = text.split_inclusive(['\n', '\t']).map(|piece| {
        let words = piece.trim_end_matches(['\n', '\t']);
        printable(words).into_owned() + &piece[words.len()..]
    });
    pieces.collect()
}
