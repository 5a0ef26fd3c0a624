//! A small client that reads up to a prompt, under a deadline.

use std::io;
use std::time::Duration;

use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpStream, ToSocketAddrs};
use tokio::time::timeout;

use crate::game::{Answer, Range};
use crate::protocol::{Prompt, line};

const DEFAULT_DEADLINE: Duration = Duration::from_secs(30);
/// Far above any reply of guessd's, so that a client pointed at something else stays small.
const MAX_LINE_BYTES: usize = 16 * 1024;
const MAX_LINES: usize = 1024;

/// All that the server said, up to a prompt or the close.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reply {
    /// The lines before the prompt, without their endings.
    pub lines: Vec<String>,
    /// `None` if the server closed the connection.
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
        self.lines.iter().rev().find_map(|line| {
            let rest = line::OPENINGS
                .iter()
                .find_map(|opening| line.strip_prefix(opening))?;
            let bounds = rest.strip_prefix(line::BETWEEN)?.strip_suffix('.')?;
            let (min, max) = bounds.split_once(line::AND)?;
            Range::new(min.parse().ok()?, max.parse().ok()?)
        })
    }

    /// Whether the server says that the answers cannot be right.
    pub fn caught_cheating(&self) -> bool {
        self.after(line::CAUGHT).is_some()
    }

    /// The code of an `Error [code]` line.
    pub fn error(&self) -> Option<&str> {
        Some(self.after(line::ERROR)?.split_once(']')?.0)
    }

    /// The code of a `Goodbye [code]` line.
    pub fn goodbye(&self) -> Option<&str> {
        Some(self.after(line::GOODBYE)?.split_once(']')?.0)
    }
}

/// One connection to a server whose prompts end their lines, as they do by default.
///
/// A reply that takes longer than the deadline, 30 seconds at first, is an error of the kind
/// [`io::ErrorKind::TimedOut`].
#[derive(Debug)]
pub struct Client {
    stream: BufReader<TcpStream>,
    /// What has come of the next reply, kept here so that a read can be tried again.
    lines: Vec<String>,
    line: Vec<u8>,
    deadline: Duration,
}

impl Client {
    /// Connects, and reads the greeting.
    pub async fn connect(address: impl ToSocketAddrs) -> io::Result<(Self, Reply)> {
        Self::connect_with_deadline(address, DEFAULT_DEADLINE).await
    }

    /// The same with another deadline, for a greeting that waits for a race or a duel to start.
    pub async fn connect_with_deadline(
        address: impl ToSocketAddrs,
        deadline: Duration,
    ) -> io::Result<(Self, Reply)> {
        let stream = timeout(deadline, TcpStream::connect(address)).await??;
        stream.set_nodelay(true)?;
        let (stream, lines, line) = (BufReader::new(stream), Vec::new(), Vec::new());
        let mut client = Self {
            stream,
            lines,
            line,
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
        Ok(Reply {
            prompt: prompt?,
            lines: std::mem::take(&mut self.lines),
        })
    }

    async fn read_to_prompt(&mut self) -> io::Result<Option<Prompt>> {
        let invalid = |what| io::Error::new(io::ErrorKind::InvalidData, what);
        while self.lines.len() < MAX_LINES {
            let room = (MAX_LINE_BYTES - self.line.len()) as u64;
            (&mut self.stream)
                .take(room)
                .read_until(b'\n', &mut self.line)
                .await?;
            match self.line.last() {
                None => return Ok(None),
                Some(b'\n') => {}
                Some(_) if self.line.len() == MAX_LINE_BYTES => {
                    return Err(invalid("a line is too long"));
                }
                Some(_) => {
                    let message = "the server closed the connection in the middle of a line";
                    return Err(io::Error::new(io::ErrorKind::UnexpectedEof, message));
                }
            }
            let line = String::from_utf8(std::mem::take(&mut self.line));
            let mut line = line.map_err(|_| invalid("a line is not UTF-8"))?;
            line.truncate(line.trim_end_matches(['\r', '\n']).len());
            match line.parse() {
                Ok(prompt) => return Ok(Some(prompt)),
                Err(_) => self.lines.push(line),
            }
        }
        Err(invalid("no prompt came"))
    }
}
