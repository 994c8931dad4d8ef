//! A download, divided among its students, with each one's latest attempt unpacked.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::sites::{self, AttemptTime, Role, Site};
use super::student::Student;
use super::unpack::{
    Budget, Content, FileKind, Item, Spool, StudentFiles, UnpackError, Unpacker, lift,
    shared_folder, stem, top_name,
};

/// How many folders and zips may have been put around a download.
const MAX_WRAPPINGS: usize = 8;

/// One student's files, by attempt.
type Attempts = BTreeMap<AttemptTime, Vec<Item>>;

pub(super) struct Download {
    pub(super) site: Site,
    /// The names at its top.
    pub(super) names: BTreeSet<String>,
    pub(super) programs: Vec<(Student, StudentFiles)>,
    /// Those who handed in no program, and what they did hand in.
    pub(super) missing: Vec<(Student, String)>,
    /// A line for each file that is nobody's, and each student whose files cannot be read.
    pub(super) unplaced: Vec<String>,
    pub(super) warnings: Vec<String>,
}

impl Download {
    /// `target` is left out of it, should that be inside.
    pub(super) fn read(source: &Path, target: &Path) -> Result<Download, UnpackError> {
        let spool = Spool::new()?;
        let mut unpacker = Unpacker::new(&spool, Budget::DOWNLOAD);
        let items = read_source(source, target, &mut unpacker)?;
        let (outside, items): (Vec<Item>, Vec<Item>) = items
            .into_iter()
            .partition(|item| item.path.starts_with("../"));
        let (site, items) = unwrap(items, source.is_file(), &mut unpacker)?;
        let guess = |name: String| {
            format!(
                "some names are not in UTF-8, and one was read as `{name}`; if that is wrong, correct the names in the roster"
            )
        };
        let warnings = [
            unpacker.guessed_name.map(guess),
            sites::unknown_site_warning(&items).filter(|_| site == Site::Plain),
        ];
        let leads_out =
            |item: &Item| format!("{}: has a path that leads out of its folder", item.path);
        let mut download = Download {
            site,
            names: items
                .iter()
                .map(|item| top_name(&item.path).to_owned())
                .collect(),
            programs: Vec::new(),
            missing: Vec::new(),
            unplaced: outside.iter().map(leads_out).collect(),
            warnings: warnings.into_iter().flatten().collect(),
        };
        let mut budget = Budget::DOWNLOAD;
        for (student, attempts) in download.divide(&items)? {
            download.add(student, &attempts, &spool, &mut budget)?;
        }
        Ok(download)
    }

    fn divide(&mut self, items: &[Item]) -> Result<Vec<(Student, Attempts)>, UnpackError> {
        let owners = self.site.owners(items)?;
        let mut students = BTreeMap::<String, (Student, Attempts)>::new();
        let mut strays = BTreeSet::new();
        for item in items
            .iter()
            .filter(|item| !self.site.is_own_file(&item.path))
        {
            let (top, below) = item.path.split_once('/').unwrap_or((&item.path, ""));
            let Some(owner) = owners.get(top) else {
                strays.extend((!matches!(item.content, Content::Placeholder)).then_some(top));
                continue;
            };
            let entry = students.entry(owner.student.key());
            let (student, attempts) =
                entry.or_insert_with(|| (owner.student.clone(), Attempts::new()));
            student.late |= owner.student.late;
            let files = attempts.entry(owner.attempt.clone()).or_default();
            let path = match &owner.role {
                Role::Folder => below.to_owned(),
                Role::Named(name) => [name, below].join("/").trim_matches('/').to_owned(),
                Role::Receipt => continue,
            };
            files.push(Item {
                path,
                content: item.content.clone(),
            });
        }
        if self.site == Site::Canvas {
            let attempts = students
                .values_mut()
                .flat_map(|(_, attempts)| attempts.values_mut());
            attempts.for_each(|files| sites::restore_canvas_names(files));
        }
        let why = "is not named as the site names a student's files; if it is a program, add it to the roster by hand";
        self.unplaced
            .extend(strays.into_iter().map(|name| format!("{name}: {why}")));
        Ok(students.into_values().collect())
    }

    /// One student's bad archive keeps out only that student.
    fn add(
        &mut self,
        student: Student,
        attempts: &Attempts,
        spool: &Spool,
        budget: &mut Budget,
    ) -> Result<(), UnpackError> {
        match latest_program(attempts, spool) {
            Ok(files) => {
                files.add_to(budget)?;
                self.programs.push((student, files));
            }
            Err(UnpackError::NoProgram(why)) if self.could_be_a_student(&student) => {
                self.missing.push((student, why))
            }
            Err(error @ UnpackError::Machine(_)) => return Err(error),
            Err(why) => self.unplaced.push(format!("{}: {why}", student.title())),
        }
        Ok(())
    }

