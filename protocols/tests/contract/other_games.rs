//! The judge on a game unlike the built-in ones: extra turns, words, scores and rules that can
//! fail.

use std::time::Duration;

use referee_protocols::{
    BySide, Clocks, Ending, GameError, IllegalMove, Judge, Move, Notation, Part, Picture,
    PlayError, Position, Question, Reply, Rules, Scores, Side,
};

/// Players take whole heaps, for their size in points. An even heap earns another turn.
#[derive(Clone)]
struct Heaps {
    heaps: [u32; 4],
    to_move: Side,
    scores: BySide<u32>,
}

impl Position for Heaps {
    fn to_move(&self) -> Side {
        self.to_move
    }

    fn legal_moves(&self) -> Vec<Move> {
        let full = (1..).zip(self.heaps).filter(|&(_, size)| size > 0);
        full.map(|(heap, _)| Move::new(&[Part::Word("take".into()), Part::Number(heap)]).unwrap())
            .collect()
    }

    fn play(&mut self, played: &Move) -> Result<(), PlayError> {
        let parts: Vec<Part> = played.parts().collect();
        let size = match parts[..] {
            [_, Part::Number(heap)] if self.legal_moves().contains(played) => {
                std::mem::take(&mut self.heaps[heap as usize - 1])
            }
            [Part::Number(13)] => return Err(GameError("the rules divide by zero".into()).into()),
            _ => return Err(IllegalMove("there is no such heap".into()).into()),
        };
        self.scores[self.to_move] += size;
        if size % 2 == 1 {
            self.to_move = self.to_move.other();
        }
        Ok(())
    }

    fn ending(&self) -> Option<Ending> {
        let scores = Scores::new(self.scores.first.into(), self.scores.second.into())?;
        self.legal_moves().is_empty().then(|| scores.into())
    }

    fn picture(&self) -> Picture {
        Picture {
            cells: self.heaps.map(|size| Some(size.to_string().into())).into(),
            ..Picture::empty(1, 4)
        }
    }

    fn duplicate(&self) -> Box<dyn Position> {
        Box::new(self.clone())
    }
}

fn judge() -> Judge {
    Judge::new(
        Box::new(Heaps {
            heaps: [2, 3, 12, 1],
            to_move: Side::First,
            scores: BySide::default(),
        }),
        Clocks::default(),
    )
}

fn say(judge: &mut Judge, line: &str) -> Result<(), GameError> {
    judge.hear(
        &Reply::parse_in(Notation::Lists, line.as_bytes())
            .unwrap()
            .into(),
        Duration::ZERO,
    )
}

#[test]
fn each_question_holds_every_move_since_and_the_higher_score_wins() {
    let mut judge = judge();
    assert_eq!(
        judge.picture().to_string(),
        " 1   2   3  12   1\n     1   2   3   4"
    );
    let dialogue = [
        (Side::First, "nil", "(take 1 nil)"),
        (Side::First, "nil", "(TAKE 2 nil)"),
        (Side::Second, "((take 1) (take 2))", "(take 3 nil)"),
        (Side::Second, "nil", "(take 4 win)"),
        (Side::First, "((take 3) (take 4))", "loss"),
    ];
    for (side, question, reply) in dialogue {
        let prompt = judge.prompt().unwrap();
        assert_eq!(
            (prompt.side, prompt.question.to_string()),
            (side, question.to_owned())
        );
        assert_eq!(
            Question::parse_in(Notation::Lists, question.as_bytes()),
            Some(prompt.question)
        );
        say(&mut judge, reply).unwrap();
    }
    let rules: Rules = serde_json::from_str(r#"{"game":"heaps","board":4,"options":{}}"#).unwrap();
    let verdict = judge.verdict().unwrap();
    assert_eq!(
        (verdict.reason.as_str(), verdict.remarks.len()),
        ("score", 0)
    );
    assert_eq!(
        verdict.explain(&rules, &Clocks::default(), BySide::new("ada", "bob")),
        "bob won 13–5 after 4 moves."
    );
    assert_eq!(
        serde_json::to_string(&judge.turns()[0].played).unwrap(),
        r#"["take",1]"#
    );
}

#[test]
fn an_illegal_move_is_a_verdict_and_a_broken_game_is_an_error() {
    let mut illegal = judge();
    say(&mut illegal, "(take 9 nil)").unwrap();
    say(&mut illegal, "forfeit").unwrap();
    assert_eq!(illegal.verdict().unwrap().reason, "illegal-move");

    let mut broken = judge();
    assert_eq!(
        say(&mut broken, "(13 nil)").unwrap_err().to_string(),
        "the rules divide by zero"
    );
    assert_eq!((broken.verdict(), broken.turns().len()), (None, 0));
}

#[test]
fn such_moves_are_chatter_in_the_built_in_games() {
    for line in ["(pass nil)", "(5 nil)", "(1 2 3 nil)", "(1 2 3 4 5 win)"] {
        assert_eq!(Reply::parse(line.as_bytes()), None);
        assert_eq!(
            Reply::parse_in(Notation::Lists, line.as_bytes())
                .unwrap()
                .to_string(),
            line
        );
    }
    let too_long = format!("({}nil)", "1 ".repeat(Move::MAX_PARTS + 1));
    for line in ["(nil)", "(a*b nil)", "((1) nil)", &too_long] {
        assert_eq!(
            Reply::parse_in(Notation::Lists, line.as_bytes()),
            None,
            "{line}"
        );
    }
}
