//! `referee arena`: a site where students hand in, and a ladder of practice games.

#![allow(
    dead_code,
    unused_imports,
    reason = "the site, which uses the rest, is not here yet"
)]

mod admin;
mod course;
pub(crate) mod entries;
mod practice;
mod store;
mod student;
mod wording;

pub(crate) use admin::Admin;
pub(crate) use student::Choice;
