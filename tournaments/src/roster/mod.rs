//! The resolved roster: every default filled in and every value checked. The journal holds it in
//! this form.

mod arena;
mod copies;
mod field;
mod file;
mod location;
mod written;

use std::path::PathBuf;
use std::time::Duration;

use referee_protocols::{Clocks, Grants, Limits, Origin, Rules, SandboxMode};
use serde::{Deserialize, Serialize};

pub use arena::ArenaSettings;
pub use copies::{Copies, Fingerprint};
pub use file::{
    FindBuiltin, ListedEngine, MAX_ENGINES, RosterErrors, check_names, load, load_class_settings,
    load_draft, parse_duration, parse_increment, schema, shell_word, suggested_stage, template,
};
pub(crate) use file::{suggested_keys, variety_key};
pub use location::{file_of_results, remember_file};
pub use written::{ClassSettings, Defaults, Resolved, WrittenRoster};

use crate::digest::Digest;
pub use crate::formats::{Format, Scoring, Stage};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Roster {
    pub name: String,
    pub seed: i64,
    pub settings: Settings,
    pub sandbox: SandboxMode,
    pub grants: Grants,
    pub scoring: Scoring,
    pub grading: Grading,
    pub slurm: Slurm,
    /// Never empty.
    pub stages: Vec<Stage>,
    /// In order of name, so that nothing can depend on the order in the file.
    pub engines: Vec<Engine>,
}

/// The settings that decide results.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    pub rules: Rules,
    pub clocks: Clocks,
    pub limits: Limits,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Grading {
    /// Full marks.
    pub points: f64,
    /// By default `share` where everyone met the same opponents, and `rank` otherwise.
    pub by: Option<GradeBy>,
    /// The least that a program which plays legally gets.
    pub floor: Option<f64>,
    pub thresholds: Vec<Threshold>,
    /// The share of its grade that a `late` engine loses, from 0 to 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub late_penalty: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum GradeBy {
    Share,
    ExpectedShare,
    Rank,
    Thresholds,
}

/// `[[grading.threshold]]`: taking at least `share` of the points on offer against a baseline
/// engine earns `points`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Threshold {
    pub against: String,
    /// From 0 to 1.
    pub share: f64,
    pub points: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Slurm {
    pub partition: Option<String>,
    pub account: Option<String>,
    /// The time limit of one task.
    pub minutes: Option<u32>,
    pub constraint: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Engine {
    pub name: String,
    pub source: Source,
    pub recipe: Recipe,
    /// The hash of its files, which names their folder under `submissions/`.
    pub submission: Option<Digest>,
    /// The hash of the staff's files among those.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub provided: Option<Digest>,
    /// `run` fills it in for a starter kit, and where another engine has the same.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fingerprint: Option<Fingerprint>,
    /// See [`Resolved::revision`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub revision: Option<u32>,
    pub openings: bool,
    pub baseline: bool,
    pub manual: bool,
    pub excused: bool,
    /// No program was handed in.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub missing: bool,
    pub group: Option<String>,
    /// Gradebook ids: one for each member of a team.
    pub ids: Vec<String>,
    /// The student's or group's name in the gradebook.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub full_name: Option<String>,
    pub alias: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub late: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub adjust: Option<Adjustment>,
}

/// Points that the instructor adds to a grade, or takes from it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Adjustment {
    pub points: f64,
    pub why: String,
}

/// Where an engine's program is. A relative path starts from the roster's folder.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Source {
    /// A manual, excused or missing engine needs none.
    #[default]
    Nowhere,
    Builtin(String),
    Path(PathBuf),
    /// With `command` and no `path`: the files under the roster's folder that its words name, if
    /// any. All relative.
    Named(Vec<PathBuf>),
}

/// How to run a submission, where the roster says. The rest is found from its files.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recipe {
    /// The absolute path of the staff's file or folder, which is laid over the submission.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub provide: Option<PathBuf>,
    pub command: Option<Vec<String>>,
    pub build: Option<Vec<String>>,
    /// Relative to the submission's folder.
    pub entry: Option<PathBuf>,
    /// `sbcl`, `ecl` or `clisp`: the engine's own choice.
    pub lisp: Option<String>,
    /// The class's choice, for a Lisp program.
    pub class_lisp: Option<String>,
    pub suffix: Option<String>,
    pub protocol: Protocol,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    #[default]
    Lines,
    Gomocup,
    Json,
}

impl Protocol {
    /// Gomocup is the one thing outside `protocols` that knows a game by name.
    pub fn check_game(self, rules: &Rules) -> Result<(), String> {
        match (self, rules.game_name()) {
            (Protocol::Lines | Protocol::Json, _) => Ok(()),
            (Protocol::Gomocup, "five-in-a-row") if rules.file().is_none() => Ok(()),
            (Protocol::Gomocup, game) => Err(format!(
                "the Gomocup protocol is for five-in-a-row only, and the game is {game}"
            )),
        }
    }
}

