//! A download, dealt out to its students.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::Path;

use referee_text::escape::printable;

use super::budget::{Budget, Refusal};
use super::file_kind::FileKind;
use super::item::{Content, Item, lift, shared_folder, top_name};
use super::owners::{Owners, Site, Student, site_of};
use super::unpack::Unpacker;
use super::{gradescope, restore};

/// How many folders and zips may have been put around a download.
const MAX_WRAPPINGS: usize = 8;

pub(super) struct Download {
    /// None for a plain folder, with a file or a folder for each student.
    pub(super) site: Option<Site>,
    pub(super) students: Vec<(Student, Vec<Item>)>,
    pub(super) unplaced: Vec<Unplaced>,
    _files: Unpacker,
}

pub(super) struct Unplaced {
    pub(super) who: String,
    pub(super) why: String,
}

impl Download {
    /// `target` is left out of it, should that be inside.
    pub(super) fn read(source: &Path, target: &Path) -> Result<Download, Refusal> {
        let mut unpacker = Unpacker::new(Budget::DOWNLOAD)?;
        let items = read_source(source, target, &mut unpacker)?;
        let (unusable, items): (Vec<Item>, Vec<Item>) = items
            .into_iter()
            .partition(|item| item.path.starts_with("../"));
        let (site, items) = unwrap(items, source.is_file(), &mut unpacker)?;
        let mut download = Download {
            site,
            students: Vec::new(),
            unplaced: Vec::new(),
            _files: unpacker,
        };
        let outside = |item: Item| Unplaced {
            who: item.path,
            why: "has a path that leads out of its folder".into(),
        };
        download.unplaced.extend(unusable.into_iter().map(outside));
        download.deal(items)?;
        Ok(download)
    }

    fn deal(&mut self, items: Vec<Item>) -> Result<(), Refusal> {
        let owners = Owners::new(self.site, &items)?;
        let mut students = BTreeMap::<String, (Student, Vec<Item>)>::new();
        let mut strays = BTreeSet::new();
        for item in items
            .iter()
            .filter(|item| item.path != gradescope::METADATA)
        {
            let Some((student, path)) = owners.of(&item.path) else {
                strays.insert(top_name(&item.path));
                continue;
            };
            let (known, files) = students
                .entry(student.key())
                .or_insert_with(|| (student.clone(), Vec::new()));
            known.late |= student.late;
            files.push(Item {
                path,
                content: item.content.clone(),
            });
        }
        if self.site == Some(Site::Canvas) {
            for (_, files) in students.values_mut() {
                restore::canvas_names(files);
            }
        }
        let why = "is not named as the site names a student's files; if it is a program, add it to the roster by hand";
        self.unplaced
            .extend(strays.into_iter().map(|name| Unplaced {
                who: name.to_owned(),
                why: why.to_owned(),
            }));
        self.students = students.into_values().collect();
        Ok(())
    }
}

fn read_source(
    source: &Path,
    target: &Path,
    unpacker: &mut Unpacker,
) -> Result<Vec<Item>, Refusal> {
    let source = source
        .canonicalize()
        .map_err(|error| Refusal::Unusable(format!("cannot be opened: {error}")))?;
    let target = target.canonicalize().ok();
    if Some(&source) == target.as_ref() {
        Err(Refusal::Unusable(
            "is also the folder to import into; give --to another folder".into(),
        ))
    } else if source.is_dir() {
        unpacker.folder(&source, target.as_deref())
    } else if source.is_file() {
        unpacker.archive(
            &source,
            &source.file_name().unwrap_or_default().to_string_lossy(),
        )
    } else {
        Err(Refusal::Unusable(
            "is neither a file nor a folder; save the download first".into(),
        ))
    }
}

/// Takes off the folders and zips that were put around a download when it was zipped again.
///
/// A plain folder stays as it is, since a lone folder or zip in it is then one student's.
fn unwrap(
    items: Vec<Item>,
    is_archive: bool,
    unpacker: &mut Unpacker,
) -> Result<(Option<Site>, Vec<Item>), Refusal> {
    let mut inner = items.clone();
    for _ in 0..MAX_WRAPPINGS {
        if let Some(site) = site_of(&inner) {
            return Ok((Some(site), inner));
        }
        match (
            shared_folder(inner.iter().map(|item| &*item.path)),
            inner.as_slice(),
        ) {
            (Some(folder), _) => lift(&mut inner, &folder),
            (
                None,
                [
                    Item {
                        path,
                        content: Content::File(file),
                    },
                ],
            ) if FileKind::of(path) == FileKind::Archive => {
                match unpacker.archive(&file.at, path) {
                    Err(Refusal::Unusable(_)) => break,
                    opened => inner = opened?,
                }
            }
            _ => break,
        }
    }
    Ok((None, if is_archive { inner } else { items }))
}

impl fmt::Display for Unplaced {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", printable(&self.who), printable(&self.why))
    }
}
