//! Drawing a given number of opponents for each engine, while keeping the pairs drawn earlier.
//!
//! Pass k gives one more opponent to every engine that has fewer than k. The first two passes form
//! a ring, which connects everyone, and each later one is a random matching.

use std::collections::VecDeque;

use crate::formats::line_up::Draw;

/// An engine's position in the random order of a pass, given the pass and the engine.
type Order<'a> = &'a dyn Fn(usize, usize) -> u64;

/// Gives each engine that is `present` at least `opponents`, or else everyone. A pair with an
/// engine that has withdrawn is kept and counted, so that a withdrawal gives nobody else new games.
pub(super) fn update(earlier: Draw, opponents: u32, present: &[bool], order: Order) -> Draw {
    let wanted = opponents as usize;
    let kept = if opponents < earlier.opponents {
        earliest(&earlier.pairs, wanted, present.len())
    } else {
        earlier.pairs
    };
    let mut graph = Graph::new(present, kept, wanted, order);
    for pass in 1..=wanted.min(present.len()) {
        graph.add_pass(pass);
    }
    graph.connect();
    Draw {
        opponents,
        pairs: graph.pairs,
    }
}

/// The pairs drawn first that give everyone `wanted` opponents.
fn earliest(pairs: &[[usize; 2]], wanted: usize, engines: usize) -> Vec<[usize; 2]> {
    let mut degree = vec![0; engines];
    let (mut kept, mut rest) = (Vec::new(), pairs.to_vec());
    // Pairs that both engines need come before pairs that give one of them an extra opponent.
    for min_in_need in [2, 1] {
        rest.retain(|&pair| {
            let in_need = pair.iter().filter(|&&end| degree[end] < wanted).count();
            if in_need >= min_in_need {
                pair.iter().for_each(|&end| degree[end] += 1);
                kept.push(pair);
            }
            in_need < min_in_need
        });
    }
    kept
}

struct Graph<'a> {
    /// The engines that are present.
    engines: Vec<usize>,
    wanted: usize,
    order: Order<'a>,
    pairs: Vec<[usize; 2]>,
    /// This many of `pairs` were drawn earlier, and must stay.
    fixed: usize,
    /// Whether each engine is in one of those.
    was_drawn: Vec<bool>,
    /// Each engine's opponents, sorted.
    opponents: Vec<Vec<usize>>,
}

