//! The teacher's live board: a read-only page, with health and metrics for machines.

mod access;
mod class;
mod download;
mod figures;
mod listener;
mod metrics;
mod page;
mod race;
mod routes;
mod search;
mod student;
mod unstored;

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::sync::Arc;

use anyhow::{Context, Result};
use parking_lot::Mutex;

use crate::game::race::Race;
use crate::log::Sink;
use crate::server::{Builder, Server, listener::bind_all};
use crate::session::online::Online;
use crate::store::{Health, Store};
use crate::table::Tables;
use access::Access;
use metrics::Metrics;
use unstored::Unstored;

#[derive(Debug)]
pub(crate) struct Board {
    /// The link that lets a browser in.
    pub(crate) url: String,
    access: Access,
    metrics: Arc<Metrics>,
    online: Arc<Online>,
    /// The board's own connection, so that its reads never queue with the games' writes.
    db: Mutex<Store>,
    health: Arc<Health>,
    unstored: Arc<Unstored>,
    races: Arc<Tables<Race>>,
    log: Arc<Sink>,
    /// What students type to connect.
    command: String,
    only_local: bool,
}

impl Board {
    /// Starts a server with its board, which runs on the caller's runtime and not the games'.
    pub(crate) fn start(
        mut builder: Builder,
        address: SocketAddr,
        advertised: Option<String>,
        log: Arc<Sink>,
    ) -> Result<(Server, Arc<Self>)> {
        let (listener, mut address) = bind_all(&[address]).context("--web")?.remove(0);
        builder.check()?;
        let (online, data_dir) = (builder.lobby.online.clone(), builder.data_dir.clone());
        let metrics = Arc::new(Metrics::new()?);
        let (unstored, races) = (
            Arc::new(Unstored::new(builder.lobby.settings.clone())),
            builder.lobby.races.clone(),
        );
        builder.lobby.unstored = Some(unstored.clone());
        let observer = metrics.clone();
        let server = builder
            .on_event(move |event| observer.observe(event))
            .start()?;

        let game = *server
            .addrs()
            .iter()
            .min_by_key(|game| game.ip().is_loopback())
            .context("no address")?;
        let advertised = advertised.filter(|host| !host.is_empty());
        let access = Access::new(&data_dir, address.port())?;
        if address.ip().is_unspecified() {
            address.set_ip(Ipv4Addr::LOCALHOST.into());
        }
        let board = Arc::new(Self {
            url: format!("http://{address}/?token={}", access.token),
            access,
            metrics,
            online,
            db: Mutex::new(data_dir.read()?),
            health: data_dir.health,
            unstored,
            races,
            log,
            only_local: advertised.is_none() && game.ip().is_loopback(),
            command: format!(
                "telnet {} {}",
                advertised.unwrap_or_else(|| reachable(game.ip()).to_string()),
                game.port()
            ),
        });
        let listener = tokio::net::TcpListener::try_from(listener)?;
        tokio::spawn(listener::accept(listener, routes::router(board.clone())));
        Ok((server, board))
    }

    /// Runs `read` where the database's waits hold up no other request.
    async fn read<T: Send + 'static>(
        self: Arc<Self>,
        read: impl FnOnce(&Self, &Store) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        tokio::task::spawn_blocking(move || read(&self, &self.db.lock())).await?
    }
}

/// For a wildcard, an address of this computer that others can use.
fn reachable(listening: IpAddr) -> IpAddr {
    if !listening.is_unspecified() {
        return listening;
    }
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    let outward = interfaces
        .iter()
        .filter(|net| net.is_oper_up() && !net.is_loopback() && !net.is_link_local());
    outward
        .map(if_addrs::Interface::ip)
        .min_by_key(IpAddr::is_ipv6)
        .unwrap_or(Ipv4Addr::LOCALHOST.into())
}
