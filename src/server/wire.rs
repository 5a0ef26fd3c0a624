//! One client's socket: frames in, replies out, and the deadlines on both.

use std::future::poll_fn;
use std::io;
use std::pin::Pin;
use std::task::{Poll, ready};
use std::time::Duration;

use bytes::{Buf, BytesMut};
use futures::{StreamExt, poll};
use socket2::SockRef;
use tokio::io::{AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_util::codec::FramedRead;

use super::Limits;
use super::codec::{FIRST_READ_BYTES, Frame, LineCodec};
use super::idle::IdleClock;
use crate::protocol::{Goodbye, Prompts, Reply};
use crate::session::Departure;

/// Replies gather up to this much before they are written and other connections get a turn.
const BATCH_BYTES: usize = 8 * 1024;
/// Room for a usual reply, so that it takes one allocation.
const REPLY_BYTES: usize = 1000;
/// How long a closing connection goes on reading.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(1);
const TIMING_MARK_WAIT: Duration = Duration::from_millis(100);

#[derive(Debug)]
pub(super) struct Wire {
    framed: FramedRead<TcpStream, LineCodec>,
    /// Written from here because `Framed` would use `writev`, which costs more than `send`.
    unsent: BytesMut,
    idle: IdleClock,
    heard_line: bool,
    /// An inline prompt has left the client's cursor in the middle of a line.
    line_open: bool,
}

impl Wire {
    pub(super) fn new(stream: TcpStream) -> Self {
        let framed = FramedRead::with_capacity(stream, LineCodec::default(), FIRST_READ_BYTES);
        let idle = IdleClock::new();
        Self { framed, unsent: BytesMut::new(), idle, heard_line: false, line_open: false }
    }

    /// Queues a reply. It goes out when the client has no more whole lines waiting.
    pub(super) fn say(&mut self, reply: Reply<'_>) {
        self.line_open = matches!(reply, Reply::Ask(_, Prompts::Inline));
        if self.unsent.is_empty() {
            self.unsent.reserve(REPLY_BYTES);
        }
        reply.write(&mut self.unsent, "\r\n").expect("a reply always fits in memory");
    }

    /// Keeps a line that answers no input from running on from an inline prompt.
    pub(super) fn end_open_line(&mut self) {
        if self.line_open {
            self.say(Reply::Blank);
        }
    }

    pub(super) fn refuse_option(&mut self, refusal: [u8; 3]) {
        self.unsent.extend_from_slice(&refusal);
    }

    /// The next frame, if the client has already sent it and the batch has room for its reply.
    pub(super) async fn waiting_frame(&mut self) -> Option<Result<Frame, Departure>> {
        if self.unsent.len() >= BATCH_BYTES {
            tokio::task::yield_now().await;
            return None;
        }
        match poll!(self.framed.next()) {
            Poll::Ready(frame) => Some(self.received(frame)),
            Poll::Pending => None,
        }
    }

    /// Writes what is queued, then waits for a frame.
    pub(super) async fn flush_and_wait(&mut self, limits: &Limits) -> Result<Frame, Departure> {
        self.flush_within(limits.write_timeout).await?;
        if std::mem::take(&mut self.heard_line) {
            self.idle.restart();
        }
        tokio::select! {
            biased;
            () = self.idle.reaches(limits.idle_timeout) => Err(Departure::Idle),
            frame = self.framed.next() => self.received(frame),
        }
    }

    /// After Ctrl-C, telnet hides all output until its request for a timing mark is answered.
    pub(super) async fn answer_timing_mark(&mut self) {
        if let Ok(Some(Ok(Frame::Refuse(refusal)))) =
            timeout(TIMING_MARK_WAIT, self.framed.next()).await
        {
            self.refuse_option(refusal);
        }
    }

    pub(super) fn is_flushed(&self) -> bool {
        self.unsent.is_empty()
    }

    pub(super) fn idle_goodbye(&self) -> Goodbye {
        if self.framed.decoder().is_mid_line() { Goodbye::IdleMidLine } else { Goodbye::Idle }
    }

    /// Writes what is queued, and reads on until the client closes or is silent for `patience`.
    /// To close with input unread would send a reset, which can cost the client its last lines.
    pub(super) async fn close(&mut self, limits: &Limits, patience: Duration) {
        if self.flush_within(limits.write_timeout).await.is_err() {
            return self.abort();
        }
        let farewell = async {
            let stream = self.framed.get_mut();
            stream.shutdown().await?;
            let mut discarded = [0; 1024];
            while let Ok(Ok(1..)) = timeout(patience, stream.read(&mut discarded)).await {}
            io::Result::Ok(())
        };
        let _ = timeout(CLOSE_TIMEOUT, farewell).await;
    }

    /// Has the kernel drop what a client that does not read has left in its queue.
    pub(super) fn abort(&self) {
        let _ = SockRef::from(self.framed.get_ref()).set_linger(Some(Duration::ZERO));
    }

    async fn flush_within(&mut self, limit: Duration) -> Result<(), Departure> {
        // Nearly every write finishes at once, and so needs no timer.
        let flushed = match poll!(self.flush()) {
            Poll::Ready(flushed) => flushed,
            Poll::Pending => {
                Box::pin(timeout(limit, self.flush())).await.map_err(|_| Departure::Stalled)?
            }
        };
        flushed.map_err(|_| Departure::Lost)
    }

    /// Safe to cancel: what is not yet written stays queued.
    fn flush(&mut self) -> impl Future<Output = io::Result<()>> + Unpin {
        poll_fn(|context| {
            while !self.unsent.is_empty() {
                let stream = Pin::new(self.framed.get_mut());
                let written = ready!(stream.poll_write(context, &self.unsent))?;
                self.unsent.advance(written);
            }
            // An idle connection holds no buffer, and the next to reply reuses this warm one.
            self.unsent = BytesMut::new();
            Poll::Ready(Ok(()))
        })
    }

    fn received(&mut self, frame: Option<io::Result<Frame>>) -> Result<Frame, Departure> {
        let frame = frame.ok_or(Departure::Eof)?.map_err(|_| Departure::Lost)?;
        self.heard_line |= matches!(frame, Frame::Line(_));
        Ok(frame)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_slow_reader_has_the_whole_write_timeout_for_its_last_replies() {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let mut client = TcpStream::connect(listener.local_addr().unwrap()).await.unwrap();
        let limits = Limits::default();
        let mut wire = Wire::new(listener.accept().await.unwrap().0);
        // More than the kernel's buffers hold.
        wire.unsent.resize(32 << 20, b'x');
        let closing = tokio::spawn(async move { wire.close(&limits, Duration::ZERO).await });
        client.readable().await.unwrap();
        tokio::time::pause();
        tokio::time::advance(5 * CLOSE_TIMEOUT).await;
        tokio::time::resume();
        assert_eq!(tokio::io::copy(&mut client, &mut tokio::io::sink()).await.unwrap(), 32 << 20);
        closing.await.unwrap();
    }
}
