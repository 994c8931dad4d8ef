//! Grades for tournaments whose results are chosen by the test.

mod gradebooks;
mod marks;
mod worksheets;

use referee_protocols::{BySide, Cause, Outcome, Side, Tier, Verdict};
use referee_tournaments::grades::Grades;
use referee_tournaments::journal::{GameRecord, History, Record, Venue};
use referee_tournaments::roster::{Engine, Roster};
use referee_tournaments::schedule::{Schedule, Tournament};

/// Each engine's id is its place in the list, from 71. Names that start with "staff" are baselines.
fn roster(names: &[&str]) -> Roster {
    let engine = |(name, id): (&&str, u32)| Engine {
        name: name.to_string(),
        baseline: name.starts_with("staff"),
        ids: vec![id.to_string()],
        ..Engine::default()
    };
    Roster::new("Fall", names.iter().zip(71..).map(engine).collect())
}

fn verdict(result: Outcome, cause: Cause) -> Verdict {
    Verdict {
        result,
        reason: "test".into(),
        cause,
        turn: 1,
        revision: referee_protocols::Revision::CURRENT,
        remarks: Vec::new(),
    }
}

/// The engine that is listed first wins, and two that are not listed draw.
fn strongest_first(order: &[&str]) -> impl Fn(BySide<&str>) -> Verdict {
    move |names| {
        let place = names.map(|name| {
            order
                .iter()
                .position(|&listed| listed == name)
                .unwrap_or(usize::MAX)
        });
        let side = if place.first < place.second {
            Side::Second
        } else {
            Side::First
        };
        match place.first == place.second {
            true => verdict(Outcome::Draw, Cause::TurnLimit),
            false => verdict(Outcome::win_for(side.other()), Cause::Resigned { side }),
        }
    }
}

fn grade(roster: Roster, judge: impl Fn(BySide<&str>) -> Verdict) -> Result<Grades, String> {
    let mut history = History::default();
    history.add(Record::Roster(roster));
    loop {
        let schedule = Schedule::of(&history, false);
        schedule
            .line_ups
            .into_iter()
            .for_each(|line_up| history.add(Record::LineUp(line_up)));
        if schedule.playable.is_empty() {
            return Grades::of(&Tournament::of(&history));
        }
        for fixture in schedule.playable {
            history.add(Record::Game(GameRecord {
                verdict: judge(fixture.names.as_ref().map(String::as_str)),
                fixture,
                exchanges: Vec::new(),
                players: BySide::default(),
                venue: Venue {
                    host: String::new(),
                    cpu: String::new(),
                    confinement: Tier::Off,
                },
                finished_at: 0,
                rerun: None,
            }));
        }
    }
}

/// Ada (71) has 15, Bob (72 and 75) 7.5 and Cy (73) 0. Dee (74) is excused.
fn small_class() -> Grades {
    let mut roster = roster(&["ada", "bob", "cy", "dee"]);
    roster.engines[1].ids.push("75".into());
    roster.engines[3].excused = true;
    grade(roster, strongest_first(&["ada", "bob", "cy"])).unwrap()
}
