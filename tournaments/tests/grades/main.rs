//! Grades for tournaments whose results are chosen by the test.

mod expected;
mod gradebooks;
mod knockout;
mod luck;
mod marks;
mod paperwork;
#[path = "../../examples/luck/playing.rs"]
mod playing;
#[path = "../../examples/luck/simulation.rs"]
mod simulation;
mod worksheets;

use referee_protocols::{BySide, Cause, Outcome, Reply, Side, Verdict};
use referee_tournaments::digest::Digest;
use referee_tournaments::grades::Grades;
use referee_tournaments::journal::{Fixture, GameRecord};
use referee_tournaments::roster::{Engine, Roster};
use referee_tournaments::schedule::Tournament;

use playing::{on_the_board, verdict};

/// Each engine's id is its place in the list, from 71. Names that start with "staff" are baselines.
fn roster(names: &[&str]) -> Roster {
    let engine = |(name, id): (&&str, u32)| Engine {
        name: name.to_string(),
        submission: Some(Digest::of([name])),
        baseline: name.starts_with("staff"),
        ids: vec![id.to_string()],
        ..Engine::default()
    };
    Roster::new("Fall", names.iter().zip(71..).map(engine).collect())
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
        on_the_board(match place.first.cmp(&place.second) {
            std::cmp::Ordering::Less => Outcome::FirstWins,
            std::cmp::Ordering::Equal => Outcome::Draw,
            std::cmp::Ordering::Greater => Outcome::SecondWins,
        })
    }
}

/// Any result, but always the same for the same names on the same sides.
fn by_chance(names: BySide<&str>) -> Verdict {
    let results = [Outcome::FirstWins, Outcome::Draw, Outcome::SecondWins];
    on_the_board(results[Digest::of([names.first, names.second]).0 as usize % 3])
}

/// Engines whose names start with "idle" resign before they move, whatever `judge` says.
fn judged_by(judge: impl Fn(BySide<&str>) -> Verdict) -> impl Fn(&Fixture) -> GameRecord {
    move |fixture| {
        let names = fixture.names();
        let mut record = playing::record(fixture, judge(names), 0);
        if let Some(side) = Side::BOTH
            .into_iter()
            .find(|&side| names[side].starts_with("idle"))
        {
            record.verdict =
                verdict(Outcome::win_for(side.other()), Cause::Resigned { side }).into();
            let mut exchanges = record.exchanges.read()[..=side as usize].to_vec();
            exchanges[side as usize].answer = Reply::Loss.into();
            record.exchanges = exchanges.into();
        }
        record
    }
}

fn grade(roster: Roster, judge: impl Fn(BySide<&str>) -> Verdict) -> Result<Grades, String> {
    let history = playing::play(roster, judged_by(judge));
    Grades::of(&Tournament::of(&history), &[]).map_err(|error| error.to_string())
}

/// "ada 15, bob 7.5".
fn points(grades: &Grades) -> String {
    let students = grades.students.iter();
    let cells: Vec<String> = students
        .map(|grade| format!("{} {}", grade.name, grade.cell()))
        .collect();
    cells.join(", ")
}

/// Ada (71) has 15, Bob (72 and 75) 7.5 and Cy (73) 0. Dee (74) is excused.
fn small_class() -> Grades {
    let mut roster = roster(&["ada", "bob", "cy", "dee"]);
    roster.engines[1].ids.push("75".into());
    roster.engines[3].excused = true;
    grade(roster, strongest_first(&["ada", "bob", "cy"])).unwrap()
}
