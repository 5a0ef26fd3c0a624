//! One client's socket: lines in, replies out, and the deadlines on both.

mod faults;

use std::future::poll_fn;
use std::io;
use std::mem::MaybeUninit;
use std::pin::Pin;
use std::task::{Poll, ready};
use std::time::Duration;

use socket2::SockRef;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt, ReadBuf};
use tokio::net::TcpStream;
use tokio::time::{Instant, Sleep, sleep_until, timeout};

use super::Shared;
use super::codec::{Frame, LineCodec};
use super::injector::Injector;
use crate::protocol::{Goodbye, Line, Prompts, Received};
use crate::session::Departure;

const READ_BYTES: usize = 4096;
/// Replies gather up to this much before they are written and other connections get a turn.
const BATCH_BYTES: usize = 8 * 1024;
const FEW_LINES: u8 = 16;
/// Room for a usual reply, so that it takes one allocation.
const REPLY_BYTES: usize = 1000;
/// How long a closing connection goes on reading.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(1);
const TIMING_MARK_TIMEOUT: Duration = Duration::from_millis(100);
/// Longer timeouts are cut to this, which a clock can still add.
pub(super) const MAX_TIMEOUT: Duration = Duration::from_secs(365 * 24 * 60 * 60);

#[derive(Debug)]
pub(super) struct Transport {
    stream: TcpStream,
    codec: LineCodec,
    unsent: Vec<u8>,
    /// One timer for all waits, since to move it later costs far less than to start another.
    timer: Pin<Box<Sleep>>,
    /// An inline prompt has left the client's cursor in the middle of a line.
    line_open: bool,
    is_interrupted: bool,
    /// Lines that came without a wait between them.
    lines_ahead: u8,
    /// The next batch has to queue with the other floods.
    must_queue: bool,
    pub(super) injector: Option<Box<Injector>>,
}

impl Transport {
    pub(super) fn new(stream: TcpStream) -> Self {
        let (codec, timer) = (LineCodec::default(), Box::pin(sleep_until(Instant::now())));
        Self {
            stream,
            codec,
            unsent: Vec::new(),
            timer,
            line_open: false,
            is_interrupted: false,
            lines_ahead: 0,
            must_queue: false,
            injector: None,
        }
    }

    /// Queues a line. It goes out when the client has no more whole lines waiting.
    pub(super) fn say(&mut self, line: Line<'_>) {
        self.line_open = matches!(line, Line::Prompt(_, Prompts::Inline));
        if self.unsent.is_empty() {
            self.unsent.reserve(REPLY_BYTES);
        }
        line.write(&mut self.unsent, "\r\n");
    }

    /// Queues a line that answers no input, and so must not run on from an inline prompt.
    pub(super) fn interject(&mut self, line: Line<'_>) {
        self.end_open_line();
        self.say(line);
    }

    fn end_open_line(&mut self) {
        if self.line_open {
            self.say(Line::Blank);
        }
    }

    /// Whether the client has sent more lines ahead than a person or a test does.
    pub(super) fn is_flooding(&self) -> bool {
        self.lines_ahead >= FEW_LINES
    }

    /// Safe to cancel. The deadline is the idle timeout.
    pub(super) async fn read_line(
        &mut self,
        line: &mut Received,
        shared: &Shared,
        has_deadline: bool,
    ) -> Result<(), Departure> {
        let (mut is_timed, mut is_late) = (false, false);
        loop {
            if self.unsent.len() >= BATCH_BYTES {
                self.flush(shared.limits.write_timeout).await?;
                self.must_queue = true;
            }
            if std::mem::take(&mut self.must_queue) {
                Box::pin(shared.throttle.next_batch()).await;
            }
            match self.codec.decode() {
                Some(frame) if self.take(frame, line)? => return Ok(()),
                Some(_) => continue,
                None => {}
            }
            self.flush(shared.limits.write_timeout).await?;
            if !std::mem::replace(&mut is_timed, true) {
                self.set_timer(if has_deadline {
                    shared.limits.idle_timeout
                } else {
                    MAX_TIMEOUT
                });
            }
            match self.receive().await {
                Ok(0) => {
                    let last = self.codec.finish().ok_or(Departure::Eof)?;
                    return self.take(last, line).map(drop);
                }
                Ok(READ_BYTES) => self.must_queue = true,
                Ok(_) => self.lines_ahead = 0,
                // After the process was paused, the timer can fire before Tokio hears of a line.
                Err(Departure::Idle) if !std::mem::replace(&mut is_late, true) => {
                    self.receive_now()
                }
                Err(reason) => return Err(reason),
            }
        }
    }

    /// Returns whether the frame was a line.
    fn take(&mut self, frame: Frame, line: &mut Received) -> Result<bool, Departure> {
        match frame {
            Frame::Line => {
                self.codec.take_line(line);
                self.lines_ahead = self.lines_ahead.saturating_add(1);
                (self.line_open, self.must_queue) = (false, self.lines_ahead == FEW_LINES);
            }
            Frame::Decline(refusal) => self.unsent.extend(refusal),
            Frame::Http => return Err(Departure::Http),
            Frame::Interrupt | Frame::Leave => {
                self.is_interrupted = frame == Frame::Interrupt;
                self.end_open_line();
                return Err(Departure::Quit);
            }
        }
        Ok(frame == Frame::Line)
    }

