//! The arena's pages.

use serde::{Deserialize, Serialize};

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
