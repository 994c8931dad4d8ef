//! A practice game, as one of its players may see it.

use referee_protocols::analysis::Analysis;
use referee_protocols::{BySide, Side};
use referee_tournaments::analysis::{Analyses, habits};
use referee_tournaments::journal::{Fixture, GameRecord};
use referee_tournaments::roster::Settings;
use referee_tournaments::schedule::GameView;

use crate::logs::Log;
use crate::replay::Replay;

pub struct PracticeGame<'a> {
    pub id: i64,
    pub record: GameRecord,
    pub settings: &'a Settings,
    /// Aliases, or the names of baselines.
    pub names: BySide<String>,
    /// The reader's.
    pub side: Side,
    /// The reader's. None for the roster's program.
    pub upload: Option<u32>,
    /// The reader's, while it is kept.
    pub log: Option<Vec<u8>>,
    pub analysis: Option<Analysis>,
}

/// The habits that the reader shows in these games, for the report's scripts.
pub fn habits_json(games: &[PracticeGame]) -> String {
    let mut analyses = Analyses::default();
    for game in games {
        if let Some(analysis) = &game.analysis {
            analyses.insert(Analyses::key(&game.record), analysis.clone());
        }
    }
    let views: Vec<GameView> = games.iter().map(PracticeGame::view).collect();
    let name = games.first().map_or("", |game| &game.names[game.side]);
    serde_json::to_string(&habits(&views, &analyses, name, "you"))
        .expect("habits hold nothing that JSON cannot")
}

impl PracticeGame<'_> {
    /// What the report's scripts draw a game from.
    pub fn to_json(&self) -> String {
        let place = match self.upload {
            Some(number) => format!("Practice with upload {number}"),
            None => "Practice".to_owned(),
        };
        let log = self.log.as_deref().map(Log::of);
        let game = self.view();
        let replay = Replay::of_practice(&game, self.side, place, log, self.analysis.as_ref());
        serde_json::to_string(&replay).expect("a game holds nothing that JSON cannot")
    }

    fn view(&self) -> GameView<'_> {
        GameView {
            fixture: Fixture {
                id: self.id.to_string().into(),
                names: self.names.as_ref().map(Into::into),
                ..self.record.fixture.clone()
            }
            .into(),
            group: None,
            round: None,
            is_by_hand: false,
            record: Some(&self.record),
            ruling: None,
            settings: self.settings,
        }
    }
}
