//! Accepts the board's connections, of which there are never enough to starve the games.

use std::collections::VecDeque;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;
use tokio::task::JoinHandle;

/// These come out of the descriptors that `serve` holds back from players.
const MAX_CONNECTIONS: usize = 32;
/// For a request to arrive, also on a connection that is kept open between requests.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(5);

pub(super) async fn accept(mut listener: TcpListener, router: Router) {
    let mut connections = VecDeque::<JoinHandle<_>>::new();
    loop {
        let (stream, _) = axum::serve::Listener::accept(&mut listener).await;
        connections.retain(|connection| !connection.is_finished());
        // The oldest makes way, so that silent connections cannot keep the teacher out either.
        if connections.len() == MAX_CONNECTIONS
            && let Some(oldest) = connections.pop_front()
        {
            oldest.abort();
            let _ = oldest.await;
        }
        let service = TowerToHyperService::new(router.clone());
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new())
            .header_read_timeout(REQUEST_TIMEOUT);
        connections.push_back(tokio::spawn(
            http.serve_connection(TokioIo::new(stream), service),
        ));
    }
}
