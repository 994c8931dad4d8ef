//! `protocol = "json"`: one object a line each way.

use referee_protocols::{Fault, Move, Notation, Quote, Reply};
use serde::Serialize;
use serde_json::{Map, Value};

use super::moves_only::{Format, Turn};
use super::{Heard, Style};

pub(super) struct Json;

#[derive(Serialize)]
struct Question<'a> {
    you: u8,
    moves: Vec<&'a Move>,
    legal: Vec<Move>,
    board: Vec<Vec<String>>,
    time_ms: u128,
    total_ms: Option<u128>,
    safe_ms: u128,
}

impl Format for Json {
    fn question(&mut self, turn: &Turn<'_>) -> String {
        let question = Question {
            you: turn.position.to_move() as u8,
            moves: turn.history.iter().flatten().collect(),
            legal: turn.position.legal_moves(),
            board: turn.position.picture().texts(),
            time_ms: turn.prompt.limit.as_millis(),
            total_ms: turn.prompt.time_left.map(|left| left.as_millis()),
            safe_ms: turn.safe_time.as_millis(),
        };
        serde_json::to_string(&question).expect("it has no map") + "\n"
    }

    fn hear(&mut self, line: &[u8]) -> Heard {
        let object = serde_json::from_slice::<Map<String, Value>>(line).ok();
        let Some(given) = object.and_then(|mut object| object.remove("move")) else {
            return Heard::Chatter;
        };
        Heard::Answer(reply_with(&given).map_or_else(|| no_move(&given).into(), Into::into))
    }

    fn style(&self) -> Style {
        Style::Json
    }
}

/// Only a move that the line protocol can hold, since it is passed on and recorded in that form.
fn reply_with(given: &Value) -> Option<Reply> {
    let reply = Reply::Move {
        played: serde_json::from_value(given.clone()).ok()?,
        claims_win: false,
    };
    Reply::parse_in(Notation::Lists, reply.to_string().as_bytes()).filter(|read| *read == reply)
}

fn no_move(given: &Value) -> Fault {
    let shown: String = given.to_string().chars().take(80).collect();
    Fault::Errored {
        message: Quote::new(format!(
            "its \"move\" was {shown}, but must be one of the lists in \"legal\""
        )),
    }
}
