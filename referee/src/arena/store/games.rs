//! Practice games, with their logs, analyses and ratings.

use std::io::{Read, Write};

use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use referee_protocols::analysis::Analysis;
use referee_protocols::{BySide, Outcome, Side};
use referee_tournaments::digest::Digest;
use referee_tournaments::journal::GameRecord;
use referee_tournaments::ladder;
use rusqlite::{Connection, OptionalExtension, Row, params};

use super::{Durability, PlayerId, Result, Store, from_json, to_json, unreadable};
use crate::arena::student::StudentId;

/// For each student. Older logs are deleted.
const MAX_LOGS: i64 = 200;
const MAX_DEFLATED_LOG_BYTES: i64 = 400 << 10;
/// For the whole class. Older games keep their results, and lose their replays.
const MAX_DEFLATED_RECORD_BYTES: i64 = 100 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct GameId(pub(crate) i64);

#[derive(Clone, Copy, Debug)]
pub(crate) struct GameResult {
    pub(crate) id: GameId,
    pub(crate) players: BySide<PlayerId>,
    pub(crate) outcome: Outcome,
    pub(crate) fingerprint: u64,
}

/// A game in a student's list.
pub(crate) struct GameRow {
    pub(crate) result: GameResult,
    pub(crate) reason: String,
    /// Seconds since 1970.
    pub(crate) finished_at: i64,
}

/// The ids of the games that the student `?1` has played under the conditions `?2`.
const GAMES_OF_STUDENT: &str = "
    SELECT games.id FROM players JOIN games ON first = players.id AND conditions = ?2 WHERE student = ?1
    UNION
    SELECT games.id FROM players JOIN games ON second = players.id AND conditions = ?2 WHERE student = ?1";

impl Store {
    pub(crate) fn add_game(
        &self,
        conditions: Digest,
        players: BySide<PlayerId>,
        record: &GameRecord,
        logs: BySide<&[u8]>,
    ) -> Result<GameId> {
        let deflated = deflate(to_json(record).as_bytes());
        let logs = logs.map(|log| (!log.is_empty()).then(|| deflate(log)));
        self.write(Durability::Unsynced, |database| {
            let mut insert = database.prepare_cached(
                "INSERT INTO games (conditions, first, second, outcome, fingerprint, reason, finished_at)
                 VALUES (?, ?, ?, ?, ?, ?, ?)",
            )?;
            let game = GameId(insert.insert(params![
                number(conditions),
                players.first.0,
                players.second.0,
                record.verdict.result.to_string(),
                ladder::fingerprint(record).cast_signed(),
                record.verdict.reason,
                record.finished_at as i64,
            ])?);
            add_record(database, game, &deflated, MAX_DEFLATED_RECORD_BYTES)?;
            for side in Side::BOTH {
                if let Some(log) = &logs[side] {
                    add_log(database, players[side], game, side, log)?;
                }
            }
            Ok(game)
        })
    }

    /// The oldest first.
    pub(crate) fn results(&self, conditions: Digest) -> Result<Vec<GameResult>> {
        self.read(|database| {
            let mut query = database.prepare_cached(
                "SELECT id, first, second, outcome, fingerprint FROM games
                 WHERE conditions = ? ORDER BY id",
            )?;
            let results = query.query_map([number(conditions)], result)?;
            Ok(results.collect::<rusqlite::Result<_>>()?)
        })
    }

    pub(in crate::arena) fn result(
        &self,
        game: GameId,
        conditions: Digest,
    ) -> Result<Option<GameResult>> {
        self.read(|database| {
            let mut query = database.prepare_cached(
                "SELECT id, first, second, outcome, fingerprint FROM games WHERE id = ? AND conditions = ?",
            )?;
            Ok(query.query_row([game.0, number(conditions)], result).optional()?)
        })
    }