    /// In a plain folder, a loose `README.md` or `grades.csv` is nobody's.
    fn could_be_a_student(&self, student: &Student) -> bool {
        let is_theirs = |name: &str| {
            name == student.name
                || (stem(name) == student.name && FileKind::of(name) != FileKind::Data)
        };
        let is_hidden =
            student.name.starts_with('.') || student.name.eq_ignore_ascii_case("readme");
        self.site != Site::Plain || (!is_hidden && self.names.iter().any(|name| is_theirs(name)))
    }
}

/// Students often hand in their report as an attempt of its own, after the program.
fn latest_program(attempts: &Attempts, spool: &Spool) -> Result<StudentFiles, UnpackError> {
    let mut latest_had = None;
    for (time, items) in attempts.iter().rev() {
        let mut files = match StudentFiles::from_items(items.clone(), spool) {
            Err(UnpackError::NoProgram(why)) => {
                latest_had.get_or_insert(why);
                continue;
            }
            files => files?,
        };
        let taken = format!("the attempt of {} was taken", time.written);
        let is_undated = attempts.len() > 1 && attempts.keys().any(|time| time.numbers.is_empty());
        let notes = [
            is_undated.then(|| {
                format!("the dates cannot be read; {taken}, so check that it is the latest")
            }),
            latest_had.map(|why| format!("{taken}, since the latest {why}")),
            left_in_earlier_attempt(attempts, time)
                .map(|path| format!("{taken}, and only an earlier one has {path}")),
        ];
        files.notes.splice(..0, notes.into_iter().flatten());
        return Ok(files);
    }
    Err(UnpackError::NoProgram(latest_had.unwrap_or_default()))
}

/// Some students hand in their files one at a time.
fn left_in_earlier_attempt<'a>(attempts: &'a Attempts, taken: &AttemptTime) -> Option<&'a str> {
    let paths = |items: &'a Vec<Item>| items.iter().map(|item| &*item.path);
    let kept: BTreeSet<&str> = paths(&attempts[taken]).collect();
    let mut earlier = attempts
        .range(..taken)
        .rev()
        .flat_map(|(_, items)| paths(items));
    let left = earlier.find(|path| FileKind::of(path) == FileKind::Program && !kept.contains(path));
    left.filter(|_| {
        kept.iter()
            .all(|path| FileKind::of(path) != FileKind::Archive)
    })
}

fn read_source(
    source: &Path,
    target: &Path,
    unpacker: &mut Unpacker,
) -> Result<Vec<Item>, UnpackError> {
    let unusable = |why: &str| UnpackError::Unusable(why.to_owned());
    let source = source
        .canonicalize()
        .map_err(|error| unusable(&format!("cannot be opened: {error}")))?;
    let target = target.canonicalize().ok();
    if Some(&source) == target.as_ref() {
        Err(unusable(
            "is also the folder to import into; give --to another folder",
        ))
    } else if source.is_dir() {
        unpacker.folder(&source, target.as_deref())
    } else if source.is_file() {
        unpacker.archive_at(&source)
    } else {
        Err(unusable(
            "is neither a file nor a folder; save the download first",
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
) -> Result<(Site, Vec<Item>), UnpackError> {
    let mut inner = items.clone();
    for _ in 0..MAX_WRAPPINGS {
        let site = Site::of(&inner);
        if site != Site::Plain {
            return Ok((site, inner));
        }
        let files: Vec<&Item> = inner
            .iter()
            .filter(|item| !matches!(item.content, Content::Placeholder))
            .collect();
        match (
            shared_folder(files.iter().map(|item| &*item.path)),
            files.as_slice(),
        ) {
            (Some(folder), _) => {
                inner.retain(|item| item.path.starts_with(&folder));
                lift(&mut inner, &folder);
            }
            (
                None,
                [
                    Item {
                        path,
                        content: Content::File(file),
                    },
                ],
            ) if FileKind::of(path) == FileKind::Archive => match unpacker.archive(file, path) {
                Err(UnpackError::Unusable(_)) => break,
                opened => inner = opened?,
            },
            _ => break,
        }
    }
    Ok((Site::Plain, if is_archive { inner } else { items }))
}
