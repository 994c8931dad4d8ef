//! Konane's move generator, against known counts of move sequences.

use referee_protocols::{Position, Rules};

fn sequences(position: &dyn Position, length: usize) -> u64 {
    let moves = position.legal_moves();
    if length == 1 {
        return moves.len() as u64;
    }
    let after = |played| {
        let mut next = position.duplicate();
        next.play(&played).unwrap();
        sequences(next.as_ref(), length - 1)
    };
    moves.into_iter().map(after).sum()
}

#[test]
fn the_counts_match_to_length_eight() {
    let rows: Vec<&str> = include_str!("konane_counts.txt").lines().skip(1).collect();
    assert_eq!(rows.len(), 8);
    for row in rows {
        let words: Vec<&str> = row.split(' ').collect();
        let mut rules = Rules::named("konane").unwrap();
        rules.set_board(words[0].parse().unwrap()).unwrap();
        rules.set_option("first_removal", words[1]).unwrap();
        let counts: Vec<String> = (1..=8)
            .map(|length| sequences(rules.start().unwrap().as_ref(), length).to_string())
            .collect();
        assert_eq!(counts, words[2..10], "{row}");
    }
}
