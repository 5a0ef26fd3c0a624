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

use futures::FutureExt;
use socket2::SockRef;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, Interest, ReadBuf};
use tokio::net::TcpStream;
use tokio::time::timeout;

use super::transport::Transport;

/// Even a client that goes on sending is given only this long to notice the close.
const LONGEST_LINGER: Duration = Duration::from_secs(1);
const DISCARD_BYTES: usize = 16 * 1024;

/// A stream that runs over TCP, with a method for each way of closing it. It is a plain [`Socket`],
/// or a browser's WebSocket.
pub(crate) trait OverTcp: AsyncRead + AsyncWrite + Unpin + Send + 'static {
    fn tcp(&self) -> &TcpStream;

    /// Sends a short line on a new stream, without waiting. There is always room for it.
    fn send_at_once(&mut self, line: &[u8]);

    /// For a close that cannot linger. It throws away only the input that has already come.
    fn discard_input(&self) {
        let _ = SockRef::from(self.tcp()).recv(&mut [MaybeUninit::uninit(); DISCARD_BYTES]);
    }

    /// Makes the close a reset, so that the kernel drops the replies that the client has not read.
    fn reset_on_close(&self) {
        let _ = SockRef::from(self.tcp()).set_linger(Some(Duration::ZERO));
    }
}

/// Ends the output, and reads on until the client closes or has been silent for `silence`.
pub(super) async fn linger(stream: &mut impl OverTcp, silence: Duration) {
    let drain = async {
        stream.shutdown().await?;
        let mut discarded = Vec::with_capacity(DISCARD_BYTES);
        // This stops at a timeout, at an error, or at the end of the input, which reads 0 bytes.
        while let Ok(Ok(1..)) = timeout(silence, stream.read_buf(&mut discarded)).await {
            discarded.clear();
        }
        io::Result::Ok(())
    };
    let _ = timeout(LONGEST_LINGER, drain).await;
}

impl<S: OverTcp> Transport for S {
    fn has_input(&self) -> bool {
        let peeked = SockRef::from(self.tcp()).peek(&mut [MaybeUninit::uninit()]);
        peeked.is_ok_and(|bytes| bytes > 0)
    }

    fn broken(&self) -> impl Future<Output = io::Error> + Send {
        self.tcp().ready(Interest::ERROR).map(|ready| match ready {
            Ok(_) => io::ErrorKind::ConnectionReset.into(),
            Err(error) => error,
        })
    }
}

/// A `TcpStream` that carries the dialogue as it is.
pub(super) struct Socket(pub(super) TcpStream);

impl OverTcp for Socket {
    fn tcp(&self) -> &TcpStream {
        &self.0
    }

    /// This writes straight to the socket. Tokio's `try_write` would refuse, because it has not yet
    /// seen this new socket become writable.
    fn send_at_once(&mut self, line: &[u8]) {
        let _ = SockRef::from(&self.0).send(line);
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
