//! Knockouts: seeds, byes, level matches, and what happens when results change afterwards.

use std::collections::{BTreeSet, HashMap, HashSet};

use proptest::prelude::*;
use referee_protocols::{Outcome, Symmetry};
use referee_tournaments::formats::{Bracket, Decision};
use referee_tournaments::journal::Fixture;
use referee_tournaments::roster::{Format, Roster};
use referee_tournaments::schedule::Names;
use referee_tournaments::standings::Standings;

use crate::class::*;

fn bracket(class: &Class) -> Bracket {
    class.tournament().stages.pop().unwrap().bracket.unwrap()
}

fn seeds(bracket: &Bracket) -> HashMap<String, u32> {
    let lines = (bracket.rounds[0].matches.iter()).flat_map(|played| played.engines.clone());
    lines.flatten().map(|it| (it.name, it.seed)).collect()
}

/// "final: e000 e001" for each match that is no bye.
fn pairings(class: &Class) -> Vec<String> {
    let bracket = bracket(class);
    let pairings = bracket.matches().map(|(round, played)| {
        let [upper, lower] = (played.engines.each_ref())
            .map(|line| line.as_ref().map_or("?", |engine| engine.name.as_str()));
        format!("{}: {upper} {lower}", round.name)
    });
    pairings.collect()
}

/// A round robin, and then a knockout.
fn with_final(engines: usize, advance: Option<u32>) -> Roster {
    let mut roster = roster(engines, 0, &[Format::RoundRobin, KNOCKOUT]);
    roster.stages[1].advance = advance;
    roster
}

fn level_in_the_knockout(result: Outcome) -> impl Fn(&Fixture) -> Outcome {
    move |game| match game.stage {
        1 => by_name(game),
        _ => result,
    }
}

fn check_one_champion(engines: usize, seed: i64) {
    let class = Class::after(roster(engines, seed, &[KNOCKOUT]), by_chance);
    let (bracket, standings) = (bracket(&class), class.standings());
    let results = bracket
        .matches()
        .map(|(_, played)| played.result().unwrap());
    let losers: Vec<&str> = results.map(|[_, loser]| loser.name.as_str()).collect();
    let champion = bracket.champion.as_deref().unwrap();
    assert_eq!(losers.len(), engines - 1);
    let everyone: HashSet<&str> = losers.into_iter().chain([champion]).collect();
    assert_eq!(everyone.len(), engines);
    assert!(standings.complete && standings.progress.later == 0);
    assert_eq!(standings.entries[0].name, champion);
    for (index, entry) in standings.entries.iter().enumerate() {
        let shared = index.checked_ilog2().map_or(1, |round| (1 << round) + 1);
        assert_eq!(entry.rank, shared, "{index} of {engines}");
    }
}

/// With no upset, a round for n engines has just the top n seeds, and the best meets the worst.
fn check_top_seeds_meet_last(engines: usize) {
    let mut class = Class::new(roster(engines, 1, &[KNOCKOUT]));
    let seeds = seeds(&bracket(&class));
    class.run(
        |game| match seeds[&*game.names.first] < seeds[&*game.names.second] {
            true => Outcome::FirstWins,
            false => Outcome::SecondWins,
        },
    );
    assert_eq!(class.schedule().counted, 2 * (engines - 1));
    for round in bracket(&class).rounds {
        let lines = 2 * round.matches.len() as u32;
        let mut present = BTreeSet::new();
        for played in round.matches {
            let pair: Vec<u32> = played.engines.iter().flatten().map(|it| it.seed).collect();
            match pair[..] {
                [one, other] => assert_eq!(one + other, lines + 1),
                [bye] => assert!(bye <= lines - engines as u32),
                _ => panic!("an empty match among {engines}"),
            }
            present.extend(pair);
        }
        assert!(present.into_iter().eq(1..=lines.min(engines as u32)));
    }
}

