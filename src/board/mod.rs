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
//! 6. `age`, `listener`, `metrics`, `params`, `search` and `unstored`.

mod access;
mod age;
mod class;
mod download;
mod field;
mod figures;
mod listener;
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

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::sync::Arc;

use anyhow::{Context, Result};
use parking_lot::Mutex;

use crate::log::Sink;
use crate::server::{Builder, Server, bind::bind_all};
use crate::session::Event;
use access::Access;
use metrics::Metrics;
use state::{BoardState, Invitation};
use unstored::Unstored;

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
        advertised: Option<String>,
        log: Arc<Sink>,
    ) -> Result<(Server, Self)> {
        let (listener, address) = bind_all(&[address]).context("--web")?.remove(0);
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

        let invitation = invitation(server.addrs(), advertised)?;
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
        let listener = tokio::net::TcpListener::try_from(listener)?;
        tokio::spawn(listener::accept(listener, routes::router(state, access)));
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

/// Chooses what to tell students, given the addresses that the games listen on.
fn invitation(listening: &[SocketAddr], advertised: Option<String>) -> Result<Invitation> {
    // `false` sorts first, so this prefers an address that other computers can reach.
    let game = listening
        .iter()
        .min_by_key(|address| address.ip().is_loopback())
        .context("no address")?;
    let advertised = advertised.filter(|host| !host.is_empty());
    let only_local = advertised.is_none() && game.ip().is_loopback();
    let host = advertised.unwrap_or_else(|| reachable(game.ip()).to_string());
    Ok(Invitation {
        command: format!("telnet {host} {}", game.port()),
        only_local,
    })
}

/// Replaces a wildcard by an address of this computer that others can use, IPv4 if it has one.
fn reachable(listening: IpAddr) -> IpAddr {
    if !listening.is_unspecified() {
        return listening;
    }
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    interfaces
        .iter()
        .filter(|net| net.is_oper_up() && !net.is_loopback() && !net.is_link_local())
        .map(if_addrs::Interface::ip)
        .min_by_key(IpAddr::is_ipv6)
        .unwrap_or(Ipv4Addr::LOCALHOST.into())
}
