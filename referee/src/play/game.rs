//! One game between the person and the computer, before the real judge.

use std::time::Duration;

use referee_engines::builtin::Builtin;
use referee_engines::search::Deadline;
use referee_protocols::{
    Answer, BySide, Clocks, EngineEnv, GameError, Judge, Move, PlayError, Reply, Rules, Side, Turn,
};
use referee_tournaments::roster::Settings;

use super::computer::{Computer, Response};
use super::person::{Person, Stop, say};
use super::typed::Typed;
use crate::console;
use crate::error::CliError;

const HINT_MS: u32 = 500;

pub(super) struct Game<'a, 'b> {
    person: &'a mut Person<'b>,
    computer: &'a mut Computer<'b>,
    settings: &'b Settings,
    /// The person's.
    side: Side,
    is_practice: bool,
    judge: Judge,
}

impl<'a, 'b> Game<'a, 'b> {
    pub(super) fn new(
        person: &'a mut Person<'b>,
        computer: &'a mut Computer<'b>,
        side: Side,
        is_practice: bool,
    ) -> Result<Self, CliError> {
        let settings = computer.settings;
        Ok(Game {
            person,
            computer,
            settings,
            side,
            is_practice,
            judge: new_judge(settings)?,
        })
    }

    pub(super) async fn play(mut self) -> Result<(), Stop> {
        say(format!(
            "You play {} and the computer plays {}.",
            self.side.piece(),
            self.side.other().piece()
        ))?;
        while let Some(prompt) = self.judge.prompt() {
            // Every illegal move is called, and a last word changes nothing.
            if self.judge.turns().last().is_some_and(|turn| !turn.is_legal) {
                self.hear_untimed(Reply::Forfeit)?;
            } else if prompt.is_last_word {
                self.hear_untimed(Reply::Loss)?;
            } else if prompt.side == self.side {
                self.show_board()?;
                self.take_persons_turn().await?;
            } else {
                self.show_board()?;
                if let Some(fault) = self.take_computers_turn(prompt.time_left).await? {
                    return Ok(self.announce(&fault, Some(self.side))?);
                }
            }
        }
        Ok(self.announce_verdict()?)
    }

    /// Gives the explanation if the engine failed to reply.
    async fn take_computers_turn(
        &mut self,
        time_left: Option<Duration>,
    ) -> Result<Option<String>, CliError> {
        say(format!(
            "It is the computer's turn ({}).",
            self.side.other().piece()
        ))?;
        let moves: Vec<Move> = self
            .judge
            .turns()
            .iter()
            .map(|turn| turn.played.clone())
            .collect();
        let Response { follows, exchange } = self.computer.respond(&moves, time_left).await?;
        if follows < moves.len() {
            say(format!(
                "The computer had to start again, and chose otherwise on move {}.",
                follows + 1
            ))?;
            self.go_back_to(follows)?;
        }
        if let Answer::Fault(fault) = &exchange.answer {
            return Ok(Some(format!(
                "The computer {}.",
                fault.describe(&self.settings.clocks, follows as u32 + 1)
            )));
        }
        self.judge.hear(&exchange.answer, exchange.time())?;
        Ok(None)
    }

    async fn take_persons_turn(&mut self) -> Result<(), Stop> {
        let Some(example) = self.judge.position().legal_moves().into_iter().next() else {
            return Err(Stop::Left);
        };
        loop {
            let line = self
                .person
                .ask(format_args!(
                    "It is your turn ({}). Your move?",
                    self.side.piece()
                ))
                .await?;
            match Typed::parse(&line, &example) {
                Some(Typed::Move(played)) => {
                    match self.judge.position().duplicate().play(&played) {
                        Err(PlayError::Illegal(because)) if self.is_practice => {
                            say(format!("{played} is illegal because {because}."))?
                        }
                        _ => {
                            break self.hear_untimed(Reply::Move {
                                played,
                                claims_win: false,
                            })?;
                        }
                    }
                }
                Some(Typed::Undo | Typed::Hint) if !self.is_practice => {
                    say("Undo and hints need --practice.")?
                }
                Some(Typed::Undo) => match self.judge.turns().len().checked_sub(2) {
                    Some(moves) => break self.undo(moves).await?,
                    None => say("You have no move to take back.")?,
                },
                Some(Typed::Hint) => say(format!("Try {}.", self.hint()))?,
                Some(Typed::Rules) => show_rules(&self.settings.rules, self.is_practice)?,
                Some(Typed::Resign) => break self.hear_untimed(Reply::Loss)?,
                Some(Typed::Quit) => return Err(Stop::Left),
                None => {
                    let numbers = if example.as_square().is_some() {
                        "a row and a column"
                    } else {
                        "two squares"
                    };
                    say(format!(
                        "That is not a move. Type {numbers}, such as {example}, or `help`."
                    ))?;
                }
            }
        }
        Ok(())
    }

