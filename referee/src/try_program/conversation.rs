//! Passing lines between the instructor and a running program.

use std::io::{self, BufRead, IsTerminal, Read};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use referee_sandbox::{ExitReason, Sandbox};

use super::screen::Screen;
use super::terminal::Terminal;

const POLL: Duration = Duration::from_millis(10);
/// A program that has been still for this long is taken to be waiting for input.
const WAITING: Duration = Duration::from_millis(50);
/// One that is still for this long after its input has ended will wait for ever.
const STUCK: Duration = Duration::from_secs(3);
/// One that prints or computes this much after its input has ended is asking again and again.
const SPINNING_BYTES: usize = 256 << 10;
const SPINNING_TIME: Duration = Duration::from_secs(60);
/// A terminal takes no longer line.
const MAX_LINE_LENGTH: u64 = 1000;

/// The referee's standard input, a line at a time.
pub(super) struct Keyboard {
    lines: Mutex<Receiver<Vec<u8>>>,
    is_terminal: bool,
}

impl Keyboard {
    pub(super) fn listen() -> io::Result<Keyboard> {
        let (sender, lines) = mpsc::sync_channel(1);
        std::thread::Builder::new().spawn(move || {
            let mut line = Vec::new();
            while io::stdin()
                .lock()
                .take(MAX_LINE_LENGTH)
                .read_until(b'\n', &mut line)
                .is_ok_and(|length| length > 0)
            {
                line.retain(|byte| !b"\r\n".contains(byte));
                line.push(b'\n');
                if sender.send(std::mem::take(&mut line)).is_err() {
                    return;
                }
            }
        })?;
        Ok(Keyboard {
            lines: Mutex::new(lines),
            is_terminal: io::stdin().is_terminal(),
        })
    }

    fn next_line(&self) -> Result<Vec<u8>, TryRecvError> {
        self.lines.lock().try_recv()
    }
}

/// How much a program has done.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Activity {
    printed: usize,
    cpu_time: Duration,
}

/// Goes on until the program ends. Gives nothing if it had to be stopped, because its input had
/// ended.
pub(super) async fn converse(
    sandbox: &mut Sandbox,
    terminal: &Terminal,
    keyboard: &Keyboard,
    screen: &Screen,
) -> io::Result<Option<ExitReason>> {
    let mut room = vec![0; 1 << 16];
    let (mut activity, mut last_stirred) = (Activity::default(), Instant::now());
    let mut at_end_of_input: Option<Activity> = None;
    let exit_reason = loop {
        let printed = terminal.read(&mut room)?;
        screen.show(printed);
        let now = Activity {
            printed: activity.printed + printed.len(),
            cpu_time: sandbox.process_tree().cpu_time(),
        };
        if now != std::mem::replace(&mut activity, now) {
            last_stirred = Instant::now();
        }
        let still_for = last_stirred.elapsed();
        match at_end_of_input {
            Some(then) if still_for > STUCK || is_spinning(then, now) => break None,
            // Lines from a file wait for their prompts, so that the transcript reads in order.
            None if keyboard.is_terminal
                || (still_for > WAITING && !terminal.has_unread_input()) =>
            {
                match keyboard.next_line() {
                    Ok(line) => {
                        screen.echo(&line, keyboard.is_terminal);
                        terminal.write(&line)?;
                        last_stirred = Instant::now();
                    }
                    Err(TryRecvError::Disconnected) => {
                        terminal.end_input()?;
                        (at_end_of_input, last_stirred) = (Some(now), Instant::now());
                    }
                    Err(TryRecvError::Empty) => {}
                }
            }
            _ => {}
        }
        let pause = if printed.is_empty() {
            POLL
        } else {
            Duration::ZERO
        };
        if let Ok(exit_reason) = tokio::time::timeout(pause, sandbox.ended()).await {
            break Some(exit_reason?);
        }
    };
    sandbox.stop().await?;
    // Every process has ended, so what is left is no more than the terminal holds.
    for _ in 0..64 {
        screen.show(terminal.read(&mut room)?);
    }
    Ok(exit_reason)
}

fn is_spinning(then: Activity, now: Activity) -> bool {
    now.printed - then.printed > SPINNING_BYTES
        || now.cpu_time.saturating_sub(then.cpu_time) > SPINNING_TIME
}
