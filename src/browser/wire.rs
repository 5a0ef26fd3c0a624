//! The TCP socket underneath a browser's connection.
//!
//! It differs from a plain socket in two ways. First, it is shared. axum keeps the stream that it
//! is given, but the server still needs the socket, to notice a reset or to cause one.
//!
//! Second, it makes a flood wait its turn. The connection's loop does that for lines, but it never
//! sees a ping or an empty message, and a client could send those without end.

use std::io;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use futures::FutureExt;
use socket2::SockRef;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;
use tokio::task::JoinHandle;

use crate::server::Listener;

/// A player who waits for each reply sends less than this at a time. The HTTP request is longer, so
/// each connection also queues once at its start.
const FLOOD_BYTES: usize = 128;

pub(super) struct Wire {
    tcp: Arc<TcpStream>,
    players: Arc<Listener>,
    /// The next read has to wait for this.
    turn: Option<JoinHandle<()>>,
}

impl Wire {
    pub(super) fn new(tcp: Arc<TcpStream>, players: Arc<Listener>) -> Self {
        Self {
            tcp,
            players,
            turn: None,
        }
    }

    /// The waiting is done by a task of its own. Otherwise this connection could reach the front
    /// of the queue while it is busy writing, and so block all the floods behind it.
    fn queue_for_turn(&mut self) {
        let players = self.players.clone();
        let wait = async move { players.let_others_go_first().await };
        self.turn = Some(tokio::spawn(wait));
    }
}

impl AsyncRead for Wire {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        if let Some(turn) = &mut self.turn {
            ready!(turn.poll_unpin(context))?;
            self.turn = None;
        }
        let count = loop {
            ready!(self.tcp.poll_read_ready(context))?;
            match self.tcp.try_read(buffer.initialize_unfilled()) {
                // The socket only seemed to be ready, so the wait begins again.
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                result => break result?,
            }
        };
        buffer.advance(count);
        if count > FLOOD_BYTES {
            self.queue_for_turn();
        }
        Poll::Ready(Ok(()))
    }
}

impl AsyncWrite for Wire {
    fn poll_write(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        loop {
            ready!(self.tcp.poll_write_ready(context))?;
            match self.tcp.try_write(bytes) {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                result => return Poll::Ready(result),
            }
        }
    }

    /// A socket has no buffer of its own to flush.
    fn poll_flush(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(SockRef::from(&*self.tcp).shutdown(std::net::Shutdown::Write))
    }
}
