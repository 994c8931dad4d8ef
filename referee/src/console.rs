//! Results go to standard output; progress and warnings go to standard error, through `tracing`.
//!
//! `println!` panics when its reader has gone, so nothing uses it.

use std::fmt::{self, Display};
use std::io::{self, Write};

use tracing::{Event, Level, Subscriber};
use tracing_subscriber::fmt::format::Writer;
use tracing_subscriber::fmt::{FmtContext, FormatEvent, FormatFields, FormattedFields};
use tracing_subscriber::registry::{LookupSpan, Scope};

use crate::error::{CliError, Context};

/// Writes to standard output. A reader that has seen enough, such as `head`, is no error.
pub(crate) fn print(text: impl Display) -> Result<(), CliError> {
    let mut output = io::BufWriter::new(io::stdout().lock());
    match write!(output, "{text}").and_then(|()| output.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("write to standard output"),
    }
}

/// Sends `info!`, `warn!` and `error!` to standard error, and `debug!` too if `verbose`.
pub(crate) fn start_logging(verbose: bool) {
    let level = if verbose { Level::DEBUG } else { Level::INFO };
    let subscriber = tracing_subscriber::fmt()
        .log_internal_errors(false)
        .with_max_level(level);
    subscriber
        .with_writer(io::stderr)
        .event_format(PlainLines)
        .init();
}

struct PlainLines;

impl<S, N> FormatEvent<S, N> for PlainLines
where
    S: Subscriber + for<'a> LookupSpan<'a>,
    N: for<'a> FormatFields<'a> + 'static,
{
    fn format_event(
        &self,
        context: &FmtContext<'_, S, N>,
        mut line: Writer<'_>,
        event: &Event<'_>,
    ) -> fmt::Result {
        line.write_str(match *event.metadata().level() {
            Level::ERROR => "error: ",
            Level::WARN => "warning: ",
            _ => "",
        })?;
        // Spans exist only with --verbose, and say which game a line is about.
        for span in context.event_scope().into_iter().flat_map(Scope::from_root) {
            if let Some(fields) = span.extensions().get::<FormattedFields<N>>() {
                write!(line, "{fields}: ")?;
            }
        }
        context.format_fields(line.by_ref(), event)?;
        writeln!(line)
    }
}
