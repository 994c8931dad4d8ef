//! `referee arena`: a site where students hand in, and a ladder of practice games.

mod admin;
mod course;
pub(crate) mod entries;
mod practice;
mod site;
mod store;
mod student;
mod wording;

pub(crate) use admin::Admin;
pub(crate) use site::{Options, serve};
pub(crate) use student::Choice;
