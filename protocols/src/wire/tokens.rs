//! Splitting a line of the protocol into brackets, numbers and symbols.

use crate::{Move, Notation, Part};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token<'a> {
    Open,
    Close,
    /// `nil` or `()`.
    Nil,
    Number(i32),
    /// A symbol's name, without its package.
    Symbol(&'a [u8]),
}

impl<'a> Token<'a> {
    const MAX_DIGITS: usize = 9;

    fn from_word(word: &'a [u8]) -> Token<'a> {
        let (sign, digits) = word
            .strip_prefix(b"-")
            .map_or((1, word), |digits| (-1, digits));
        if (1..=Self::MAX_DIGITS).contains(&digits.len()) && digits.iter().all(u8::is_ascii_digit) {
            return Token::Number(
                sign * digits
                    .iter()
                    .fold(0, |number, digit| number * 10 + i32::from(digit - b'0')),
            );
        }
        let name = match word.iter().position(|&byte| byte == b':') {
            Some(colon) => word[colon + 1..]
                .strip_prefix(b":")
                .unwrap_or(&word[colon + 1..]),
            None => word,
        };
        if name.eq_ignore_ascii_case(b"nil") {
            Token::Nil
        } else {
            Token::Symbol(name)
        }
    }

    pub(super) fn is(self, symbol: &str) -> bool {
        matches!(self, Token::Symbol(name) if name.eq_ignore_ascii_case(symbol.as_bytes()))
    }
}

/// The tokens in what is left of a line.
#[derive(Clone)]
pub(super) struct Tokens<'a>(pub(super) &'a [u8]);

impl<'a> Tokens<'a> {
    pub(super) fn peek(&self) -> Option<Token<'a>> {
        self.clone().next()
    }

    /// Reads a move's parts, until `is_end` holds of what is left.
    pub(super) fn parts_until(
        &mut self,
        notation: Notation,
        is_end: impl Fn(&Self) -> bool,
    ) -> Option<Move> {
        let mut parts = [const { Part::Number(0) }; Move::MAX_PARTS];
        let mut count = 0;
        while !is_end(self) {
            *parts.get_mut(count)? = match (self.next()?, notation) {
                (Token::Number(number), _) => Part::Number(number),
                (Token::Symbol(name), Notation::Lists) => Part::word(name)?,
                _ => return None,
            };
            count += 1;
        }
        Move::new(&parts[..count]).filter(|_| notation == Notation::Lists || matches!(count, 2 | 4))
    }

    /// Reads a move whose opening bracket has been read.
    pub(super) fn closed_move(&mut self, notation: Notation) -> Option<Move> {
        let played = self.parts_until(notation, |rest| rest.peek() == Some(Token::Close))?;
        self.next();
        Some(played)
    }

    /// Reads moves up to the closing bracket of their list.
    pub(super) fn moves(&mut self, notation: Notation) -> Option<Vec<Move>> {
        let mut moves = Vec::new();
        loop {
            match self.next()? {
                Token::Open => moves.push(self.closed_move(notation)?),
                Token::Close => return Some(moves),
                _ => return None,
            }
        }
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        let text = self.0.trim_ascii_start();
        let (token, rest) = match text {
            [] => return None,
            [b'(', rest @ ..] => match rest.trim_ascii_start() {
                [b')', rest @ ..] => (Token::Nil, rest),
                _ => (Token::Open, rest),
            },
            [b')', rest @ ..] => (Token::Close, rest),
            _ => {
                let ends_word = |byte: &u8| byte.is_ascii_whitespace() || b"()".contains(byte);
                let (word, rest) =
                    text.split_at(text.iter().position(ends_word).unwrap_or(text.len()));
                (Token::from_word(word), rest)
            }
        };
        self.0 = rest;
        Some(token)
    }
}
