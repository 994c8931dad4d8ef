//! Reading what a person types at their turn.

use referee_protocols::{Move, Notation, Part, Question};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Typed {
    /// Legal or not.
    Move(Move),
    Undo,
    Hint,
    Moves,
    Rules,
    Resign,
    Quit,
}

impl Typed {
    /// A move must have the form of a legal one, so that a typing mistake is asked for again rather
    /// than forfeited.
    pub(super) fn parse(line: &str, notation: Notation, legal: &[Move]) -> Option<Typed> {
        let text = line.trim().to_lowercase();
        let played = match notation {
            Notation::Squares => Move::from_coordinates(
                &coordinates(&text, 2 * legal.first()?.squares().count()).unwrap_or_default(),
            ),
            Notation::Lists => list(&text, legal),
        };
        Some(match (played, text.as_str()) {
            (Some(played), _) => Typed::Move(played),
            (_, "undo") => Typed::Undo,
            (_, "hint") => Typed::Hint,
            (_, "moves") => Typed::Moves,
            (_, "rules" | "help" | "?") => Typed::Rules,
            (_, "resign") => Typed::Resign,
            (_, "quit" | "exit") => Typed::Quit,
            _ => return None,
        })
    }
}

/// A game file's move: a legal one, or numbers as many as some legal move has.
fn list(text: &str, legal: &[Move]) -> Option<Move> {
    let line = format!("({})", text.replace(['(', ')', ','], " "));
    let question = Question::parse_in(Notation::Lists, line.as_bytes())?;
    let played = question.moves().first()?;
    let numbers = |played: &Move| {
        let is_number = |part| matches!(part, Part::Number(_));
        played
            .parts()
            .all(is_number)
            .then(|| played.parts().count())
    };
    let is_like = |other: &Move| {
        other == played || numbers(played).is_some_and(|count| numbers(other) == Some(count))
    };
    legal.iter().any(is_like).then(|| played.clone())
}

/// `4 5`, `4,5` and `(4 5)`, or with each square's digits run together: `45`, `12 32` and `1232`.
fn coordinates(text: &str, wanted: usize) -> Option<Vec<i32>> {
    let is_separator = |c: char| c.is_whitespace() || "(),".contains(c);
    let words: Vec<&str> = text
        .split(is_separator)
        .filter(|word| !word.is_empty())
        .collect();
    let numbers: Option<Vec<i32>> = if words.len() == wanted {
        words
            .iter()
            .map(|word| word.parse::<i16>().ok().map(i32::from))
            .collect()
    } else if words.iter().all(|word| word.len() % 2 == 0) {
        words
            .concat()
            .chars()
            .map(|digit| Some(digit.to_digit(10)? as i32))
            .collect()
    } else {
        None
    };
    numbers.filter(|numbers| numbers.len() == wanted)
}

pub(super) fn yes_or_no(line: &str) -> Option<bool> {
    match line.trim().to_lowercase().as_str() {
        "y" | "yes" => Some(true),
        "n" | "no" => Some(false),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(coordinates: &[i32]) -> Move {
        Move::from_coordinates(coordinates).unwrap()
    }

    fn typed_in_place_of(text: &str, legal: &[i32]) -> Option<Typed> {
        Typed::parse(text, Notation::Squares, &[written(legal)])
    }

    #[test]
    fn a_game_file_takes_its_own_words_and_asks_again_after_any_other() {
        let legal: Vec<Move> = serde_json::from_str(r#"[[3, 4], ["pass"], ["undo"]]"#).unwrap();
        let typed = |text| Typed::parse(text, Notation::Lists, &legal);
        assert_eq!(typed("(3, 4)"), Some(Typed::Move(legal[0].clone())));
        assert_eq!(typed("PASS"), Some(Typed::Move(legal[1].clone())));
        assert_eq!(typed("undo"), Some(Typed::Move(legal[2].clone())));
        assert_eq!(typed("9 9"), Some(Typed::Move(written(&[9, 9]))));
        assert_eq!(typed("hint"), Some(Typed::Hint));
        for slip in ["pas", "3", "3 4 5", ""] {
            assert_eq!(typed(slip), None, "{slip}");
        }
    }

    #[test]
    fn a_square_may_be_written_in_four_ways() {
        for text in ["4 5", "4,5", "(4 5)", "45", " ( 4 , 5 ) ", "(45)"] {
            assert_eq!(
                typed_in_place_of(text, &[1, 1]),
                Some(Typed::Move(written(&[4, 5]))),
                "{text}"
            );
        }
        assert_eq!(
            typed_in_place_of("12 10", &[1, 1]),
            Some(Typed::Move(written(&[12, 10])))
        );
    }

    #[test]
    fn so_may_a_jump() {
        for text in [
            "1 2 3 2",
            "1,2,3,2",
            "(1 2 3 2)",
            "(1 2) (3 2)",
            "1232",
            "12 32",
        ] {
            assert_eq!(
                typed_in_place_of(text, &[1, 1, 1, 3]),
                Some(Typed::Move(written(&[1, 2, 3, 2]))),
                "{text}"
            );
        }
    }

    #[test]
    fn a_slip_is_no_move() {
        for text in [
            "",
            "4",
            "456",
            "4 5 6",
            "1011",
            "1 2 3 2",
            "d4",
            "4 five",
            "4.5",
            "é",
            "99999999999 1",
        ] {
            assert_eq!(typed_in_place_of(text, &[1, 1]), None, "{text}");
        }
        assert_eq!(typed_in_place_of("4 5", &[1, 1, 1, 3]), None);
    }
}
