//! The names under which engines are shown.

use std::collections::HashMap;

/// Sentences and tables are made on reading, so the same results can be told under either.
#[derive(Clone, Debug, Default)]
pub enum Names {
    #[default]
    Real,
    /// From name to alias. Whatever an engine or the instructor wrote is withheld too, as it may hold a name.
    Aliases(HashMap<String, String>),
}

impl Names {
    pub fn of<'a>(&'a self, name: &'a str) -> &'a str {
        match self {
            Names::Real => name,
            Names::Aliases(aliases) => aliases.get(name).map_or("unnamed", String::as_str),
        }
    }

    pub(crate) fn are_real(&self) -> bool {
        matches!(self, Names::Real)
    }
}
