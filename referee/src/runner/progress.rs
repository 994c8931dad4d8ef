//! A progress bar on a terminal, and one plain line a game anywhere else.

use std::io::IsTerminal;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use referee_text::escape::printable;
use referee_text::units::rough_time;
use referee_text::words::count;
use referee_tournaments::journal::GameRecord;

use super::Event;

pub(super) struct Progress {
    bar: Option<ProgressBar>,
    done: usize,
    total: usize,
    /// Games in later stages are not in the time left.
    has_later_stages: bool,
}

impl Progress {
    pub(super) fn start(done: usize, now: usize, later: usize) -> Progress {
        let earlier = if done > 0 {
            format!(", after the {done} already played")
        } else {
            String::new()
        };
        tracing::info!("Playing {}{earlier}.", count(now, "game"));
        let total = done + now + later;
        let is_terminal = std::io::stderr().is_terminal()
            && std::env::var_os("TERM").is_some_and(|term| term != "dumb");
        let bar = is_terminal.then(|| {
            let style = ProgressStyle::with_template("{bar:24} {pos}/{len} {prefix} {wide_msg}");
            let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
            ProgressBar::new(total as u64)
                .with_position(done as u64)
                .with_style(style)
                .with_finish(ProgressFinish::AndClear)
        });
        Progress {
            bar,
            done,
            total,
            has_later_stages: later > 0,
        }
    }

    pub(super) fn show(&mut self, event: &Event) {
        match (event, &self.bar) {
            (Event::Finished(played), Some(bar)) => {
                bar.set_message(tell(&played.record));
                bar.inc(1);
            }
            (Event::Finished(played), None) => {
                self.done += 1;
                tracing::info!(
                    "[{}/{}] {} {}",
                    self.done,
                    self.total,
                    played.record.fixture.id,
                    tell(&played.record)
                );
            }
            (Event::Warning(warning), Some(bar)) => bar.suspend(|| tracing::warn!("{warning}")),
            (Event::Warning(warning), None) => tracing::warn!("{warning}"),
            (Event::Tick { time_left }, Some(bar)) => {
                let scope = if self.has_later_stages {
                    " in this round"
                } else {
                    ""
                };
                bar.set_prefix(time_left.map_or("games".to_owned(), |left| {
                    format!("games, about {} left{scope} |", rough_time(left))
                }));
            }
            (Event::Tick { .. }, None) => {}
        }
    }
}

fn tell(record: &GameRecord) -> String {
    let names = &record.fixture.names;
    printable(&format!(
        "{} {} {} ({})",
        names.first, record.verdict.result, names.second, record.verdict.reason
    ))
    .into_owned()
}
