//! Proving that a side cannot lose at five-in-a-row, because it can block every line for ever.
//!
//! A search of the game itself proves a draw only near the end. This one plays a simpler game: the
//! *attacker* wins by filling a line, and the *blocker* only blocks. If the blocker holds without
//! making threats of its own, it cannot lose the real game. A failure here proves nothing.
//!
//! Each proof comes with its *zone*: the squares that the blocker needs. It holds even if the
//! attacker is given all the others, so one proof answers every attack outside its zone.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::hash::BuildHasher;

use crate::search::{Deadline, OutOfTime};

/// A set of empty squares, numbered as the caller likes.
pub(crate) type Squares = u128;
/// A set of lines, by their places in a list.
type LineSet = u128;

/// The most lines, and the most squares in them.
pub(crate) const MAX_SIZE: usize = 128;
/// How many replies the blocker tries: to an attack, and for its first move.
const REPLIES: usize = 3;
const FIRST_MOVES: usize = 8;
const MAX_REMEMBERED: usize = 1 << 19;
/// A position here takes about as long as one of `master`'s nodes for every so many lines.
const LINES_PER_NODE: usize = 2;
/// What a full line weighs. Each square that it still lacks halves that.
const FULL_LINE: u32 = 32;

#[derive(Default)]
pub(crate) struct Blocker {
    /// By the hash of its lines, the zone of each position that holds.
    known: HashMap<u64, Option<Squares>>,
}

impl Blocker {
    /// A square from which the blocker holds. Each of `lines` is the squares that the attacker still
    /// needs for one win.
    pub(crate) fn first_move(&mut self, lines: &[Squares], deadline: &mut Deadline) -> Option<u32> {
        let (square, _) = self.reply(lines, FIRST_MOVES, deadline).ok()??;
        Some(square)
    }

    /// With the blocker to move: one of its best `tries` squares that holds, and the zone.
    fn reply(
        &mut self,
        lines: &[Squares],
        tries: usize,
        deadline: &mut Deadline,
    ) -> Result<Option<(u32, Squares)>, OutOfTime> {
        let forced = lines.iter().find(|line| line.is_power_of_two());
        let choices = heaviest_first(lines, forced.copied().unwrap_or(union(lines)));
        for square in choices.into_iter().take(tries) {
            let left = lines.iter().filter(|&line| line >> square & 1 == 0);
            if let Some(zone) = self.holds(left.copied().collect(), deadline)? {
                return Ok(Some((square, zone | 1 << square)));
            }
        }
        Ok(None)
    }

    /// With the attacker to move: the zone, if the blocker is seen to hold.
    fn holds(
        &mut self,
        mut lines: Vec<Squares>,
        deadline: &mut Deadline,
    ) -> Result<Option<Squares>, OutOfTime> {
        (0..=lines.len() / LINES_PER_NODE).try_for_each(|_| deadline.visit())?;
        if lines.iter().any(|line| line.is_power_of_two()) {
            return Ok(None);
        }
        drop_supersets(&mut lines);
        let mut zone = take_private_pairs(&mut lines);
        // The blocker answers in whichever part the attacker plays.
        while !lines.is_empty() {
            let part = take_connected(&mut lines);
            let key = self.known.hasher().hash_one(&part);
            let found = match self.known.get(&key) {
                Some(&known) => known,
                None => self.holds_connected(&part, deadline)?,
            };
            if self.known.len() < MAX_REMEMBERED {
                self.known.insert(key, found);
            }
            let Some(part_zone) = found else {
                return Ok(None);
            };
            zone |= part_zone;
        }
        Ok(Some(zone))
    }

    fn holds_connected(
        &mut self,
        lines: &[Squares],
        deadline: &mut Deadline,
    ) -> Result<Option<Squares>, OutOfTime> {
        if let Some(paired) = pairing(lines) {
            return Ok(Some(paired));
        }
        let mut unanswered = union(lines);
        // Erdős and Selfridge: lines that weigh less than half a full one can be blocked for ever.
        if lines.iter().map(|&line| weight(line)).sum::<u32>() < FULL_LINE / 2 {
            return Ok(Some(unanswered));
        }
        let mut zone = 0;
        for attack in heaviest_first(lines, unanswered) {
            if unanswered >> attack & 1 == 0 {
                continue;
            }
            let after: Vec<Squares> = lines.iter().map(|line| line & !(1 << attack)).collect();
            let Some((_, needed)) = self.reply(&after, REPLIES, deadline)? else {
                return Ok(None);
            };
            unanswered &= needed;
            zone |= needed;
        }
        Ok(Some(zone))
    }
}

fn members(mut set: u128) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let member = (set != 0).then_some(set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(member)
    })
}

fn union(lines: &[Squares]) -> Squares {
    lines.iter().fold(0, |all, line| all | line)
}

fn weight(line: Squares) -> u32 {
    FULL_LINE >> line.count_ones()
}

/// `squares`, in order of the weight of the lines through them.
fn heaviest_first(lines: &[Squares], squares: Squares) -> Vec<u32> {
    let mut weights = [0; MAX_SIZE];
    for &line in lines {
        let weight = weight(line);
        members(line).for_each(|square| weights[square] += weight);
    }
    let mut squares: Vec<u32> = members(squares).map(|square| square as u32).collect();
    squares.sort_by_key(|&square| Reverse(weights[square as usize]));
    squares
}

