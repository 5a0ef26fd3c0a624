//! A student's program while it runs.
//!
//! It may fork, print without end or ignore SIGTERM. So it runs in a process group of its own, which
//! is killed when this is dropped, and only the end of its output is kept.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::fmt::{self, Display, Formatter};
use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::process::{ExitStatus, Stdio};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use process_wrap::tokio::{ChildWrapper, CommandWrap};
use tokio::io::{AsyncRead, AsyncReadExt};
use tokio::net::TcpSocket;
use tokio::process::{ChildStdin, Command};
use tokio::time::timeout;
use tokio_util::task::AbortOnDropHandle;

use super::stragglers::Mark;
use super::transcript::printable;

/// This much is kept of the end of standard output, and as much of standard error.
const KEPT_BYTES: usize = 4096;
const SHOWN_OUTPUT_LINES: usize = 4;
const SHOWN_ERROR_LINES: usize = 12;
const SHOWN_CHARS: usize = 160;
/// A program that has been killed ends at once, unless the computer is very busy.
const END_TIME: Duration = Duration::from_secs(1);
/// Fewer programs than this are started while the slowest one is getting ready.
const REMEMBERED_PORTS: usize = 512;

/// How to start a program. Its port is added as the last argument.
#[derive(Clone)]
pub(crate) struct Launch {
    pub(crate) program: OsString,
    pub(crate) arguments: Vec<OsString>,
    pub(crate) folder: PathBuf,
}

pub(super) struct Program {
    pub(super) port: u16,
    group: Box<dyn ChildWrapper>,
    mark: Mark,
    /// This stays open and empty. At the end of its input, a server might take it that its user
    /// wants it to stop.
    _input: Option<ChildStdin>,
    output: AbortOnDropHandle<Vec<u8>>,
    errors: AbortOnDropHandle<Vec<u8>>,
}

impl Program {
    /// Without a `port`, the program gets a free one.
    pub(super) fn start(launch: &Launch, port: Option<u16>) -> io::Result<Self> {
        let port = port.map_or_else(free_port, Ok)?;
        let mark = Mark::new();
        let mut command = Command::new(&launch.program);
        command
            .args(&launch.arguments)
            .arg(port.to_string())
            .current_dir(&launch.folder)
            .env(Mark::VARIABLE, mark.value())
            // Python would keep its output in a buffer, which is lost when it is killed.
            .env("PYTHONUNBUFFERED", "1")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());

        let mut command = CommandWrap::from(command);
        #[cfg(unix)]
        command.wrap(process_wrap::tokio::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::tokio::JobObject);
        let mut group = command.spawn()?;
        Ok(Self {
            port,
            mark,
            _input: group.stdin().take(),
            output: keep_end_of(group.stdout().take()),
            errors: keep_end_of(group.stderr().take()),
            group,
        })
    }

    /// How the first process has ended, if it does so within `time`.
    pub(super) async fn ending_within(&mut self, time: Duration) -> Option<Ending> {
        let ended = timeout(time, self.group.inner_mut().wait()).await;
        ended.ok()?.ok().map(Ending)
    }

    pub(super) async fn kill(&mut self) {
        self.start_kill();
        self.ending_within(END_TIME).await;
    }

    /// The last lines that the program printed. It must have been killed.
    pub(super) async fn last_output(&mut self) -> Vec<String> {
        let mut lines = Vec::new();
        for (reader, count) in [
            (&mut self.output, SHOWN_OUTPUT_LINES),
            (&mut self.errors, SHOWN_ERROR_LINES),
        ] {
            if let Ok(Ok(bytes)) = timeout(END_TIME, reader).await {
                lines.extend(last_lines(&bytes, count));
            }
        }
        lines
    }

    fn start_kill(&mut self) {
        // This fails only if the whole group has ended already.
        let _ = self.group.start_kill();
        self.mark.kill_all();
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        self.start_kill();
    }
}

/// Asks the system for a port that nothing uses. The port is free again once this returns, so the
/// system could offer it for another program before the first one listens. That offer is declined.
fn free_port() -> io::Result<u16> {
    static LATEST: Mutex<VecDeque<u16>> = Mutex::new(VecDeque::new());

    let mut latest = LATEST.lock().unwrap_or_else(PoisonError::into_inner);
    // These stay bound until the end, so that no port is offered twice here.
    let mut declined = Vec::new();
    loop {
        let socket = TcpSocket::new_v4()?;
        socket.bind(SocketAddr::from((Ipv4Addr::UNSPECIFIED, 0)))?;
        let port = socket.local_addr()?.port();
        if !latest.contains(&port) {
            latest.push_front(port);
            latest.truncate(REMEMBERED_PORTS);
            return Ok(port);
        }
        declined.push(socket);
    }
}

/// Reads a pipe to its end in a task of its own, so that the program never has to wait to print.
fn keep_end_of(
    pipe: Option<impl AsyncRead + Unpin + Send + 'static>,
) -> AbortOnDropHandle<Vec<u8>> {
    let mut pipe = pipe.expect("the command was given a pipe");
    AbortOnDropHandle::new(tokio::spawn(async move {
        let mut kept = Vec::with_capacity(4 * KEPT_BYTES);
        while let Ok(1..) = pipe.read_buf(&mut kept).await {
            kept.drain(..kept.len().saturating_sub(KEPT_BYTES));
        }
        kept
    }))
}

fn last_lines(bytes: &[u8], count: usize) -> Vec<String> {
    let text = String::from_utf8_lossy(bytes);
    let lines: Vec<&str> = text
        .lines()
        .filter(|line| !line.trim().is_empty())
        .collect();
    let shorten = |line: &&str| line.chars().take(SHOWN_CHARS).collect::<String>();
    let last = &lines[lines.len().saturating_sub(count)..];
    last.iter()
        .map(shorten)
        .map(|line| printable(&line))
        .collect()
}

/// How a program ended. It displays as a sentence.
pub(super) struct Ending(ExitStatus);

impl Ending {
    pub(super) fn is_success(&self) -> bool {
        self.0.success()
    }

    /// A shell that has started the program reports a signal as 128 more than its number.
    pub(super) fn is_sigpipe(&self) -> bool {
        const SHELLS_STATUS: i32 = 128 + 13;
        self.0.to_string().contains("SIGPIPE") || self.0.code() == Some(SHELLS_STATUS)
    }
}

impl Display for Ending {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "The server ended by itself, with {}.", self.0)
    }
}
