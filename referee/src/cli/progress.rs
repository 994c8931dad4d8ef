//! A progress bar on a terminal, and one plain line a game anywhere else.

use std::io::IsTerminal;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use referee_text::escape::printable;
use referee_text::units::rough_time;
use referee_text::words::count;
use referee_tournaments::journal::GameRecord;

use crate::runner::Progress;

/// Shows a run's progress. Dropping it clears the bar.
pub(super) fn display() -> impl FnMut(Progress<'_>) {
    display_match(false)
}

/// Likewise, for a match that may stop long before its last game if it `is_open_ended`.
pub(super) fn display_match(is_open_ended: bool) -> impl FnMut(Progress<'_>) {
    let mut display = ProgressDisplay {
        is_open_ended,
        ..ProgressDisplay::default()
    };
    move |progress| display.show(progress)
}

/// For the last lines of a run.
pub(super) fn describe_starved(games: usize) -> String {
    format!(
        "{} {} starved: other work on the machine left an engine under 80% of its core. The waiting was not charged, \
         but an engine that watches the clock searched less",
        count(games, "game"),
        if games == 1 { "was" } else { "were" }
    )
}

/// A bar that is cleared when it is dropped, if this is a terminal.
pub(super) fn bar(total: usize, done: usize) -> Option<ProgressBar> {
    let is_terminal = std::io::stderr().is_terminal()
        && std::env::var_os("TERM").is_some_and(|term| term != "dumb");
    // The lines that --verbose adds would break up a bar.
    (is_terminal && !tracing::enabled!(tracing::Level::DEBUG)).then(|| {
        let style = ProgressStyle::with_template("{bar:24} {pos}/{len} {prefix} {wide_msg}");
        ProgressBar::new(total as u64)
            .with_position(done as u64)
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
            .with_finish(ProgressFinish::AndClear)
    })
}

#[derive(Default)]
struct ProgressDisplay {
    /// Only on a terminal, and while there are games to play.
    bar: Option<ProgressBar>,
    done: usize,
    total: usize,
    /// Their games are not in the time left.
    has_later_rounds: bool,
    /// What `done` will be when the games that are playable now have been played.
    planned: usize,
    is_open_ended: bool,
}

impl ProgressDisplay {
    fn show(&mut self, progress: Progress<'_>) {
        match progress {
            Progress::Planned { done, now, later } => self.start_round(done, now, later),
            Progress::Finished(record) => self.show_game(record),
            Progress::Note(note) => self.above_the_bar(|| tracing::info!("{note}")),
            Progress::Warning(warning) => self.above_the_bar(|| tracing::warn!("{warning}")),
            Progress::TimeLeft(time_left) => self.show_time_left(time_left),
        }
    }

    fn start_round(&mut self, done: usize, now: usize, later: usize) {
        // In a knockout, new games keep coming while others are in play.
        let is_under_way = self.done < self.planned;
        (self.done, self.planned, self.total) = (done, done + now, done + now + later);
        self.has_later_rounds = later > 0;
        if is_under_way {
            self.bar
                .iter()
                .for_each(|bar| bar.set_length(self.total as u64));
            return;
        }
        self.bar = None;
        let earlier = if done > 0 {
            format!(", after the {done} already played")
        } else {
            String::new()
        };
        let at_most = if self.is_open_ended { "at most " } else { "" };
        tracing::info!("Playing {at_most}{}{earlier}.", count(now, "game"));
        self.bar = bar(self.total, done);
    }

    fn show_game(&mut self, record: &GameRecord) {
        self.done += 1;
        let GameRecord {
            fixture, verdict, ..
        } = record;
        let line = format!(
            "{} {} {} ({})",
            fixture.names.first, verdict.result, fixture.names.second, verdict.reason
        );
        let line = printable(&line);
        match &self.bar {
            Some(bar) => {
                bar.set_message(line.into_owned());
                bar.inc(1);
            }
            None => tracing::info!("[{}/{}] {} {line}", self.done, self.total, fixture.id),
        }
    }

    fn show_time_left(&self, time_left: Option<Duration>) {
        let Some(bar) = &self.bar else { return };
        let scope = if self.has_later_rounds {
            " in this round"
        } else {
            ""
        };
        let time_left = time_left.filter(|_| !self.is_open_ended);
        bar.set_prefix(time_left.map_or("games".to_owned(), |left| {
            format!("games, about {} left{scope} |", rough_time(left))
        }));
    }

    fn above_the_bar(&self, print: impl FnOnce()) {
        match &self.bar {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }
}
