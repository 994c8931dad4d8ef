//! The arena's pages: the ladder, a student's page and the staff's.
//!
//! Each is made from a plain description that holds only what its reader may see. They share the
//! report's styles and scripts, which draw the replays.

mod chart;
mod ladder;
mod replay;
mod staff;
mod student;

use std::sync::LazyLock;

use referee_protocols::Clocks;
use referee_text::words::capitalised;
use referee_tournaments::digest::Digest;
use referee_tournaments::roster::Settings;
use serde::{Deserialize, Serialize};
use serde_json::json;

pub use ladder::{Ladder, LadderPage, LadderRow, Rating};
pub use replay::{PracticeGame, habits_json};
pub use staff::{Failure, Machine, Queued, StaffPage, StaffRow};
pub use student::{Deadline, Download, GameLine, StudentPage, UploadLine};

use crate::conditions::{self, Conditions};
use crate::{assets, steps};

/// What `check` found in an upload. The arena's store holds it in this form.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CheckReport {
    /// How it was built and started, in words that follow "it was".
    pub how: Option<String>,
    pub steps: Vec<CheckStep>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CheckStep {
    pub step: String,
    pub title: String,
    /// `passed`, `skipped`, `warning` or `failed`.
    pub status: String,
    pub detail: String,
    #[serde(rename = "mend")]
    pub hint: Option<String>,
    /// The game in which it went wrong, as lines for a fixed-width font.
    pub evidence: Option<String>,
}

/// What every page of one class has in common.
pub struct Frame {
    title: String,
    subtitle: String,
    conditions: Conditions,
    /// What a practice game counts for, and how its clocks differ.
    practice_note: String,
    /// For the scripts: JSON that is safe inside a `script` element.
    contents: String,
}

/// A file under `assets/`. Its name changes with its text, so a browser may keep it.
pub struct Asset {
    pub name: String,
    pub content_type: &'static str,
    pub text: String,
}

pub static STYLES: LazyLock<Asset> = LazyLock::new(|| {
    let text = [assets::STYLES, include_str!("../../assets/arena.css")].concat();
    Asset::new("css", "text/css; charset=utf-8", text)
});

pub static SCRIPT: LazyLock<Asset> =
    LazyLock::new(|| Asset::new("js", "text/javascript; charset=utf-8", assets::script()));

impl CheckReport {
    pub fn first_failure(&self) -> Option<&CheckStep> {
        self.steps.iter().find(|step| step.status == "failed")
    }
}

impl CheckStep {
    fn needs_attention(&self) -> bool {
        matches!(&*self.status, "failed" | "warning")
    }
}

impl Frame {
    /// `settings` are the tournament's, and `practice` the clocks of practice games.
    pub fn new(title: &str, settings: &Settings, practice: Clocks) -> Frame {
        let mut conditions = Conditions::of_class(settings);
        let mut practice_note = "Practice games never count towards a grade.".to_owned();
        if practice != settings.clocks {
            let clocks = ("Clocks in practice games", conditions::times(practice));
            conditions.lists.insert(1, clocks);
            practice_note += &format!(
                " Their clocks are not the final's: {} in practice, and {} in the final.",
                practice.describe(),
                settings.clocks.describe()
            );
        }
        let contents = json!({
            "board": settings.rules.board(),
            "start": steps::start(settings),
            "clocks": practice,
            "source": { "kind": "arena", "script": SCRIPT.name },
            "stage": "",
            "isComplete": false,
            "engines": [],
            "featured": [],
        });
        Frame {
            title: title.to_owned(),
            subtitle: format!("{} · Arena", capitalised(settings.rules.game_name())),
            conditions,
            practice_note,
            contents: contents.to_string().replace('<', "\\u003c"),
        }
    }
}

impl Asset {
    fn new(extension: &str, content_type: &'static str, text: String) -> Asset {
        Asset {
            name: format!("{}.{extension}", Digest::of([&text])),
            content_type,
            text,
        }
    }
}
