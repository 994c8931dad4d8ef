//! A confined Python that has a game file, and answers one request at a time.
//!
//! Requests block, as [`Position`](referee_protocols::Position) does. No clock runs meanwhile.

use std::io::{self, PipeReader, Read, Write};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use referee_protocols::{GAME_HOST, GameError, GameFile, HOST_PACKAGE, Limits};
use referee_sandbox::{Launch, Sandbox, SandboxPool};
use referee_text::escape::printable_lines;
use referee_text::units::{exact_time, size};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{files, python};
use crate::error::RetryableError;

/// Fixed, so that the order of a set of texts is the same in every game.
pub(super) const HASH_SEED: u32 = 0;
/// For the code of one move.
pub(super) const MOVE_TIMEOUT: Duration = Duration::from_secs(10);
/// For a request that may import the game, and its libraries.
pub(super) const LOAD_TIMEOUT: Duration = Duration::from_secs(30);
/// Python reports a hang itself, with its line. This much later it is given up on.
const TIME_TO_REPORT: Duration = Duration::from_secs(10);
/// How long one wait lasts. Counting them leaves out any time for which the referee was stopped.
const TICK: Duration = Duration::from_millis(500);

const LIMITS: Limits = Limits {
    memory: 2 << 30,
    processes: 128,
    disk: 256 << 20,
};
const MAX_ANSWER_SIZE: usize = 32 << 20;
const MAX_PRINTED_BYTES: usize = 2000;

/// Its clones share one process, which ends with the last of them.
#[derive(Clone)]
pub(super) struct Process(Arc<Mutex<Connection>>);

struct Connection {
    sandbox: Sandbox,
    file: Arc<GameFile>,
    socket: UnixStream,
    /// All that the game prints, until that stream ends.
    output: Option<PipeReader>,
    /// The end of what it has printed during this request.
    printed: Vec<u8>,
    positions_made: u64,
    /// Positions that are no longer needed, to be sent with the next request.
    forgotten: Vec<u64>,
    failure: Option<GameError>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Response<T> {
    Answer(T),
    Error(String),
}

impl Process {
    /// The game itself is not imported until a request needs it.
    pub(super) async fn start(
        file: &Arc<GameFile>,
        hash_seed: u32,
        sandboxes: &mut SandboxPool,
    ) -> Result<Process, RetryableError> {
        // The host's folder takes the place of the game's, where a neighbour could hide a library.
        let program = format!(
            "import sys; sys.path[0] = '../tmp'; from {HOST_PACKAGE}.serve import main; main()"
        );
        let mut invocation = python::invocation(&LIMITS)?.with(["-B", "-c", &program]);
        let variables = [
            ("PYTHONHASHSEED", hash_seed.to_string()),
            ("PYTHONUTF8", "1".to_owned()),
        ];
        let variables = variables.into_iter().chain(file.variables("."));
        (invocation.env).extend(variables.map(|(name, value)| (name.to_owned(), value)));

        let mut sandbox = sandboxes.take(&invocation.readable, LIMITS).await?;
        files::write(file, sandbox.folder())?;
        let host = GAME_HOST.map(|(name, text)| (name, text.as_bytes()));
        files::write_each(host, &sandbox.folder().join("../tmp").join(HOST_PACKAGE))?;
        let ((socket, theirs), (output, printing)) = (UnixStream::pair()?, io::pipe()?);
        socket.set_write_timeout(Some(LOAD_TIMEOUT))?;
        sandbox.launch(Launch {
            argv: invocation.argv,
            env: invocation.env,
            streams: [theirs.try_clone()?.into(), theirs.into(), printing.into()],
        })?;
        Ok(Process(Arc::new(Mutex::new(Connection {
            sandbox,
            file: file.clone(),
            socket,
            output: Some(output),
            printed: Vec::new(),
            positions_made: 0,
            forgotten: Vec::new(),
            failure: None,
        }))))
    }

    /// Whether it is sound, and has this game.
    pub(super) fn runs(&self, file: &Arc<GameFile>) -> bool {
        let connection = self.0.lock();
        connection.failure.is_none() && connection.file == *file
    }

    /// Puts more files into its folder. Only before the game's own code has run, which could leave
    /// links there.
    pub(super) fn add_files(&self, write: impl FnOnce(&Path) -> io::Result<()>) -> io::Result<()> {
        write(self.0.lock().sandbox.folder())
    }

    /// A number for a position that is about to be made.
    pub(super) fn new_number(&self) -> u64 {
        let mut connection = self.0.lock();
        connection.positions_made += 1;
        connection.positions_made
    }

