//! All that an engine prints: its answers, in order, and the chatter that goes to its log and
//! explains its faults.

use std::collections::VecDeque;
use std::io;
use std::os::fd::OwnedFd;
use std::time::Instant;

use referee_protocols::{Answer, Mistake, NearMiss, Quote, Reply};

use super::codec::{Codec, Heard, Style};
use super::lines::{LineSplitter, Piece};
use super::log::Log;
use super::pipes::OutputPipe;

/// Past this many replies printed ahead of their questions, the rest are chatter.
const MAX_EARLY_REPLIES: u32 = 64;

pub(super) struct Output {
    stdout: OutputPipe,
    stderr: OutputPipe,
    stdout_lines: LineSplitter,
    stderr_lines: LineSplitter,
    pub(super) heard: Transcript,
}

pub(super) struct Transcript {
    pub(super) codec: Box<dyn Codec>,
    /// A question is out, and nothing has answered it yet.
    is_owed: bool,
    /// Each with the time that it was read.
    answers: VecDeque<(Answer, Instant)>,
    early_replies: u32,
    /// A line of standard output has been too long, since the last answer.
    has_overflowed: bool,
    /// What the codec wants written in return.
    pub(super) outbox: String,
    log: Log,
    /// Each stream's chatter since the last answer.
    recent_stdout: Log,
    recent_stderr: Log,
}

impl Output {
    /// Gives the program's ends of standard output and error too.
    pub(super) fn open(codec: Box<dyn Codec>) -> io::Result<(Output, [OwnedFd; 2])> {
        let ((stdout, their_stdout), (stderr, their_stderr)) =
            (OutputPipe::open()?, OutputPipe::open()?);
        let stdout_lines = LineSplitter::new(codec.ends_lines_at_return());
        let heard = Transcript {
            codec,
            is_owed: false,
            answers: VecDeque::new(),
            early_replies: 0,
            has_overflowed: false,
            outbox: String::new(),
            log: Log::default(),
            recent_stdout: Log::default(),
            recent_stderr: Log::default(),
        };
        Ok((
            Output {
                stdout,
                stderr,
                stdout_lines,
                stderr_lines: LineSplitter::default(),
                heard,
            },
            [their_stdout, their_stderr],
        ))
    }

    /// Takes in the next bytes from either stream. Safe to cancel.
    pub(super) async fn read(&mut self) -> io::Result<()> {
        // Standard output first, so that an error printed just after a reply is not forgotten with
        // what came before.
        tokio::select! {
            biased;
            bytes = self.stdout.read() => {
                let now = Instant::now();
                self.stdout_lines.split(bytes?, |piece| self.heard.on_stdout(piece, now));
            }
            bytes = self.stderr.read() => self.stderr_lines.split(bytes?, |piece| self.heard.on_stderr(piece)),
        }
        Ok(())
    }

    /// Takes in what is left in both pipes, and reads no more.
    pub(super) fn close(&mut self) {
        let now = Instant::now();
        self.stdout.close(|bytes| {
            self.stdout_lines
                .split(bytes, |piece| self.heard.on_stdout(piece, now))
        });
        self.stderr.close(|bytes| {
            self.stderr_lines
                .split(bytes, |piece| self.heard.on_stderr(piece))
        });
    }

    pub(super) fn has_ended(&self) -> bool {
        self.stdout.has_ended()
    }

    pub(super) fn bytes_read(&self) -> u64 {
        self.stdout.bytes_read() + self.stderr.bytes_read()
    }

    pub(super) fn has_unread(&self) -> bool {
        self.stdout.has_unread() || self.stderr.has_unread()
    }

