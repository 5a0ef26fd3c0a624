//! What the sessions of one server have in common.
//!
//! It is made once and then only read. The few parts that change, such as the tables, have locks of
//! their own, so guests who play alone never wait for each other.

use std::sync::Arc;
use std::time::Duration;

use super::online::Online;
use super::request::DatabaseHandle;
use super::settings::Settings;
use crate::game::Range;
use crate::game::duel::Duel;
use crate::game::race::Race;
use crate::table::Tables;

#[derive(Debug, Default)]
pub(crate) struct Lobby {
    /// The settings that each session starts with.
    pub(crate) settings: Settings,
    pub(crate) seed: Option<u64>,
    pub(crate) secret: Option<i64>,
    pub(crate) timeouts: Timeouts,
    pub(crate) detail: Detail,
    pub(crate) database: DatabaseHandle,
    pub(crate) online: Arc<Online>,
    pub(crate) races: Arc<Tables<Race>>,
    pub(crate) duels: Arc<Tables<Duel>>,
    /// This is `guessd play`, where there will never be another session to meet.
    pub(crate) is_solo: bool,
}

impl Lobby {
    /// The number of `--secret`, if there is one and it is in `range`.
    pub(super) fn fixed_secret(&self, range: Range) -> Option<i64> {
        self.secret.filter(|&secret| range.contains(secret))
    }
}

/// The parts of events that are costly to make, and so are made only if somebody will read them.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Detail {
    /// Each line that comes is an event too. Hiding codes in a line costs more than playing it.
    pub(crate) lines: bool,
    /// The event of a round carries the round's whole record.
    pub(crate) rounds: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Timeouts {
    pub(crate) exam: Duration,
    pub(crate) table: Duration,
    pub(crate) countdown: Duration,
}

impl Default for Timeouts {
    fn default() -> Self {
        Self {
            exam: Duration::from_secs(120),
            table: Duration::from_secs(90),
            countdown: Duration::from_secs(10),
        }
    }
}