    /// The person has no clock.
    fn hear_untimed(&mut self, reply: Reply) -> Result<(), CliError> {
        Ok(self.judge.hear(&reply.into(), Duration::ZERO)?)
    }

    async fn undo(&mut self, moves: usize) -> Result<(), CliError> {
        self.go_back_to(moves)?;
        self.computer.forget().await;
        say("Your last move and the computer's answer are taken back.")
    }

    fn go_back_to(&mut self, moves: usize) -> Result<(), GameError> {
        let earlier = std::mem::replace(&mut self.judge, new_judge(self.settings)?);
        earlier.turns()[..moves].iter().try_for_each(|turn| {
            let reply = Reply::Move {
                played: turn.played.clone(),
                claims_win: false,
            };
            self.judge.hear(&reply.into(), turn.time)
        })
    }

    fn hint(&self) -> Move {
        let clocks = Clocks::per_move(HINT_MS);
        let mut master = Builtin::Master.player(&EngineEnv {
            rules: self.settings.rules.clone(),
            clocks,
            seed: 0,
        });
        master(
            self.judge.position(),
            &mut Deadline::after(clocks.deadline(None)),
        )
    }

    fn show_board(&self) -> Result<(), CliError> {
        console::print(format_args!("\n{}\n", self.judge.picture()))?;
        let Some(Turn { side, played, .. }) = self.judge.turns().last() else {
            return Ok(());
        };
        let mover = if *side == self.side {
            "You"
        } else {
            "The computer"
        };
        say(format!("{mover} ({}) played {played}.", side.piece()))
    }

    fn announce_verdict(&self) -> Result<(), CliError> {
        let Some(verdict) = self.judge.verdict() else {
            return Ok(());
        };
        if self.judge.turns().len() == verdict.turn as usize {
            self.show_board()?;
        }
        let pieces = BySide::from_fn(|side| side.piece().to_string());
        let told = verdict.explain(
            &self.settings.rules,
            &self.settings.clocks,
            pieces.as_ref().map(String::as_str),
        );
        let told = match verdict.fault_of(self.side, None) {
            Some(_) => format!("{told} An illegal move is a forfeit."),
            None if verdict.reason == "resigned" && verdict.result.winner() != Some(self.side) => {
                "You resigned.".into()
            }
            None => told,
        };
        self.announce(&told, verdict.result.winner())
    }

    fn announce(&self, why: &str, winner: Option<Side>) -> Result<(), CliError> {
        say(why)?;
        say(match winner {
            Some(side) if side == self.side => "You win!",
            Some(_) => "The computer wins.",
            None => "The game is a draw.",
        })
    }
}

fn new_judge(settings: &Settings) -> Result<Judge, GameError> {
    Ok(Judge::new(settings.rules.start()?, settings.clocks))
}

pub(super) fn show_rules(rules: &Rules, is_practice: bool) -> Result<(), CliError> {
    let notation = "You may type a square as 4 5, 4,5, (4 5) or 45. On the board, brackets mark the last move.";
    let manner = if is_practice {
        "An illegal move is asked for again. You may also type undo, hint, rules, resign or quit."
    } else {
        "An illegal move forfeits the game. You may also type rules, resign or quit."
    };
    for paragraph in rules
        .text()
        .iter()
        .map(String::as_str)
        .chain([notation, manner])
    {
        console::print("\n")?;
        say(paragraph)?;
    }
    console::print("\n")
}
