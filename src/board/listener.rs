//! Accepts the board's connections, and serves each one in a task of its own.
//!
//! `axum::serve` would accept any number of them, and each takes a file descriptor that a player
//! may need. This loop keeps the number small, so the board cannot starve the games.

use std::collections::VecDeque;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinHandle;

/// These connections use some of the file descriptors that `guessd serve` holds back from players.
const MAX_CONNECTIONS: usize = 32;
/// How long a request may take to arrive. This also limits the wait between two requests on a
/// connection that is kept open.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(5);

pub(super) async fn accept(mut listener: TcpListener, router: Router) {
    let mut connections = VecDeque::<JoinHandle<_>>::new();
    loop {
        // Unlike Tokio's own `accept`, this one tries again after an error.
        let (stream, _) = axum::serve::Listener::accept(&mut listener).await;
        connections.retain(|connection| !connection.is_finished());
        // If the new connection were refused, silent ones could keep the teacher out. So it is the
        // oldest one that is closed.
        if connections.len() == MAX_CONNECTIONS
            && let Some(oldest) = connections.pop_front()
        {
            oldest.abort();
            // Its socket is closed only when the task has ended. How it ended does not matter.
            let _ = oldest.await;
        }
        connections.push_back(spawn_connection(stream, router.clone()));
    }
}

fn spawn_connection(stream: TcpStream, router: Router) -> JoinHandle<hyper::Result<()>> {
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(REQUEST_TIMEOUT)
        .serve_connection(TokioIo::new(stream), TowerToHyperService::new(router));
    tokio::spawn(connection)
}
