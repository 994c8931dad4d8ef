//! An image of SBCL with the host in it, which starts in half the time.
//!
//! SBCL rewrites all its own code at the start if it is given a larger heap than it was saved with.
//! The image is an executable, so an upgrade of SBCL in the middle of a run does not stop it.

use super::command::Lisp;

const SAVE_SCRIPT: &str = "save.lisp";

/// How to save an image for programs with a limit on memory, and how to try it.
pub struct Image {
    pub memory: u64,
}

impl Image {
    /// What saving leaves, to be run in the place of `sbcl`.
    pub const EXECUTABLE: &str = "sbcl";
    /// The file that it also leaves, with the value that the image needs for `SBCL_HOME`.
    pub const HOME: &str = "home";

    /// The files to put in an empty folder, each with its name.
    pub fn files() -> [(&'static str, String); 2] {
        [
            ("host-source.lisp", Lisp::Sbcl.host_source()),
            (SAVE_SCRIPT, include_str!("runtime/sbcl-save.lisp").into()),
        ]
    }

    /// The arguments that make `sbcl` save it in that folder.
    pub fn arguments_to_save(&self) -> Vec<String> {
        self.arguments("--load", SAVE_SCRIPT)
    }

    /// The arguments with which a working image exits with 0.
    pub fn arguments_to_try(&self) -> Vec<String> {
        let form = "(progn #'referee-host:play (require :sb-posix) (sb-ext:gc :full t))";
        self.arguments("--eval", form)
    }

    fn arguments(&self, option: &str, value: &str) -> Vec<String> {
        let options = Lisp::Sbcl.options(self.memory);
        let words = options.split(' ').chain([option, value]);
        words.map(str::to_owned).collect()
    }
}
