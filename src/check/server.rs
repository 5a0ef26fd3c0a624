//! The server under test, as one check sees it. It starts the program, and connects players to it.

use std::net::SocketAddr;
use std::time::Duration;

use tokio::net::TcpStream;
use tokio::time::{sleep, timeout};

use super::failure::{Checked, Explain, Failure};
use super::habits::Habits;
use super::link::Link;
use super::player::Player;
use super::program::{Launch, Program};
use super::startup::{RETRY_INTERVAL, first_connection, loopback, try_connect};

/// A program's sockets close a moment before it is seen to have ended.
const DYING_TIME: Duration = Duration::from_millis(250);

const NOT_STARTED: &str = "The command is misspelled, or the program has not been compiled.";
const STOPPED_ACCEPTING: &str =
    "The server has crashed, or it accepts only one client. Accept in a loop.";
const NOT_RUNNING: &str = "No server is running at that address, or it has crashed.";
const RAN_TO_ITS_END: &str = "The program ran to its end, or called exit. It must read and reply in \
                              a loop, and go on accepting players when one has left.";
const SIGPIPE: &str = "It wrote to a client that had gone, and SIGPIPE killed it. Call \
                       signal(SIGPIPE, SIG_IGN), or send with MSG_NOSIGNAL.";

pub(crate) enum Target {
    /// A server that somebody else has started.
    Running(SocketAddr),
    Program(Launch),
}

pub(super) struct Server<'a> {
    target: &'a Target,
    timeout: Duration,
    pub(super) habits: Habits,
    program: Option<Program>,
}

impl<'a> Server<'a> {
    pub(super) fn new(target: &'a Target, timeout: Duration, habits: Habits) -> Self {
        Self {
            target,
            timeout,
            habits,
            program: None,
        }
    }

    /// Connects, and starts the program first if it has not been started. It reads nothing.
    pub(super) async fn connect(&mut self) -> Checked<Player> {
        let stream = match (self.target, &self.program) {
            (Target::Running(address), _) => self.dial(*address, NOT_RUNNING).await?,
            (_, Some(program)) => self.dial(loopback(program.port), STOPPED_ACCEPTING).await?,
            (Target::Program(launch), None) => match self.start(launch, None).await {
                // Another program may have taken the port first, so it gets one more try.
                Err(failure) if failure.is_gone => self.start(launch, None).await?,
                started => started?,
            },
        };
        Ok(self.player_on(stream))
    }

    /// Connects, and reads the greeting.
    pub(super) async fn greeted(&mut self) -> Checked<Player> {
        let mut player = self.connect().await?;
        player.expect_round().await?;
        Ok(player)
    }

    /// The same, for a check of the game. If the program has ended after its last client, it is
    /// started again, because that bug is for other checks to find.
    pub(super) async fn new_game(&mut self) -> Checked<Player> {
        let has_served = self.program.is_some();
        match self.greeted().await {
            Err(failure) if failure.is_gone && has_served => {
                self.program = None;
                self.greeted().await
            }
            greeted => greeted,
        }
    }

    /// Has a player decline another round and leave. The close is waited for, so that the server is
    /// done with this player before the next one comes.
    pub(super) async fn dismiss(&mut self, mut player: Player) {
        let no = player.line("no");
        if self.habits.never_closes {
            player.link.send(&no).await;
        } else {
            self.habits.never_closes = !player.link.finish_with(&no).await;
        }
    }

    /// Kills the program, and returns its port once that has closed.
    pub(super) async fn stop(&mut self) -> Option<u16> {
        let mut program = self.program.take()?;
        program.kill().await;
        // A process that it has forked may take a moment longer to end.
        let closed = async {
            while try_connect(loopback(program.port)).await.is_some() {
                sleep(RETRY_INTERVAL).await;
            }
        };
        let _ = timeout(self.timeout, closed).await;
        Some(program.port)
    }

    /// Starts the program on `port`, and connects.
    pub(super) async fn start_again(&mut self, port: Option<u16>) -> Checked<Player> {
        let Target::Program(launch) = self.target else {
            unreachable!("the check that restarts a server is never run with --connect");
        };
        let stream = self.start(launch, port).await?;
        Ok(self.player_on(stream))
    }

    /// Adds to a failure what the program did. This ends the program.
    pub(super) async fn explain(self, mut failure: Box<Failure>) -> Box<Failure> {
        let Some(mut program) = self.program else {
            return failure;
        };
        // The program is killed at once, so that a crash that our own hanging up causes is not
        // reported. But if it has closed the connection, it gets a moment to show how it ended.
        if failure.is_gone
            && let Some(ending) = program.ending_within(DYING_TIME).await
        {
            if ending.is_sigpipe() {
                failure.suspicion = SIGPIPE.into();
            } else if ending.is_success() && program.has_listened {
                failure.suspicion = RAN_TO_ITS_END.into();
            }
            failure.ending = Some(ending.to_string());
        }
        failure.output = program.last_output().await;
        failure
    }

    fn player_on(&self, stream: TcpStream) -> Player {
        let link = Link::new(stream, self.timeout);
        Player::new(link, self.habits)
    }

    async fn dial(&self, address: SocketAddr, suspicion: &str) -> Checked<TcpStream> {
        let connected = timeout(self.timeout, try_connect(address)).await;
        let instead = "The server did not accept it.";
        let stream = connected.ok().flatten();
        stream
            .ok_or_else(|| Failure::new("a new connection", instead, suspicion))
            .on_failure(|failure| failure.is_gone = true)
    }

    async fn start(&mut self, launch: &Launch, port: Option<u16>) -> Checked<TcpStream> {
        let program = Program::start(launch, port).map_err(|error| {
            let instead = format!("The command could not be run: {error}.");
            Failure::new("a server that starts", instead, NOT_STARTED)
        })?;
        first_connection(self.program.insert(program), self.timeout).await
    }
}
