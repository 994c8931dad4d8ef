//! What the analysis calls proven agrees with a plain solver, and planted blunders are found.

use std::collections::HashMap;
use std::time::Duration;

use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use referee_engines::analysis::{Budget, PlayedGame, review, searcher};
use referee_protocols::analysis::{After, Analysis, Before, Choice, ForcedWin, Loss, Value};
use referee_protocols::{Move, Position, Rules, Side, Turn};

use crate::samples::{at, every_rules, random, rules};

const AMPLE: Budget = Budget::Nodes(400_000);

/// Minimax on the referee's own rules. It shares no code with the engines.
#[derive(Default)]
struct Solver(HashMap<(Vec<Option<Side>>, Side), Option<Side>>);

impl Solver {
    /// Who wins with best play.
    fn winner(&mut self, position: &dyn Position) -> Option<Side> {
        if let Some(ending) = position.ending() {
            return ending.winner;
        }
        let key = (position.picture().pieces, position.to_move());
        if let Some(&known) = self.0.get(&key) {
            return known;
        }
        let mut best = Some(key.1.other());
        for played in position.legal_moves() {
            match self.winner(after(position, &played).as_ref()) {
                None => best = None,
                Some(side) if side == key.1 => {
                    best = Some(side);
                    break;
                }
                Some(_) => {}
            }
        }
        self.0.insert(key, best);
        best
    }

    /// The moves after which `wanted` accepts the winner.
    fn moves(
        &mut self,
        position: &dyn Position,
        wanted: impl Fn(Option<Side>) -> bool,
    ) -> Vec<Move> {
        let mut moves = position.legal_moves();
        moves.retain(|played| wanted(self.winner(after(position, played).as_ref())));
        moves
    }
}

fn after(position: &dyn Position, played: &Move) -> Box<dyn Position> {
    let mut next = position.duplicate();
    next.play(played).unwrap();
    next
}

/// Whether `side` can win within so many of its own moves.
fn wins_within(position: &dyn Position, side: Side, moves: u32) -> bool {
    let wins_after =
        |played: &Move, moves| wins_within(after(position, played).as_ref(), side, moves);
    match position.ending() {
        Some(ending) => ending.winner == Some(side),
        None if moves == 0 => false,
        None if position.to_move() == side => {
            (position.legal_moves().iter()).any(|played| wins_after(played, moves - 1))
        }
        None => (position.legal_moves().iter()).all(|played| wins_after(played, moves)),
    }
}

/// A game that is being made up, with every position of it.
struct Game {
    rules: Rules,
    played: PlayedGame,
    positions: Vec<Box<dyn Position>>,
}

impl Game {
    fn new(rules: &Rules) -> Game {
        Game {
            rules: rules.clone(),
            played: PlayedGame {
                turns: Vec::new(),
                opening: 0,
                ended_on_the_board: true,
            },
            positions: vec![rules.start().unwrap()],
        }
    }

    /// A game that goes on after a random opening of so many moves.
    fn opened(rules: &Rules, moves: usize, random: &mut impl Rng) -> Game {
        loop {
            let mut game = Game::new(rules);
            while game.played.turns.len() < moves && game.play_quietly(random) {}
            game.played.opening = moves;
            if game.now().ending().is_none() {
                return game;
            }
        }
    }

    fn now(&self) -> &dyn Position {
        self.positions.last().unwrap().as_ref()
    }

    /// An illegal move gives the turn away.
    fn play(&mut self, played: &Move) {
        let (side, mut next) = (self.now().to_move(), self.now().duplicate());
        let is_legal = next.play(played).is_ok();
        if !is_legal {
            next.pass();
        }
        self.positions.push(next);
        self.played.turns.push(Turn {
            side,
            played: played.clone(),
            is_legal,
            time: Duration::ZERO,
        });
    }

    fn play_any(&mut self, random: &mut impl Rng) -> bool {
        let played = self.now().legal_moves().choose(random).cloned();
        played.inspect(|played| self.play(played)).is_some()
    }

    /// In five-in-a-row it avoids making a four, so that the game is still open late on.
    fn play_quietly(&mut self, random: &mut impl Rng) -> bool {
        let mut moves = self.now().legal_moves();
        moves.shuffle(random);
        let is_quiet = |played: &&Move| {
            let mut next = after(self.now(), played);
            next.pass();
            !wins_within(next.as_ref(), self.now().to_move(), 1)
        };
        let quiet = moves.iter().find(is_quiet).or(moves.first());
        quiet.inspect(|played| self.play(played)).is_some()
    }

