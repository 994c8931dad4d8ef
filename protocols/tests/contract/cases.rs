//! The scripted games of `verdicts.json`. The executable's tests play the same ones through real
//! processes.

use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
pub(crate) struct Case {
    pub(crate) name: String,
    #[serde(default)]
    pub(crate) roster: Value,
    first: Vec<Scripted>,
    second: Vec<Scripted>,
    #[serde(default)]
    first_starts: Steps,
    #[serde(default)]
    second_starts: Steps,
    result: String,
    reason: String,
    remarks: Value,
    #[serde(default)]
    says: String,
}

#[derive(Clone, Deserialize)]
#[serde(untagged)]
enum Scripted {
    Line(String),
    Steps(Steps),
}

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Steps {
    pub(crate) wait: Option<f64>,
    #[allow(dead_code, reason = "only a real process has a standard error")]
    pub(crate) stderr: Option<String>,
    pub(crate) say: Option<String>,
    pub(crate) exit: Option<i32>,
}

pub(crate) fn all() -> Vec<Case> {
    let mut file: Value = serde_json::from_str(include_str!("verdicts.json")).unwrap();
    serde_json::from_value(file["cases"].take()).unwrap()
}

impl Case {
    /// What each side does before reading, and after each question.
    pub(crate) fn scripts(&self) -> [(Steps, Vec<Steps>); 2] {
        let steps = |scripted: &Scripted| match scripted.clone() {
            Scripted::Line(line) => Steps {
                say: Some(line),
                ..Steps::default()
            },
            Scripted::Steps(steps) => steps,
        };
        [
            (&self.first_starts, &self.first),
            (&self.second_starts, &self.second),
        ]
        .map(|(start, answers)| (start.clone(), answers.iter().map(steps).collect()))
    }

    /// `game` is a line of `referee games --json`, between engines called first and second.
    pub(crate) fn assert_met_by(&self, game: &Value) {
        let (name, explanation) = (&self.name, game["explanation"].as_str().unwrap());
        assert_eq!(
            [&game["result"], &game["reason"]],
            [self.result.as_str(), &self.reason],
            "{name}: {explanation}"
        );
        assert_eq!(game["remarks"], self.remarks, "{name}");
        assert!(
            explanation.contains(&self.says) && explanation.ends_with('.'),
            "{name}: {explanation}"
        );
    }
}
