//! The person at the keyboard, or the pipe that stands in for one.

use std::fmt::Display;
use std::io::{self, BufRead, IsTerminal, Read};

use referee_text::decode::decode;
use referee_text::document::wrap;
use referee_text::escape::printable;
use tokio::sync::mpsc;

use super::typed::yes_or_no;
use crate::console;
use crate::error::{CliError, Context};
use crate::runner::Interrupts;

/// The rest of a longer line is dropped.
const MAX_LINE_LENGTH: u64 = 1024;

/// Why the dialogue ends.
pub(super) enum Stop {
    /// By choice, or at the end of the input.
    Left,
    Failed(CliError),
}

impl From<CliError> for Stop {
    fn from(failure: CliError) -> Stop {
        Stop::Failed(failure)
    }
}

pub(super) struct Person<'a> {
    lines: mpsc::Receiver<String>,
    interrupts: &'a Interrupts,
    /// A terminal shows what is typed. Anywhere else we do, so that the output reads as a dialogue.
    needs_echo: bool,
}

impl<'a> Person<'a> {
    /// A thread does the reading, so that Ctrl-C need not wait for a line.
    pub(super) fn at_standard_input(interrupts: &'a Interrupts) -> Result<Person<'a>, CliError> {
        let (sender, lines) = mpsc::channel(1);
        let read =
            move || while next_line().is_some_and(|line| sender.blocking_send(line).is_ok()) {};
        std::thread::Builder::new()
            .spawn(read)
            .context("start a thread")?;
        Ok(Person {
            lines,
            interrupts,
            needs_echo: !io::stdin().is_terminal() || !io::stdout().is_terminal(),
        })
    }

    pub(super) async fn ask(&mut self, question: impl Display) -> Result<String, Stop> {
        console::print(format_args!("{question} "))?;
        let mut heard = None;
        while heard.is_none() && !self.interrupts.is_stopping() {
            heard = self.interrupts.undisturbed(self.lines.recv()).await;
        }
        let Some(line) = heard.flatten() else {
            console::print("\n")?;
            self.interrupts.check()?;
            return Err(Stop::Left);
        };
        if self.needs_echo {
            console::print(format_args!("{}\n", printable(&line)))?;
        }
        Ok(line)
    }

    pub(super) async fn agrees(&mut self, question: &str) -> Result<bool, Stop> {
        loop {
            let line = self.ask(format_args!("{question} (y/n)")).await?;
            match yes_or_no(&line) {
                None if line.eq_ignore_ascii_case("quit") => return Err(Stop::Left),
                Some(answer) => return Ok(answer),
                None => say("Please answer y or n.")?,
            }
        }
    }
}

pub(super) fn say(paragraph: impl AsRef<str>) -> Result<(), CliError> {
    console::print(wrap(paragraph.as_ref(), ""))
}

fn next_line() -> Option<String> {
    let (mut input, mut line) = (io::stdin().lock(), Vec::new());
    input
        .by_ref()
        .take(MAX_LINE_LENGTH)
        .read_until(b'\n', &mut line)
        .ok()
        .filter(|&length| length > 0)?;
    if line.len() as u64 == MAX_LINE_LENGTH && !line.ends_with(b"\n") {
        input.skip_until(b'\n').ok()?;
    }
    Some(
        decode(&line)
            .trim_start_matches('\u{feff}')
            .trim()
            .to_owned(),
    )
}
