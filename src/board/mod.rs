//! The teacher's live board: a read-only page, with health and metrics for machines.
//!
//! The server renders all of the HTML. A page stays live by asking for its parts again and again,
//! so the board keeps nothing for each browser.
//!
//! Imports go one way. Each file imports only from the files that are listed after it:
//!
//! 1. This file, which only starts things.
//! 2. `routes`, the addresses and their handlers.
//! 3. `page` and `download`, which make the responses.
//! 4. `student`, `turns`, `class`, `figures`, `race` and `field`, the parts of a page.
//! 5. `state`, which all requests share, `access`, the guard, and `view`, a browser's choices.
//! 6. `age`, `invitation`, `metrics`, `params`, `search` and `unstored`.

mod access;
mod age;
mod class;
mod download;
mod field;
mod figures;
mod invitation;
mod metrics;
mod page;
mod params;
mod race;
mod routes;
mod search;
mod state;
mod student;
mod turns;
mod unstored;
mod view;

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;

use anyhow::{Context, Result};
use axum::Router;
use hyper_util::rt::TokioIo;
use hyper_util::service::TowerToHyperService;
use parking_lot::Mutex;
use tokio::net::{TcpListener, TcpStream};

use crate::http::listener;
use crate::log::Sink;
use crate::server::{Builder, Server, bind::bind_all};
use crate::session::Event;
use access::Access;
use invitation::Invitation;
use metrics::Metrics;
use state::BoardState;
use unstored::Unstored;

/// These connections use some of the file descriptors that `guessd serve` holds back from players.
const MAX_CONNECTIONS: usize = 32;

/// A board that has started. It is served for as long as the runtime that started it runs.
#[derive(Debug)]
pub(crate) struct Board {
    /// The link that lets a browser in.
    pub(crate) url: String,
}

impl Board {
    /// Starts a server with its board. The board runs on the caller's runtime, and the games run
    /// on the server's own.
    pub(crate) fn start(
        mut builder: Builder,
        address: SocketAddr,
        browser_port: Option<SocketAddr>,
        advertised: Option<&str>,
        log: Arc<Sink>,
    ) -> Result<(Server, Self)> {
        let (port, address) = bind_all(&[address]).context("--web")?.remove(0);
        builder.check()?;

        // Starting the server uses up the builder, so the board takes what it needs first.
        let online = builder.lobby.online.clone();
        let races = builder.lobby.races.clone();
        let data_dir = builder.data_dir.clone();
        let metrics = Arc::new(Metrics::new()?);
        let unstored = Arc::new(Unstored::new(builder.lobby.settings.clone()));

        builder.lobby.detail.rounds = true;
        let observe = {
            let metrics = metrics.clone();
            let unstored = unstored.clone();
            move |event: &Event| {
                metrics.observe(event);
                unstored.observe(event);
            }
        };
        let server = builder.on_event(observe).start()?;

        let invitation = Invitation::new(server.addrs(), browser_port, advertised)?;
        let access = Access::new(&data_dir, address.port())?;
        let url = link(address, &access.token);
        let state = BoardState {
            metrics,
            online,
            db: Mutex::new(data_dir.read()?),
            health: data_dir.health,
            unstored,
            races,
            log,
            invitation,
        };
        let port = TcpListener::try_from(port)?;
        let router = routes::router(state, access);
        let on_accept = move |stream, _peer| serve(stream, router.clone());
        tokio::spawn(listener::accept(port, MAX_CONNECTIONS, on_accept));
        Ok((server, Self { url }))
    }
}

/// A browser cannot open a wildcard address such as `0.0.0.0`, so loopback takes its place.
fn link(mut address: SocketAddr, token: &str) -> String {
    if address.ip().is_unspecified() {
        address.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    format!("http://{address}/?token={token}")
}

/// Serves the requests of one connection.
async fn serve(stream: TcpStream, router: Router) {
    let service = TowerToHyperService::new(router);
    // An error here is the client's, such as a request that is not HTTP.
    let _ = listener::http()
        .serve_connection(TokioIo::new(stream), service)
        .await;
}