#[test]
fn small_fields_and_those_near_a_power_of_two_have_one_champion() {
    for engines in (2..=18).chain([31, 32, 33, 128, 129, 200]) {
        check_one_champion(engines, 0);
        check_top_seeds_meet_last(engines);
    }
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn any_field_has_one_champion_and_its_top_seeds_meet_last(engines in 2..=200usize, seed: i64) {
        check_one_champion(engines, seed);
        check_top_seeds_meet_last(engines);
    }

    #[test]
    fn stopping_at_any_point_changes_nothing(
        engines in 2..=200usize,
        seed: i64,
        stops in prop::collection::vec(0..150usize, 1..6),
    ) {
        let formats = if engines < 60 { &[GROUPS, KNOCKOUT][..] } else { &[KNOCKOUT] };
        let roster = roster(engines, seed, formats);
        let whole = Class::after(roster.clone(), by_chance);
        let mut stopped = Class::new(roster);
        for most in stops {
            stopped.run_with(false, most, |game, rules| decided(game, rules, by_chance(game)));
        }
        stopped.run(by_chance);
        prop_assert_eq!(stopped.standings(), whole.standings());
        let fixtures = |class: &Class| -> Vec<Fixture> {
            class.tournament().games.into_iter().map(|game| (*game.fixture).clone()).collect()
        };
        prop_assert_eq!(fixtures(&stopped), fixtures(&whole));
        prop_assert_eq!(stopped.history.games().len(), whole.schedule().counted);
    }
}

#[test]
fn seeds_come_from_the_stage_before_and_a_rematch_has_new_ids() {
    let roster = with_final(9, Some(6));
    assert_eq!(roster.estimated_games(), 72 + 10);
    let class = Class::after(roster, by_name);
    let expected = [
        "quarter-final: e003 e004",
        "quarter-final: e002 e005",
        "semi-final: e000 e003",
        "semi-final: e001 e002",
        "final: e000 e001",
    ];
    assert_eq!(pairings(&class), expected);
    let tournament = class.tournament();
    let ids: HashSet<&str> = tournament.games.iter().map(|it| &*it.fixture.id).collect();
    assert_eq!((ids.len(), class.history.games().len()), (82, 82));
    let last = tournament.games.last().unwrap();
    assert_eq!(tournament.describe_stage(last), "stage 2, final");
    let in_order = (1..=9).map(|rank| (rank, format!("e{:03}", rank - 1)));
    assert_eq!(class.ranks(), in_order.collect::<Vec<_>>());
}

#[test]
fn advance_may_admit_everyone_or_one() {
    let everyone = Class::after(with_final(3, Some(64)), by_name);
    let expected = ["semi-final: e001 e002", "final: e000 e001"];
    assert_eq!(pairings(&everyone), expected);
    let one = Class::after(with_final(3, Some(1)), by_name);
    assert_eq!(bracket(&one).champion.as_deref(), Some("e000"));
    assert!(one.standings().complete && one.standings().to_table().contains("no match"));
}

#[test]
fn a_match_waits_only_for_the_two_before_it() {
    let mut roster = with_final(8, None);
    engine_mut(&mut roster, "e007").manual = true;
    let mut class = Class::after(roster, by_name);
    for game in class.schedule().waiting {
        class.rule(game.clone(), by_name(&game), "by hand");
    }
    class.run(by_name);
    let expected = [
        "semi-final: ? e003",
        "semi-final: e001 e002",
        "final: ? e001",
    ];
    assert_eq!(pairings(&class)[4..], expected);
    let schedule = class.schedule();
    assert_eq!((schedule.waiting.len(), schedule.later_games), (2, 4));
}

