//! What all of the board's requests share: the database, and the live state of the game server.
//!
//! The handlers and the parts of a page read from here. It has a file of its own so that they do
//! not have to import the file that starts them.

use std::sync::Arc;

use anyhow::Result;
use parking_lot::Mutex;

use super::invitation::Invitation;
use super::metrics::Metrics;
use super::unstored::Unstored;
use crate::game::race::Race;
use crate::log::Sink;
use crate::session::online::Online;
use crate::store::{Health, Store};
use crate::table::Tables;

#[derive(Debug)]
pub(super) struct BoardState {
    pub(super) metrics: Arc<Metrics>,
    pub(super) online: Arc<Online>,
    /// The board has its own connection, so that its reads never queue with the games' writes.
    pub(super) db: Mutex<Store>,
    pub(super) health: Arc<Health>,
    pub(super) unstored: Arc<Unstored>,
    pub(super) races: Arc<Tables<Race>>,
    pub(super) log: Arc<Sink>,
    pub(super) invitation: Invitation,
}

impl BoardState {
    /// Runs `read` on a thread that may block, so that a wait for the database does not stop the
    /// runtime from serving other requests.
    pub(super) async fn read<T: Send + 'static>(
        self: Arc<Self>,
        read: impl FnOnce(&Self, &Store) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        tokio::task::spawn_blocking(move || read(&self, &self.db.lock())).await?
    }
}