    pub(super) fn forget(&self, number: u64) {
        self.0.lock().forgotten.push(number);
    }

    /// Calls a method of the host's `Server`. After one failure every request fails.
    pub(super) fn ask<T: DeserializeOwned>(
        &self,
        name: &str,
        arguments: Value,
        timeout: Duration,
    ) -> Result<T, GameError> {
        let mut connection = self.0.lock();
        if let Some(failure) = &connection.failure {
            return Err(failure.clone());
        }
        connection.ask(name, arguments, timeout).map_err(|message| {
            let failure = connection.explain(message);
            connection.failure.insert(failure).clone()
        })
    }
}

impl Connection {
    fn ask<T: DeserializeOwned>(
        &mut self,
        name: &str,
        arguments: Value,
        timeout: Duration,
    ) -> Result<T, String> {
        let request = json!({
            "name": name,
            "arguments": arguments,
            "timeout": timeout.as_secs_f64(),
            "forget": std::mem::take(&mut self.forgotten),
        });
        self.printed.clear();
        // If Python has gone, reading says so, with its last words.
        let _ = self.socket.write_all(format!("{request}\n").as_bytes());
        let line = self.read_line(timeout + TIME_TO_REPORT);
        let entry = &self.file.entry;
        let line = line.map_err(|error| match error.kind() {
            io::ErrorKind::TimedOut => format!("{entry}: the game hangs; it gave no answer in {}", exact_time(timeout)),
            io::ErrorKind::UnexpectedEof | io::ErrorKind::ConnectionReset => format!(
                "{entry}: Python ended without an answer; it needs to be 3.9 or later, and may use {}",
                size(LIMITS.memory)
            ),
            _ => format!("{entry}: {error}"),
        })?;
        match serde_json::from_slice(&line) {
            Ok(Response::Answer(answer)) => Ok(answer),
            Ok(Response::Error(message)) => Err(message),
            Err(error) => Err(format!(
                "{entry}: the game gave a value that cannot be used: {error}"
            )),
        }
    }

    fn read_line(&mut self, timeout: Duration) -> io::Result<Vec<u8>> {
        let (mut line, mut chunk, mut left) = (Vec::new(), [0; 16 * 1024], timeout);
        while !line.ends_with(b"\n") {
            let began = std::time::Instant::now();
            if self.wait(TICK)? {
                match self.socket.read(&mut chunk)? {
                    0 => return Err(io::ErrorKind::UnexpectedEof.into()),
                    length => line.extend(&chunk[..length]),
                }
            }
            left = (left.checked_sub(began.elapsed().min(TICK))).ok_or(io::ErrorKind::TimedOut)?;
            if line.len() > MAX_ANSWER_SIZE {
                return Err(io::Error::other("the game's answer is too large"));
            }
        }
        Ok(line)
    }

    /// Says whether there is some answer to read, and keeps anything that has been printed.
    fn wait(&mut self, timeout: Duration) -> io::Result<bool> {
        let mut streams = vec![PollFd::new(&self.socket, PollFlags::IN)];
        streams.extend(
            self.output
                .iter()
                .map(|output| PollFd::new(output, PollFlags::IN)),
        );
        match poll(&mut streams, Timespec::try_from(timeout).ok().as_ref()) {
            Ok(_) | Err(Errno::INTR) => {}
            Err(error) => return Err(error.into()),
        }
        let is_ready = |index: usize| {
            streams
                .get(index)
                .is_some_and(|stream| !stream.revents().is_empty())
        };
        let (has_answer, has_printed) = (is_ready(0), is_ready(1));
        if let Some(output) = self.output.as_mut().filter(|_| has_printed) {
            let mut chunk = vec![0; 64 * 1024];
            match output.read(&mut chunk)? {
                0 => self.output = None,
                length => self.printed.extend(&chunk[..length]),
            }
            self.printed
                .drain(..self.printed.len().saturating_sub(MAX_PRINTED_BYTES));
        }
        Ok(has_answer)
    }

    fn explain(&self, mut message: String) -> GameError {
        let printed = printable_lines(&self.printed);
        let lines: Vec<&str> = printed.lines().collect();
        if !lines.is_empty() {
            message += "\nIt last printed:";
            for line in &lines[lines.len().saturating_sub(5)..] {
                message += &format!("\n  | {line}");
            }
        }
        GameError(printable_lines(message.as_bytes()).trim_end().to_owned())
    }
}
