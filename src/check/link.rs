//! One TCP connection to a student's server: bytes out, and replies in.
//!
//! Unlike `Client`, this can send any bytes, can close in any way, and keeps a transcript. It reads
//! as kindly as it can, so that a wrong line end fails only the check of line ends. Every wait has
//! a deadline and every reply a limit, because the server may do anything.

use std::io::ErrorKind;
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::timeout;

use super::failure::{Checked, Failure};
use super::transcript::{Transcript, quote};
use crate::client::Reply;
use crate::protocol::Prompt;
use crate::protocol::line::CAUGHT;

/// A student's error needs no code, so it shares only this word with guessd's own.
pub(super) const ERROR_WORD: &str = "Error";

/// How long to give the server to read something that gets no reply. Nothing says when it has done
/// so. A check that uses this must never accuse a sound server that takes longer.
pub(super) const PAUSE: Duration = Duration::from_millis(40);

const MAX_REPLY_BYTES: usize = 256 * 1024;
const READ_BYTES: usize = 16 * 1024;

const SILENT: &str = "The server waits for input that will not come, or did not flush its output.";
const CRASHED: &str = "The server has crashed, or left its loop too early.";
const ENDLESS: &str = "A loop sends without ever waiting for the player.";
const MISSPELLED: &str = "Only the two prompts may end in : or ?, and each must be spelled exactly and be on a line of its own.";
const BARE_LF: &str =
    "Lines end in \\n alone, as println and print end them. End each with \\r\\n.";

pub(super) struct Link {
    stream: TcpStream,
    timeout: Duration,
    transcript: Transcript,
    /// What has come and is not yet part of a reply.
    unread: Vec<u8>,
    /// The whole lines of the next reply so far, and their size.
    lines: Vec<String>,
    reply_bytes: usize,
    /// With this, every line must end in CRLF. Without it, a prompt needs no line end at all.
    pub(super) wants_crlf: bool,
    /// This server has sent a prompt with no line end. So from now on, a prompt is accepted even if
    /// more text follows it.
    has_unended_prompts: bool,
}

impl Link {
    pub(super) fn new(stream: TcpStream, timeout: Duration) -> Self {
        // Otherwise the kernel might join pieces that a check sends apart on purpose.
        let _ = stream.set_nodelay(true);
        Self {
            stream,
            timeout,
            transcript: Transcript::default(),
            unread: Vec::new(),
            lines: Vec::new(),
            reply_bytes: 0,
            wants_crlf: false,
            has_unended_prompts: false,
        }
    }

    /// A failure, with this connection's transcript.
    pub(super) fn failure(
        &self,
        due: &str,
        instead: impl Into<String>,
        suspicion: &str,
    ) -> Box<Failure> {
        let mut failure = Failure::new(due, instead, suspicion);
        failure.transcript = self.transcript.rows();
        failure
    }

    /// Sends `bytes` in one piece. If the server has gone, the next read reports that.
    pub(super) async fn send(&mut self, bytes: &[u8]) {
        self.transcript.sent(bytes);
        let _ = timeout(self.timeout, self.stream.write_all(bytes)).await;
    }

    /// Reads up to a prompt. `due` says what should come, for the report.
    pub(super) async fn reply(&mut self, due: &str) -> Checked<Reply> {
        let reply = self.reply_or_close(due).await?;
        if reply.prompt.is_none() {
            let mut failure = self.failure(due, "The server closed the connection.", CRASHED);
            failure.is_gone = true;
            return Err(failure);
        }
        Ok(reply)
    }

    /// Reads up to a prompt, or up to the close. The reply then has no prompt.
    pub(super) async fn reply_or_close(&mut self, due: &str) -> Checked<Reply> {
        match self.reply_within(self.timeout, due).await {
            Some(reply) => reply,
            None => {
                let wait = humantime::format_duration(self.timeout);
                Err(self.failure(due, format!("It did not come within {wait}."), SILENT))
            }
        }
    }

    /// Returns `None` if the time passes first. What has come by then is kept for the next read.
    pub(super) async fn reply_within(
        &mut self,
        time: Duration,
        due: &str,
    ) -> Option<Checked<Reply>> {
        timeout(time, self.read_reply(due)).await.ok()
    }

    async fn read_reply(&mut self, due: &str) -> Checked<Reply> {
        let prompt = loop {
            if let Some(prompt) = self.take_lines(due)? {
                break Some(prompt);
            }
            if self.reply_bytes + self.unread.len() > MAX_REPLY_BYTES {
                return Err(self.failure(due, "The server sent text without end.", ENDLESS));
            }
            if !self.receive().await {
                let last_line = std::mem::take(&mut self.unread);
                self.lines.push(text_of(&last_line));
                break None;
            }
        };
        self.reply_bytes = 0;
        let lines = std::mem::take(&mut self.lines);
        Ok(Reply { lines, prompt })
    }

