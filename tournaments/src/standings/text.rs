//! The standings for people: on a terminal, and as Markdown.

use std::fmt;

use referee_text::document::{self, Block, Table};
use referee_text::words::{count, counts};

use super::{Entry, Progress, RulingNote, Standings, bracket_text};
use crate::formats::{Format, GroupTable, Row, StageTable, TieBreak};

/// A crosstable with more columns than this would wrap on a terminal.
const MAX_CROSSTABLE_COLUMNS: usize = 12;
const MAX_RULINGS_ON_A_TERMINAL: usize = 10;

impl Standings {
    /// For a terminal.
    pub fn to_table(&self) -> String {
        document::for_terminal(&self.blocks(MAX_CROSSTABLE_COLUMNS, MAX_RULINGS_ON_A_TERMINAL))
    }

    pub fn to_markdown(&self) -> String {
        document::as_markdown(&self.blocks(usize::MAX, usize::MAX))
    }

    /// How far the tournament has got, in a sentence.
    pub fn describe_progress(&self) -> String {
        let Progress {
            counted,
            distinct,
            to_play,
            waiting,
            later,
        } = self.progress;
        let variety = match counted - distinct {
            _ if counted < 2 => String::new(),
            0 => ", all distinct".to_owned(),
            _ => format!(", {distinct} of them distinct"),
        };
        let left = [
            (to_play, format!("; {to_play} to play")),
            (waiting, format!("; {waiting} waiting for a result by hand")),
            (later, format!("; about {later} more once those are in")),
        ];
        let left: String = left
            .into_iter()
            .filter(|(games, _)| *games > 0)
            .map(|(_, words)| words)
            .collect();
        let state = if self.complete {
            "Complete"
        } else {
            "Unfinished"
        };
        format!("{state}: {}{variety}{left}.", count(counted, "game"))
    }

    /// What the ratings rest on, and which neighbours they cannot tell apart.
    pub fn describe_ratings(&self) -> Option<String> {
        let fit = self.ratings?;
        let is_close = |entry: &Entry| {
            entry
                .rating
                .is_some_and(|rating| rating.told_from_next == Some(false))
        };
        let runs = self
            .entries
            .chunk_by(|upper, _| is_close(upper))
            .filter(|run| run.len() > 1);
        let runs: Vec<String> = runs
            .map(|run| match run {
                [upper, lower] => format!("{} and {}", upper.name, lower.name),
                _ => format!(
                    "each adjacent pair from {} down to {}",
                    run[0].name,
                    run[run.len() - 1].name
                ),
            })
            .collect();
        let neighbours = match runs.as_slice() {
            [] => "They tell every rated engine from the next.".to_owned(),
            _ => format!(
                "These neighbours cannot be told apart: {}.",
                runs.join("; ")
            ),
        };
        Some(format!(
            "Ratings are Elo points from the mean, with 95% intervals, over {}. \
             Moving first was worth {:+}. {neighbours}",
            count(fit.games, "distinct game"),
            fit.first_move_advantage
        ))
    }

    pub(super) fn title(&self) -> Block {
        Block::Title(format!(
            "{} ({}, {2}×{2})",
            self.name, self.game, self.board
        ))
    }

    fn blocks(&self, max_columns: usize, max_rulings: usize) -> Vec<Block> {
        let mut blocks = vec![self.title(), Block::Paragraph(self.describe_progress())];
        if self.entries.is_empty() {
            return blocks;
        }
        for stage in &self.stages {
            if let Some(bracket) = &stage.bracket {
                blocks.extend(bracket_text::blocks(stage.stage, bracket));
                continue;
            }
            blocks.extend(
                stage
                    .groups
                    .iter()
                    .flat_map(|group| self.group_blocks(stage, group, max_columns)),
            );
        }
        blocks.extend([
            Block::Heading("Faults and move times".to_owned()),
            Block::Table(self.conduct_table()),
        ]);
        blocks.extend(self.ruling_blocks(max_rulings));
        // Last, since that is what stays on the screen.
        blocks.extend([
            Block::Heading("Standings".to_owned()),
            Block::Table(self.overall_table(usize::MAX, true)),
        ]);
        blocks.extend(self.notes_on(true).map(Block::Paragraph));
        blocks
    }

    fn has_groups(&self) -> bool {
        self.stages.len() > 1 || self.entries.iter().any(|entry| entry.group.is_some())
    }

    /// What a reader of the table should know, where it has ratings only if they add something.
    pub fn notes(&self) -> impl Iterator<Item = String> {
        self.notes_on(self.shows_ratings)
    }

