//! A small client that reads up to a prompt, under a deadline.

use std::io;
use std::time::Duration;

use futures::StreamExt;
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpStream, ToSocketAddrs};
use tokio::time::timeout;
use tokio_util::codec::{FramedRead, LinesCodec, LinesCodecError};

use crate::game::{Answer, Range};
use crate::protocol::Prompt;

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
        self.lines.iter().rev().find_map(|line| line.strip_prefix(prefix))
    }

    /// The computer's guess, in classic or numeric.
    pub fn guess(&self) -> Option<i64> {
        self.after("Computer guesses: ")?.parse().ok()
    }

    /// The computer's answer, in seek.
    pub fn answer(&self) -> Option<Answer> {
        self.after("Computer responds, this is: ")?.parse().ok()
    }

    /// The range, if a round starts in this reply.
    pub fn range(&self) -> Option<Range> {
        self.lines.iter().rev().find_map(|line| {
            let (_, bounds) = line.strip_suffix('.')?.split_once(" a number between ")?;
            let (min, max) = bounds.split_once(" and ")?;
            Range::new(min.parse().ok()?, max.parse().ok()?)
        })
    }

    /// Whether the server says that the answers cannot be right.
    pub fn caught_cheating(&self) -> bool {
        self.after("Computer says: That cannot be right.").is_some()
    }

    /// The code of an `Error [code]` line.
    pub fn error(&self) -> Option<&str> {
        Some(self.after("Error [")?.split_once(']')?.0)
    }

    /// The code of a `Goodbye [code]` line.
    pub fn goodbye(&self) -> Option<&str> {
        Some(self.after("Goodbye [")?.split_once(']')?.0)
    }
}

/// One connection to a server whose prompts end their lines, as they do by default.
///
/// A reply that takes longer than the deadline, 30 seconds at first, is an error of the kind
/// [`io::ErrorKind::TimedOut`].
#[derive(Debug)]
pub struct Client {
    lines: FramedRead<TcpStream, LinesCodec>,
    deadline: Duration,
}

impl Client {
    /// Connects, and reads the greeting.
    pub async fn connect(address: impl ToSocketAddrs) -> io::Result<(Self, Reply)> {
        let stream = timeout(DEFAULT_DEADLINE, TcpStream::connect(address)).await??;
        stream.set_nodelay(true)?;
        let lines = FramedRead::new(stream, LinesCodec::new_with_max_length(MAX_LINE_BYTES));
        let mut client = Self { lines, deadline: DEFAULT_DEADLINE };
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
        timeout(self.deadline, self.lines.get_mut().write_all(line.as_bytes())).await??;
        self.read().await
    }

    /// Reads without sending, as when a goodbye is due.
    pub async fn read(&mut self) -> io::Result<Reply> {
        let mut reply = Reply::default();
        let reading = async {
            while let Some(line) = self.lines.next().await {
                let line = line.map_err(|error| match error {
                    LinesCodecError::Io(error) => error,
                    too_long => io::Error::new(io::ErrorKind::InvalidData, too_long),
                })?;
                reply.prompt = line.parse().ok();
                if reply.prompt.is_some() {
                    break;
                }
                if reply.lines.len() == MAX_LINES {
                    return Err(io::Error::new(io::ErrorKind::InvalidData, "no prompt came"));
                }
                reply.lines.push(line);
            }
            Ok(())
        };
        match timeout(self.deadline, reading).await {
            Ok(read) => read.map(|()| reply),
            Err(_) => Err(io::Error::new(
                io::ErrorKind::TimedOut,
                format!("no prompt line within {:?}, after {:?}", self.deadline, reply.lines),
            )),
        }
    }
}
