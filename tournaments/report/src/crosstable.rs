//! Each stage's groups, with every engine's score against every other.

use std::cmp::Ordering;
use std::collections::HashMap;

use referee_text::words::{capitalised, count};
use referee_tournaments::formats::{GroupTable, Row, StageTable, Tally};
use referee_tournaments::roster::Format;

use crate::brackets::Knockout;
use crate::{Report, ranking, wording};

/// A wider table would take the first page past 2 MB.
const MAX_COLUMNS: usize = 220;

pub(super) struct Stage<'a> {
    pub(super) number: u32,
    pub(super) title: &'static str,
    pub(super) is_complete: bool,
    pub(super) groups: Vec<Crosstable<'a>>,
    /// Few of its engines meet, so it has a list of matches and no groups.
    pub(super) knockout: Option<Knockout<'a>>,
}

pub(super) struct Crosstable<'a> {
    pub(super) title: Option<String>,
    /// Each opponent's number and name. Empty where there would be too many.
    pub(super) columns: Vec<(usize, &'a str)>,
    /// A gauntlet has few columns, and names them.
    pub(super) names_columns: bool,
    pub(super) lines: Vec<Line<'a>>,
    pub(super) has_tie_breaks: bool,
}

pub(super) struct Line<'a> {
    pub(super) row: &'a Row,
    pub(super) place: String,
    pub(super) byes: String,
    pub(super) points: String,
    pub(super) tie_break: String,
    pub(super) cells: Vec<Cell>,
}

pub(super) struct Cell {
    /// One letter, as there may be 40,000: `w`on, `l`ost, `e`ven, `u`nfinished, `p`ending, `s`elf
    /// or `n`o match.
    pub(super) class: char,
    pub(super) text: String,
}

/// One engine's side of a match.
#[derive(Default)]
struct Meeting {
    tally: Tally,
    games_left: u32,
}

/// One engine's, by opponent.
type Meetings<'a> = HashMap<&'a str, Meeting>;

impl Report<'_> {
    pub(super) fn stages(&self) -> Vec<Stage<'_>> {
        let stages = self.standings.stages.iter().map(|stage| Stage {
            number: stage.stage,
            title: wording::format_title(stage.format),
            is_complete: stage.complete,
            groups: stage
                .groups
                .iter()
                .filter(|_| stage.bracket.is_none())
                .map(|group| self.crosstable(stage, group))
                .collect(),
            knockout: self.knockout(stage),
        });
        stages.collect()
    }

    fn meetings(&self, stage: u32, name: &str) -> Meetings<'_> {
        let (mut meetings, scoring) = (Meetings::new(), &self.tournament.roster.scoring);
        for game in (self.games_of(name)).filter(|game| game.fixture.stage == stage) {
            let Some(side) = game.side_of(name) else {
                continue;
            };
            let opponent = &game.fixture.names[side.other()];
            let meeting = meetings.entry(opponent).or_default();
            match game.result() {
                Some(result) => meeting.tally.add_game(result, side, scoring),
                None => meeting.games_left += 1,
            }
        }
        meetings
    }

    fn crosstable<'a>(&self, stage: &StageTable, group: &'a GroupTable) -> Crosstable<'a> {
        let is_baseline = |name: &str| self.entry(name).is_some_and(|entry| entry.baseline);
        let mut columns: Vec<(usize, &str)> = (1..)
            .zip(group.rows.iter().map(|row| row.name.as_str()))
            .collect();
        columns.retain(|(_, name)| stage.format != Format::Gauntlet || is_baseline(name));
        if columns.len() > MAX_COLUMNS {
            columns.clear();
        }
        let cells = |name: &str| {
            let meetings = self.meetings(stage.stage, name);
            (columns
                .iter()
                .map(|(_, opponent)| cell(name, opponent, &meetings)))
            .collect()
        };
        let line = |row: &'a Row| Line {
            row,
            place: wording::place_in(group, row),
            byes: count(row.tally.byes, "bye"),
            points: wording::points(row.tally.points),
            tie_break: ranking::tie_break(row.tie_break),
            cells: cells(&row.name),
        };
        Crosstable {
            title: group
                .name
                .as_deref()
                .map(|name| capitalised(&stage.format.group_title(name))),
            lines: group.rows.iter().map(line).collect(),
            has_tie_breaks: group.rows.iter().any(|row| row.tie_break.is_some()),
            names_columns: stage.format == Format::Gauntlet,
            columns,
        }
    }
}

fn cell(engine: &str, opponent: &str, meetings: &Meetings) -> Cell {
    let Some(Meeting { tally, games_left }) = meetings.get(opponent) else {
        return Cell {
            class: if engine == opponent { 's' } else { 'n' },
            text: String::new(),
        };
    };
    let points = wording::points(tally.points);
    let (class, text) = match tally.wins.cmp(&tally.losses) {
        _ if tally.games == 0 => ('p', "·".to_owned()),
        _ if *games_left > 0 => ('u', points + "*"),
        Ordering::Greater => ('w', points),
        Ordering::Less => ('l', points),
        Ordering::Equal => ('e', points),
    };
    Cell { class, text }
}
