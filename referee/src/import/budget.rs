//! The limits on what is unpacked, and the reasons for refusing an archive.

use std::path::Path;

use referee_text::escape::printable;
use referee_text::units::size;

use crate::error::CliError;

/// Why an archive or a folder was not read. The texts follow its name.
#[derive(Debug)]
pub(super) enum Refusal {
    TooLarge(String),
    Unusable(String),
    Machine(CliError),
}

impl Refusal {
    pub(super) fn into_failure(self, source: &Path) -> CliError {
        let (why, hint) = match self {
            Refusal::Machine(failure) => return failure,
            Refusal::TooLarge(why) => (why, "; take out what is too large, or import it in parts"),
            Refusal::Unusable(why) => (why, ""),
        };
        CliError::input(printable(&format!(
            "nothing was imported: {} {why}{hint}",
            source.display()
        )))
    }
}

impl From<CliError> for Refusal {
    fn from(failure: CliError) -> Refusal {
        Refusal::Machine(failure)
    }
}

/// How much may be unpacked, and how much has been.
#[derive(Clone, Copy)]
pub(super) struct Budget {
    of: &'static str,
    most_bytes: u64,
    most_files: u32,
    bytes: u64,
    files: u32,
}

impl Budget {
    pub(super) const DOWNLOAD: Budget = Budget::new("a download", 2 << 30, 100_000);
    pub(super) const SUBMISSION: Budget = Budget::new("a submission", 256 << 20, 10_000);

    const fn new(of: &'static str, most_bytes: u64, most_files: u32) -> Budget {
        Budget {
            of,
            most_bytes,
            most_files,
            bytes: 0,
            files: 0,
        }
    }

    /// Pays for one file.
    pub(super) fn spend(&mut self, bytes: u64) -> Result<(), Refusal> {
        self.bytes = self.bytes.saturating_add(bytes);
        self.files += 1;
        if self.files > self.most_files {
            return Err(Refusal::TooLarge(format!(
                "has more than {} files, the limit for {}",
                self.most_files, self.of
            )));
        }
        if self.bytes > self.most_bytes {
            Err(self.overspent())
        } else {
            Ok(())
        }
    }

    pub(super) fn bytes_spent(&self) -> u64 {
        self.bytes
    }

    pub(super) fn bytes_left(&self) -> u64 {
        self.most_bytes.saturating_sub(self.bytes)
    }

    pub(super) fn overspent(&self) -> Refusal {
        Refusal::TooLarge(format!(
            "unpacks to more than {}, the limit for {}",
            size(self.most_bytes),
            self.of
        ))
    }
}