    fn notes_on(&self, has_ratings: bool) -> impl Iterator<Item = String> {
        let staged = "Ranks go by the last stage reached, then division, then place. \
                      Points are those of that stage.";
        let gauntlet = "In a gauntlet the baseline engines meet other opponents than the rest, \
                        so they are placed after the students.";
        let uneven = "Some engines have more opponents than others, \
                      so places go by points per match.";
        let never_moved: Vec<&str> = (self.entries.iter().filter(|entry| entry.never_moved))
            .map(|entry| entry.name.as_str())
            .collect();
        let staged = (self.stages.len() > 1).then(|| staged.to_owned());
        let notes = [
            self.stages
                .iter()
                .any(|stage| stage.format == Format::Gauntlet)
                .then(|| gauntlet.to_owned()),
            self.has_uneven_matches.then(|| uneven.to_owned()),
            (!never_moved.is_empty()).then(|| {
                let names = never_moved.join(", ");
                format!("Made no legal move, so ranked last and not rated: {names}.")
            }),
            (!self.excused.is_empty()).then(|| format!("Excused: {}.", self.excused.join(", "))),
            (!self.missing.is_empty()).then(|| format!("No program: {}.", self.missing.join(", "))),
            self.describe_ratings().filter(|_| has_ratings),
        ];
        (staged.into_iter().chain(self.knockout_notes())).chain(notes.into_iter().flatten())
    }

    /// The first `rows` engines.
    pub(super) fn overall_table(&self, rows: usize, has_ratings: bool) -> Table {
        let entries = &self.entries[..rows.min(self.entries.len())];
        let mut ranks = places(self.entries.iter().map(|entry| entry.rank));
        ranks.truncate(rows);
        let each = |cell: &dyn Fn(&Entry) -> String| entries.iter().map(cell).collect::<Vec<_>>();
        let reached = |entry: &Entry| match self.stages.get(entry.stage as usize - 1) {
            Some(stage) if self.has_groups() => match &entry.group {
                Some(name) if entry.stage as usize == self.stages.len() => {
                    stage.format.group_title(name)
                }
                _ => format!("stage {}", entry.stage),
            },
            _ => String::new(),
        };
        let rating = |entry: &Entry| {
            entry
                .rating
                .filter(|_| has_ratings)
                .map(|rating| format!("{:+} ±{}", rating.elo, rating.high - rating.elo))
        };
        Table::default()
            .right("Rank", ranks)
            .left(
                "Engine",
                each(&|entry| {
                    format!(
                        "{}{}",
                        entry.name,
                        if entry.baseline { " (baseline)" } else { "" }
                    )
                }),
            )
            .left("Reached", each(&reached))
            .right(
                "Points",
                points_column(entries.iter().map(|entry| entry.tally.points)),
            )
            .right("Games", each(&|entry| entry.tally.games.to_string()))
            .right("Won", each(&|entry| entry.tally.wins.to_string()))
            .right("Drawn", each(&|entry| entry.tally.draws.to_string()))
            .right("Lost", each(&|entry| entry.tally.losses.to_string()))
            .right("Byes", each(&|entry| unless_zero(entry.tally.byes)))
            .right("Rating", each(&|entry| rating(entry).unwrap_or_default()))
            .left("Tie-break", each(&|entry| tie_break(entry.tie_break)))
    }

    fn conduct_table(&self) -> Table {
        let conduct = || self.entries.iter().map(|entry| &entry.conduct);
        let time = |moves: u64, ms: f64| {
            if moves == 0 {
                String::new()
            } else {
                move_time(ms)
            }
        };
        Table::default()
            .left("Engine", self.entries.iter().map(|entry| &entry.name))
            .right("Moves", conduct().map(|conduct| conduct.moves.count))
            .right(
                "Mean",
                conduct().map(|conduct| time(conduct.moves.count, conduct.moves.mean_ms)),
            )
            .right(
                "Longest",
                conduct().map(|conduct| time(conduct.moves.count, conduct.moves.longest_ms)),
            )
            .left(
                "Games lost by a fault",
                conduct().map(|conduct| counts(&conduct.faults)),
            )
            .left("Remarks", conduct().map(|conduct| counts(&conduct.remarks)))
    }