    /// Each player's rating and its margin.
    pub(crate) fn ratings(&self, conditions: Digest) -> Result<Vec<(PlayerId, f64, f64)>> {
        self.read(|database| {
            let mut query = database
                .prepare_cached("SELECT player, elo, margin FROM ratings WHERE conditions = ?")?;
            let ratings = query.query_map([number(conditions)], |row| {
                Ok((PlayerId(row.get(0)?), row.get(1)?, row.get(2)?))
            })?;
            Ok(ratings.collect::<rusqlite::Result<_>>()?)
        })
    }

    pub(crate) fn set_ratings(
        &self,
        conditions: Digest,
        ratings: impl Iterator<Item = (PlayerId, ladder::Rating)>,
    ) -> Result<()> {
        self.write(Durability::Unsynced, |database| {
            let mut insert = database.prepare_cached("REPLACE INTO ratings VALUES (?, ?, ?, ?)")?;
            for (player, rating) in ratings {
                insert.execute(params![
                    number(conditions),
                    player.0,
                    rating.elo,
                    rating.margin
                ])?;
            }
            Ok(())
        })
    }

    /// A number that changes when another process has written to the store.
    pub(crate) fn outside_version(&self) -> Result<i64> {
        let writer = self.writer.lock();
        Ok(writer.pragma_query_value(None, "data_version", |row| row.get(0))?)
    }

    pub(in crate::arena) fn count_games(
        &self,
        student: StudentId,
        conditions: Digest,
    ) -> Result<u32> {
        self.read(|database| {
            let mut query =
                database.prepare_cached(&format!("SELECT count(*) FROM ({GAMES_OF_STUDENT})"))?;
            Ok(query.query_row([student.0, number(conditions)], |row| row.get(0))?)
        })
    }

    /// Up to `max` of a student's games, the newest first, from `last` back.
    pub(in crate::arena) fn games_of(
        &self,
        student: StudentId,
        conditions: Digest,
        last: GameId,
        max: u32,
    ) -> Result<Vec<GameRow>> {
        self.read(|database| {
            let mut query = database.prepare_cached(&format!(
                "SELECT id, first, second, outcome, fingerprint, reason, finished_at FROM games
                 WHERE id IN ({GAMES_OF_STUDENT}) AND id <= ?3 ORDER BY id DESC LIMIT ?4"
            ))?;
            let values = params![student.0, number(conditions), last.0, max];
            let rows = query.query_map(values, |row| {
                Ok(GameRow {
                    result: result(row)?,
                    reason: row.get(5)?,
                    finished_at: row.get(6)?,
                })
            })?;
            Ok(rows.collect::<rusqlite::Result<_>>()?)
        })
    }

    /// None once it has made room for newer games.
    pub(in crate::arena) fn record(&self, game: GameId) -> Result<Option<GameRecord>> {
        self.read(|database| {
            let mut query = database.prepare_cached("SELECT record FROM records WHERE game = ?")?;
            let json = query.query_row([game.0], inflate).optional()?;
            Ok(json.map(from_json).transpose()?)
        })
    }

    /// `Some(None)` for a game that has been looked at, and has none.
    pub(in crate::arena) fn analysis(&self, game: GameId) -> Result<Option<Option<Analysis>>> {
        self.read(|database| {
            let mut query =
                database.prepare_cached("SELECT analysis FROM analyses WHERE game = ?")?;
            let json = query.query_row([game.0], inflate).optional()?;
            Ok(json.map(from_json).transpose()?)
        })
    }

    pub(in crate::arena) fn set_analysis(
        &self,
        game: GameId,
        analysis: Option<&Analysis>,
    ) -> Result<()> {
        let deflated = deflate(to_json(&analysis).as_bytes());
        self.write(Durability::Unsynced, |database| {
            database.execute(
                "REPLACE INTO analyses VALUES (?, ?)",
                params![game.0, deflated],
            )?;
            Ok(())
        })
    }

