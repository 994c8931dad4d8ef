//! Opening archives and tidying a student's files, within limits. Nothing here knows a course site.
//!
//! [`StudentFiles::from_folder`] and [`StudentFiles::write`] are all that one upload needs.

mod archive;
mod budget;
mod file_kind;
mod item;
mod spool;
mod student_files;

pub(super) use archive::Unpacker;
pub(super) use budget::Budget;
pub(crate) use budget::UnpackError;
pub(super) use file_kind::FileKind;
pub(super) use item::{Content, Item, lift, shared_folder, stem, top_name};
pub(crate) use item::{normal_path, path_problem};
pub(super) use spool::Spool;
pub(crate) use student_files::StudentFiles;
