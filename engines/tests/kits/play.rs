//! Each kit plays the referee's own rules, on the smallest and largest boards and with every
//! option.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use referee_engines::hosts::lisp::Lisp;
use referee_engines::kits::Language;
use referee_protocols::{EngineEnv, Opening, Question, Reply, Rules, Side};

use crate::GAMES;
use crate::built::Folder;

struct Engine {
    folder: Folder,
    command: Vec<String>,
}

struct Player(Child);

impl Engine {
    fn start(&self, rules: &Rules, opening: &Opening) -> Player {
        let engine_env = EngineEnv {
            rules: rules.clone(),
            seed: rules.board().into(),
            ..EngineEnv::default()
        };
        let mut command = self.folder.command(&self.command);
        let child = command
            .envs(engine_env.to_variables())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        if !opening.0.is_empty() {
            writeln!(child.stdin.as_ref().unwrap(), "{opening}").unwrap();
        }
        Player(child)
    }

    /// Plays against random moves, and must flag each move rightly and concede a loss.
    fn plays(&self, rules: &Rules, side: Side) {
        let opening = Opening(if side == Side::Second {
            rules.random_opening(1)
        } else {
            Vec::new()
        });
        let (mut player, mut position) = (self.start(rules, &opening), rules.start().unwrap());
        opening
            .0
            .iter()
            .for_each(|played| position.play(played).unwrap());
        let (mut random, mut question) = (ChaCha8Rng::seed_from_u64(1), Question::Begin);
        let winner = loop {
            if let Some(ending) = position.ending() {
                break ending.winner;
            } else if position.to_move() == side {
                let Reply::Move { played, claims_win } = player.ask(question.clone()) else {
                    panic!("{rules:?}: {question}")
                };
                position.play(&played).unwrap();
                assert_eq!(
                    claims_win,
                    position
                        .ending()
                        .is_some_and(|ending| ending.winner.is_some()),
                    "{rules:?}"
                );
            } else {
                let played = position.legal_moves().choose(&mut random).unwrap().clone();
                position.play(&played).unwrap();
                question = Question::After(played);
            }
        };
        if winner == Some(side.other()) {
            assert_eq!(player.ask(question), Reply::Loss, "{rules:?}");
        }
        assert!(player.0.wait().unwrap().success());
    }

    fn answer(&self, rules: &Rules, opening: &str, question: &str) -> String {
        let mut player = self.start(
            rules,
            &Opening::parse(format!("(opening {opening})").as_bytes()).unwrap(),
        );
        let reply = player.ask(Question::parse(question.as_bytes()).unwrap());
        player.0.wait().unwrap();
        if matches!(reply, Reply::Move { .. }) {
            "a move".to_owned()
        } else {
            reply.to_string()
        }
    }
}

impl Player {
    fn ask(&mut self, question: Question) -> Reply {
        writeln!(self.0.stdin.as_ref().unwrap(), "{question}").unwrap();
        let line = BufReader::new(self.0.stdout.as_mut().unwrap())
            .lines()
            .next()
            .unwrap()
            .unwrap();
        Reply::parse(line.as_bytes()).unwrap_or_else(|| panic!("{line}"))
    }
}

/// The default rules, and the rules with every option changed.
fn variants(game: &str) -> [Rules; 2] {
    let (usual, mut changed) = (Rules::named(game).unwrap(), Rules::named(game).unwrap());
    usual
        .options()
        .iter()
        .for_each(|option| changed.set_option(option.key, option.values[1]).unwrap());
    [usual, changed]
}

fn keeps_the_rules(language: Language, build: impl Fn(&Folder) -> Vec<String>) {
    for game in GAMES {
        let folder = Folder::with_kit(language, game);
        let engine = Engine {
            command: build(&folder),
            folder,
        };
        let [usual, changed] = variants(game);
        let sizes = usual.builtin().unwrap().board_sizes();
        let games = [
            (&changed, sizes[0], Side::First),
            (&usual, 8, Side::First),
            (&changed, 8, Side::Second),
        ];
        for (rules, size, side) in
            games
                .into_iter()
                .chain([(&usual, sizes[sizes.len() - 1], Side::Second)])
        {
            let mut rules = rules.clone();
            rules.set_board(size.into()).unwrap();
            engine.plays(&rules, side);
        }

        let gap = "(1 1) (8 1) (1 2) (8 3) (1 3) (8 5) (1 5) (8 7) (1 6) (6 1)";
        let cases = match game {
            "konane" => [
                (&usual, "", "(1 8)", "forfeit"),
                (&changed, "", "(1 8)", "a move"),
                (&usual, "(4 5) (4 4)", "(2 5 4 4)", "forfeit"),
                (&usual, "(4 5) (4 4)", "(-1 99)", "forfeit"),
            ],
            _ => [
                (&usual, gap, "(1 4)", "loss"),
                (&changed, gap, "(1 4)", "a move"),
                (&usual, gap, "(8 1)", "forfeit"),
                (&usual, "", "(-1 99)", "forfeit"),
            ],
        };
        for (rules, opening, question, reply) in cases {
            assert_eq!(
                engine.answer(rules, opening, question),
                reply,
                "{rules:?}: {question}"
            );
        }
    }
}

fn compiled(language: Language, build: &str, run: &str) {
    keeps_the_rules(language, |folder| {
        folder.shell(build, "");
        run.split(' ').map(str::to_owned).collect()
    });
}

#[test]
fn rust() {
    compiled(Language::Rust, "rustc -D warnings main.rs", "./main");
}

#[test]
#[ignore = "needs cc"]
fn c() {
    compiled(
        Language::C,
        "cc -std=c99 -Wall -Wextra -Wpedantic -Werror -fsanitize=undefined,bounds-strict -fno-sanitize-recover *.c",
        "./a.out",
    );
}

#[test]
#[ignore = "needs javac"]
fn java() {
    compiled(
        Language::Java,
        "javac -Xlint:all -Werror *.java",
        "java Main",
    );
}

#[test]
#[ignore = "needs python3"]
fn python() {
    compiled(Language::Python, "true", "python3 main.py");
}

#[test]
#[ignore = "needs node"]
fn javascript() {
    compiled(Language::JavaScript, "true", "node main.js");
}

#[test]
#[ignore = "needs sbcl, ecl and clisp"]
fn lisp() {
    Lisp::ALL
        .into_iter()
        .for_each(|lisp| keeps_the_rules(Language::Lisp, |folder| folder.host(lisp)));
}