impl<'a> Graph<'a> {
    fn new(present: &[bool], kept: Vec<[usize; 2]>, wanted: usize, order: Order<'a>) -> Graph<'a> {
        let mut graph = Graph {
            engines: (0..present.len()).filter(|&index| present[index]).collect(),
            wanted,
            order,
            pairs: Vec::new(),
            fixed: kept.len(),
            was_drawn: Vec::new(),
            opponents: vec![Vec::new(); present.len()],
        };
        for [one, other] in kept {
            graph.add(one, other);
        }
        graph.was_drawn = graph.opponents.iter().map(|met| !met.is_empty()).collect();
        graph
    }

    fn add_pass(&mut self, pass: usize) {
        if !self.engines.iter().any(|&one| self.is_short(one, pass)) {
            return;
        }
        let everyone = self.shuffled(pass);
        self.pair_late_entrants(pass, &everyone);

        let mut waiting: VecDeque<usize> = (everyone.iter().copied())
            .filter(|&one| self.is_short(one, pass))
            .collect();
        let mut unpaired = VecDeque::new();
        while let Some(one) = waiting.pop_front() {
            let index = waiting.iter().position(|&other| self.can_meet(one, other));
            match index.and_then(|index| waiting.remove(index)) {
                Some(other) => self.add(one, other),
                None => unpaired.push_back(one),
            }
        }
        while let Some(one) = unpaired.pop_front() {
            if !self.is_short(one, pass) {
                continue;
            }
            if let Some(index) = (unpaired.iter())
                .position(|&other| self.is_short(other, pass) && self.swap_in(one, other))
            {
                unpaired.remove(index);
            } else if let Some(other) = self.least_busy(one, &everyone, |_| true) {
                self.add(one, other);
            }
        }
    }

    /// The second pass has the order of the first, shifted by one, which closes the ring.
    fn shuffled(&self, pass: usize) -> Vec<usize> {
        let mut engines = self.engines.clone();
        engines.sort_by_cached_key(|&engine| (self.order)(pass.max(2), engine));
        if pass == 2 {
            engines.rotate_left(1);
        }
        engines
    }

    /// Late entrants who met only each other could not be compared with the rest. So they meet
    /// earlier entrants, as long as that gives none of those more than one extra opponent.
    fn pair_late_entrants(&mut self, pass: usize, everyone: &[usize]) {
        if self.fixed == 0 {
            return;
        }
        for &late in everyone {
            if self.was_drawn[late] || self.degree(late) >= pass {
                continue;
            }
            let has_room = |other| self.was_drawn[other] && self.degree(other) <= self.wanted;
            if let Some(other) = self.least_busy(late, everyone, has_room) {
                self.add(late, other);
            }
        }
    }

    /// Gives an opponent each to two engines that have already met, by splitting the newest pair
    /// that suits. In a draw with no fixed pairs there always is one.
    fn swap_in(&mut self, one: usize, other: usize) -> bool {
        let suitable = (self.fixed..self.pairs.len()).rev().find_map(|index| {
            let [a, b] = self.pairs[index];
            let suits = |&[a, b]: &[usize; 2]| self.can_meet(one, a) && self.can_meet(other, b);
            Some((index, [[a, b], [b, a]].into_iter().find(suits)?))
        });
        let Some((index, [a, b])) = suitable else {
            return false;
        };
        self.pairs.remove(index);
        self.opponents[a].retain(|&met| met != b);
        self.opponents[b].retain(|&met| met != a);
        self.add(one, a);
        self.add(other, b);
        true
    }

    /// Joins the parts into which withdrawals may have split the field. With one opponent each the
    /// field cannot be connected, so then only an engine that is left alone gets a new one.
    fn connect(&mut self) {
        let mut parts = self.components();
        while parts.len() > 1 {
            parts.sort_by_key(Vec::len);
            if self.wanted < 2 && parts[0].len() > 1 {
                return;
            }
            let everyone = self.shuffled(0);
            let is_inside = |engine: usize| parts[0].contains(&engine);
            let inside = everyone.iter().copied().filter(|&engine| is_inside(engine));
            let pair = inside
                .min_by_key(|&engine| self.degree(engine))
                .and_then(|one| Some((one, self.least_busy(one, &everyone, |e| !is_inside(e))?)));
            let Some((one, other)) = pair else { return };
            self.add(one, other);
            parts = self.components();
        }
    }

    /// The connected components of the engines that are present.
    fn components(&self) -> Vec<Vec<usize>> {
        let mut is_left = vec![false; self.opponents.len()];
        self.engines.iter().for_each(|&one| is_left[one] = true);
        let mut parts = Vec::new();
        for &start in &self.engines {
            let (mut part, mut frontier) = (Vec::new(), vec![start]);
            while let Some(engine) = frontier.pop() {
                if std::mem::take(&mut is_left[engine]) {
                    part.push(engine);
                    frontier.extend(self.opponents[engine].iter().filter(|&&met| is_left[met]));
                }
            }
            parts.extend((!part.is_empty()).then_some(part));
        }
        parts
    }

    /// The first of the `candidates` with the fewest opponents that `one` can meet.
    fn least_busy(
        &self,
        one: usize,
        candidates: &[usize],
        is_allowed: impl Fn(usize) -> bool,
    ) -> Option<usize> {
        (candidates.iter().copied())
            .filter(|&other| is_allowed(other) && self.can_meet(one, other))
            .min_by_key(|&other| self.degree(other))
    }

    /// Whether an engine has fewer opponents than `pass`, and could have more.
    fn is_short(&self, one: usize, pass: usize) -> bool {
        self.degree(one) < pass && self.engines.iter().any(|&other| self.can_meet(one, other))
    }

    fn degree(&self, engine: usize) -> usize {
        self.opponents[engine].len()
    }

    fn can_meet(&self, one: usize, other: usize) -> bool {
        one != other && self.opponents[one].binary_search(&other).is_err()
    }

    fn add(&mut self, one: usize, other: usize) {
        self.pairs.push([one.min(other), one.max(other)]);
        for (engine, opponent) in [(one, other), (other, one)] {
            let met = &mut self.opponents[engine];
            met.insert(met.partition_point(|&earlier| earlier < opponent), opponent);
        }
    }
}
