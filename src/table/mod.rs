//! Players who meet. One mechanism of seats and waiting serves the race and the duel.
//!
//! A table has no task of its own. It is a value behind a lock, and whoever looks at it first does
//! what has come due. Nobody writes to another's connection: each reads the table's notices at
//! their own pace, so a slow player holds up nobody and has nothing queued.

mod rules;
mod state;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Instant;

use parking_lot::Mutex;
use tokio::sync::watch;

pub(crate) use rules::Rules;
pub(crate) use state::{Notice, Occupant, Setup, Table};

use crate::protocol::TableName;

/// The tables of one game that have not started. One that has is held only by its seats.
#[derive(Debug)]
pub(crate) struct Tables<R> {
    pub(crate) open: Mutex<BTreeMap<TableName, Arc<SharedTable<R>>>>,
    /// The latest game at the main table, for the projector.
    pub(crate) latest: Mutex<Option<Arc<SharedTable<R>>>>,
}

#[derive(Debug)]
pub(crate) struct SharedTable<R> {
    table: Mutex<Table<R>>,
    news: watch::Sender<()>,
}

/// A place at a table, which is given up when it is dropped.
pub(crate) struct Seat<R: Rules> {
    tables: Arc<Tables<R>>,
    name: TableName,
    table: Arc<SharedTable<R>>,
    ticket: u64,
    /// The first notice that is not yet read. `None` for one who left before the start.
    next_notice: Option<usize>,
    /// The seat's number, once the game has started.
    pub(crate) number: Option<usize>,
}

/// What a player is waiting for: news from the table, or else a time.
pub(crate) struct Wait {
    pub(crate) news: watch::Receiver<()>,
    pub(crate) until: Instant,
}

impl<R> Default for Tables<R> {
    fn default() -> Self {
        Self {
            open: Mutex::default(),
            latest: Mutex::default(),
        }
    }
}

impl<R: Rules> Tables<R> {
    /// `None` if the player has a seat there already. `secret` is for a table that is new.
    pub(crate) fn sit(
        self: &Arc<Self>,
        name: TableName,
        occupant: Occupant,
        setup: Setup,
        secret: i64,
        now: Instant,
    ) -> Option<Seat<R>> {
        let sit =
            |table: &mut Table<R>| Some((table.sit(occupant.clone(), now)?, table.notices.len()));
        let mut open = self.open.lock();
        let joined = open.get(&name).and_then(|shared| {
            shared.visit(now, |table| {
                table.has_room().then(|| (shared.clone(), sit(table)))
            })
        });
        let (table, ticket) = joined.unwrap_or_else(|| {
            let table = Mutex::new(Table::new(setup, secret));
            let shared = Arc::new(SharedTable {
                table,
                news: watch::Sender::new(()),
            });
            open.insert(name.clone(), shared.clone());
            (shared.clone(), shared.visit(now, sit))
        });
        let (ticket, next_notice) = ticket?;
        Some(Seat {
            tables: self.clone(),
            name,
            table,
            ticket,
            next_notice: Some(next_notice),
            number: None,
        })
    }

    /// Takes a table off the list if it has started or is empty.
    fn unlist_if_empty(&self, name: &TableName, shared: &Arc<SharedTable<R>>) {
        let mut open = self.open.lock();
        if open.get(name).is_some_and(|it| Arc::ptr_eq(it, shared))
            && shared.table.lock().waiting.is_empty()
        {
            open.remove(name);
        }
    }
}

impl<R: Rules> SharedTable<R> {
    /// Brings the table up to `now`, lets `visit` at it, and wakes those who wait if there is news.
    pub(crate) fn visit<T>(&self, now: Instant, visit: impl FnOnce(&mut Table<R>) -> T) -> T {
        self.change(|table| {
            table.advance(now);
            visit(table)
        })
    }

    fn change<T>(&self, change: impl FnOnce(&mut Table<R>) -> T) -> T {
        let mut table = self.table.lock();
        let before = table.version();
        let result = change(&mut table);
        if table.version() != before {
            self.news.send_replace(());
        }
        result
    }
}

impl<R: Rules> Seat<R> {
    pub(crate) fn visit<T>(&self, now: Instant, visit: impl FnOnce(&mut Table<R>) -> T) -> T {
        self.table.visit(now, visit)
    }

    /// Shows `visit` the table, this seat's number and the notices that are new to it. The wait
    /// is made under the same lock, so no news can slip in between.
    pub(crate) fn read<T>(
        &mut self,
        now: Instant,
        visit: impl FnOnce(&Table<R>, Option<usize>, &[Notice]) -> T,
    ) -> (T, Wait) {
        let had_started = self.number.is_some();
        let read = self.table.visit(now, |table| {
            self.number = self.number.or_else(|| table.seat_of(self.ticket));
            let all = table.notices.len();
            let unread = self
                .next_notice
                .as_mut()
                .map_or(all, |next| std::mem::replace(next, all));
            let wait = Wait {
                news: self.table.news.subscribe(),
                until: table.next_deadline().unwrap_or(now),
            };
            (visit(table, self.number, &table.notices[unread..]), wait)
        });
        if self.number.is_some() && !had_started {
            self.tables.unlist_if_empty(&self.name, &self.table);
            if self.name == TableName::default() {
                *self.tables.latest.lock() = Some(self.table.clone());
            }
        }
        read
    }

    /// Gives up the seat if nobody came in time. One step, so that nobody can come in between.
    pub(crate) fn give_up_if_alone(&self, now: Instant) -> bool {
        self.visit(now, |table| {
            let is_alone =
                table.deadline.is_none() && table.next_deadline().is_some_and(|at| at <= now);
            is_alone.then(|| table.leave(self.ticket)).is_some()
        })
    }

    /// To leave twice does no harm.
    pub(crate) fn leave(&mut self) {
        self.table.change(|table| {
            table.leave(self.ticket);
            if table.game.is_none() {
                self.next_notice = None;
            }
        });
    }
}

impl<R: Rules> Drop for Seat<R> {
    fn drop(&mut self) {
        self.leave();
        self.tables.unlist_if_empty(&self.name, &self.table);
    }
}