    /// The best guess at what the engine meant as the reply that it owes.
    pub(super) fn near_miss(&mut self) -> Option<NearMiss> {
        let (stdout, stderr) = (
            self.heard.recent_stdout.contents(),
            self.heard.recent_stderr.contents(),
        );
        let unended = self.stdout_lines.unended();
        let notation = match self.heard.codec.style() {
            Style::Lines(notation) => notation,
            Style::Json => return NearMiss::in_json(lines_of(&stdout), unended, lines_of(&stderr)),
            Style::Other => return None,
        };
        let chatter = lines_of(&stdout).map(|line| (line, NearMiss::in_chatter(notation, line)));
        let on_stderr = lines_of(&stderr).map(|line| {
            let reply = Reply::parse_in(notation, line);
            (line, reply.map(|_| Mistake::StandardError))
        });
        let last_line = lines_of(&stdout)
            .next_back()
            .map(|line| (line, Some(Mistake::OnlyChatter)));
        // Output with no line at all still shows that something arrived.
        let has_no_lines = self.heard.has_overflowed || !unended.trim_ascii().is_empty();
        let candidates = has_no_lines
            .then_some((unended, Some(Mistake::UnendedChatter)))
            .into_iter()
            .chain(last_line)
            .chain(on_stderr)
            .chain(chatter)
            .chain([(unended, NearMiss::in_unended_line(notation, unended))]);
        // A row of a printed board can look misspelt, so a plainer mistake wins. Among equals the
        // last does.
        let clarity = |&(_, mistake): &(&[u8], Mistake)| match mistake {
            Mistake::OnlyChatter | Mistake::UnendedChatter => 0,
            Mistake::Misspelt => 1,
            _ => 2,
        };
        let (line, mistake) = candidates
            .filter_map(|(line, mistake)| Some((line, mistake?)))
            .max_by_key(clarity)?;
        Some(NearMiss {
            mistake,
            line: Quote::new(line),
        })
    }

    /// The line that best says why the engine ended. Java reports some failures on standard output.
    pub(super) fn last_words(&mut self) -> Option<Quote> {
        let (stdout, stderr) = (
            self.heard.recent_stdout.contents(),
            self.heard.recent_stderr.contents(),
        );
        let unindented = |text| lines_of(text).filter(|line| !line[0].is_ascii_whitespace());
        let names_an_error = |line: &&[u8]| {
            let line = String::from_utf8_lossy(line).to_lowercase();
            ["error", "exception", "panicked"]
                .iter()
                .any(|word| line.contains(word))
        };
        let error_line = unindented(&stdout)
            .chain(unindented(&stderr))
            .rfind(names_an_error);
        error_line
            .or_else(|| lines_of(&stderr).next_back())
            .map(Quote::new)
    }
}

fn lines_of(text: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    text.split(|&byte| byte == b'\n')
        .filter(|line| !line.trim_ascii().is_empty())
}

impl Transcript {
    /// Notes that a question is going out.
    pub(super) fn expect_answer(&mut self) {
        self.is_owed = self.answers.is_empty();
    }

    pub(super) fn take_answer(&mut self) -> Option<(Answer, Instant)> {
        self.answers.pop_front()
    }

    pub(super) fn log(&mut self) -> Vec<u8> {
        self.log.contents()
    }

    fn on_stdout(&mut self, piece: Piece<'_>, now: Instant) {
        let line = match piece {
            Piece::Line(line) => line,
            Piece::Overflow(part) => {
                self.has_overflowed = true;
                return self.log.add_line(part);
            }
        };
        match self.codec.hear(line) {
            Heard::Answer(answer) if self.is_owed || self.early_replies < MAX_EARLY_REPLIES => {
                self.early_replies += u32::from(!self.is_owed);
                self.is_owed = false;
                self.answers.push_back((answer, now));
                self.has_overflowed = false;
                self.recent_stdout.clear();
                self.recent_stderr.clear();
            }
            Heard::Answer(_) => self.log.add_line(line),
            Heard::Chatter => {
                self.log.add_line(line);
                self.recent_stdout.add_line(line);
            }
            Heard::Understood {
                response: Some(response),
            } => self.outbox = response,
            Heard::Understood { response: None } => {}
        }
    }

    fn on_stderr(&mut self, (Piece::Line(text) | Piece::Overflow(text)): Piece<'_>) {
        self.log.add_line(text);
        self.recent_stderr.add_line(text);
    }
}
