//! The benchmarks' baseline: `relay ENGINE GAMES` starts two new engines a game and passes their
//! lines. It has no rules, clocks or records. It prints the number of replies that it passed.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

const MAX_MOVES: usize = 64;

struct Engine {
    process: Child,
    output: BufReader<ChildStdout>,
}

impl Engine {
    fn start(path: &str, seed: usize) -> io::Result<Engine> {
        let mut process = Command::new(path)
            .env("REFEREE_SEED", seed.to_string())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let output = BufReader::new(process.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?);
        Ok(Engine { process, output })
    }

    fn ask(&mut self, question: &str) -> io::Result<String> {
        self.process
            .stdin
            .as_ref()
            .ok_or(io::ErrorKind::BrokenPipe)?
            .write_all(question.as_bytes())?;
        let mut reply = String::new();
        self.output.read_line(&mut reply)?;
        Ok(reply)
    }
}

fn play(path: &str, game: usize) -> io::Result<usize> {
    let mut engines = [
        Engine::start(path, 2 * game)?,
        Engine::start(path, 2 * game + 1)?,
    ];
    let (mut question, mut replies) = ("nil\n".to_owned(), 0);
    while replies < MAX_MOVES {
        let reply = engines[replies % 2].ask(&question)?;
        replies += 1;
        let Some((coordinates, _flag)) = reply.rsplit_once(' ') else {
            break;
        };
        question = format!("{coordinates})\n");
    }
    for engine in &mut engines {
        engine.process.wait()?;
    }
    Ok(replies)
}

fn main() -> io::Result<()> {
    let mut arguments = std::env::args().skip(1);
    let (path, games) = arguments
        .next()
        .zip(arguments.next().and_then(|games| games.parse().ok()))
        .ok_or(io::ErrorKind::InvalidInput)?;
    let replies = (0..games)
        .map(|game| play(&path, game))
        .sum::<io::Result<usize>>()?;
    writeln!(io::stdout(), "{replies}")
}