    /// Moves whole lines from `unread` to `lines`, and stops at a prompt.
    fn take_lines(&mut self, due: &str) -> Checked<Option<Prompt>> {
        loop {
            if let Some(prompt) = self.take_unended_prompt() {
                return Ok(Some(prompt));
            }
            let Some(end) = memchr::memchr(b'\n', &self.unread) else {
                return Ok(None);
            };
            let bytes: Vec<u8> = self.unread.drain(..=end).collect();
            self.reply_bytes += bytes.len();
            if self.wants_crlf && !bytes.ends_with(b"\r\n") {
                let instead = format!("The server sent {}.", quote(&bytes));
                return Err(self.certain("lines that end in \\r\\n", instead, BARE_LF));
            }
            let line = text_of(&bytes);
            match line.parse() {
                Ok(prompt) => return Ok(Some(prompt)),
                Err(_) if looks_like_a_prompt(&line) => {
                    let instead = format!(
                        "The server sent {}, which is no known prompt.",
                        quote(&bytes)
                    );
                    return Err(self.certain(due, instead, MISSPELLED));
                }
                Err(_) => self.lines.push(line),
            }
        }
    }

    /// Takes a prompt that has no line end of its own from the start of `unread`.
    fn take_unended_prompt(&mut self) -> Option<Prompt> {
        if self.wants_crlf {
            return None;
        }
        let end = self.unread.iter().position(|byte| b":?\n".contains(byte))?;
        let (start, rest) = self.unread.split_at(end + 1);
        let is_last = rest.iter().all(|&byte| byte == b' ');
        if !is_last && !self.has_unended_prompts {
            return None;
        }
        let prompt = text_of(start).parse().ok()?;
        self.has_unended_prompts = true;
        self.unread.drain(..=end);
        Some(prompt)
    }

    /// A failure whose cause is known, so that no check replaces its suspicion.
    fn certain(&self, due: &str, instead: String, suspicion: &str) -> Box<Failure> {
        let mut failure = self.failure(due, instead, suspicion);
        failure.is_certain = true;
        failure
    }

    /// Waits for more bytes, and returns `false` if there will be none.
    async fn receive(&mut self) -> bool {
        // A server that writes each line by itself waits for the first to be acknowledged. The
        // kernel would put that off for 40 ms, in every turn.
        #[cfg(target_os = "linux")]
        let _ = self.stream.set_quickack(true);

        let start = self.unread.len();
        self.unread.reserve(READ_BYTES);
        match self.stream.read_buf(&mut self.unread).await {
            Ok(1..) => {
                self.transcript.received(&self.unread[start..]);
                return true;
            }
            Err(error) if error.kind() == ErrorKind::ConnectionReset => {
                self.transcript.note("the server reset the connection");
            }
            _ => self.transcript.note("the server closed the connection"),
        }
        false
    }

    /// Ends the output, but goes on reading. That is a half-close.
    pub(super) async fn end_output(&mut self) {
        self.transcript
            .note("the player stopped sending, but still reads");
        let _ = self.stream.shutdown().await;
    }

    /// Sends `bytes`, ends the output, and throws away all that comes. It returns whether the
    /// server closed the connection in time.
    pub(super) async fn finish_with(&mut self, bytes: &[u8]) -> bool {
        let (mut input, mut output) = self.stream.split();
        let send = async {
            output.write_all(bytes).await?;
            output.shutdown().await
        };
        // The two go on at once, or each side might wait for the other to read.
        let mut nowhere = tokio::io::sink();
        let both = async { tokio::join!(send, tokio::io::copy(&mut input, &mut nowhere)) };
        timeout(self.timeout, both).await.is_ok()
    }

    /// Sends `bytes` and closes, without waiting for any reply.
    pub(super) async fn close_after(mut self, bytes: &[u8]) {
        // This holds the bytes back until the close, so the server cannot reply before it.
        #[cfg(target_os = "linux")]
        let _ = socket2::SockRef::from(&self.stream).set_tcp_cork(true);
        self.send(bytes).await;
    }

    /// Sends `bytes` and resets the connection, as a program that crashes may.
    pub(super) async fn reset_after(mut self, bytes: &[u8]) {
        self.send(bytes).await;
        let _ = self.stream.set_zero_linger();
    }
}

/// The words after `Error` and after the accusation are the student's own, and may be a question.
fn looks_like_a_prompt(line: &str) -> bool {
    let has_free_words = line.starts_with(ERROR_WORD) || line.starts_with(CAUGHT);
    line.ends_with([':', '?']) && !has_free_words
}

fn text_of(line: &[u8]) -> String {
    String::from_utf8_lossy(line).trim().to_owned()
}
