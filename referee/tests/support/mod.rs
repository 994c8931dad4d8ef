//! What every suite uses to run the referee and to wait for it.

#![allow(dead_code, reason = "each suite uses a part")]

mod desk;

use std::process::{Child, Output};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};

#[allow(unused_imports, reason = "each suite uses a part")]
pub(crate) use desk::Desk;

pub(crate) const REFEREE: &str = env!("CARGO_BIN_EXE_referee");
const PATIENCE: Duration = Duration::from_secs(90);

/// A command that has ended.
#[derive(Debug)]
pub(crate) struct Ran {
    pub(crate) code: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Ran {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran {
            code: output.status.code().unwrap_or(-1),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Ran {
    #[track_caller]
    pub(crate) fn ok(self) -> Ran {
        self.with_code(0)
    }

    #[track_caller]
    pub(crate) fn with_code(self, code: i32) -> Ran {
        assert_eq!(self.code, code, "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub(crate) fn assert_stops(&self, code: i32, words: &str) {
        assert!(
            self.code == code && self.stderr.contains(words),
            "{self:#?}"
        );
    }
}

/// A process of the test's own, which ends with it.
pub(crate) struct Background(pub(crate) Child);

impl Drop for Background {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub(crate) fn signal(child: &Child, signal: Signal) {
    kill_process(Pid::from_child(child), signal).unwrap();
}

#[track_caller]
pub(crate) fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < PATIENCE, "waited in vain until {what}");
        std::thread::sleep(
            (started.elapsed() / 20).clamp(Duration::from_millis(10), Duration::from_millis(100)),
        );
    }
}

#[track_caller]
pub(crate) fn assert_says(text: &str, words: &str) {
    assert!(text.contains(words), "expected {words:?} in:\n{text}");
}

#[track_caller]
pub(crate) fn assert_says_all(text: &str, parts: &[&str]) {
    for words in parts {
        assert_says(text, words);
    }
}
