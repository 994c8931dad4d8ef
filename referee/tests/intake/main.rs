//! From a course site's download to its gradebook: `init`, `import` and `grades`, run as an
//! instructor runs them.

mod archives;
mod attempts;
mod bad_archives;
mod class_lists;
mod copies;
mod encodings;
mod files;
mod grading;
mod import_again;
mod init;
mod interrupted;
mod sites;
#[path = "../support/mod.rs"]
mod support;
mod term;
