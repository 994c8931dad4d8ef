//! From a submission to a [`Program`](crate::driver::Program), by trying the ways to build and
//! start it.
//!
//! ```text
//! submission → project (its source files) → plan (candidates, in order) → search → kept build
//! ```
//!
//! Making a [`Plan`] is quick and runs none of the student's code, so a missing runtime stops a run
//! before its first game. The [`Builder`] then lets each candidate offer its ways to a
//! [`search`], which builds them confined, gives each a [`trial`], and keeps the first that passes.
//! A language is one module of [`languages`].

mod builder;
mod command;
mod draft;
mod job;
mod languages;
mod lisp;
mod missing;
mod plan;
mod programs;
mod project;
pub(crate) mod runtimes;
mod search;
mod source;
mod survey;
mod trial;

pub(crate) use builder::Builder;
pub(crate) use plan::Plan;
pub(crate) use programs::Programs;
pub(crate) use survey::survey;
