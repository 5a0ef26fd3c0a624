//! A small client, for tests and for the bot.
//!
//! It follows the protocol's one rule: read lines until a prompt comes, then send one line. Every
//! read has a deadline and a limit on its size, so a broken server gives an error and cannot make
//! a test hang or run out of memory.

use std::io;
use std::time::Duration;

use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpStream, ToSocketAddrs};
use tokio::time::timeout;

use crate::game::{Answer, Range};
use crate::protocol::{Prompt, line};

const DEFAULT_DEADLINE: Duration = Duration::from_secs(30);
// These limits are far above any reply of guessd's. They keep a client from using much memory if
// it is pointed at some other server.
const MAX_LINE_BYTES: usize = 16 * 1024;
const MAX_LINES: usize = 1024;

/// All that the server said, up to a prompt or the close.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reply {
    /// The lines before the prompt, without their endings.
    pub lines: Vec<String>,
    /// The prompt that ends the reply, or `None` if the server closed the connection.
    pub prompt: Option<Prompt>,
}

impl Reply {
    /// The rest of the last line that starts with `prefix`.
    pub fn after(&self, prefix: &str) -> Option<&str> {
        self.lines
            .iter()
            .rev()
            .find_map(|line| line.strip_prefix(prefix))
    }

    /// The computer's guess, in classic or numeric.
    pub fn guess(&self) -> Option<i64> {
        self.after(line::GUESS)?.parse().ok()
    }

    /// The computer's answer, in seek.
    pub fn answer(&self) -> Option<Answer> {
        self.after(line::ANSWER)?.parse().ok()
    }

    /// The range, if a round starts in this reply.
    pub fn range(&self) -> Option<Range> {
        self.lines.iter().rev().find_map(|line| range_in(line))
    }

    /// Whether the server says that the answers cannot be right.
    pub fn caught_cheating(&self) -> bool {
        self.after(line::CAUGHT).is_some()
    }

    /// The code of an `Error [code]` line.
    pub fn error(&self) -> Option<&str> {
        self.code_after(line::ERROR)
    }

    /// The code of a `Goodbye [code]` line.
    pub fn goodbye(&self) -> Option<&str> {
        self.code_after(line::GOODBYE)
    }

    fn code_after(&self, prefix: &str) -> Option<&str> {
        let (code, _sentence) = self.after(prefix)?.split_once(']')?;
        Some(code)
    }
}

/// Reads the range from a line that opens a round, such as `Choose a number between 1 and 100.`
fn range_in(text: &str) -> Option<Range> {
    let rest = line::OPENINGS
        .iter()
        .find_map(|opening| text.strip_prefix(opening))?;
    let bounds = rest.strip_prefix(line::BETWEEN)?.strip_suffix('.')?;
    let (min, max) = bounds.split_once(line::AND)?;
    Range::new(min.parse().ok()?, max.parse().ok()?)
}

/// One connection to a server whose prompts end their lines, as they do by default.
///
/// A reply that takes longer than the deadline, 30 seconds at first, is an error of the kind
/// [`io::ErrorKind::TimedOut`].
#[derive(Debug)]
pub struct Client {
    stream: BufReader<TcpStream>,
    /// The whole lines that have come of the next reply. They are kept here, and not in a local
    /// variable, so that nothing is lost when a read times out and is tried again.
    lines: Vec<String>,
    /// The start of a line whose end has not come yet. It is kept here for the same reason.
    line: Vec<u8>,
    deadline: Duration,
}

impl Client {
    /// Connects, and reads the greeting.
    pub async fn connect(address: impl ToSocketAddrs) -> io::Result<(Self, Reply)> {
        Self::connect_with_deadline(address, DEFAULT_DEADLINE).await
    }

    /// Connects, and reads the greeting, with another deadline. A greeting can take long if it
    /// waits for a race or a duel to start.
    pub async fn connect_with_deadline(
        address: impl ToSocketAddrs,
        deadline: Duration,
    ) -> io::Result<(Self, Reply)> {
        let stream = timeout(deadline, TcpStream::connect(address)).await??;
        stream.set_nodelay(true)?;
        let mut client = Self {
            stream: BufReader::new(stream),
            lines: Vec::new(),
            line: Vec::new(),
            deadline,
        };
        let greeting = client.read().await?;
        Ok((client, greeting))
    }

    /// Sets how long each later reply may take.
    pub fn set_deadline(&mut self, deadline: Duration) {
        self.deadline = deadline;
    }

    /// Sends one line, and reads the reply to it.
    pub async fn send(&mut self, line: impl std::fmt::Display) -> io::Result<Reply> {
        let line = format!("{line}\r\n");
        timeout(self.deadline, self.stream.write_all(line.as_bytes())).await??;
        self.read().await
    }

    /// Reads without sending, as when a goodbye is due.
    pub async fn read(&mut self) -> io::Result<Reply> {
        let Ok(prompt) = timeout(self.deadline, self.read_to_prompt()).await else {
            let message = format!(
                "no prompt within {:?}, after {:?}",
                self.deadline, self.lines
            );
            return Err(io::Error::new(io::ErrorKind::TimedOut, message));
        };
        let prompt = prompt?;
        let lines = std::mem::take(&mut self.lines);
        Ok(Reply { lines, prompt })
    }

    /// Gathers lines until a prompt comes. It returns `None` if the server closes the connection.
    async fn read_to_prompt(&mut self) -> io::Result<Option<Prompt>> {
        while self.lines.len() < MAX_LINES {
            let Some(line) = self.read_line().await? else {
                return Ok(None);
            };
            match line.parse() {
                Ok(prompt) => return Ok(Some(prompt)),
                Err(_) => self.lines.push(line),
            }
        }
        Err(invalid_data("no prompt came"))
    }

    /// Reads one line, without its ending. It returns `None` if the server closes between lines.
    async fn read_line(&mut self) -> io::Result<Option<String>> {
        let room = (MAX_LINE_BYTES - self.line.len()) as u64;
        let mut limited = (&mut self.stream).take(room);
        limited.read_until(b'\n', &mut self.line).await?;
        if self.line.is_empty() {
            return Ok(None);
        }
        // A read that stops before a newline has met either the limit or the end of the stream.
        if !self.line.ends_with(b"\n") {
            if self.line.len() == MAX_LINE_BYTES {
                return Err(invalid_data("a line is too long"));
            }
            let message = "the server closed the connection in the middle of a line";
            return Err(io::Error::new(io::ErrorKind::UnexpectedEof, message));
        }
        let bytes = std::mem::take(&mut self.line);
        let mut line = String::from_utf8(bytes).map_err(|_| invalid_data("a line is not UTF-8"))?;
        let length = line.trim_end_matches(['\r', '\n']).len();
        line.truncate(length);
        Ok(Some(line))
    }
}

fn invalid_data(message: &str) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, message)
}
