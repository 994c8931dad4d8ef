//! Lets in only so many connections at a time, and drops those that stall.

use std::io::{self, ErrorKind};
use std::net::SocketAddr;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use axum::serve::Listener;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{Instant, Sleep, sleep};

const MAX_DRAINING: Duration = Duration::from_secs(30);

#[derive(Clone, Copy)]
pub(crate) struct ConnectionLimits {
    pub(crate) at_once: usize,
    /// Before the first byte. Browsers open connections in case they need them.
    pub(crate) silence: Duration,
    /// From the first byte.
    pub(crate) patience: Duration,
    /// Bytes at this rate keep a connection open beyond that, but never further ahead.
    pub(crate) slowest_bytes_a_second: Option<u32>,
    /// Whether the rest of a refused request is read. Otherwise its sender sees a broken connection,
    /// and not the refusal.
    pub(crate) drains: bool,
}

pub(crate) struct LimitedListener {
    listener: TcpListener,
    limits: ConnectionLimits,
    permits: Arc<Semaphore>,
}

pub(crate) struct Connection {
    stream: TcpStream,
    limits: ConnectionLimits,
    deadline: Pin<Box<Sleep>>,
    stage: Stage,
    _permit: OwnedSemaphorePermit,
}

#[derive(PartialEq)]
enum Stage {
    Silent,
    Open,
    Draining,
}

impl LimitedListener {
    pub(crate) fn new(
        listener: std::net::TcpListener,
        limits: ConnectionLimits,
    ) -> io::Result<LimitedListener> {
        listener.set_nonblocking(true)?;
        Ok(LimitedListener {
            listener: TcpListener::from_std(listener)?,
            limits,
            permits: Arc::new(Semaphore::new(limits.at_once)),
        })
    }
}

impl Listener for LimitedListener {
    type Io = Connection;
    type Addr = SocketAddr;

    async fn accept(&mut self) -> (Connection, SocketAddr) {
        let permit = Arc::clone(&self.permits)
            .acquire_owned()
            .await
            .expect("the semaphore is never closed");
        let (stream, address) = Listener::accept(&mut self.listener).await;
        let connection = Connection {
            stream,
            limits: self.limits,
            deadline: Box::pin(sleep(self.limits.silence)),
            stage: Stage::Silent,
            _permit: permit,
        };
        (connection, address)
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        self.listener.local_addr()
    }
}

impl Connection {
    fn stream(&mut self, context: &mut Context<'_>) -> io::Result<Pin<&mut TcpStream>> {
        match self.deadline.as_mut().poll(context) {
            Poll::Ready(()) => Err(ErrorKind::TimedOut.into()),
            Poll::Pending => Ok(Pin::new(&mut self.stream)),
        }
    }

    fn note_progress(&mut self, bytes: usize) {
        let latest = Instant::now() + self.limits.patience;
        if self.stage == Stage::Silent {
            self.stage = Stage::Open;
            self.deadline.as_mut().reset(latest);
        } else if let Some(rate) = self.limits.slowest_bytes_a_second {
            let earned = self.deadline.deadline() + Duration::from_secs(bytes as u64) / rate;
            self.deadline.as_mut().reset(earned.min(latest));
        }
    }
}

impl AsyncRead for Connection {
    fn poll_read(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let (connection, before) = (self.get_mut(), buffer.filled().len());
        ready!(connection.stream(context)?.poll_read(context, buffer))?;
        connection.note_progress(buffer.filled().len() - before);
        Poll::Ready(Ok(()))
    }
}

impl AsyncWrite for Connection {
    fn poll_write(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        let connection = self.get_mut();
        let written = ready!(connection.stream(context)?.poll_write(context, bytes))?;
        connection.note_progress(written);
        Poll::Ready(Ok(written))
    }

    fn poll_flush(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.get_mut().stream(context)?.poll_flush(context)
    }

    fn poll_shutdown(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        let connection = self.get_mut();
        if connection.stage != Stage::Draining {
            ready!(connection.stream(context)?.poll_shutdown(context))?;
            connection.stage = Stage::Draining;
            connection
                .deadline
                .as_mut()
                .reset(Instant::now() + MAX_DRAINING);
        }
        let (mut unwanted, mut is_over) = ([0; 1 << 14], !connection.limits.drains);
        while !is_over {
            let mut buffer = ReadBuf::new(&mut unwanted);
            ready!(connection.stream(context)?.poll_read(context, &mut buffer))?;
            is_over = buffer.filled().is_empty();
        }
        Poll::Ready(Ok(()))
    }
}
