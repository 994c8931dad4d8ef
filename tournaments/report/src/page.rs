//! The page itself: `index.html`, or a student's own file.

use askama::Template;
use referee_protocols::Clocks;
use referee_text::escape::printable;
use referee_tournaments::grades::Grades;
use referee_tournaments::standings::Entry;
use serde::Serialize;

use crate::appeals::Appeal;
use crate::attention::Concern;
use crate::brackets::Knockout;
use crate::conditions::Conditions;
use crate::crosstable::Stage;
use crate::data::Bundle;
use crate::leaders::Listing;
use crate::ranking::Ranking;
use crate::replay::Replay;
use crate::{Reader, Report, assets, logs, steps, wording};

/// Which state of a tournament a server is showing.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct LiveRevision {
    /// It changes whenever the report does.
    pub number: u64,
    /// The server is about to stop.
    pub is_last: bool,
}

#[derive(Template)]
#[template(path = "page.html", whitespace = "minimize")]
struct Page<'a> {
    /// Tells a later run that it may replace this file.
    generator: &'static str,
    title: &'a str,
    subtitle: String,
    /// A sentence under the title.
    status: String,
    is_live: bool,
    is_complete: bool,
    /// A student's file has none.
    class: Option<Class<'a>>,
    conditions: Conditions,
    /// JSON that is safe inside a `script` element.
    contents: String,
}

/// The sections about everyone.
struct Class<'a> {
    is_for_instructor: bool,
    warnings: &'a [String],
    concerns: Vec<Concern<'a>>,
    ranking: Ranking<'a>,
    stages: Vec<Stage<'a>>,
    /// Whether or not it has begun.
    has_knockout: bool,
}

/// What the scripts need from the start.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Contents<'a> {
    start: steps::Start,
    clocks: Clocks,
    source: Source<'a>,
    /// "Stage 2 of 2: Divisions".
    stage: String,
    is_complete: bool,
    /// The best first.
    engines: Vec<Listing<'a>>,
    featured: Vec<Replay<'a>>,
    knockouts: Vec<Knockout<'a>>,
}

/// Where the games and the engines' pages come from.
#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Source<'a> {
    Folder {
        folder: &'a str,
        prefixes: Vec<&'a str>,
    },
    Server {
        revision: LiveRevision,
        /// Under aliases.
        public: bool,
    },
    Bundle {
        #[serde(flatten)]
        pages: Bundle<'a>,
        appeal: Appeal<'a>,
    },
}

impl Report<'_> {
    /// The page as a server gives it.
    pub fn live_page(&self, revision: LiveRevision) -> String {
        let public = self.reader() == Reader::Public;
        Page {
            is_live: true,
            ..self.class_page(Source::Server { revision, public })
        }
        .to_string()
    }

    /// The page whose data files are in `folder`, beside it.
    pub(super) fn page_beside(&self, folder: &str) -> String {
        self.class_page(Source::Folder {
            folder,
            prefixes: self.prefixes(),
        })
        .to_string()
    }

    /// A page that holds one engine's games and its own logs, for the student called `name`.
    pub(super) fn student_page(
        &self,
        name: &str,
        entry: &Entry,
        grades: Option<&Grades>,
    ) -> String {
        let reader = Reader::Student(&entry.name);
        let set_aside =
            (self.outdated.games.iter()).filter(|game| game.side_of(&entry.name).is_some());
        let games = self
            .games_of(&entry.name)
            .chain(set_aside)
            .map(|game| self.replay(game, reader, logs::MAX_BYTES))
            .collect();
        let source = Source::Bundle {
            appeal: self.appeal(name, grades),
            pages: Bundle {
                engines: vec![self.engine_page(entry, reader)],
                games,
            },
        };
        let status = format!(
            "A private copy for {name}, who appears here and in public as {}.",
            entry.name
        );
        Page {
            status,
            ..self.bare_page(reader, self.contents(source))
        }
        .to_string()
    }

    fn class_page(&self, source: Source) -> Page<'_> {
        let featured = self
            .featured_games()
            .into_iter()
            .map(|game| self.replay(game, Reader::Public, 0))
            .collect();
        let class = Class {
            is_for_instructor: self.reader() == Reader::Instructor,
            warnings: &self.tournament.warnings,
            concerns: self.concerns(),
            ranking: self.ranking(),
            stages: self.stages(),
            has_knockout: (self.tournament.roster.stages.iter()).any(|it| it.format.is_knockout()),
        };
        let contents = Contents {
            engines: self.listings(),
            featured,
            knockouts: self.knockouts(),
            ..self.contents(source)
        };
        Page {
            class: Some(class),
            ..self.bare_page(self.reader(), contents)
        }
    }

    fn bare_page(&self, reader: Reader, contents: Contents) -> Page<'_> {
        let json =
            serde_json::to_string(&contents).expect("a report holds nothing that JSON cannot");
        Page {
            generator: reader.generator(),
            title: &self.standings.name,
            subtitle: wording::subtitle(self.tournament.roster, self.standings.entries.len()),
            status: self.standings.describe_progress(),
            is_live: false,
            is_complete: self.standings.complete,
            class: None,
            conditions: self.conditions(),
            contents: json.replace('<', "\\u003c"),
        }
    }

    fn contents<'a>(&self, source: Source<'a>) -> Contents<'a> {
        let settings = &self.tournament.roster.settings;
        Contents {
            start: steps::start(settings),
            clocks: settings.clocks,
            source,
            stage: self.stage_title(),
            is_complete: self.standings.complete,
            engines: Vec::new(),
            featured: Vec::new(),
            knockouts: Vec::new(),
        }
    }
}

impl Reader<'_> {
    pub(super) fn generator(self) -> &'static str {
        match self {
            Reader::Instructor => "referee report",
            Reader::Public => "referee report --public",
            Reader::Student(_) => "referee report --students",
        }
    }
}
