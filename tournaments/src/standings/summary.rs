//! The standings on one screen: what needs attention, and the leaders.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use referee_text::document::{self, Block};
use referee_text::escape::printable;
use referee_text::words::count;

use super::{Entry, Standings};

/// A screen of 24 lines, less a few for the command to say where the rest is.
const MAX_LINES: usize = 19;
const MIN_LEADERS: usize = 3;
const MAX_LEADERS: usize = 10;
/// With its label, a list of engines then fits in 80 columns.
const MAX_LIST_WIDTH: usize = 45;

impl Standings {
    pub fn to_summary(&self) -> String {
        let screen = |leaders: usize| {
            let mut blocks = vec![self.title(), Block::Paragraph(self.describe_progress())];
            let concerns = self.concerns();
            if !concerns.is_empty() {
                let lines = concerns
                    .iter()
                    .map(|(label, who)| format!("{label}: {who}"));
                blocks.push(Block::Heading("Needs attention".to_owned()));
                blocks.push(Block::List(lines.collect()));
            }
            blocks.extend(self.leaders(leaders));
            document::for_terminal(&blocks)
        };
        (MIN_LEADERS + 1..=MAX_LEADERS)
            .rev()
            .map(screen)
            .find(|text| text.lines().count() <= MAX_LINES)
            .unwrap_or_else(|| screen(MIN_LEADERS))
    }

    fn leaders(&self, most: usize) -> [Block; 2] {
        let heading = match self.entries.len() {
            all if all > most => format!("The first {most} of {all}"),
            _ => "Standings".to_owned(),
        };
        let table = self.overall_table(most, self.shows_ratings);
        [Block::Heading(heading), Block::Table(table)]
    }

    /// Each kind of problem, and who has it.
    fn concerns(&self) -> Vec<(String, String)> {
        let (never_moved, moved): (Vec<&Entry>, Vec<&Entry>) =
            self.entries.iter().partition(|entry| entry.never_moved);
        let mut lists = vec![(
            "Never moved".to_owned(),
            never_moved.into_iter().map(with_main_fault).collect(),
        )];

        let mut faults: BTreeMap<&str, Vec<(Reverse<u32>, &str)>> = BTreeMap::new();
        for entry in moved {
            for (reason, &games) in &entry.conduct.faults {
                faults
                    .entry(reason)
                    .or_default()
                    .push((Reverse(games), &entry.name));
            }
        }
        for (reason, mut engines) in faults {
            engines.sort_unstable();
            let engines = (engines.into_iter())
                .map(|(Reverse(games), name)| format!("{name} ({})", count(games, "game")));
            lists.push((format!("Lost by {reason}"), engines.collect()));
        }
        let by_seed = (self.decided_by_seed())
            .map(|(round, [winner, _])| format!("{} ({})", winner.name, round.name));
        lists.push(("Level, so went on by seed".to_owned(), by_seed.collect()));
        lists.push(("No program".to_owned(), self.missing.clone()));

        let mut concerns: Vec<(String, String)> = (lists.into_iter())
            .filter(|(_, engines)| !engines.is_empty())
            .map(|(label, engines)| (label, shortened(&engines)))
            .collect();
        if self.warnings > 0 {
            let warnings = count(self.warnings, "warning");
            concerns.push((
                "Pairings".to_owned(),
                format!("{warnings}, which `referee standings` repeats"),
            ));
        }
        concerns
    }
}

/// "ada (no-start)".
fn with_main_fault(entry: &Entry) -> String {
    match entry.conduct.faults.iter().max_by_key(|(_, games)| **games) {
        Some((reason, _)) => format!("{} ({reason})", entry.name),
        None => entry.name.clone(),
    }
}

/// As many of the items as fit, and at least one: "ada, bob and 3 more".
fn shortened(items: &[String]) -> String {
    let mut width = 0;
    let fitting = items.iter().take_while(|item| {
        width += printable(item).chars().count() + ", ".len();
        width <= MAX_LIST_WIDTH + ", ".len()
    });
    let (shown, rest) = items.split_at(fitting.count().max(1));
    match rest.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
