//! The server under test, as one check sees it. It starts the program, and connects players to it.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::Duration;

use tokio::net::TcpStream;
use tokio::time::{Instant, sleep, timeout};

use super::failure::{Checked, Explain, Failure};
use super::habits::Habits;
use super::link::Link;
use super::player::Player;
use super::program::{Launch, Program};

/// A program has this long to start listening, and the time for one reply on top.
const START_TIME: Duration = Duration::from_secs(10);
/// Nothing says when a port opens or closes, so it is tried this often.
const RETRY_INTERVAL: Duration = Duration::from_millis(4);
/// A program's sockets close a moment before it is seen to have ended.
const DYING_TIME: Duration = Duration::from_millis(250);

const NOT_STARTED: &str = "The command is misspelled, or the program has not been compiled.";
const ENDED_AT_START: &str =
    "Its output should say why. Run it yourself, with a port as its last argument.";
const WRONG_PORT: &str = "It listens on another port. The port is its last argument, and it gets no \
                          keyboard input.";
const ONLY_IPV6: &str = "It listens only on IPv6. Listen on 127.0.0.1 or 0.0.0.0.";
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
        // The check's players have just hung up, and how the program takes that is no part of this
        // failure. So it is killed at once, unless it may be dying already.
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

    /// Returns the first connection that succeeds. A connection that only tested the port would be
    /// a client who hangs up, and the server may have a bug with those.
    async fn start(&mut self, launch: &Launch, port: Option<u16>) -> Checked<TcpStream> {
        let program = Program::start(launch, port).map_err(|error| {
            let instead = format!("The command could not be run: {error}.");
            Failure::new("a server that starts", instead, NOT_STARTED)
        })?;
        let program = self.program.insert(program);
        let due = format!("a server that listens on 127.0.0.1, port {}", program.port);

        let time_allowed = START_TIME + self.timeout;
        let mut deadline = Instant::now() + time_allowed;
        while Instant::now() < deadline {
            if let Some(stream) = try_connect(loopback(program.port)).await {
                program.has_listened = true;
                return Ok(stream);
            }
            match program.ending_within(Duration::ZERO).await {
                Some(ending) if !ending.is_success() => break,
                // It may have left a child behind to do the serving.
                Some(_) => deadline = deadline.min(Instant::now() + self.timeout),
                None => {}
            }
            sleep(RETRY_INTERVAL).await;
        }

        if program.ending_within(Duration::ZERO).await.is_some() {
            let failure =
                Failure::new(due, "The program ended before it listened.", ENDED_AT_START);
            return Err(failure).on_failure(|failure| failure.is_gone = true);
        }
        let on_ipv6 = try_connect((Ipv6Addr::LOCALHOST, program.port).into()).await;
        let suspicion = if on_ipv6.is_some() {
            ONLY_IPV6
        } else {
            WRONG_PORT
        };
        let wait = humantime::format_duration(time_allowed);
        Err(Failure::new(
            due,
            format!("Nothing listened there after {wait}."),
            suspicion,
        ))
    }
}

fn loopback(port: u16) -> SocketAddr {
    (Ipv4Addr::LOCALHOST, port).into()
}

async fn try_connect(address: SocketAddr) -> Option<TcpStream> {
    let stream = TcpStream::connect(address).await.ok()?;
    // While nobody listens, a socket can be given that very port, and then connects to itself.
    if stream.local_addr().ok()? == address {
        let _ = stream.set_zero_linger();
        return None;
    }
    Some(stream)
}
