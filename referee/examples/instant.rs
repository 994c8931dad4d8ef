//! The benchmarks' engine: random five-in-a-row on 8×8, as fast as it can be, in the line protocol
//! or Gomocup's.
//!
//! `instant think MS` first spins for that long, and logs the microseconds that it took by its own
//! clock. `instant work MS` first uses that much CPU time, and `instant resign` resigns at its
//! second move. `instant meddle` keeps a thread and a child process busy all the time.

use std::io::{self, BufRead, Write};
use std::time::{Duration, Instant};

use rustix::time::{ClockId, clock_gettime};

const SIZE: i32 = 8;

struct Board {
    /// One bit a square, row by row.
    own: u64,
    taken: u64,
    random: u64,
}

impl Board {
    fn take(&mut self, row: i32, column: i32) {
        self.taken |= 1 << (row * SIZE + column);
    }

    /// Plays on a random empty square, and says whether that makes five. Rows and columns count
    /// from 0.
    fn play(&mut self) -> (i32, i32, bool) {
        self.random = self
            .random
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        let mut empty = (0..SIZE * SIZE).filter(|square| self.taken >> square & 1 == 0);
        let square = empty
            .nth((self.random >> 33) as usize % self.taken.count_zeros().max(1) as usize)
            .unwrap_or(0);
        let (row, column) = (square / SIZE, square % SIZE);
        self.take(row, column);
        self.own |= 1 << square;
        (row, column, has_five(self.own))
    }
}

fn has_five(pieces: u64) -> bool {
    const LEFT_HALF: u64 = 0x0f0f_0f0f_0f0f_0f0f;
    let lines = [
        (1, LEFT_HALF),
        (8, u64::MAX),
        (9, LEFT_HALF),
        (7, !LEFT_HALF),
    ];
    lines.iter().any(|&(step, starts)| {
        (0..5).fold(starts, |run, place| run & pieces >> (step * place)) != 0
    })
}

fn numbers(line: &str) -> Vec<i32> {
    line.split(|c: char| !c.is_ascii_digit())
        .filter_map(|number| number.parse().ok())
        .collect()
}

fn answer(board: &mut Board, line: &str) -> Option<String> {
    let is_gomocup = line.starts_with(|c: char| c.is_ascii_uppercase());
    match (line.split(' ').next()?, &numbers(line)[..]) {
        ("START" | "RESTART", _) => {
            (board.own, board.taken) = (0, 0);
            return Some("OK".to_owned());
        }
        ("ABOUT", _) => return Some("name=\"instant\"".to_owned()),
        ("END", _) => std::process::exit(0),
        ("nil" | "BEGIN" | "DONE", _) => {}
        (_, &[x, y, _owner]) if !is_gomocup => {
            board.take(y, x);
            return None;
        }
        ("TURN", &[x, y]) => board.take(y, x),
        (_, &[row, column]) if !is_gomocup => board.take(row - 1, column - 1),
        _ => return None,
    }
    if has_five(board.taken & !board.own) {
        return Some("loss".to_owned());
    }
    let (row, column, wins) = board.play();
    Some(if is_gomocup {
        format!("{column},{row}")
    } else {
        format!(
            "({} {} {})",
            row + 1,
            column + 1,
            if wins { "win" } else { "nil" }
        )
    })
}

fn spin(time: Duration) {
    let started = Instant::now();
    while started.elapsed() < time {}
}

fn use_cpu(time: Duration) {
    let used = || Duration::try_from(clock_gettime(ClockId::ProcessCPUTime)).unwrap_or_default();
    let enough = used() + time;
    while used() < enough {}
}

fn main() -> io::Result<()> {
    let arguments: Vec<String> = std::env::args().collect();
    let (mut thinking, mut work) = (None, None);
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[1..] {
        ["think", ms] => thinking = ms.parse().ok().map(Duration::from_millis),
        ["work", ms] => work = ms.parse().ok().map(Duration::from_millis),
        ["resign"] => return writeln!(io::stdout(), "(1 1 nil)\nloss"),
        ["meddle"] => {
            std::thread::spawn(|| spin(Duration::from_secs(60)));
            std::process::Command::new(&arguments[0])
                .arg("spin")
                .spawn()?;
        }
        ["spin"] => spin(Duration::from_secs(60)),
        _ => {}
    }
    let seed = std::env::var("REFEREE_SEED")
        .ok()
        .and_then(|seed| seed.parse().ok());
    let mut board = Board {
        own: 0,
        taken: 0,
        random: seed.unwrap_or(std::process::id().into()),
    };
    for line in io::stdin().lock().lines() {
        let started = Instant::now();
        let Some(reply) = answer(&mut board, line?.trim()) else {
            continue;
        };
        if let Some(time) = work {
            use_cpu(time);
        }
        if let Some(time) = thinking {
            spin(time);
            io::stderr().write_all(format!("{}\n", started.elapsed().as_micros()).as_bytes())?;
        }
        io::stdout().write_all(format!("{reply}\n").as_bytes())?;
    }
    Ok(())
}
