//! A WebSocket as a stream of bytes, which is all that a connection needs.
//!
//! A WebSocket carries messages, but here it does not matter where one ends. A read gives the bytes
//! of the next message, and each write is sent as one. So the codec finds the lines just as it
//! does on TCP.

use std::io;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use axum::body::Bytes;
use axum::extract::ws::{CloseFrame, Message, WebSocket, WebSocketUpgrade, close_code};
use futures::{FutureExt, SinkExt, StreamExt};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;

use crate::server::socket::OverTcp;

/// A whole message is held in memory, so it needs a limit. A line has at most 1 KiB.
const MAX_MESSAGE_BYTES: usize = 64 * 1024;
/// The default, 128 KiB, would be nearly all of an idle browser's memory.
const READ_BYTES: usize = 1024;
/// The most that is sent in one message.
const WRITE_BYTES: usize = 16 * 1024;
/// The most that may wait to be written. Without this limit, the answers to the pings of a client
/// that never reads would pile up in memory.
const MAX_UNWRITTEN_BYTES: usize = 4 * WRITE_BYTES;

pub(super) fn with_limits(upgrade: WebSocketUpgrade) -> WebSocketUpgrade {
    upgrade
        .read_buffer_size(READ_BYTES)
        .max_frame_size(MAX_MESSAGE_BYTES)
        .max_message_size(MAX_MESSAGE_BYTES)
        // `Framed` gathers the replies, so there is no need to gather messages too.
        .write_buffer_size(0)
        .max_write_buffer_size(MAX_UNWRITTEN_BYTES)
}

pub(super) struct WebStream {
    socket: WebSocket,
    tcp: Arc<TcpStream>,
    /// What is left of the latest message.
    unread: Bytes,
}

impl WebStream {
    pub(super) fn new(socket: WebSocket, tcp: Arc<TcpStream>) -> Self {
        Self {
            socket,
            tcp,
            unread: Bytes::new(),
        }
    }

    /// Tells the client why it could not be read. If it has simply gone, this goes nowhere.
    fn explain_error(&mut self) {
        let kib = MAX_MESSAGE_BYTES / 1024;
        let reason = format!("A message must be well formed, and hold at most {kib} KiB.");
        let close = Message::Close(Some(CloseFrame {
            code: close_code::POLICY,
            reason: reason.into(),
        }));
        let _ = self.socket.send(close).now_or_never();
    }
}

/// A fault can cut a character in two, and a text message must be UTF-8. Such a piece is binary.
fn message(bytes: &[u8]) -> Message {
    match str::from_utf8(bytes) {
        Ok(text) => Message::text(text),
        Err(_) => Message::binary(bytes.to_vec()),
    }
}

impl OverTcp for WebStream {
    fn tcp(&self) -> &TcpStream {
        &self.tcp
    }

    fn send_at_once(&mut self, line: &[u8]) {
        let _ = self.socket.send(message(line)).now_or_never();
    }
}

impl AsyncRead for WebStream {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        while self.unread.is_empty() {
            match ready!(self.socket.poll_next_unpin(context)) {
                Some(Ok(Message::Text(text))) => self.unread = text.into(),
                Some(Ok(Message::Binary(bytes))) => self.unread = bytes,
                // The library answers a ping and a close by itself.
                Some(Ok(Message::Ping(_) | Message::Pong(_) | Message::Close(_))) => {}
                Some(Err(error)) => {
                    self.explain_error();
                    return Poll::Ready(Err(io::Error::other(error)));
                }
                // To read nothing means that the input has ended.
                None => return Poll::Ready(Ok(())),
            }
        }
        let count = self.unread.len().min(buffer.remaining());
        buffer.put_slice(&self.unread.split_to(count));
        Poll::Ready(Ok(()))
    }
}

impl AsyncWrite for WebStream {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        ready!(self.socket.poll_ready_unpin(context)).map_err(io::Error::other)?;
        let count = bytes.len().min(WRITE_BYTES);
        let sent = self.socket.start_send_unpin(message(&bytes[..count]));
        Poll::Ready(sent.map(|()| count).map_err(io::Error::other))
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.socket
            .poll_flush_unpin(context)
            .map_err(io::Error::other)
    }

    /// This sends the WebSocket's close.
    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.socket
            .poll_close_unpin(context)
            .map_err(io::Error::other)
    }
}
