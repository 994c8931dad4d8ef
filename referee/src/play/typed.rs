//! Reading what a person types at their turn.

use referee_protocols::Move;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Typed {
    /// Legal or not.
    Move(Move),
    Undo,
    Hint,
    Rules,
    Resign,
    Quit,
}

impl Typed {
    /// A move must have as many coordinates as `example`, so that a typing mistake is asked for
    /// again rather than forfeited.
    pub(super) fn parse(line: &str, example: &Move) -> Option<Typed> {
        Some(match line.trim().to_lowercase().as_str() {
            "undo" => Typed::Undo,
            "hint" => Typed::Hint,
            "rules" | "help" | "?" => Typed::Rules,
            "resign" => Typed::Resign,
            "quit" | "exit" => Typed::Quit,
            text => Typed::Move(Move::from_coordinates(&coordinates(
                text,
                2 * example.squares().count(),
            )?)?),
        })
    }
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

    #[test]
    fn a_square_may_be_written_in_four_ways() {
        for text in ["4 5", "4,5", "(4 5)", "45", " ( 4 , 5 ) ", "(45)"] {
            assert_eq!(
                Typed::parse(text, &written(&[1, 1])),
                Some(Typed::Move(written(&[4, 5]))),
                "{text}"
            );
        }
        assert_eq!(
            Typed::parse("12 10", &written(&[1, 1])),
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
                Typed::parse(text, &written(&[1, 1, 1, 3])),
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
            assert_eq!(Typed::parse(text, &written(&[1, 1])), None, "{text}");
        }
        assert_eq!(Typed::parse("4 5", &written(&[1, 1, 1, 3])), None);
    }
}
