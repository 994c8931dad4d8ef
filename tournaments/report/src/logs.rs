//! As much of each log as a report has room for.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use referee_text::escape::printable_lines;
use referee_text::units::size;
use serde::Serialize;

/// In bytes, as are the rest. Logs are capped below this, unless somebody has replaced one.
pub(super) const MAX_BYTES: u64 = 128 << 10;
/// For all of a report's logs together, so that the biggest class's can still be zipped and sent.
pub(super) const MAX_BYTES_ON_DISK: u64 = 64 << 20;
const MIN_SHARE: u64 = 1 << 10;

#[derive(Serialize)]
pub(super) struct Log {
    text: String,
    /// The name under `logs/` of a log that was cut.
    #[serde(skip_serializing_if = "Option::is_none")]
    whole: Option<String>,
}

impl Log {
    pub(super) fn of(bytes: &[u8]) -> Log {
        Log {
            text: printable_lines(bytes),
            whole: None,
        }
    }
}

/// How much of each of this many logs is shown, for about `total` in all.
pub(super) fn share(logs: usize, total: u64) -> u64 {
    (total / logs.max(1) as u64).clamp(MIN_SHARE, MAX_BYTES)
}

/// A log that is longer than `share` loses its middle.
pub(super) fn read(path: &Path, share: u64) -> Log {
    excerpt(path, share).unwrap_or_else(|error| Log {
        text: format!("[referee: the log could not be read: {error}]"),
        whole: None,
    })
}

fn excerpt(path: &Path, share: u64) -> io::Result<Log> {
    let mut file = File::open(path)?;
    let length = file.metadata()?.len();
    if length <= share {
        return Ok(Log {
            text: text(&file, length)?,
            whole: None,
        });
    }
    let head = text(&file, share / 4)?;
    let tail_length = share - share / 4;
    file.seek(SeekFrom::Start(length - tail_length))?;
    let tail = text(&file, tail_length)?;
    Ok(Log {
        text: format!(
            "{head}[referee: {} left out of this report]\n{tail}",
            size(length - share)
        ),
        whole: path
            .file_name()
            .map(|name| name.to_string_lossy().into_owned()),
    })
}

fn text(file: &File, length: u64) -> io::Result<String> {
    let mut bytes = Vec::with_capacity(length as usize);
    file.take(length).read_to_end(&mut bytes)?;
    Ok(printable_lines(&bytes))
}
