//! The longer texts that commands print.

pub(crate) mod analysis;
pub(crate) mod dry_run;
pub(crate) mod game;
pub(crate) mod game_list;
pub(crate) mod machine;
pub(crate) mod match_summary;
