//! Making downloads.

use std::io::{Cursor, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use tar::{EntryType, Header};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

pub(crate) fn zip(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        archive
            .start_file(name.as_ref(), SimpleFileOptions::default())
            .unwrap();
        archive.write_all(bytes.as_ref()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// A zip in which each file holds the same few words.
pub(crate) fn zip_of_names(names: &[&str]) -> Vec<u8> {
    zip(&names
        .iter()
        .map(|name| (name, "a program"))
        .collect::<Vec<_>>())
}

/// A zip with Ada's folder, and one whose name is these bytes.
pub(crate) fn zip_with_raw_name(name: &[u8]) -> Vec<u8> {
    let placeholder = "X".repeat(name.len());
    let mut download = zip(&[
        (&*format!("{placeholder}/a.lisp"), "theirs"),
        ("ada/a.lisp", "Ada's"),
    ]);
    for at in 0..download.len() {
        if download[at..].starts_with(placeholder.as_bytes()) {
            download[at..][..name.len()].copy_from_slice(name);
        }
    }
    download
}

/// What Canvas's "Download Submissions" gives, from each file's student, user id, name and content.
pub(crate) fn canvas_zip(files: &[(&str, u32, &str, &[u8])]) -> Vec<u8> {
    let named = |((student, id, file, bytes), attachment): (&(&str, u32, &str, &[u8]), u32)| {
        (
            format!("{student}_{id}_{attachment}_{file}"),
            bytes.to_vec(),
        )
    };
    zip(&files.iter().zip(5_550_001..).map(named).collect::<Vec<_>>())
}

/// A tar with names and links just as given. A link's text is its target.
pub(crate) fn tar(entries: &[(EntryType, &str, &str)]) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for &(kind, name, text) in entries {
        let (target, data) = if kind.is_file() {
            ("", text)
        } else {
            (text, "")
        };
        archive
            .append(
                &tar_header(kind, name, target, data.len() as u64),
                data.as_bytes(),
            )
            .unwrap();
    }
    archive.into_inner().unwrap()
}

pub(crate) fn tar_header(kind: EntryType, name: &str, target: &str, size: u64) -> Header {
    let mut header = Header::new_gnu();
    header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
    header.set_link_name_literal(target).unwrap();
    header.set_entry_type(kind);
    header.set_size(size);
    header.set_cksum();
    header
}

pub(crate) fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut stream = GzEncoder::new(Vec::new(), Compression::fast());
    stream.write_all(bytes).unwrap();
    stream.finish().unwrap()
}
