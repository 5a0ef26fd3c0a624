//! Waits for a program that has just been started to listen on its port.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::Duration;

use tokio::net::TcpStream;
use tokio::time::{Instant, sleep};

use super::failure::{Checked, Explain, Failure};
use super::program::Program;

/// A program has this long to start listening, and the time for one reply on top.
const START_TIME: Duration = Duration::from_secs(10);
/// Nothing says when a port opens or closes, so it is tried this often.
pub(super) const RETRY_INTERVAL: Duration = Duration::from_millis(4);

const ENDED_AT_START: &str =
    "Its output should say why. Run it yourself, with a port as its last argument.";
const WRONG_PORT: &str = "It listens on another port. The port is its last argument, and it gets no \
                          keyboard input.";
const ONLY_IPV6: &str = "It listens only on IPv6. Listen on 127.0.0.1 or 0.0.0.0.";

/// Tries to connect until the program accepts. That connection must be used as the first player's.
/// One that only tested the port would be a client who hangs up, which may crash a buggy server.
pub(super) async fn first_connection(
    program: &mut Program,
    timeout: Duration,
) -> Checked<TcpStream> {
    let due = format!("a server that listens on 127.0.0.1, port {}", program.port);

    let time_allowed = START_TIME + timeout;
    let mut deadline = Instant::now() + time_allowed;
    while Instant::now() < deadline {
        if let Some(stream) = try_connect(loopback(program.port)).await {
            program.has_listened = true;
            return Ok(stream);
        }
        match program.ending_within(Duration::ZERO).await {
            Some(ending) if !ending.is_success() => break,
            // It may have left a child behind to do the serving.
            Some(_) => deadline = deadline.min(Instant::now() + timeout),
            None => {}
        }
        sleep(RETRY_INTERVAL).await;
    }

    if program.ending_within(Duration::ZERO).await.is_some() {
        let failure = Failure::new(due, "The program ended before it listened.", ENDED_AT_START);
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

pub(super) fn loopback(port: u16) -> SocketAddr {
    (Ipv4Addr::LOCALHOST, port).into()
}

pub(super) async fn try_connect(address: SocketAddr) -> Option<TcpStream> {
    let stream = TcpStream::connect(address).await.ok()?;
    // While nobody listens, a socket can be given that very port, and then connects to itself.
    if stream.local_addr().ok()? == address {
        let _ = stream.set_zero_linger();
        return None;
    }
    Some(stream)
}
