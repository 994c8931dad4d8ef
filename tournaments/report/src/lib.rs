//! The HTML report: one page, and data files that it loads when a game or an engine is opened.
//!
//! What must be read without JavaScript is in `templates/`. The rest is drawn by the scripts in
//! `assets/`, from pictures and sentences that are made here, so the page knows no game's rules.
//!
//! This crate is internal to `referee`: its Rust interface may change in any release.

mod aliases;
mod analysis;
mod anonymize;
mod appeals;
pub mod arena;
mod assets;
mod attention;
mod brackets;
mod conditions;
mod crosstable;
mod data;
mod engine;
mod faults;
mod folder;
mod leaders;
mod logs;
mod outdated;
mod page;
mod ranking;
mod replay;
mod steps;
mod wording;

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use referee_protocols::{Side, Verdict};
use referee_text::escape::printable;
use referee_tournaments::analysis::Analyses;
use referee_tournaments::journal::History;
use referee_tournaments::schedule::{GameView, Names, Tournament};
use referee_tournaments::standings::{Entry, Standings};

pub use aliases::{KEY_FILE, alias_sources, check_aliases, published_aliases, random_aliases};
use outdated::Outdated;
pub use page::LiveRevision;

/// In a results folder.
pub const FOLDER: &str = "report";

pub struct Report<'h> {
    history: &'h History,
    results: PathBuf,
    /// Under aliases its games have been anonymized, so that whatever is made from them is too.
    tournament: Tournament<'h>,
    standings: Standings,
    analyses: Analyses,
    /// From the roster's names to those shown.
    aliases: Names,
    /// Leaves the games' names as they are, and under aliases withholds what people and engines
    /// wrote.
    redaction: Names,
    alias_warning: Option<String>,
    outdated: Outdated<'h>,
    /// The number of every [`game`](Report::game), in order of id.
    by_id: Vec<usize>,
    by_engine: HashMap<String, Vec<usize>>,
}

#[derive(Debug, thiserror::Error)]
pub enum ReportError {
    /// The message names the cause and the fix.
    #[error("{0}")]
    Refused(String),
    #[error("could not write {}: {source}", path.display())]
    Unwritable { path: PathBuf, source: io::Error },
}

/// Who a page is for, which decides whose words it may repeat.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reader<'a> {
    Instructor,
    Public,
    /// The author of the engine with this alias.
    Student(&'a str),
}

impl<'h> Report<'h> {
    /// For the instructor: real names, and the logs in the results folder `results`.
    pub fn with_names(history: &'h History, results: &Path) -> Report<'h> {
        Report::under(Names::Real, history, results)
    }

    /// Fit to publish. An engine with no alias yet is given one, which is kept in `results`.
    pub fn with_aliases(history: &'h History, results: &Path) -> Result<Report<'h>, ReportError> {
        let aliases = aliases::assign(history, results)?;
        Ok(Report {
            alias_warning: aliases.warning,
            ..Report::under(Names::Aliases(aliases.by_name), history, results)
        })
    }

    fn under(aliases: Names, history: &'h History, results: &Path) -> Report<'h> {
        let mut tournament = Tournament::of(history);
        let mut standings = Standings::under(&tournament, &aliases);
        let mut redaction = Names::Real;
        if let Names::Aliases(key) = &aliases {
            anonymize::tournament(&mut tournament, &mut standings, &aliases);
            redaction = Names::Aliases(
                key.values()
                    .map(|alias| (alias.clone(), alias.clone()))
                    .collect(),
            );
        }
        let outdated = Outdated::of(history, &tournament, &aliases);
        let games: Vec<&GameView> = tournament.games.iter().chain(&outdated.games).collect();
        let mut by_id: Vec<usize> = (0..games.len()).collect();
        by_id.sort_unstable_by_key(|&index| &games[index].fixture.id);
        let mut by_engine: HashMap<String, Vec<usize>> = standings
            .entries
            .iter()
            .map(|entry| (entry.name.clone(), Vec::new()))
            .collect();
        for (index, game) in tournament.games.iter().enumerate() {
            for side in Side::BOTH {
                by_engine
                    .get_mut(&*game.fixture.names[side])
                    .into_iter()
                    .for_each(|games| games.push(index));
            }
        }
        Report {
            history,
            results: results.to_owned(),
            tournament,
            standings,
            analyses: Analyses::read(results),
            aliases,
            redaction,
            alias_warning: None,
            outdated,
            by_id,
            by_engine,
        }
    }

    pub fn tournament(&self) -> &Tournament<'h> {
        &self.tournament
    }

    pub fn standings(&self) -> &Standings {
        &self.standings
    }

    pub fn analyses(&self) -> &Analyses {
        &self.analyses
    }

    /// Shows these in place of those in the results folder.
    pub fn with_analyses(self, analyses: Analyses) -> Report<'h> {
        Report { analyses, ..self }
    }

    /// Why the aliases may be out of date.
    pub fn alias_warning(&self) -> Option<&str> {
        self.alias_warning.as_deref()
    }

    /// Who reads the whole report.
    fn reader(&self) -> Reader<'static> {
        if self.aliases.are_real() {
            Reader::Instructor
        } else {
            Reader::Public
        }
    }

    fn entry(&self, name: &str) -> Option<&Entry> {
        let mut entries = self.standings.entries.iter();
        entries.find(|entry| entry.name == name)
    }

    /// The tournament's games come first, and then those that were set aside.
    fn game(&self, number: usize) -> &GameView<'h> {
        let games = &self.tournament.games;
        (games.get(number)).unwrap_or_else(|| &self.outdated.games[number - games.len()])
    }

    fn games_of(&self, engine: &str) -> impl Iterator<Item = &GameView<'h>> {
        self.by_engine
            .get(engine)
            .into_iter()
            .flatten()
            .map(|&index| &self.tournament.games[index])
    }

    fn games_starting(&self, prefix: &str) -> impl Iterator<Item = &GameView<'h>> {
        let game = |&index: &usize| self.game(index);
        let start = self
            .by_id
            .partition_point(|index| game(index).fixture.id.as_str() < prefix);
        self.by_id[start..]
            .iter()
            .map(game)
            .take_while(move |game| game.fixture.id.starts_with(prefix))
    }

    /// Why a game has its result, if it has one.
    fn explanation(&self, game: &GameView, reader: Reader) -> Option<String> {
        match game.verdict() {
            Some(verdict) => Some(reader.explain(game, verdict)),
            None => game
                .explanation(&self.redaction)
                .map(|sentence| printable(&sentence).into_owned()),
        }
    }
}

impl Reader<'_> {
    /// What an engine printed may hold a name or a path, so it is for its author and the instructor
    /// alone.
    fn may_quote(self, game: &GameView, side: Side) -> bool {
        self == Reader::Instructor || self == Reader::Student(&game.fixture.names[side])
    }

    fn explain(self, game: &GameView, verdict: &Verdict) -> String {
        let quoted = verdict.quoting(|side| self.may_quote(game, side));
        printable(&game.explain(&quoted, &Names::Real)).into_owned()
    }
}

fn unwritable(path: &Path) -> impl FnOnce(io::Error) -> ReportError {
    move |source| ReportError::Unwritable {
        path: path.to_owned(),
        source,
    }
}
