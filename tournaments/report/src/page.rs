//! The page itself: `index.html`, or a student's own file.

use askama::Template;
use referee_protocols::{Cause, Clocks};
use referee_text::escape::printable;
use referee_tournaments::grades::Grades;
use referee_tournaments::schedule::GameView;
use referee_tournaments::standings::Entry;
use serde::Serialize;

use crate::appeals::Appeal;
use crate::attention::Concern;
use crate::conditions::Conditions;
use crate::crosstable::Stage;
use crate::dossier::Dossier;
use crate::league::League;
use crate::replay::Replay;
use crate::{Reader, Report, assets, data, logs, steps, wording};

/// The games on show are those among this many of the best engines.
const LEADERS: usize = 4;
const MAX_ON_SHOW: usize = 6;

#[derive(Template)]
#[template(path = "page.html", whitespace = "minimize")]
struct Page<'a> {
    /// Tells a later run that it may replace this file.
    generator: &'static str,
    title: &'a str,
    strapline: String,
    /// A sentence under the title.
    status: String,
    is_live: bool,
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
    league: League<'a>,
    stages: Vec<Stage<'a>>,
}

/// What the scripts need from the start.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Contents<'a> {
    board: u8,
    start: Vec<usize>,
    clocks: Clocks,
    source: Source<'a>,
    /// The best first.
    engines: Vec<Listing<'a>>,
    on_show: Vec<Replay<'a>>,
}

/// Where the games and the engines' pages come from.
#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Source<'a> {
    Folder {
        folder: &'a str,
        prefix: usize,
    },
    Server {
        revision: u64,
    },
    Bundle {
        engine: Box<Dossier<'a>>,
        appeal: Appeal<'a>,
        games: Vec<Replay<'a>>,
    },
}

#[derive(Serialize)]
struct Listing<'a> {
    name: &'a str,
    rank: u32,
    /// Each group has a leader, so ranks alone would puzzle.
    group: Option<String>,
    points: String,
    file: String,
}

impl Report<'_> {
    /// The page as a server gives it. See [`live_state`](Report::live_state) for `revision`.
    pub fn live_page(&self, revision: u64) -> String {
        Page {
            is_live: true,
            ..self.class_page(Source::Server { revision })
        }
        .to_string()
    }

    /// The page whose data files are in `folder`, beside it.
    pub(super) fn page_beside(&self, folder: &str) -> String {
        self.class_page(Source::Folder {
            folder,
            prefix: self.prefix_length(),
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
        let games = self
            .games_of(&entry.name)
            .map(|game| self.replay(game, reader, logs::WHOLE))
            .collect();
        let source = Source::Bundle {
            engine: Box::new(self.dossier(entry, reader)),
            appeal: self.appeal(name, grades),
            games,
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
        let engines = self.standings.entries.iter().map(|entry| Listing {
            name: &entry.name,
            rank: entry.rank,
            group: entry
                .group
                .as_deref()
                .map(|name| self.group_title(entry.stage, name)),
            points: wording::points(entry.tally.points),
            file: data::engine_file(&entry.name),
        });
        let on_show = self
            .best_games()
            .into_iter()
            .map(|game| self.replay(game, Reader::Public, 0))
            .collect();
        let class = Class {
            is_for_instructor: self.reader() == Reader::Instructor,
            warnings: &self.tournament.warnings,
            concerns: self.concerns(),
            league: self.league(),
            stages: self.stages(),
        };
        let contents = Contents {
            engines: engines.collect(),
            on_show,
            ..self.contents(source)
        };
        Page {
            class: Some(class),
            ..self.bare_page(self.reader(), contents)
        }
    }

    fn group_title(&self, stage: u32, name: &str) -> String {
        self.tournament.roster.stages[stage as usize - 1]
            .format
            .group_title(name)
    }

    fn bare_page(&self, reader: Reader, contents: Contents) -> Page<'_> {
        let json =
            serde_json::to_string(&contents).expect("a report holds nothing that JSON cannot");
        Page {
            generator: reader.generator(),
            title: &self.standings.name,
            strapline: wording::strapline(self.tournament.roster, self.standings.entries.len()),
            status: self.standings.tell_progress(),
            is_live: false,
            class: None,
            conditions: self.conditions(),
            contents: json.replace('<', "\\u003c"),
        }
    }

    fn contents<'a>(&self, source: Source<'a>) -> Contents<'a> {
        let settings = &self.tournament.roster.settings;
        let (board, start, clocks) = (
            settings.rules.board(),
            steps::start(settings),
            settings.clocks,
        );
        Contents {
            board,
            start,
            clocks,
            source,
            engines: Vec::new(),
            on_show: Vec::new(),
        }
    }

    /// The leaders' games against each other that ended on the board: wins first, and then by the engines' ranks.
    fn best_games(&self) -> Vec<&GameView<'_>> {
        let leaders = &self.standings.entries[..LEADERS.min(self.standings.entries.len())];
        let pairs = (0..leaders.len())
            .flat_map(|lower| (0..lower).map(move |upper| (&leaders[upper], &leaders[lower])));
        let mut games: Vec<&GameView> = pairs
            .flat_map(|(upper, lower)| {
                self.games_of(&upper.name)
                    .filter(|game| game.side_of(&lower.name).is_some())
            })
            .filter(|game| {
                game.verdict()
                    .is_some_and(|verdict| matches!(verdict.cause, Cause::Board(_)))
            })
            .collect();
        games.sort_by_key(|game| game.result().and_then(|result| result.winner()).is_none());
        games.truncate(MAX_ON_SHOW);
        games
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