    fn group_blocks(
        &self,
        stage: &StageTable,
        group: &GroupTable,
        max_columns: usize,
    ) -> [Block; 2] {
        let heading = match &group.name {
            Some(name) => format!("Stage {}, {}", stage.stage, stage.format.group_title(name)),
            None if self.has_groups() => format!("Stage {}, {}", stage.stage, stage.format.name()),
            None => "Crosstable".to_owned(),
        };
        let is_baseline = |row: &Row| {
            self.entries
                .iter()
                .any(|entry| entry.baseline && entry.name == row.name)
        };
        let is_gauntlet = stage.format == Format::Gauntlet;
        let mut opponents: Vec<(String, &Row)> = ((1..).zip(&group.rows))
            .filter(|(_, row)| !is_gauntlet || is_baseline(row))
            .map(|(number, row): (u32, _)| {
                (
                    if is_gauntlet {
                        row.name.clone()
                    } else {
                        number.to_string()
                    },
                    row,
                )
            })
            .collect();
        if opponents.len() > max_columns {
            if !self.has_groups() {
                let pointer = "It is too wide for a terminal: see standings.md or the report.";
                return [
                    Block::Heading(heading),
                    Block::Paragraph(pointer.to_owned()),
                ];
            }
            opponents.clear();
        }
        let rows: Vec<&Row> = group
            .rows
            .iter()
            .filter(|row| !is_gauntlet || !is_baseline(row))
            .collect();
        [
            Block::Heading(heading),
            Block::Table(crosstable(&rows, &opponents, self.has_groups())),
        ]
    }

    fn ruling_blocks(&self, most: usize) -> Vec<Block> {
        let mut items: Vec<String> = self
            .rulings
            .iter()
            .take(most)
            .map(RulingNote::to_string)
            .collect();
        if self.rulings.len() > most {
            items.push(format!(
                "And {} more, in standings.md.",
                self.rulings.len() - most
            ));
        }
        if items.is_empty() {
            Vec::new()
        } else {
            vec![Block::Heading("Rulings".to_owned()), Block::List(items)]
        }
    }
}

impl fmt::Display for RulingNote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let RulingNote {
            id,
            first,
            second,
            result,
            explanation,
        } = self;
        let id = id.as_ref().map_or(String::new(), |id| format!(" {id}"));
        write!(f, "Game{id}, {first} v {second}, {result}. {explanation}")
    }
}

/// Each row's points against each opponent. Where the standings show other places, it has its own.
fn crosstable(rows: &[&Row], opponents: &[(String, &Row)], has_places: bool) -> Table {
    let mut table = Table::default()
        .right("", 1..=rows.len())
        .left("Engine", rows.iter().map(|row| &row.name));
    for (title, opponent) in opponents {
        let cell = |row: &&Row| match row.against.get(&*opponent.name) {
            Some(points) => points.to_string(),
            None if row.name == opponent.name => "x".to_owned(),
            None => ".".to_owned(),
        };
        table = table.right(title, rows.iter().map(cell));
    }
    table = table.right("Byes", rows.iter().map(|row| unless_zero(row.tally.byes)));
    table = table.right(
        "Points",
        points_column(rows.iter().map(|row| row.tally.points)),
    );
    if has_places {
        table = table.right("Place", places(rows.iter().map(|row| row.place)));
        table = table.left("Tie-break", rows.iter().map(|row| tie_break(row.tie_break)));
    }
    table
}

/// A shared place is marked: 1, =2, =2, 4.
fn places(places: impl Iterator<Item = u32>) -> Vec<String> {
    let places: Vec<u32> = places.collect();
    let mark = |alike: &[u32]| {
        vec![format!("{}{}", if alike.len() > 1 { "=" } else { "" }, alike[0]); alike.len()]
    };
    places.chunk_by(|a, b| a == b).flat_map(mark).collect()
}

/// With as many decimals each, so that they line up.
fn points_column(points: impl Iterator<Item = f64> + Clone) -> Vec<String> {
    let decimals = |points: f64| {
        points
            .to_string()
            .split_once('.')
            .map_or(0, |(_, decimals)| decimals.len())
    };
    let decimals = points.clone().map(decimals).max().unwrap_or(0);
    points
        .map(|points| format!("{points:.decimals$}"))
        .collect()
}

fn tie_break(tie_break: Option<TieBreak>) -> String {
    tie_break.map_or(String::new(), |TieBreak { kind, value }| {
        format!("{} {value}", kind.name())
    })
}

fn unless_zero(number: u32) -> String {
    if number == 0 {
        String::new()
    } else {
        number.to_string()
    }
}

fn move_time(ms: f64) -> String {
    match ms {
        ..9.995 => format!("{ms:.2} ms"),
        ..999.5 => format!("{ms:.0} ms"),
        _ => format!("{:.2} s", ms / 1e3),
    }
}
