//! A class list, as a download in which nobody has handed in anything.

use std::path::Path;

use referee_text::escape::printable;
use referee_tournaments::files;
use referee_tournaments::grades::read_class_list;

use super::download::Download;
use super::sites::Site;
use super::student::Student;
use crate::error::CliError;

/// Blackboard calls its text files `.xls`. A real workbook is told to be saved as CSV.
const EXTENSIONS: [&str; 6] = ["csv", "tsv", "txt", "xls", "xlsx", "ods"];
const MAX_BYTES: u64 = 16 << 20;

pub(super) fn is_one(source: &Path) -> bool {
    let extension = source.extension().unwrap_or_default();
    source.is_file() && (EXTENSIONS.iter()).any(|known| extension.eq_ignore_ascii_case(known))
}

pub(super) fn read(source: &Path) -> Result<Download, CliError> {
    let read = match files::read_at_most(source, MAX_BYTES + 1) {
        Ok(bytes) if bytes.len() as u64 <= MAX_BYTES => read_class_list(&bytes),
        Ok(_) => Err("it is too large for a class list; keep only the names and ids".to_owned()),
        Err(error) => Err(error.to_string()),
    };
    let listed = read.map_err(|why| {
        let source = printable(&source.to_string_lossy()).into_owned();
        CliError::Input(format!("nothing was imported: {source}: {why}"))
    })?;
    let missing = listed.into_iter().map(|listed| {
        let student = Student {
            ids: listed.ids,
            ..Student::new(&listed.name, None)
        };
        (student, "is in the class list".to_owned())
    });
    Ok(Download {
        site: Site::ClassList,
        names: Default::default(),
        programs: Vec::new(),
        missing: missing.collect(),
        unplaced: Vec::new(),
        warnings: Vec::new(),
    })
}
