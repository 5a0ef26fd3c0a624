//! Lets people play in a web browser, with `serve --listen-http`.
//!
//! The port serves one small page, whose script opens a WebSocket. From there on a browser is one
//! more stream. It goes to the same listener as a TCP client does, and so has the same loop, codec,
//! limits and log.
//!
//! `routes` answers the requests, and `origin` refuses those that come from another site.
//! `websocket` makes a stream of bytes out of the messages, and `wire` is the socket underneath.

mod origin;
mod routes;
mod websocket;
mod wire;

use std::net::SocketAddr;
use std::sync::Arc;

use anyhow::{Context, Result};
use axum::Router;
use futures::FutureExt;
use futures::future::BoxFuture;
use hyper::service::{Service, service_fn};
use hyper_util::rt::TokioIo;
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};

use crate::http::listener;
use crate::server::bind::bind_all;
use crate::server::{Entrance, Listener};
use routes::Caller;
use wire::Wire;

/// The most that a request's headers may take.
const MAX_REQUEST_BYTES: usize = 32 * 1024;

/// The port for browsers. It is open, and is served once a server has taken it as its entrance.
#[derive(Debug)]
pub(crate) struct BrowserPort {
    socket: std::net::TcpListener,
    /// The address, with its real port.
    pub(crate) address: SocketAddr,
    /// The value of `--advertise`.
    advertised: Option<String>,
    /// The most connections that are not yet players: they are fetching the page, or opening their
    /// WebSocket. They do not count under `--max-connections`, so they cannot keep a player out.
    max_requests: usize,
}

impl BrowserPort {
    pub(crate) fn open(
        address: SocketAddr,
        advertised: Option<String>,
        max_requests: usize,
    ) -> Result<Self> {
        let (socket, address) = bind_all(&[address]).context("--listen-http")?.remove(0);
        Ok(Self {
            socket,
            address,
            advertised,
            max_requests,
        })
    }
}

impl Entrance for BrowserPort {
    fn accept(self: Box<Self>, players: Arc<Listener>) -> BoxFuture<'static, ()> {
        let port = TcpListener::from_std(self.socket).expect("the server's runtime is running");
        let router = routes::router(players.clone(), self.advertised);
        let on_accept = move |stream, peer| serve(stream, peer, router.clone(), players.clone());
        listener::accept(port, self.max_requests, on_accept).boxed()
    }
}

/// Answers one request. If it opens a WebSocket, this ends and the connection goes on as a player.
async fn serve(stream: TcpStream, address: SocketAddr, router: Router, players: Arc<Listener>) {
    let tcp = Arc::new(stream);
    let wire = Wire::new(tcp.clone(), players);
    let caller = Caller { address, tcp };

    let router = TowerToHyperService::new(router);
    let service = service_fn(move |mut request: hyper::Request<_>| {
        request.extensions_mut().insert(caller.clone());
        router.call(request)
    });
    let connection = listener::http()
        .max_buf_size(MAX_REQUEST_BYTES)
        .serve_connection(TokioIo::new(wire), service)
        .with_upgrades();
    // An error here is the client's, such as a request that is not HTTP. hyper has answered it.
    let _ = connection.await;
}
