//! A student's page.

use askama::Template;
use referee_protocols::Side;
use referee_text::escape::{printable, printable_lines};
use referee_text::units::size;
use referee_text::words::count;

use super::chart::Chart;
use super::{CheckReport, Frame, Ladder, Rating, SCRIPT, STYLES};

#[derive(Template)]
#[template(path = "arena/student.html", whitespace = "minimize")]
pub struct StudentPage<'a> {
    pub frame: &'a Frame,
    pub ladder: &'a Ladder,
    /// The way from this page to the site's first, such as `../../`.
    pub root: &'static str,
    /// Staff see the page without its forms.
    pub is_for_staff: bool,
    pub name: &'a str,
    pub alias: &'a str,
    pub deadline: Option<Deadline>,
    pub rank: Option<u32>,
    /// Of the program that holds the rank.
    pub rating: Option<Rating>,
    /// What the tournament will play, and why.
    pub entry: String,
    /// That may not be what the student expects.
    pub is_entry_surprising: bool,
    /// The entry was chosen, so a new upload does not replace it.
    pub has_chosen: bool,
    /// The newest first.
    pub uploads: Vec<UploadLine>,
    pub max_upload_bytes: u64,
    pub downloads: &'a [Download],
    pub game_count: u32,
    /// One page of them, the newest first.
    pub games: Vec<GameLine>,
    /// The id of the game that starts the next page.
    pub older_games: Option<i64>,
    pub has_newer_games: bool,
}

pub struct Deadline {
    pub time: String,
    /// "3 days". None once it has passed.
    pub left: Option<String>,
    pub is_extension: bool,
}

pub struct UploadLine {
    pub number: u32,
    pub time: String,
    /// "1 Mar".
    pub day: String,
    pub hash: String,
    /// `waiting`, `passed` or `failed`.
    pub state: &'static str,
    /// How far a waiting upload has got.
    pub progress: Option<String>,
    pub is_entry: bool,
    pub is_removed: bool,
    pub rating: Option<Rating>,
    /// This and the rest are only for the latest few.
    pub files: Option<String>,
    pub notes: Vec<String>,
    pub report: Option<CheckReport>,
}

pub struct Download {
    pub title: String,
    /// Under `downloads/`.
    pub file: String,
}

pub struct GameLine {
    pub id: i64,
    /// `won`, `drew` or `lost`.
    pub outcome: &'static str,
    pub opponent: String,
    pub is_against_baseline: bool,
    pub side: Side,
    /// None for the roster's program.
    pub upload: Option<u32>,
    pub reason: String,
    pub time: String,
}

impl StudentPage<'_> {
    fn chart(&self) -> Option<Chart<'_>> {
        Chart::new(&self.uploads, self.ladder.baselines())
    }

    fn may_choose(&self) -> bool {
        let is_open = |deadline: &Deadline| deadline.left.is_some();
        !self.is_for_staff && self.deadline.as_ref().is_none_or(is_open)
    }
}
