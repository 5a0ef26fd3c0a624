//! How students can join the games, which the board and the projector both show.

use std::net::SocketAddr;

use anyhow::{Context, Result};

use crate::http::address;

#[derive(Debug)]
pub(super) struct Invitation {
    /// What students type to connect.
    pub(super) command: String,
    /// Whether the command works only on the server's own computer.
    pub(super) only_local: bool,
    /// The address of the page for players, if the server has one.
    pub(super) browser_url: Option<String>,
    pub(super) browser_only_local: bool,
}

impl Invitation {
    /// `listening` are the addresses of the games' own ports.
    pub(super) fn new(
        listening: &[SocketAddr],
        browser_port: Option<SocketAddr>,
        advertised: Option<&str>,
    ) -> Result<Self> {
        // `false` sorts first, so this prefers an address that other computers can reach.
        let game = listening
            .iter()
            .min_by_key(|address| address.ip().is_loopback())
            .context("no address")?;
        let host = address::host(game.ip(), advertised);
        let is_local = |port: SocketAddr| match advertised {
            // The Compose file advertises this name until it is given the computer's address. With
            // any other name, a proxy may be in front of a port on loopback.
            Some(host) => host == "localhost",
            None => port.ip().is_loopback(),
        };
        Ok(Self {
            command: format!("telnet {host} {}", game.port()),
            only_local: is_local(*game),
            browser_url: browser_port.map(|port| address::url(port, advertised)),
            browser_only_local: browser_port.is_some_and(is_local),
        })
    }
}
