//! The players of practice games.

use std::collections::HashMap;

use referee_tournaments::digest::Digest;
use rusqlite::params;

use super::{Durability, Result, Store, unreadable};
use crate::arena::student::{StudentId, UploadId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct PlayerId(pub(crate) i64);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Player {
    Upload(UploadId),
    /// An engine whose program the roster names.
    Listed {
        name: String,
        version: Digest,
    },
}

/// Whose a player is.
#[derive(Clone)]
pub(crate) struct Identity {
    /// None for a baseline.
    pub(crate) student: Option<StudentId>,
    /// The student's random alias, or the baseline's name.
    pub(crate) public_name: String,
    /// By its number. None for a program that the roster names.
    pub(crate) upload: Option<u32>,
}

impl Store {
    /// Adds the player if it is new. A baseline is no student's.
    pub(crate) fn player(&self, player: &Player, student: Option<StudentId>) -> Result<PlayerId> {
        let (upload, name, version) = match player {
            Player::Upload(upload) => (Some(upload.0), None, None),
            Player::Listed { name, version } => (None, Some(name), Some(version.to_string())),
        };
        let key = params![upload, name, version];
        self.write(Durability::Unsynced, |database| {
            let mut insert = database.prepare_cached(
                "INSERT OR IGNORE INTO players (upload, name, version, student) VALUES (?, ?, ?, ?)",
            )?;
            insert.execute(params![upload, name, version, student.map(|id| id.0)])?;
            let mut query = database.prepare_cached(
                "SELECT id FROM players WHERE upload = ?1 OR (name = ?2 AND version = ?3)",
            )?;
            Ok(PlayerId(query.query_row(key, |row| row.get(0))?))
        })
    }

    pub(crate) fn players(&self) -> Result<Vec<(PlayerId, Player)>> {
        self.read(|database| {
            let mut query =
                database.prepare_cached("SELECT id, upload, name, version FROM players")?;
            let players = query.query_map([], |row| {
                let player = match row.get(1)? {
                    Some(upload) => Player::Upload(UploadId(upload)),
                    None => Player::Listed {
                        name: row.get(2)?,
                        version: Digest::try_from(row.get::<_, String>(3)?).map_err(unreadable)?,
                    },
                };
                Ok((PlayerId(row.get(0)?), player))
            })?;
            Ok(players.collect::<rusqlite::Result<_>>()?)
        })
    }

    pub(in crate::arena) fn identity(&self, player: PlayerId) -> Result<Identity> {
        self.read(|database| {
            let mut query = database.prepare_cached(
                "SELECT players.student, coalesce(alias, players.name), number FROM players
                 LEFT JOIN students ON students.id = players.student
                 LEFT JOIN uploads ON uploads.id = upload WHERE players.id = ?",
            )?;
            Ok(query.query_row([player.0], |row| {
                Ok(Identity {
                    student: row.get::<_, Option<i64>>(0)?.map(StudentId),
                    public_name: row.get(1)?,
                    upload: row.get(2)?,
                })
            })?)
        })
    }

    /// Of those of the student's uploads that have been on the ladder.
    pub(in crate::arena) fn players_of(
        &self,
        student: StudentId,
    ) -> Result<HashMap<UploadId, PlayerId>> {
        self.read(|database| {
            let mut query = database.prepare_cached(
                "SELECT upload, id FROM players WHERE student = ? AND upload NOTNULL",
            )?;
            let players = query.query_map([student.0], |row| {
                Ok((UploadId(row.get(0)?), PlayerId(row.get(1)?)))
            })?;
            Ok(players.collect::<rusqlite::Result<_>>()?)
        })
    }
}
