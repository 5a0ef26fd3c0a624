//! A student's program while it runs.
//!
//! It may fork, print without end or ignore SIGTERM. So it runs in a process group of its own,
//! which is killed when this is dropped, and only the end of its output is kept.

use std::ffi::OsString;
use std::fmt::{self, Display, Formatter};
use std::io;
use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::path::PathBuf;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use process_wrap::tokio::{ChildWrapper, CommandWrap};
use tokio::net::TcpSocket;
use tokio::process::{ChildStdin, Command};
use tokio::time::timeout;

use super::stragglers::Mark;
use super::tail::Tail;

const SHOWN_OUTPUT_LINES: usize = 4;
const SHOWN_ERROR_LINES: usize = 12;
/// A program that has been killed ends at once, unless the computer is very busy.
const END_TIME: Duration = Duration::from_secs(1);

/// How to start a program. Its port is added as the last argument.
#[derive(Clone)]
pub(crate) struct Launch {
    pub(crate) program: OsString,
    pub(crate) arguments: Vec<OsString>,
    pub(crate) folder: PathBuf,
}

pub(super) struct Program {
    pub(super) port: u16,
    /// While this is open, no other check picks the same port. `free_port` says how that works.
    _port_lock: Option<UdpSocket>,
    pub(super) has_listened: bool,
    group: Box<dyn ChildWrapper>,
    mark: Mark,
    /// This stays open and empty. At the end of its input, a server might take it that its user
    /// wants it to stop.
    _input: Option<ChildStdin>,
    output: Tail,
    errors: Tail,
}

impl Program {
    /// Without a `port`, the program gets a free one.
    pub(super) fn start(launch: &Launch, port: Option<u16>) -> io::Result<Self> {
        let (port, port_lock) = match port {
            Some(port) => (port, lock(port).ok()),
            None => {
                let (port, port_lock) = free_port()?;
                (port, Some(port_lock))
            }
        };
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
            _port_lock: port_lock,
            has_listened: false,
            mark,
            _input: group.stdin().take(),
            output: Tail::of(group.stdout().take()),
            errors: Tail::of(group.stderr().take()),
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

    /// Kills the program, and returns the last lines that it printed.
    pub(super) async fn last_output(mut self) -> Vec<String> {
        self.kill().await;
        let read = async {
            let mut lines = self.output.last_lines(SHOWN_OUTPUT_LINES).await;
            lines.extend(self.errors.last_lines(SHOWN_ERROR_LINES).await);
            lines
        };
        timeout(END_TIME, read).await.unwrap_or_default()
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

/// Asks the system for a port that nothing uses.
///
/// The port must be free again when the program starts, so the system could offer it for a second
/// program too. To prevent that, each check also holds the UDP port with the same number as a lock.
fn free_port() -> io::Result<(u16, UdpSocket)> {
    loop {
        let socket = TcpSocket::new_v4()?;
        socket.bind(SocketAddr::from((Ipv4Addr::UNSPECIFIED, 0)))?;
        let port = socket.local_addr()?.port();
        match lock(port) {
            Err(error) if error.kind() == io::ErrorKind::AddrInUse => {}
            locked => return Ok((port, locked?)),
        }
    }
}

fn lock(port: u16) -> io::Result<UdpSocket> {
    UdpSocket::bind((Ipv4Addr::LOCALHOST, port))
}

/// How a program ended. It displays as a sentence.
pub(super) struct Ending(ExitStatus);

impl Ending {
    pub(super) fn is_success(&self) -> bool {
        self.0.success()
    }

    /// A shell that has started the program reports a signal as 128 more than its number.
    pub(super) fn is_sigpipe(&self) -> bool {
        const SIGPIPE: i32 = 13;
        #[cfg(unix)]
        if std::os::unix::process::ExitStatusExt::signal(&self.0) == Some(SIGPIPE) {
            return true;
        }
        self.0.code() == Some(128 + SIGPIPE)
    }
}

impl Display for Ending {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "The server ended by itself, with {}.", self.0)
    }
}
