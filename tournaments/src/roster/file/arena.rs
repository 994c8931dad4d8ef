//! `[arena]`, and each engine's `deadline`.

use std::collections::BTreeMap;
use std::time::Duration;

use jiff::ZonedDateTime;
use jiff::fmt::temporal::Pieces;
use jiff::tz::TimeZone;
use referee_protocols::Clocks;

use super::fields::{Field, Table};
use super::{FindBuiltin, keys, units};
use crate::roster::{ArenaSettings, Engine, Source};

/// For a roster that has no baselines of its own.
const DEFAULT_BASELINES: [&str; 3] = ["random", "greedy", "alphabeta:2"];
/// Each costs every upload two games.
const MAX_BASELINES: usize = 10;
pub(super) const EXAMPLE: &str = "deadline = 2027-03-01T23:59:00-05:00";

/// `clocks` are the tournament's.
pub(super) fn read(
    top: &Table,
    engines: &[Engine],
    extensions: BTreeMap<String, ZonedDateTime>,
    clocks: Clocks,
    builtin: FindBuiltin,
) -> ArenaSettings {
    let table = top.table("arena", keys::ARENA);
    let usual = ArenaSettings::default();
    let size = |key: &str| table.get(key)?.parse(units::parse_size);
    ArenaSettings {
        deadline: deadline(&table),
        extensions,
        clocks: practice_clocks(&table, clocks),
        baselines: baselines(&table, engines, builtin),
        check_time: time(&table, "check_time")
            .map_or(usual.check_time, |ms| Duration::from_millis(ms.into())),
        url: table.get("url").and_then(|url| url.parse(parse_url)),
        upload_size: size("upload_size").unwrap_or(usual.upload_size),
        quota: size("quota").unwrap_or(usual.quota),
        uploads_per_hour: table
            .get("uploads_per_hour")
            .and_then(|field| field.count(1..=100_000))
            .unwrap_or(usual.uploads_per_hour),
    }
}

/// The `deadline` of `[arena]` or of an `[[engine]]`.
pub(super) fn deadline(table: &Table) -> Option<ZonedDateTime> {
    table.get("deadline")?.parse(parse_deadline)
}

/// The server's time zone is often not the course's, so nothing is assumed.
fn parse_deadline(text: &str) -> Result<ZonedDateTime, String> {
    let pieces = Pieces::parse(text).map_err(|_| {
        format!("`{text}` is not a date and time; write the year first, as in `{EXAMPLE}`")
    })?;
    let date = pieces.date();
    let offset_hint = "with the offset from UTC that your course has on that day";
    let Some(time) = pieces.time() else {
        return Err(format!(
            "`{text}` has no time of day; write `deadline = {date}T23:59:00-05:00`, {offset_hint}"
        ));
    };
    let Some(offset) = pieces.to_numeric_offset() else {
        return Err(format!(
            "`{text}` has no time zone; write `deadline = {date}T{time}-05:00`, {offset_hint}"
        ));
    };
    (date
        .to_datetime(time)
        .to_zoned_datetime(TimeZone::fixed(offset)))
    .map_err(|_| format!("`{text}` is too far off; write one such as `{EXAMPLE}`"))
}

fn time(table: &Table, key: &str) -> Option<u32> {
    table.get(key)?.parse(units::parse_duration)
}

/// Each key replaces the tournament's, and the others stay in force.
fn practice_clocks(table: &Table, mut clocks: Clocks) -> Clocks {
    clocks.total_ms = time(table, "total").or(clocks.total_ms);
    if let Some(field) = table.get("increment") {
        clocks.increment_ms = field.parse(units::parse_increment).filter(|&ms| ms > 0);
        if clocks.total_ms.is_none() {
            field.reject(
                "`increment` adds to a total for the game; add a line such as `total = \"20s\"`",
            );
        }
    }
    if let Some(move_ms) = time(table, "move") {
        clocks.move_ms = Some(move_ms);
        clocks.average_ms = clocks.average_ms.map(|ms| ms.min(move_ms));
    }
    clocks.average_ms = time(table, "average").or(clocks.average_ms);
    clocks
}

fn baselines(table: &Table, engines: &[Engine], builtin: FindBuiltin) -> Vec<Engine> {
    let can_play = |engine: &Engine| engine.baseline && engine.plays() && !engine.manual;
    let built_in = |name: String| Engine {
        source: Source::Builtin(name.clone()),
        name,
        baseline: true,
        openings: true,
        ..Engine::default()
    };
    let Some(list) = table.get("baselines") else {
        let listed = engines.iter().filter(|engine| can_play(engine));
        let listed: Vec<Engine> = listed.take(MAX_BASELINES).cloned().collect();
        let usual = DEFAULT_BASELINES.map(|name| built_in(name.to_owned()));
        return if listed.is_empty() {
            usual.into()
        } else {
            listed
        };
    };
    let named = |field: Field| {
        let name = field.label()?;
        let is_meant = |engine: &&Engine| engine.name.to_lowercase() == name.to_lowercase();
        field.check(match (engines.iter().find(is_meant), builtin(&name)) {
            (Some(engine), _) if can_play(engine) => Ok(engine.clone()),
            (_, Ok(name)) => Ok(built_in(name)),
            (Some(_), _) => Err(format!(
                "`{name}` is not a baseline that plays; give that engine a program and `baseline = true`"
            )),
            (None, Err(why)) => Err(format!("no engine of the roster is called `{name}`, and {why}")),
        })
    };
    if !(1..=MAX_BASELINES).contains(&list.items().len()) {
        list.reject(format!(
            "`baselines` must name from 1 to {MAX_BASELINES} engines, such as [\"random\", \"greedy\"]"
        ));
    }
    let mut found: Vec<Engine> = Vec::new();
    for engine in list.items().into_iter().filter_map(named) {
        if !found.contains(&engine) {
            found.push(engine);
        }
    }
    found
}

fn parse_url(text: &str) -> Result<String, String> {
    let rest = text
        .strip_prefix("https://")
        .or(text.strip_prefix("http://"));
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-._~:/[]%".contains(c);
    match rest {
        Some(rest) if !rest.is_empty() && !rest.starts_with('/') && rest.chars().all(is_plain) => {
            Ok(format!("{}/", text.trim_end_matches('/')))
        }
        _ => Err(format!(
            "`{text}` is not a site's address; write one such as \"https://cs.example.edu/arena\""
        )),
    }
}
