//! The limits on what is unpacked, and the reasons for refusing an archive.

use std::fmt::Display;

use referee_text::units::size;

use crate::error::CliError;

/// Why an archive, a folder or a student's files were refused. Each text follows their name.
#[derive(Debug, thiserror::Error)]
pub(crate) enum UnpackError {
    #[error("{0}")]
    TooLarge(String),
    /// It may hold a program, but cannot be read.
    #[error("{0}")]
    Unusable(String),
    /// All of it was read, and none of it is a program.
    #[error("{0}")]
    NoProgram(String),
    #[error(transparent)]
    Machine(#[from] CliError),
}

impl UnpackError {
    pub(super) fn damaged(error: impl Display) -> UnpackError {
        let error: String = error.to_string().chars().take(200).collect();
        UnpackError::Unusable(format!("is damaged or cut short ({error}); get it again"))
    }
}

/// How much may be unpacked, and how much has been.
#[derive(Clone, Copy)]
pub(crate) struct Budget {
    of: &'static str,
    max_bytes: u64,
    max_files: u32,
    bytes: u64,
    files: u32,
}

impl Budget {
    pub(crate) const DOWNLOAD: Budget = Budget::new("a download", 2 << 30, 100_000);
    pub(crate) const SUBMISSION: Budget = Budget::new("a submission", 256 << 20, 10_000);

    const fn new(of: &'static str, max_bytes: u64, max_files: u32) -> Budget {
        Budget {
            of,
            max_bytes,
            max_files,
            bytes: 0,
            files: 0,
        }
    }

    pub(super) fn add_file(&mut self, bytes: u64) -> Result<(), UnpackError> {
        self.bytes = self.bytes.saturating_add(bytes);
        self.files += 1;
        if self.files > self.max_files {
            let Budget { max_files, of, .. } = self;
            return Err(UnpackError::TooLarge(format!(
                "has more than {max_files} files, the limit for {of}"
            )));
        }
        if self.bytes > self.max_bytes {
            return Err(self.too_many_bytes());
        }
        Ok(())
    }

    pub(super) fn bytes_used(&self) -> u64 {
        self.bytes
    }

    pub(super) fn bytes_left(&self) -> u64 {
        self.max_bytes.saturating_sub(self.bytes)
    }

    pub(super) fn too_many_bytes(&self) -> UnpackError {
        let (limit, of) = (size(self.max_bytes), self.of);
        UnpackError::TooLarge(format!("unpacks to more than {limit}, the limit for {of}"))
    }
}
