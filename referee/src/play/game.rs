//! One game between the person and the computer, before the real judge.

use std::time::Duration;

use referee_engines::builtin::Builtin;
use referee_engines::search::Deadline;
use referee_protocols::{
    Answer, BySide, Clocks, EngineEnv, GameError, Judge, Move, Notation, PlayError, Position,
    Prompt, Reply, Rules, Side, Turn,
};
use referee_tournaments::roster::Settings;

use super::computer::{Computer, Response};
use super::person::{Person, Stop, say};
use super::typed::Typed;
use crate::error::CliError;
use crate::{console, game_file};

const HINT_MS: u32 = 500;
const MAX_MOVES_LISTED: usize = 200;

pub(super) struct Game<'a, 'b> {
    person: &'a mut Person<'b>,
    computer: &'a mut Computer<'b>,
    settings: &'b Settings,
    /// The person's.
    side: Side,
    is_practice: bool,
    start: Box<dyn Position>,
    judge: Judge,
}

impl<'a, 'b> Game<'a, 'b> {
    pub(super) async fn new(
        person: &'a mut Person<'b>,
        computer: &'a mut Computer<'b>,
        side: Side,
        is_practice: bool,
    ) -> Result<Self, CliError> {
        let settings = computer.settings;
        let start = game_file::start(&settings.rules, &mut computer.sandboxes).await?;
        Ok(Game {
            person,
            computer,
            settings,
            side,
            is_practice,
            judge: Judge::new(start.duplicate(), settings.clocks),
            start,
        })
    }

    pub(super) async fn play(mut self) -> Result<(), Stop> {
        say(format!(
            "You play {} and the computer plays {}.",
            self.name(self.side),
            self.name(self.side.other())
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
                if let Some(fault) = self.take_computers_turn(&prompt).await? {
                    return Ok(self.announce(&fault, Some(self.side))?);
                }
            }
        }
        Ok(self.announce_verdict()?)
    }

    /// Gives the explanation if the engine failed to reply.
    async fn take_computers_turn(&mut self, prompt: &Prompt) -> Result<Option<String>, CliError> {
        say(format!(
            "It is the computer's turn ({}).",
            self.name(self.side.other())
        ))?;
        let turns = self.judge.turns();
        let Response { follows, exchange } = self.computer.respond(turns, prompt).await?;
        if follows < turns.len() {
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
        let legal = self.judge.position().legal_moves();
        let (example, notation) = (
            legal.first().ok_or(Stop::Left)?,
            self.settings.rules.notation(),
        );
        loop {
            let line = self
                .person
                .ask(format_args!(
                    "It is your turn ({}). Your move?",
                    self.name(self.side)
                ))
                .await?;
            match Typed::parse(&line, notation, &legal) {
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
                Some(Typed::Undo) => match self
                    .judge
                    .turns()
                    .iter()
                    .rposition(|turn| turn.side == self.side)
                {
                    Some(moves) => break self.undo(moves).await?,
                    None => say("You have no move to take back.")?,
                },
                Some(Typed::Hint) => say(format!("Try {}.", self.hint()?))?,
                Some(Typed::Moves) => list_moves(&legal)?,
                Some(Typed::Rules) => show_rules(&self.settings.rules, self.is_practice)?,
                Some(Typed::Resign) => break self.hear_untimed(Reply::Loss)?,
                Some(Typed::Quit) => return Err(Stop::Left),
                None if notation == Notation::Lists => say(format!(
                    "That is not a move. Type one such as {example}, or `moves` to list them, or `help`."
                ))?,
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
        let new = Judge::new(self.start.duplicate(), self.settings.clocks);
        let earlier = std::mem::replace(&mut self.judge, new);
        earlier.turns()[..moves].iter().try_for_each(|turn| {
            let reply = Reply::Move {
                played: turn.played.clone(),
                claims_win: false,
            };
            self.judge.hear(&reply.into(), turn.time)
        })
    }

    fn name(&self, side: Side) -> String {
        self.settings.rules.side_name(side)
    }

    fn hint(&self) -> Result<Move, CliError> {
        let (position, clocks) = (self.judge.position(), Clocks::per_move(HINT_MS));
        if let Some(played) = position.search(self.side, clocks.deadline(None), 0)? {
            return Ok(played);
        }
        let mut master = Builtin::Master.player(&EngineEnv {
            rules: self.settings.rules.clone(),
            clocks,
            seed: 0,
        });
        Ok(master(
            position,
            &mut Deadline::after(clocks.deadline(None)),
        ))
    }

    fn show_board(&self) -> Result<(), CliError> {
        let picture = self.judge.picture();
        if picture.rows > 0 {
            console::print(format_args!("\n{picture}\n"))?;
        }
        let Some(Turn { side, played, .. }) = self.judge.turns().last() else {
            return Ok(());
        };
        let mover = if *side == self.side {
            "You"
        } else {
            "The computer"
        };
        say(format!("{mover} ({}) played {played}.", self.name(*side)))
    }

    fn announce_verdict(&self) -> Result<(), CliError> {
        let Some(verdict) = self.judge.verdict() else {
            return Ok(());
        };
        if self.judge.turns().len() == verdict.turn as usize {
            self.show_board()?;
        }
        let pieces = BySide::from_fn(|side| self.name(side));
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

fn list_moves(legal: &[Move]) -> Result<(), CliError> {
    let mut listed: Vec<String> = legal
        .iter()
        .take(MAX_MOVES_LISTED)
        .map(Move::to_string)
        .collect();
    if let more @ 1.. = legal.len() - listed.len() {
        listed.push(format!("and {more} more"));
    }
    say(listed.join(" "))
}

pub(super) fn show_rules(rules: &Rules, is_practice: bool) -> Result<(), CliError> {
    let notation = match rules.notation() {
        Notation::Squares => {
            "You may type a square as 4 5, 4,5, (4 5) or 45. On the board, brackets mark the last move."
        }
        Notation::Lists => {
            "Type a move with or without its brackets; `moves` lists the legal ones. On the board, brackets mark what the last move changed."
        }
    };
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