    fn set_timer(&mut self, timeout: Duration) {
        self.timer
            .as_mut()
            .reset(Instant::now() + timeout.min(MAX_TIMEOUT));
    }

    /// Feeds the codec with one read, unless the timer runs out first.
    fn receive(&mut self) -> impl Future<Output = Result<usize, Departure>> {
        // The buffer is on the stack of each poll, so a waiting connection does not hold one.
        poll_fn(|context| {
            if self.timer.as_mut().poll(context).is_ready() {
                return Poll::Ready(Err(Departure::Idle));
            }
            let mut buffer = [MaybeUninit::uninit(); READ_BYTES];
            let mut buffer = ReadBuf::uninit(&mut buffer);
            let read = ready!(Pin::new(&mut self.stream).poll_read(context, &mut buffer));
            self.codec.feed(buffer.filled());
            Poll::Ready(
                read.map(|()| buffer.filled().len())
                    .map_err(|_| Departure::Lost),
            )
        })
    }

    /// Asks the kernel for what has come, whatever Tokio believes.
    fn receive_now(&mut self) {
        let mut buffer = [0; READ_BYTES];
        let count = io::Read::read(&mut &*SockRef::from(&self.stream), &mut buffer).unwrap_or(0);
        self.codec.feed(&buffer[..count]);
    }

    /// After Ctrl-C, telnet hides all output until its request for a timing mark is answered.
    pub(super) async fn answer_timing_mark(&mut self) {
        self.set_timer(TIMING_MARK_TIMEOUT);
        while self.is_interrupted {
            match self.codec.decode() {
                Some(Frame::Decline(refusal)) => return drop(self.unsent.splice(..0, refusal)),
                None if matches!(self.receive().await, Ok(1..)) => {}
                _ => return,
            }
        }
    }

    pub(super) fn flush(&mut self, limit: Duration) -> impl Future<Output = Result<(), Departure>> {
        self.flush_until(0, limit)
    }

    /// Writes all but the last `left` bytes. Safe to cancel: what is not written stays queued.
    async fn flush_until(&mut self, left: usize, limit: Duration) -> Result<(), Departure> {
        while self.unsent.len() > left {
            match self
                .stream
                .try_write(&self.unsent[..self.unsent.len() - left])
            {
                Ok(written) => drop(self.unsent.drain(..written)),
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                    let writable = Box::pin(timeout(limit, self.stream.writable())).await;
                    writable
                        .map_err(|_| Departure::Stalled)?
                        .map_err(|_| Departure::Lost)?;
                }
                Err(_) => return Err(Departure::Lost),
            }
        }
        // An idle connection holds no buffer, and the next to reply reuses this warm one.
        if left == 0 {
            self.unsent = Vec::new();
        }
        Ok(())
    }

    pub(super) fn idle_goodbye(&self) -> Goodbye {
        if self.codec.is_mid_line() {
            Goodbye::IdleMidLine
        } else {
            Goodbye::Idle
        }
    }

    /// Ends the output, and reads on until the client closes or is silent for `silence`.
    /// To close with input unread would send a reset, which can cost the client its last lines.
    pub(super) async fn linger(&mut self, silence: Duration) {
        let drain = async {
            self.stream.shutdown().await?;
            let mut discarded = vec![0; READ_BYTES];
            while let Ok(Ok(1..)) = timeout(silence, self.stream.read(&mut discarded)).await {}
            io::Result::Ok(())
        };
        let _ = timeout(CLOSE_TIMEOUT, drain).await;
    }

    /// The same for a close that cannot wait: it drops only what has already come.
    pub(super) fn discard_input(&self) {
        let _ = SockRef::from(&self.stream).recv(&mut [MaybeUninit::uninit(); 4 * READ_BYTES]);
    }

    /// Makes the close a reset, which has the kernel drop what the client has not read.
    pub(super) fn abort(&self) {
        let _ = SockRef::from(&self.stream).set_linger(Some(Duration::ZERO));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_slow_reader_has_the_whole_write_timeout_for_its_last_replies() {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let mut client = TcpStream::connect(listener.local_addr().unwrap())
            .await
            .unwrap();
        let limits = crate::server::Limits::default();
        let mut transport = Transport::new(listener.accept().await.unwrap().0);
        // More than the kernel's buffers hold.
        transport.unsent.resize(32 << 20, b'x');
        let closing = tokio::spawn(async move {
            transport.flush(limits.write_timeout).await.unwrap();
            transport.linger(Duration::ZERO).await
        });
        client.readable().await.unwrap();
        tokio::time::pause();
        tokio::time::advance(5 * CLOSE_TIMEOUT).await;
        tokio::time::resume();
        assert_eq!(
            tokio::io::copy(&mut client, &mut tokio::io::sink())
                .await
                .unwrap(),
            32 << 20
        );
        closing.await.unwrap();
    }
}
