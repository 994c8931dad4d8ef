//! Exchanges in about a tenth of their JSON's bytes, and quicker to read. These bytes never outlive
//! the process.

use referee_protocols::{Answer, Effect, Move, Reply, Side, Square};
use serde::{Deserialize, Serialize};

use super::Exchange;

/// postcard does not name fields, so what leaves some out when it is written goes in as JSON.
#[derive(Serialize, Deserialize)]
struct Packed {
    side: Side,
    answer: PackedAnswer,
    times: [u64; 3],
}

#[derive(Serialize, Deserialize)]
enum PackedAnswer {
    Square(Square),
    Jump(Square, Square),
    Json(String),
}

/// The answers and times, and then the effects if there are any.
pub(super) fn pack(exchanges: &[Exchange]) -> Vec<u8> {
    let pack = |exchange: &Exchange| Packed {
        side: exchange.side,
        answer: PackedAnswer::of(&exchange.answer),
        times: [exchange.us, exchange.cpu_us, exchange.waited_us],
    };
    let packed: Vec<Packed> = exchanges.iter().map(pack).collect();
    let mut bytes = postcard::to_allocvec(&packed).expect("a list has a length");
    let effects: Vec<_> = exchanges.iter().map(|exchange| &exchange.effect).collect();
    if effects.iter().any(|effect| effect.is_some()) {
        bytes.extend(json(&effects).into_bytes());
    }
    bytes
}

pub(super) fn unpack(bytes: &[u8]) -> Option<Vec<Exchange>> {
    let (mut exchanges, rest) = take_answers(bytes)?;
    if !rest.is_empty() {
        let effects: Vec<Option<Box<Effect>>> = serde_json::from_slice(rest).ok()?;
        for (exchange, effect) in exchanges.iter_mut().zip(effects) {
            exchange.effect = effect;
        }
    }
    Some(exchanges)
}

pub(super) fn unpack_answers(bytes: &[u8]) -> Option<Vec<Exchange>> {
    take_answers(bytes).map(|(exchanges, _)| exchanges)
}

fn take_answers(bytes: &[u8]) -> Option<(Vec<Exchange>, &[u8])> {
    let (packed, rest): (Vec<Packed>, _) = postcard::take_from_bytes(bytes).ok()?;
    let mut exchanges = Vec::with_capacity(packed.len());
    for each in packed {
        let [us, cpu_us, waited_us] = each.times;
        exchanges.push(Exchange {
            side: each.side,
            answer: each.answer.unpack()?,
            us,
            cpu_us,
            waited_us,
            effect: None,
        });
    }
    Some((exchanges, rest))
}

impl PackedAnswer {
    fn of(answer: &Answer) -> PackedAnswer {
        let plain_move = match answer {
            Answer::Reply(Reply::Move {
                played,
                claims_win: false,
            }) => (played.as_square().map(PackedAnswer::Square))
                .or_else(|| (played.as_jump()).map(|(from, to)| PackedAnswer::Jump(from, to))),
            _ => None,
        };
        plain_move.unwrap_or_else(|| PackedAnswer::Json(json(answer)))
    }

    fn unpack(self) -> Option<Answer> {
        let played = match self {
            PackedAnswer::Square(square) => Move::at(square),
            PackedAnswer::Jump(from, to) => Move::jump(from, to),
            PackedAnswer::Json(text) => return serde_json::from_str(&text).ok(),
        };
        Some(Answer::Reply(Reply::Move {
            played,
            claims_win: false,
        }))
    }
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("a game holds nothing that JSON cannot")
}
