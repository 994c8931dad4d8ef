//! What a roster says about the arena. None of it is journalled or hashed, so changing it changes
//! no result.

use std::collections::BTreeMap;
use std::time::Duration;

use jiff::ZonedDateTime;
use referee_protocols::Clocks;

use super::Engine;

#[derive(Clone, Debug, PartialEq)]
pub struct ArenaSettings {
    /// With the offset that it was written with.
    pub deadline: Option<ZonedDateTime>,
    /// The engines' own deadlines, by name.
    pub extensions: BTreeMap<String, ZonedDateTime>,
    /// For practice games. Uploads are checked under the tournament's own.
    pub clocks: Clocks,
    /// What every upload that passes plays first. Never empty in a roster that was read.
    pub baselines: Vec<Engine>,
    /// The most time to spend on the games of one upload's check.
    pub check_time: Duration,
    /// The address at which students reach the arena, with a `/` at its end.
    pub url: Option<String>,
    /// In bytes, as it is sent.
    pub upload_size: u64,
    /// The bytes that one student's uploads may take on disk.
    pub quota: u64,
    pub uploads_per_hour: u32,
}

impl ArenaSettings {
    /// The engine's own deadline, or else the class's.
    pub fn deadline_of(&self, name: &str) -> Option<&ZonedDateTime> {
        self.extensions.get(name).or(self.deadline.as_ref())
    }
}

impl Default for ArenaSettings {
    fn default() -> ArenaSettings {
        ArenaSettings {
            deadline: None,
            extensions: BTreeMap::new(),
            clocks: Clocks::default(),
            baselines: Vec::new(),
            check_time: Duration::from_secs(120),
            url: None,
            upload_size: 20 << 20,
            quota: 200 << 20,
            uploads_per_hour: 30,
        }
    }
}
