//! Accepts a web server's connections, and serves each one in a task of its own.
//!
//! `axum::serve` would accept any number of them, and each takes a file descriptor that a player
//! may need. This loop keeps their number small, so that they cannot starve the games.

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::time::Duration;

use hyper::server::conn::http1;
use hyper_util::rt::TokioTimer;
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinHandle;
use tokio::time::{Instant, timeout_at};

/// How long a request may take to arrive. This also limits the wait between two requests on a
/// connection that is kept open.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(5);
/// A connection has at least this long before a new one may take its place. A browser sends its
/// request as soon as it has connected, so that is enough.
const LEAST_TIME: Duration = Duration::from_millis(100);

struct Served {
    task: JoinHandle<()>,
    since: Instant,
}

/// Calls `serve` for each connection, and runs at most `max_connections` of its futures at once.
pub(crate) async fn accept<F>(
    mut listener: TcpListener,
    max_connections: usize,
    serve: impl Fn(TcpStream, SocketAddr) -> F,
) where
    F: Future<Output = ()> + Send + 'static,
{
    let mut connections = VecDeque::<Served>::new();
    loop {
        // Unlike Tokio's own `accept`, this one tries again after an error.
        let (stream, peer) = axum::serve::Listener::accept(&mut listener).await;
        connections.retain(|connection| !connection.task.is_finished());
        // If the new connection were refused, silent ones could keep everybody else out. So it is
        // the oldest one that is closed.
        if connections.len() == max_connections
            && let Some(oldest) = connections.pop_front()
        {
            oldest.end().await;
        }
        connections.push_back(Served {
            task: tokio::spawn(serve(stream, peer)),
            since: Instant::now(),
        });
    }
}

impl Served {
    async fn end(mut self) {
        if timeout_at(self.since + LEAST_TIME, &mut self.task)
            .await
            .is_err()
        {
            self.task.abort();
            // Its socket is closed only when the task has ended. How it ended does not matter.
            let _ = self.task.await;
        }
    }
}

/// The settings with which a connection is served.
pub(crate) fn http() -> http1::Builder {
    let mut builder = http1::Builder::new();
    builder
        .timer(TokioTimer::new())
        .header_read_timeout(REQUEST_TIMEOUT);
    builder
}