impl Roster {
    /// A round robin with every default, of engines that have been resolved.
    pub fn new(name: &str, mut engines: Vec<Engine>) -> Roster {
        engines.sort_by(|a, b| a.name.cmp(&b.name));
        Roster {
            engines,
            ..WrittenRoster::new(name, Vec::new()).resolve(|_, _| Resolved::default())
        }
    }

    /// This roster as it follows `previous` in a journal. The first release put the class's Lisp
    /// into the versions of manual engines, and their recorded results need those versions.
    pub fn following(&self, previous: &Roster) -> Roster {
        let mut roster = self.clone();
        for engine in roster.engines.iter_mut().filter(|engine| engine.manual) {
            if let Some(earlier) = previous
                .engine(&engine.name)
                .filter(|earlier| earlier.manual)
            {
                engine.recipe.class_lisp = earlier.recipe.class_lisp.clone();
            }
        }
        roster
    }

    pub fn engine(&self, name: &str) -> Option<&Engine> {
        let index = self
            .engines
            .binary_search_by(|engine| engine.name.as_str().cmp(name))
            .ok()?;
        self.engines.get(index)
    }
}

impl Settings {
    /// Built from named values rather than from the JSON, so that a field added later leaves old
    /// hashes alone.
    pub fn digest(&self) -> Digest {
        let Settings {
            rules,
            clocks,
            limits,
        } = self;
        let numbers = [
            rules.board().into(),
            clocks.move_ms.unwrap_or(0),
            clocks.average_ms.unwrap_or(0),
            clocks.startup_ms,
            limits.processes,
        ];
        let numbers = numbers
            .map(u64::from)
            .into_iter()
            .chain([limits.memory, limits.disk])
            .map(|n| n.to_string());
        let values = rules
            .values()
            .into_iter()
            .map(|(key, value)| format!("{key}={value}"));
        let total = [
            ("total", clocks.total_ms),
            ("increment", clocks.increment_ms),
        ]
        .into_iter()
        .filter_map(|(key, ms)| Some(format!("limits.{key}={}", ms?)));
        let file = rules.file().map(|file| match &file.origin {
            Origin::Kept(digest) => [digest.clone(), file.options_json()],
            Origin::Shipped | Origin::Path(_) => [String::new(), file.options_json()],
        });
        Digest::of(
            [rules.game_name().to_owned()]
                .into_iter()
                .chain(numbers)
                .chain(values)
                .chain(total)
                .chain(file.into_iter().flatten()),
        )
    }

    /// How long a game takes that fills the board with both engines using all their time.
    pub fn game_at_full_clocks(&self) -> Duration {
        let moves = self.rules.longest_game();
        self.clocks.even_pace(moves.div_ceil(2)) * moves
    }

    /// The longest that a game can take.
    pub fn longest_game(&self) -> Duration {
        let Settings { rules, clocks, .. } = self;
        let turns = rules.max_turns();
        clocks.max_thinking(turns.div_ceil(2))
            + clocks.max_thinking(turns / 2)
            + clocks.startup_limit() * 2
            + clocks.last_word_limit()
    }
}

impl Engine {
    /// The same for identical submissions that are run in the same way. None if it has no program
    /// or plays by hand, since nothing then shows that two are alike.
    pub fn program(&self) -> Option<Digest> {
        let is_known = self.submission.is_some() || matches!(self.source, Source::Builtin(_));
        (is_known && !self.manual).then(|| {
            Engine {
                revision: None,
                ..self.clone()
            }
            .version()
        })
    }

    /// Whether it has games, played by hand or not.
    pub fn plays(&self) -> bool {
        !self.excused && !self.missing
    }

    /// The hash of all that decides how it plays: its files and the way that they are run. Not its
    /// name or path.
    pub fn version(&self) -> Digest {
        let Recipe {
            // Those files are part of the submission.
            provide: _,
            command,
            build,
            entry,
            lisp,
            class_lisp,
            suffix,
            protocol,
        } = &self.recipe;
        let builtin = match &self.source {
            Source::Builtin(name) => Some(name.clone()),
            _ => None,
        };
        let words = |words: &Vec<String>| Digest::of(words).to_string();
        let parts = [
            ("builtin", builtin),
            (
                "revision",
                self.revision.map(|revision| revision.to_string()),
            ),
            ("files", self.submission.map(String::from)),
            ("command", command.as_ref().map(words)),
            ("build", build.as_ref().map(words)),
            (
                "entry",
                entry.as_ref().map(|entry| entry.display().to_string()),
            ),
            ("lisp", lisp.clone().or(class_lisp.clone())),
            ("suffix", suffix.clone()),
            (
                "protocol",
                match protocol {
                    Protocol::Lines => None,
                    Protocol::Gomocup => Some("gomocup".to_owned()),
                    Protocol::Json => Some("json".to_owned()),
                },
            ),
        ];
        Digest::of(
            parts
                .into_iter()
                .filter_map(|(key, value)| Some(format!("{key}={}", value?))),
        )
    }
}

impl Default for Grading {
    fn default() -> Grading {
        Grading {
            points: 15.0,
            by: None,
            floor: None,
            thresholds: Vec::new(),
            late_penalty: None,
        }
    }
}
