//! What the sessions of one server have in common.

use std::sync::Arc;
use std::time::Duration;

use super::online::Online;
use super::{RoundCounter, Settings};
use crate::game::duel::Duel;
use crate::game::race::Race;
use crate::table::Tables;

#[derive(Debug, Default)]
pub(crate) struct Lobby {
    pub(crate) settings: Settings,
    pub(crate) seed: Option<u64>,
    pub(crate) secret: Option<i64>,
    pub(crate) timeouts: Timeouts,
    pub(crate) online: Arc<Online>,
    pub(crate) races: Arc<Tables<Race>>,
    pub(crate) duels: Arc<Tables<Duel>>,
    pub(crate) unstored: Option<Arc<dyn RoundCounter>>,
    /// There will never be another session to meet.
    pub(crate) is_solo: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Timeouts {
    pub(crate) exam: Duration,
    pub(crate) table: Duration,
    pub(crate) countdown: Duration,
}

impl Default for Timeouts {
    fn default() -> Self {
        let [exam, table, countdown] = [120, 90, 10].map(Duration::from_secs);
        Self {
            exam,
            table,
            countdown,
        }
    }
}