#[test]
fn a_level_match_is_varied_up_to_the_limit_and_then_the_higher_seed_goes_on() {
    for takes_openings in [false, true] {
        let mut roster = with_final(2, None);
        roster.engines[0].openings = true;
        roster.engines[1].openings = takes_openings;
        let class = Class::after(roster, level_in_the_knockout(Outcome::FirstWins));
        let tournament = class.tournament();
        let games: Vec<&Fixture> = tournament.games[2..]
            .iter()
            .map(|it| &*it.fixture)
            .collect();
        assert_eq!(games.len(), 10);
        assert!(games[0].symmetry == Symmetry::None && games[0].opening.is_empty());
        for (index, pair) in games.chunks(2).enumerate().skip(1) {
            assert!(pair[0].symmetry == pair[1].symmetry && pair[0].opening == pair[1].opening);
            assert!((games[..2 * index].iter()).all(|game| game.symmetry != pair[0].symmetry));
            assert_eq!(pair[0].opening.is_empty(), !takes_openings);
        }
        let standings = class.standings();
        let note = "the higher seed went on: e000 over e001 in the final.";
        assert!(standings.notes().any(|it| it.ends_with(note)));
        assert!(standings.to_table().contains("e000, as the higher seed"));
        assert!(standings.to_summary().contains("went on by seed: e000"));
        assert!(standings.to_json().contains(r#""decided_by": "seed""#));
        assert!(standings.to_csv().contains(",2,champion,1,"));
    }
}

#[test]
fn a_tie_break_ends_after_the_first_pair_that_is_not_level() {
    let class = Class::after(with_final(2, None), |game| {
        match (game.stage, game.number) {
            (1, _) => by_name(game),
            (_, 5) => Outcome::SecondWins,
            (_, 6) => Outcome::BothLose,
            _ => Outcome::Draw,
        }
    });
    let last = &bracket(&class).rounds[0].matches[0];
    assert_eq!((last.games, last.decided_by), (6, Some(Decision::TieBreak)));
    assert_eq!(class.ranks()[0], (1, "e001".to_owned()));
}

#[test]
fn two_engines_that_only_fail_play_no_tie_break() {
    let class = Class::after(
        with_final(2, None),
        level_in_the_knockout(Outcome::BothLose),
    );
    let last = &bracket(&class).rounds[0].matches[0];
    assert_eq!((last.games, last.decided_by), (2, Some(Decision::Seed)));
}

#[test]
fn a_ruling_sends_the_new_winner_on_and_taking_it_back_replays_nothing() {
    let mut class = Class::after(with_final(4, None), by_name);
    let before = class.ranks();
    let games = class
        .tournament()
        .games
        .into_iter()
        .map(|it| (*it.fixture).clone());
    let semi: Vec<Fixture> = games
        .filter(|it| it.stage == 2 && is_in("e003", it))
        .collect();
    class.rule(semi[0].clone(), Outcome::SecondWins, "appeal");
    class.rule(semi[1].clone(), Outcome::FirstWins, "appeal");
    assert!(!class.standings().complete);
    assert_eq!(class.run(by_name).len(), 2);
    assert_eq!(pairings(&class)[2], "final: e003 e001");

    for game in semi {
        class.rule(game.clone(), by_name(&game), "mistaken");
    }
    assert_eq!((class.run(by_name), class.ranks()), (Vec::new(), before));
}

#[test]
fn a_resubmission_replays_only_its_own_games_and_keeps_its_seed() {
    let mut class = Class::after(with_final(8, None), by_name);
    let before = pairings(&class);
    class.edit(|roster| resubmit(roster, "e003"));
    let played = class.run(by_name);
    assert!(played.len() == 14 + 4 && played.iter().all(|game| is_in("e003", game)));
    assert_eq!(pairings(&class), before);
}

#[test]
fn after_a_withdrawal_the_first_opponent_goes_on() {
    let mut class = Class::after(with_final(4, None), by_name);
    class.edit(|roster| engine_mut(roster, "e000").missing = true);
    assert_eq!(class.run(by_name).len(), 2);
    let expected = ["semi-final: e001 e002", "final: e003 e001"];
    assert_eq!(pairings(&class), expected);
    assert_eq!(class.schedule().warnings, [""; 0]);
}

#[test]
fn a_late_entrant_is_the_last_seed_until_a_regrouping() {
    let mut class = Class::after(with_final(4, None), by_name);
    class.edit(|roster| roster.engines.push(engine("e001b")));
    class.run(by_name);
    let expected = ["quarter-final: e003 e001b", "semi-final: e000 e001b"];
    assert_eq!(pairings(&class)[..2], expected);
    assert!(class.schedule().warnings[0].contains("e001b from seed 5 to seed 3"));
    class.regroup(by_name);
    assert_eq!(seeds(&bracket(&class))["e001b"], 3);

    let mut first = Class::after(roster(6, 0, &[KNOCKOUT]), by_name);
    first.edit(|roster| roster.engines.push(engine("late")));
    assert_eq!(first.run(by_name).len(), 2);
    assert_eq!(first.schedule().warnings, [""; 0]);
}

#[test]
fn under_aliases_the_bracket_holds_no_name() {
    let class = Class::after(with_final(5, None), level_in_the_knockout(Outcome::Draw));
    let aliases = (0..5).map(|number| (format!("e{number:03}"), format!("alias {number}")));
    let standings = Standings::under(&class.tournament(), &Names::Aliases(aliases.collect()));
    let all = standings.to_json() + &standings.to_markdown();
    assert!(all.contains(r#""champion": "alias 0""#) && !all.contains("e00"));
}
