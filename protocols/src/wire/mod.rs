//! The words of the line protocol. Reading a line and judging it are separate steps.

pub(crate) mod client;
pub(crate) mod env;
pub(crate) mod near_miss;
mod tokens;

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::Move;
use tokens::{Token, Tokens};

/// Which lists count as moves. A line with any other is chatter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    /// Two or four numbers. The built-in games' engines may print anything else freely.
    Squares,
    /// Any [`Move`].
    Lists,
}

/// The argument of `(move-xyzzz move)`: what has been played since the engine last moved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Question {
    /// `nil`: you move first, or again.
    Begin,
    /// Your opponent played this.
    After(Move),
    /// Your opponent had extra turns.
    AfterSeveral(Vec<Move>),
}

/// The value of `(move-xyzzz move)`.
#[derive(Clone, Debug, PartialEq, Eq)]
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
    pub fn after(mut moves: Vec<Move>) -> Question {
        match moves.len() {
            0 => Question::Begin,
            1 => Question::After(moves.remove(0)),
            _ => Question::AfterSeveral(moves),
        }
    }

    pub fn moves(&self) -> &[Move] {
        match self {
            Question::Begin => &[],
            Question::After(played) => std::slice::from_ref(played),
            Question::AfterSeveral(moves) => moves,
        }
    }

    /// Reads a question in the built-in games' notation.
    pub fn parse(line: &[u8]) -> Option<Question> {
        Question::parse_in(Notation::Squares, line)
    }

    pub fn parse_in(notation: Notation, line: &[u8]) -> Option<Question> {
        let mut tokens = Tokens(line);
        let question = match tokens.next()? {
            Token::Nil => Question::Begin,
            Token::Open if notation == Notation::Lists && tokens.peek() == Some(Token::Open) => {
                Question::after(tokens.moves(notation)?)
            }
            Token::Open => Question::After(tokens.closed_move(notation)?),
            _ => return None,
        };
        tokens.next().is_none().then_some(question)
    }

    /// The same question with its moves changed.
    pub fn map(&self, change: impl FnMut(&Move) -> Move) -> Question {
        Question::after(self.moves().iter().map(change).collect())
    }
}

impl Reply {
    /// Reads one line in the built-in games' notation.
    pub fn parse(line: &[u8]) -> Option<Reply> {
        Reply::parse_in(Notation::Squares, line)
    }

    /// Reads one line, without its ending. A line that is no reply is chatter.
    pub fn parse_in(notation: Notation, line: &[u8]) -> Option<Reply> {
        let mut tokens = Tokens(line);
        let reply = match tokens.next()? {
            Token::Open => {
                let played = tokens
                    .parts_until(notation, |rest| rest.clone().nth(1) == Some(Token::Close))?;
                let flag = tokens.next()?;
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
    pub fn map(&self, change: impl FnOnce(&Move) -> Move) -> Reply {
        match self {
            Reply::Move { played, claims_win } => Reply::Move {
                played: change(played),
                claims_win: *claims_win,
            },
            word => word.clone(),
        }
    }
}

impl Opening {
    /// Reads an opening in the built-in games' notation.
    pub fn parse(line: &[u8]) -> Option<Opening> {
        let mut tokens = Tokens(line);
        if tokens.next()? != Token::Open || !tokens.next()?.is("opening") {
            return None;
        }
        let moves = tokens.moves(Notation::Squares)?;
        tokens.next().is_none().then_some(Opening(moves))
    }
}

impl fmt::Display for Question {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Question::Begin => f.write_str("nil"),
            Question::After(played) => played.fmt(f),
            Question::AfterSeveral(moves) => {
                let moves: Vec<String> = moves.iter().map(Move::to_string).collect();
                write!(f, "({})", moves.join(" "))
            }
        }
    }
}

impl fmt::Display for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Reply::Move { played, claims_win } => {
                f.write_str("(")?;
                played.write_parts(f)?;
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
                Reply::parse_in(Notation::Lists, line.as_bytes())
                    .ok_or_else(|| E::invalid_value(de::Unexpected::Str(line), &self))
            }
        }
        deserializer.deserialize_str(Line)
    }
}
