//! A client's TCP socket: the stream that a connection runs on, and the ways to close it.
//!
//! Closing well is harder than it looks. If a socket is closed while input is still unread, the
//! kernel sends a reset, and a reset can destroy the last lines before the client has read them.
//! So the server ends its output first, and reads on for a moment. That is called lingering.

use std::io;
use std::mem::MaybeUninit;
use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::Duration;

use socket2::SockRef;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, Interest, ReadBuf};
use tokio::net::TcpStream;
use tokio::time::timeout;

use super::transport::Transport;

/// Even a client that goes on sending is given only this long to notice the close.
const LONGEST_LINGER: Duration = Duration::from_secs(1);
const DISCARD_BYTES: usize = 16 * 1024;

/// A `TcpStream`, with a method for each way of closing it.
pub(super) struct Socket(pub(super) TcpStream);

impl Socket {
    /// Ends the output, and reads on until the client closes or has been silent for `silence`.
    pub(super) async fn linger(&mut self, silence: Duration) {
        let drain = async {
            self.shutdown().await?;
            let mut discarded = Vec::with_capacity(DISCARD_BYTES);
            // This stops at a timeout, at an error, or at the end of the input, which reads 0
            // bytes.
            while let Ok(Ok(1..)) = timeout(silence, self.read_buf(&mut discarded)).await {
                discarded.clear();
            }
            io::Result::Ok(())
        };
        let _ = timeout(LONGEST_LINGER, drain).await;
    }

    /// For a close that cannot linger. It throws away only the input that has already come.
    pub(super) fn discard_input(&self) {
        let _ = SockRef::from(&self.0).recv(&mut [MaybeUninit::uninit(); DISCARD_BYTES]);
    }

    /// Sends a short line on a new socket. There is always room for it, but Tokio would not try to
    /// write until the kernel had told it so.
    pub(super) fn send_at_once(&self, line: &[u8]) {
        let _ = SockRef::from(&self.0).send(line);
    }

    /// Makes the close a reset, so that the kernel drops the replies that the client has not read.
    pub(super) fn reset_on_close(&self) {
        let _ = SockRef::from(&self.0).set_linger(Some(Duration::ZERO));
    }
}

impl Transport for Socket {
    fn has_input(&self) -> bool {
        let peeked = SockRef::from(&self.0).peek(&mut [MaybeUninit::uninit()]);
        peeked.is_ok_and(|bytes| bytes > 0)
    }

    async fn broken(&self) -> io::Error {
        match self.0.ready(Interest::ERROR).await {
            Ok(_) => io::ErrorKind::ConnectionReset.into(),
            Err(error) => error,
        }
    }
}

impl AsyncRead for Socket {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut self.0).poll_read(context, buffer)
    }
}

/// `poll_write_vectored` and `is_write_vectored` are left out on purpose, for speed. Without them,
/// `Framed` writes with the system call `send` and not the slower `writev`.
impl AsyncWrite for Socket {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.0).poll_write(context, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.0).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.0).poll_shutdown(context)
    }
}