    fn analyse(&self, budget: Budget) -> Analysis {
        let mut searcher = searcher(&self.rules, &self.played, budget).unwrap();
        review(&self.played, searcher.as_mut(), budget).unwrap()
    }
}

/// Holds every proven claim after the opening to the solver, and counts each kind.
struct Checker<'a> {
    game: &'a Game,
    solver: Solver,
    seen: &'a mut HashMap<&'static str, u32>,
}

impl Checker<'_> {
    fn check(&mut self, analysis: &Analysis) {
        let positions = &self.game.positions;
        assert_eq!(analysis.values.len(), positions.len());
        let values = analysis.values.iter().zip(positions);
        for (value, position) in values.skip(self.game.played.opening) {
            match value {
                Value::Win(side) => assert_eq!(self.solver.winner(position.as_ref()), Some(*side)),
                Value::Draw => assert_eq!(self.solver.winner(position.as_ref()), None),
                Value::Estimate(_) | Value::Unknown => {}
            }
        }
        match &analysis.loss {
            Some(Loss::At(point)) => {
                let (at, side) = (point.choice.number as usize, point.choice.side);
                let winner = self.after_better(&point.choice);
                match &point.before {
                    Before::Won(win) => self.check_win(at - 1, side, win, "won before"),
                    Before::NotLost => self.saw("not lost", winner != Some(side.other())),
                    Before::Estimated => self.saw("estimated", true),
                }
                if let After::Lost(win) = &point.after {
                    self.check_win(at, side.other(), win, "lost after");
                    self.check_lost_from(at, side);
                }
            }
            Some(Loss::FromTheStart(side)) => {
                self.check_lost_from(self.game.played.opening, *side);
                self.saw("from the start", true);
            }
            None => {}
        }
        for missed in &analysis.missed_wins {
            let (at, side) = (missed.choice.number as usize, missed.choice.side);
            assert_eq!(self.after_better(&missed.choice), Some(side));
            self.check_win(at - 1, side, &missed.win, "missed win");
            if missed.is_proven {
                assert_ne!(self.solver.winner(positions[at].as_ref()), Some(side));
            }
        }
    }

    fn saw(&mut self, kind: &'static str, is_true: bool) {
        assert!(is_true, "{kind}, in {:?}", self.game.played.turns);
        *self.seen.entry(kind).or_default() += 1;
    }

    fn after_better(&mut self, choice: &Choice) -> Option<Side> {
        let at = choice.number as usize - 1;
        let turn = &self.game.played.turns[at];
        assert_eq!((turn.side, &turn.played), (choice.side, &choice.played));
        assert!(at >= self.game.played.opening && choice.better != choice.played);
        let position = after(self.game.positions[at].as_ref(), &choice.better);
        self.solver.winner(position.as_ref())
    }

    fn check_lost_from(&mut self, at: usize, side: Side) {
        for position in &self.game.positions[at..] {
            assert_eq!(self.solver.winner(position.as_ref()), Some(side.other()));
        }
    }

    fn check_win(&mut self, at: usize, side: Side, win: &ForcedWin, kind: &'static str) {
        let mut position = self.game.positions[at].duplicate();
        let is_won = self.solver.winner(position.as_ref()) == Some(side);
        self.saw(kind, is_won);
        if let Some(moves @ ..=4) = win.within {
            let next = after(position.as_ref(), &win.line[0]);
            self.saw("counted", wins_within(next.as_ref(), side, moves - 1));
        }
        for played in &win.line {
            position.play(played).unwrap();
            assert_eq!(self.solver.winner(position.as_ref()), Some(side));
        }
        if position.ending().is_some() {
            self.saw("whole line", true);
        }
    }
}

/// Analyses random games with budgets from far too small to ample. One move in `illegal` is illegal.
fn check_random_games(
    rules: &Rules,
    opening: usize,
    games: u64,
    illegal: Option<u32>,
    kinds: &[&str],
) {
    let mut seen = HashMap::new();
    for seed in 0..games {
        let mut random = random(seed);
        let mut game = Game::opened(rules, opening, &mut random);
        while game.now().ending().is_none() {
            match illegal.is_some_and(|moves| random.random_ratio(1, moves)) {
                true => game.play(&at(0, 0)),
                false => _ = game.play_any(&mut random),
            }
        }
        let mut checker = Checker {
            game: &game,
            solver: Solver::default(),
            seen: &mut seen,
        };
        for budget in [Budget::Nodes(1), Budget::Nodes(3000), AMPLE] {
            checker.check(&game.analyse(budget));
        }
    }
    for kind in kinds
        .iter()
        .chain(&["lost after", "missed win", "counted", "whole line"])
    {
        assert!(seen.get(kind).is_some_and(|&n| n >= 5), "{kind}: {seen:?}");
    }
}