/// For each square, the lines through it.
fn lines_through(lines: &[Squares]) -> [LineSet; MAX_SIZE] {
    let mut through = [0; MAX_SIZE];
    for (place, &line) in lines.iter().enumerate() {
        members(line).for_each(|square| through[square] |= 1 << place);
    }
    through
}

/// Whatever blocks a line also blocks one that holds all its squares. This sorts the lines too.
fn drop_supersets(lines: &mut Vec<Squares>) {
    // As a number, a subset is no greater than its superset.
    lines.sort_unstable();
    let mut kept = 0;
    for place in 0..lines.len() {
        let line = lines[place];
        if lines[..kept].iter().all(|smaller| smaller & !line != 0) {
            lines[kept] = line;
            kept += 1;
        }
    }
    lines.truncate(kept);
}

/// Two squares that lie in just the same lines block them all at no cost: the blocker takes
/// whichever the attacker leaves. Removes those lines, and gives the squares.
fn take_private_pairs(lines: &mut Vec<Squares>) -> Squares {
    let through = lines_through(lines);
    let (mut open, mut paired) = (LineSet::MAX, 0);
    loop {
        let open_before = open;
        for (place, &line) in lines.iter().enumerate() {
            if open >> place & 1 == 0 {
                continue;
            }
            if let Some((a, b)) = pairs(line).find(|&(a, b)| (through[a] ^ through[b]) & open == 0)
            {
                open &= !through[a];
                paired |= 1 << a | 1 << b;
            }
        }
        if open == open_before {
            break;
        }
    }
    let mut places = 0..;
    lines.retain(|_| places.next().is_some_and(|place| open >> place & 1 != 0));
    paired
}

fn pairs(squares: Squares) -> impl Iterator<Item = (usize, usize)> {
    members(squares).flat_map(move |a| members(squares >> a >> 1).map(move |b| (a, a + b + 1)))
}

/// Removes the first line and all that are joined to it by shared squares, and gives them.
fn take_connected(lines: &mut Vec<Squares>) -> Vec<Squares> {
    let (mut reached, mut before) = (lines[0], 0);
    while reached != before {
        before = reached;
        for line in lines.iter() {
            if line & reached != 0 {
                reached |= line;
            }
        }
    }
    lines.extract_if(.., |line| *line & reached != 0).collect()
}

/// Looks for separate pairs of squares such that every line holds a whole pair, and gives their
/// squares. The blocker then answers each square with its partner.
fn pairing(lines: &[Squares]) -> Option<Squares> {
    /// What it costs to take a square from a line that has so many unpaired.
    const COST: [i32; 6] = [0, 0, 1000, 12, 5, 3];
    let through = lines_through(lines);
    let mut free: Vec<usize> = (lines.iter().map(|line| line.count_ones() as usize)).collect();
    let (mut open, mut paired) = (LineSet::MAX >> (MAX_SIZE - lines.len()), 0);
    while let Some(tightest) = members(open).min_by_key(|&place| free[place]) {
        let cost = |&(a, b): &(usize, usize)| {
            let harmed = members((through[a] ^ through[b]) & open);
            let blocked = members(through[a] & through[b] & open);
            harmed.map(|place| COST[free[place]]).sum::<i32>() - 6 * blocked.count() as i32
        };
        let (a, b) = pairs(lines[tightest] & !paired).min_by_key(cost)?;
        paired |= 1 << a | 1 << b;
        open &= !(through[a] & through[b]);
        members((through[a] | through[b]) & open).for_each(|place| free[place] -= 1);
    }
    Some(paired)
}

#[cfg(test)]
mod tests {
    use rand::seq::IteratorRandom;
    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    /// Tries every attack and every block.
    fn attacker_wins(lines: &[Squares], known: &mut HashMap<Vec<Squares>, bool>) -> bool {
        if let Some(&wins) = known.get(lines) {
            return wins;
        }
        let wins = members(union(lines)).any(|attack| {
            let after: Vec<Squares> = lines.iter().map(|line| line & !(1 << attack)).collect();
            after.contains(&0)
                || members(union(&after)).all(|block| {
                    let left = after.iter().filter(|&line| line >> block & 1 == 0);
                    attacker_wins(&left.copied().collect::<Vec<_>>(), known)
                })
        });
        known.insert(lines.to_vec(), wins);
        wins
    }

    #[test]
    fn a_proof_holds_even_if_the_attacker_is_given_every_square_outside_its_zone() {
        let mut random = ChaCha8Rng::seed_from_u64(0);
        let (mut searched, mut lost) = (0, 0);
        for _ in 0..1500 {
            let lines: Vec<Squares> = (0..random.random_range(3..12))
                .map(|_| {
                    let length = [2, 3, 3, 3, 4, 4, 5][random.random_range(0..7)];
                    let squares = (0..11).choose_multiple(&mut random, length);
                    squares.into_iter().map(|square| 1 << square).sum()
                })
                .collect();
            let found = Blocker::default().holds(lines.clone(), &mut Deadline::never());
            let Some(zone) = found.unwrap() else {
                lost += u32::from(attacker_wins(&lines, &mut HashMap::new()));
                continue;
            };
            let given: Vec<Squares> = lines.iter().map(|line| line & zone).collect();
            assert!(!given.contains(&0) && !attacker_wins(&given, &mut HashMap::new()));
            searched += u32::from(pairing(&lines).is_none());
        }
        assert!(searched > 100 && lost > 100, "{searched} and {lost}");
    }
}
