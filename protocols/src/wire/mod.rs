//! The words of the line protocol. Reading a line and judging it are separate steps.

pub(crate) mod client;
pub(crate) mod env;
pub(crate) mod near_miss;

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::Move;

/// The argument of `(move-xyzzz move)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    /// `nil`: you move first.
    Begin,
    /// Your opponent played this.
    After(Move),
}

/// The value of `(move-xyzzz move)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reply {
    Move {
        played: Move,
        claims_win: bool,
    },
    /// My opponent's move has won.
    Loss,
    /// My opponent's move was illegal.
    Forfeit,
}

/// Moves already played, which an engine that takes openings is told before its first question.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Opening(pub Vec<Move>);

impl Question {
    pub fn parse(line: &[u8]) -> Option<Question> {
        let mut tokens = Tokens(line);
        let question = match tokens.next()? {
            Token::Nil => Question::Begin,
            Token::Open => Question::After(tokens.closed_move()?),
            _ => return None,
        };
        tokens.next().is_none().then_some(question)
    }

    /// The same question with its move changed.
    pub fn map(self, change: impl FnOnce(Move) -> Move) -> Question {
        match self {
            Question::Begin => Question::Begin,
            Question::After(played) => Question::After(change(played)),
        }
    }
}

impl Reply {
    /// Reads one line, without its ending. A line that is no reply is chatter.
    pub fn parse(line: &[u8]) -> Option<Reply> {
        let mut tokens = Tokens(line);
        let reply = match tokens.next()? {
            Token::Open => {
                let (played, flag) = tokens.move_and_next()?;
                let claims_win = flag.is("win");
                let is_whole = (claims_win || flag == Token::Nil) && tokens.next()? == Token::Close;
                is_whole.then_some(Reply::Move { played, claims_win })?
            }
            word if word.is("loss") => Reply::Loss,
            word if word.is("forfeit") => Reply::Forfeit,
            _ => return None,
        };
        tokens.next().is_none().then_some(reply)
    }

    /// The same reply with its move changed.
    pub fn map(self, change: impl FnOnce(Move) -> Move) -> Reply {
        match self {
            Reply::Move { played, claims_win } => Reply::Move {
                played: change(played),
                claims_win,
            },
            word => word,
        }
    }
}

impl Opening {
    pub fn parse(line: &[u8]) -> Option<Opening> {
        let mut tokens = Tokens(line);
        if tokens.next()? != Token::Open || !tokens.next()?.is("opening") {
            return None;
        }
        let mut moves = Vec::new();
        loop {
            match tokens.next()? {
                Token::Open => moves.push(tokens.closed_move()?),
                Token::Close => return tokens.next().is_none().then_some(Opening(moves)),
                _ => return None,
            }
        }
    }
}

impl fmt::Display for Question {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Question::Begin => f.write_str("nil"),
            Question::After(played) => played.fmt(f),
        }
    }
}

impl fmt::Display for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Reply::Move { played, claims_win } => {
                f.write_str("(")?;
                played.write_coordinates(f)?;
                f.write_str(if *claims_win { " win)" } else { " nil)" })
            }
            Reply::Loss => f.write_str("loss"),
            Reply::Forfeit => f.write_str("forfeit"),
        }
    }
}

impl fmt::Display for Opening {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("(opening")?;
        self.0
            .iter()
            .try_for_each(|played| write!(f, " {played}"))?;
        f.write_str(")")
    }
}

/// In JSON a reply is its line.
impl Serialize for Reply {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Reply {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Reply, D::Error> {
        struct Line;
        impl de::Visitor<'_> for Line {
            type Value = Reply;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a reply such as \"(4 4 nil)\"")
            }

            fn visit_str<E: de::Error>(self, line: &str) -> Result<Reply, E> {
                Reply::parse(line.as_bytes())
                    .ok_or_else(|| E::invalid_value(de::Unexpected::Str(line), &self))
            }
        }
        deserializer.deserialize_str(Line)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Token<'a> {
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

    fn is(self, symbol: &str) -> bool {
        matches!(self, Token::Symbol(name) if name.eq_ignore_ascii_case(symbol.as_bytes()))
    }
}

/// The tokens in what is left of a line.
struct Tokens<'a>(&'a [u8]);

impl<'a> Tokens<'a> {
    /// Reads a move's coordinates and the token that follows them.
    fn move_and_next(&mut self) -> Option<(Move, Token<'a>)> {
        let mut coordinates = [0; 4];
        let mut count = 0;
        loop {
            match self.next()? {
                Token::Number(number) => *coordinates.get_mut(count)? = number,
                next => return Some((Move::from_coordinates(&coordinates[..count])?, next)),
            }
            count += 1;
        }
    }

    fn closed_move(&mut self) -> Option<Move> {
        let (played, next) = self.move_and_next()?;
        (next == Token::Close).then_some(played)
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
