//! What counts after a roster has changed, and what `run` is told to say.

use referee_protocols::{Outcome, Rules, Side};
use referee_tournaments::journal::{Fixture, GameRecord, Record, Rerun};
use referee_tournaments::roster::{Format, Roster, Source, Stage};
use referee_tournaments::schedule::Schedule;
use referee_tournaments::schedule::changes::{Refusal, review, review_line_ups};

use crate::class::*;

fn played(engines: usize) -> Class {
    Class::after(roster(engines, 0, &[Format::RoundRobin]), by_name)
}

fn reviewed(class: &Class, edit: impl FnOnce(&mut Roster)) -> Result<Vec<String>, Refusal> {
    review(&class.history, &class.edited(edit))
}

#[test]
fn one_resubmission_replays_exactly_its_own_games() {
    for engines in [2, 3, 10, 31] {
        let mut class = played(engines);
        class.edit(|roster| resubmit(roster, "e001"));
        let replayed = class.run(by_name);
        assert_eq!(replayed.len(), 2 * (engines - 1));
        assert!(replayed.iter().all(|fixture| is_in("e001", fixture)));
        assert_eq!(class.standings().progress.counted, engines * (engines - 1));
    }
}

#[test]
fn each_change_is_told_with_its_effect() {
    let told = reviewed(&played(5), |roster| {
        resubmit(roster, "e000");
        engine_mut(roster, "e001").recipe.command = Some(vec!["./other".to_owned()]);
        engine_mut(roster, "e002").excused = true;
        engine_mut(roster, "e003").name = "new".to_owned();
        roster.scoring.win = 3.0;
        roster.stages.push(Stage::default());
    });
    let expected = [
        "e000 has changed its files: 6 games to play, 8 old results set aside",
        "e001 is run differently: 6 games to play, 8 old results set aside",
        "e002 is excused: 8 old results set aside",
        "e003 is no longer in the roster: 8 old results set aside",
        "new has entered: 6 games to play",
        "stage 2 is new",
        "the scoring has changed, so points are counted again",
    ];
    assert_eq!(told.unwrap(), expected);
}

#[test]
fn a_moved_file_or_new_scoring_replays_nothing() {
    let mut class = played(3);
    let moved =
        |roster: &mut Roster| engine_mut(roster, "e000").source = Source::Path("elsewhere".into());
    assert_eq!(reviewed(&class, moved), Ok(vec![]));
    class.edit(moved);
    class.edit(|roster| roster.scoring.win = 3.0);
    assert_eq!(
        (
            class.run(by_name),
            class.standings().entries[0].tally.points
        ),
        (vec![], 12.0)
    );
}

#[test]
fn an_old_submission_brings_back_its_games_and_rulings() {
    let mut class = played(3);
    let (original, game) = (
        class.history.roster().clone(),
        (*class.tournament().games[0].fixture).clone(),
    );
    class.rule(game.clone(), Outcome::Draw, "appeal");
    class.edit(|roster| resubmit(roster, "e000"));
    class.run(by_name);
    assert_eq!(
        class.tournament().games[0].result(),
        Some(Outcome::FirstWins)
    );
    assert_eq!(
        class.history.engine("e000", game.versions.first),
        original.engine("e000")
    );

    let told = review(&class.history, &original).unwrap();
    assert_eq!(
        told,
        ["e000 has changed its files: 4 old results set aside, 4 earlier results restored"]
    );
    class.add(Record::Roster(original));
    assert_eq!(
        (class.run(by_name), class.tournament().games[0].result()),
        (vec![], Some(Outcome::Draw))
    );
}

#[test]
fn changed_rules_limits_and_seed_are_refused_with_the_difference() {
    let edit = |roster: &mut Roster| {
        roster.seed = 9;
        roster.settings.clocks.move_ms = Some(500);
        roster
            .settings
            .rules
            .set_option("exact_five", "true")
            .unwrap();
        roster.settings.rules.depth = Some(4);
        roster.stages[0].symmetries = true;
    };
    let refusal = reviewed(&played(3), edit).unwrap_err();
    let expected = [
        "`symmetries` in stage 1 was false, and is now true",
        "limits.move was 30 s, and is now 500 ms",
        "rules.depth was not set, and is now 4",
        "rules.exact_five was false, and is now true",
        "seed was 0, and is now 9",
    ];
    assert_eq!(refusal.0, expected);
    assert!(refusal.to_string().contains("--out"));
    assert_eq!(
        reviewed(&Class::new(named(&["ada", "bob"])), edit),
        Ok(vec![])
    );

    let konane = reviewed(&played(3), |roster| {
        roster.settings.rules = Rules::named("konane").unwrap()
    });
    assert_eq!(
        konane.unwrap_err().0,
        ["game was five-in-a-row, and is now konane"]
    );
    assert!(reviewed(&played(3), |roster| roster.settings.limits.memory += 1).is_err());
}

#[test]
fn the_first_record_counts_until_a_ruling_or_a_rerun() {
    let mut class = played(2);
    let first = class.tournament().games[0].record.unwrap().clone();
    let again = decided(
        &first.fixture,
        &class.history.roster().settings,
        Outcome::SecondWins,
    );
    let result = |class: &Class| class.tournament().games[0].result().unwrap();

    class.add(Record::Game(again.clone()));
    assert_eq!(result(&class), Outcome::FirstWins);
    class.rule(first.fixture.clone(), Outcome::Draw, "appeal");
    assert_eq!(
        (result(&class), class.tournament().games[0].overruled()),
        (Outcome::Draw, Some(&*first.verdict))
    );
    class.add(Record::Game(GameRecord {
        rerun: Some(Box::new(Rerun {
            number: 1,
            why: "disputed".to_owned(),
        })),
        ..again
    }));
    assert_eq!(
        (
            result(&class),
            class.history.next_rerun(first.fixture.key())
        ),
        (Outcome::SecondWins, 2)
    );
    assert_eq!(
        class.standings().rulings[0].explanation,
        "The instructor had it played again: disputed."
    );
    assert_eq!(class.standings().progress.counted, 2);
}

#[test]
fn regrouping_names_the_rulings_that_it_sets_aside() {
    let mut class = Class::after(roster(16, 2, &[GROUPS, Format::Divisions]), by_name);
    let games = class.tournament().games;
    let fixtures: Vec<_> = games
        .into_iter()
        .map(|game| (*game.fixture).clone())
        .collect();
    let of_last = |stage| {
        let is_wanted = move |game: &&Fixture| game.stage == stage && is_in("e015", game);
        fixtures.iter().filter(is_wanted).cloned()
    };
    let later = of_last(2).next().unwrap();
    class.rule(later.clone(), Outcome::Draw, "appeal");
    let notes = |class: &Class| {
        review_line_ups(&class.history, &Schedule::of(&class.history, true).line_ups)
    };
    assert_eq!(notes(&class), [""; 0]);

    // The last engine now wins its group, and so belongs in another division.
    for game in of_last(1) {
        let side = if game.names.first == "e015" {
            Side::First
        } else {
            Side::Second
        };
        class.rule(game, Outcome::win_for(side), "appeal");
    }
    let [note] = &notes(&class)[..] else {
        panic!("{:?}", notes(&class))
    };
    assert!(note.starts_with(&format!("the ruling on game {} is set aside", later.id)));
}