    pub(in crate::arena) fn log(
        &self,
        student: StudentId,
        game: GameId,
        side: Side,
    ) -> Result<Option<Vec<u8>>> {
        self.read(|database| {
            let mut query = database.prepare_cached(
                "SELECT log FROM logs WHERE student = ? AND game = ? AND side = ?",
            )?;
            Ok(query
                .query_row([student.0, game.0, side as i64], inflate)
                .optional()?)
        })
    }
}

/// Deletes the oldest records that `max_bytes` has no room for, and their analyses.
fn add_record(database: &Connection, game: GameId, record: &[u8], max_bytes: i64) -> Result<()> {
    let mut insert = database.prepare_cached(
        "INSERT INTO records VALUES (?1, length(?2) +
             coalesce((SELECT bytes_so_far FROM records ORDER BY game DESC LIMIT 1), 0), ?2)
         RETURNING bytes_so_far",
    )?;
    let bytes: i64 = insert.query_row(params![game.0, record], |row| row.get(0))?;
    let mut query = database
        .prepare_cached("SELECT game FROM records WHERE bytes_so_far > ? ORDER BY game LIMIT 1")?;
    let oldest: i64 = query.query_row([bytes - max_bytes], |row| row.get(0))?;
    for prune in [
        "DELETE FROM records WHERE game < ?",
        "DELETE FROM analyses WHERE game < ?",
    ] {
        database.prepare_cached(prune)?.execute([oldest])?;
    }
    Ok(())
}

/// Staff's engines have no student, and their logs are not kept.
fn add_log(
    database: &Connection,
    player: PlayerId,
    game: GameId,
    side: Side,
    log: &[u8],
) -> Result<()> {
    let mut query = database.prepare_cached("SELECT student FROM players WHERE id = ?")?;
    let Some(student) = query.query_row([player.0], |row| row.get::<_, Option<i64>>(0))? else {
        return Ok(());
    };
    let mut insert = database.prepare_cached("INSERT INTO logs VALUES (?, ?, ?, ?)")?;
    insert.execute(params![student, game.0, side as i64, log])?;
    let mut prune = database.prepare_cached(
        "DELETE FROM logs WHERE rowid IN (
             SELECT id FROM (
                 SELECT rowid AS id, count(*) OVER newer AS logs, sum(length(log)) OVER newer AS bytes
                 FROM logs WHERE student = ? WINDOW newer AS (ORDER BY game DESC)
             ) WHERE logs > ? OR bytes > ?
         )",
    )?;
    prune.execute([student, MAX_LOGS, MAX_DEFLATED_LOG_BYTES])?;
    Ok(())
}

fn result(row: &Row) -> rusqlite::Result<GameResult> {
    Ok(GameResult {
        id: GameId(row.get(0)?),
        players: BySide::new(PlayerId(row.get(1)?), PlayerId(row.get(2)?)),
        outcome: serde_json::from_value(row.get_ref(3)?.as_str()?.into()).map_err(unreadable)?,
        fingerprint: row.get::<_, i64>(4)?.cast_unsigned(),
    })
}

fn number(digest: Digest) -> i64 {
    digest.0.cast_signed()
}

fn deflate(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = DeflateEncoder::new(Vec::new(), Compression::default());
    let deflated = encoder.write_all(bytes).and_then(|()| encoder.finish());
    deflated.expect("writing to memory cannot fail")
}

/// Reads a row's first column.
fn inflate(row: &Row) -> rusqlite::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut decoder = DeflateDecoder::new(row.get_ref(0)?.as_blob()?);
    decoder.read_to_end(&mut bytes).map_err(unreadable)?;
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_latest_records_are_kept() {
        let database = Connection::open_in_memory().unwrap();
        database.execute_batch(include_str!("schema.sql")).unwrap();
        database.pragma_update(None, "foreign_keys", false).unwrap();
        for game in 1..=9 {
            add_record(&database, GameId(game), &[0; 10], 30).unwrap();
        }
        let kept = "SELECT group_concat(game) FROM records";
        let kept: String = database.query_row(kept, [], |row| row.get(0)).unwrap();
        assert_eq!(kept, "7,8,9");
    }
}
