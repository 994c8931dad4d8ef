//! What a student runs: `check`, `match` and `play`.

#[cfg(target_os = "linux")]
mod busy_machine;
mod check;
mod conventions;
mod gradescope;
mod handout;
mod kits;
mod matches;
mod play;
#[path = "../support/mod.rs"]
mod support;

use serde_json::Value;
use support::Desk;

/// A desk with `FLAW.sh` for each of these flaws of `engine.sh`.
fn desk_with(flaws: &[&str]) -> Desk {
    let desk = Desk::new();
    for flaw in flaws {
        desk.write(
            &format!("{flaw}.sh"),
            include_str!("engine.sh").replace("flaw=none", &format!("flaw={flaw}")),
        );
    }
    desk
}

#[track_caller]
fn json_of(desk: &Desk, code: i32, words: &str) -> Value {
    serde_json::from_str(&desk.expect(code, words).0).unwrap()
}

/// What `check` found at each step of one engine.
struct Steps(Vec<Value>);

impl Steps {
    #[track_caller]
    fn of(desk: &Desk, code: i32, words: &str) -> Steps {
        Steps::of_engine(
            &json_of(desk, code, &format!("check {words} --format json"))["engines"][0],
        )
    }

    fn of_engine(engine: &Value) -> Steps {
        Steps(engine["steps"].as_array().unwrap().clone())
    }

    fn with(&self, status: &str) -> Vec<&str> {
        self.0
            .iter()
            .filter(|step| step["status"] == status)
            .map(|step| step["step"].as_str().unwrap())
            .collect()
    }

    #[track_caller]
    fn detail(&self, id: &str) -> &str {
        self.0.iter().find(|step| step["step"] == id).unwrap()["detail"]
            .as_str()
            .unwrap()
    }

    #[track_caller]
    fn assert_all_passed(&self) {
        assert_eq!(self.with("passed").len(), self.0.len(), "{:#?}", self.0);
    }
}
