//! The handout and each starter kit, as zips.

use std::io::{self, Cursor};
use std::path::Path;

use axum::body::Bytes;
use referee_report::arena::Download;
use referee_tournaments::roster::ClassSettings;
use walkdir::WalkDir;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::error::{CliError, Context};
use crate::handout;

#[derive(Default)]
pub(super) struct Downloads {
    pub(super) links: Vec<Download>,
    zips: Vec<Bytes>,
}

impl Downloads {
    pub(super) fn new(class: &ClassSettings) -> Result<Downloads, CliError> {
        let scratch = tempfile::tempdir().context("make a temporary folder")?;
        let (folder, mut downloads) = (scratch.path().join("handout"), Downloads::default());
        handout::write(class, &folder)?;
        downloads.add("The handout".to_owned(), "handout", &folder)?;
        let kits = WalkDir::new(folder.join("kits")).min_depth(1).max_depth(1);
        for kit in kits.sort_by_file_name().into_iter().flatten() {
            let language = kit.file_name().to_string_lossy();
            downloads.add(
                format!("{language} kit"),
                &format!("{language}-kit"),
                kit.path(),
            )?;
        }
        Ok(downloads)
    }

    pub(super) fn get(&self, file: &str) -> Option<Bytes> {
        let index = self.links.iter().position(|link| link.file == file)?;
        Some(self.zips[index].clone())
    }

    fn add(&mut self, title: String, name: &str, folder: &Path) -> Result<(), CliError> {
        let file = format!("{name}.zip");
        (self.zips).push(
            zip(folder, name)
                .context(format_args!("make {file}"))?
                .into(),
        );
        self.links.push(Download { title, file });
        Ok(())
    }
}

/// It unpacks to a folder called `name`.
fn zip(folder: &Path, name: &str) -> io::Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let entry = entry?;
        if let (true, Ok(inside)) = (
            entry.file_type().is_file(),
            entry.path().strip_prefix(folder),
        ) {
            zip.start_file_from_path(Path::new(name).join(inside), SimpleFileOptions::default())?;
            io::copy(&mut std::fs::File::open(entry.path())?, &mut zip)?;
        }
    }
    Ok(zip.finish()?.into_inner())
}