#[test]
fn proofs_in_konane_on_four_by_four_are_true() {
    for corners in ["classroom", "traditional"] {
        let rules = rules("konane", 4, &[("first_removal", corners)]);
        check_random_games(&rules, 0, 100, None, &["won before", "from the start"]);
    }
}

#[test]
fn proofs_in_konane_on_six_by_six_are_true() {
    check_random_games(&rules("konane", 6, &[]), 13, 40, None, &["won before"]);
}

#[test]
fn proofs_late_in_five_in_a_row_are_true_with_either_five_and_with_lost_turns() {
    for (exact_five, illegal) in [("false", None), ("true", None), ("true", Some(6))] {
        let rules = rules("five-in-a-row", 7, &[("exact_five", exact_five)]);
        check_random_games(&rules, 40, 60, illegal, &["won before", "not lost"]);
    }
}

/// Plays perfectly but for one losing move, and gives that move's number.
fn plant_blunder(game: &mut Game, random: &mut impl Rng) -> Option<u32> {
    let mut solver = Solver::default();
    let (loser, number) = (game.now().to_move(), game.played.turns.len() + 1);
    let winner = Some(loser.other());
    let blunders = solver.moves(game.now(), |after| after == winner);
    if solver.winner(game.now()) == winner {
        return None;
    }
    game.play(blunders.choose(random)?);
    while game.now().ending().is_none() {
        let moves = solver.moves(game.now(), |after| after == winner);
        game.play(moves.choose(random)?);
    }
    Some(number as u32)
}

#[test]
fn a_planted_blunder_is_found_at_least_95_times_in_100() {
    let boards = [
        (rules("konane", 4, &[]), 2),
        (rules("konane", 6, &[]), 14),
        (rules("five-in-a-row", 7, &[]), 40),
    ];
    for (rules, moves_before) in boards {
        let planted = (0..2000).filter_map(|seed| {
            let mut random = random(seed);
            let mut game = Game::opened(&rules, moves_before + seed as usize % 4, &mut random);
            // The analysis is not told that the earlier moves are above suspicion.
            game.played.opening = 0;
            let number = plant_blunder(&mut game, &mut random)?;
            let analysis = game.analyse(Budget::Nodes(100_000));
            Some(
                analysis
                    .turning_point()
                    .is_some_and(|point| point.choice.number == number),
            )
        });
        let found = planted.take(100).filter(|&is_found| is_found).count();
        assert!(found >= 95, "{found} in {}", rules.title());
    }
}

#[test]
fn an_open_three_left_alone_is_the_turning_point_on_every_board() {
    for board in 7..=20 {
        let mut game = Game::new(&rules("five-in-a-row", board, &[]));
        let top = i32::from(board);
        // The second player's own two keeps it in the game until it ignores the three.
        let moves = [
            (1, 3),
            (4, 4),
            (1, 4),
            (5, 4),
            (1, 5),
            (top, top),
            (1, 2),
            (1, 1),
            (1, 6),
        ];
        moves
            .iter()
            .for_each(|&(row, column)| game.play(&at(row, column)));
        let analysis = game.analyse(Budget::Nodes(50_000));
        let point = analysis.turning_point().unwrap();
        assert_eq!(point.choice.number, 6, "{board}");
        assert!([at(1, 2), at(1, 6)].contains(&point.choice.better));
        assert!(
            matches!(&point.after, After::Lost(win) if win.within == Some(2) && win.line.len() == 3)
        );
        // Nobody can prove so early that a game on a large board is not lost.
        assert!(board < 12 || !point.is_proven());
    }
}

#[test]
fn every_board_and_option_keeps_to_its_budget() {
    const NODES: u64 = 20_000;
    for rules in every_rules() {
        let (mut game, mut random) = (Game::new(&rules), random(1));
        while game.play_any(&mut random) {}
        let mut searcher = searcher(&rules, &game.played, Budget::Nodes(NODES)).unwrap();
        let analysis = review(&game.played, searcher.as_mut(), Budget::Nodes(NODES)).unwrap();
        assert!(searcher.nodes() < NODES * 5 / 4, "{}", rules.title());
        let is_lost = game.now().ending().unwrap().winner.is_some();
        assert_eq!(analysis.loss.is_some(), is_lost, "{}", rules.title());
    }
}
