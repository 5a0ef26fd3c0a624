//! A table behind its lock, with a signal for the players who are waiting at it.
//!
//! The lock is an ordinary mutex and not Tokio's, because it is never held across an `await`. The
//! signal carries no data. A player who is woken reads the table to see what is new.

use std::time::Instant;

use parking_lot::Mutex;
use tokio::sync::watch;

use super::rules::Rules;
use super::state::{Setup, Table};

#[derive(Debug)]
pub(crate) struct SharedTable<R> {
    table: Mutex<Table<R>>,
    news: watch::Sender<()>,
}

/// What a player is waiting for: news from the table, or else a time.
pub(crate) struct Wait {
    news: watch::Receiver<()>,
    pub(crate) until: Instant,
}

impl Wait {
    /// Completes when there is news, or when the time has come.
    pub(crate) async fn over(mut self) {
        let _ = tokio::time::timeout_at(self.until.into(), self.news.changed()).await;
    }
}

impl<R: Rules> SharedTable<R> {
    pub(super) fn new(setup: Setup) -> Self {
        Self {
            table: Mutex::new(Table::new(setup)),
            news: watch::Sender::new(()),
        }
    }

    /// Does whatever has come due by `now`, and then lets `visit` read or change the table.
    pub(crate) fn visit<T>(&self, now: Instant, visit: impl FnOnce(&mut Table<R>) -> T) -> T {
        self.change(|table| {
            table.advance(now);
            visit(table)
        })
    }

    /// Runs `change` under the lock, without first doing what has come due. If that makes news,
    /// the players who wait are woken.
    pub(super) fn change<T>(&self, change: impl FnOnce(&mut Table<R>) -> T) -> T {
        let mut table = self.table.lock();
        let version_before = table.version();
        let result = change(&mut table);
        if table.version() != version_before {
            self.news.send_replace(());
        }
        result
    }

    /// Call this while the table is locked, so that no news can come between a look and the wait.
    pub(super) fn wait_until(&self, until: Instant) -> Wait {
        Wait {
            news: self.news.subscribe(),
            until,
        }
    }
}
