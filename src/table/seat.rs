//! How a player finds a table by its name, and keeps a place at it.
//!
//! A [`Seat`] is given up when it is dropped, so no way of leaving can forget it, not even a panic.
//! A table that takes no more players is taken off the list, and lives only as long as its seats
//! do.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Instant;

use parking_lot::Mutex;

use super::rules::Rules;
use super::seating::{Occupant, Ticket};
use super::shared::{SharedTable, Wait};
use super::state::{Arrival, NoSeat, Notice, Setup, Table, View};
use crate::protocol::TableName;

type OpenTables<R> = BTreeMap<TableName, Arc<SharedTable<R>>>;

/// The tables of one game.
#[derive(Debug)]
pub(crate) struct Tables<R> {
    /// The tables at which a player can still sit down.
    pub(crate) open: Mutex<OpenTables<R>>,
    /// The main table's latest game that is no longer open. The projector shows its result.
    pub(crate) latest: Mutex<Option<Arc<SharedTable<R>>>>,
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
    /// Sits down at the open table with this name. If there is none, one is made with `setup`.
    pub(crate) fn sit(
        self: &Arc<Self>,
        name: &TableName,
        occupant: Occupant,
        setup: Setup,
        now: Instant,
    ) -> Result<Seat<R>, NoSeat> {
        let mut open = self.open.lock();
        loop {
            let new_table = || Arc::new(SharedTable::new(setup));
            let shared = open.entry(name.clone()).or_insert_with(new_table).clone();
            let arrival = shared.visit(now, |table| table.sit(&occupant, now));
            match arrival {
                Arrival::Refused(reason) => return Err(reason),
                // That game goes on without the list, and the next turn of the loop makes a table.
                Arrival::Closed => self.unlist(&mut open, name),
                Arrival::Seated { ticket, notices } => {
                    return Ok(Seat {
                        tables: self.clone(),
                        name: name.clone(),
                        shared,
                        ticket,
                        notices_read: Some(notices),
                        number: None,
                    });
                }
            };
        }
    }

    /// Fails if [`Tables::sit`] would fail now, but takes no seat.
    pub(crate) fn check_for_seat(
        &self,
        name: &TableName,
        occupant: &Occupant,
        now: Instant,
    ) -> Result<(), NoSeat> {
        let Some(shared) = self.open.lock().get(name).cloned() else {
            return Ok(());
        };
        match shared.visit(now, |table| table.obstacle_for(occupant)) {
            Some(Arrival::Refused(reason)) => Err(reason),
            _ => Ok(()),
        }
    }

    /// Takes a table off the list, unless there are players at it whom another could join.
    fn unlist_if_done(&self, name: &TableName, shared: &Arc<SharedTable<R>>) {
        let mut open = self.open.lock();
        // A newer table may have taken over the name.
        let is_listed = open
            .get(name)
            .is_some_and(|listed| Arc::ptr_eq(listed, shared));
        let is_done = |table: &mut Table<R>| table.waiting() == 0 && !table.takes_late_players();
        if is_listed && shared.change(is_done) {
            self.unlist(&mut open, name);
        }
    }

    /// The caller holds the lock on the list, so the games reach `latest` in their order.
    fn unlist(&self, open: &mut OpenTables<R>, name: &TableName) {
        if let Some(shared) = open.remove(name)
            && *name == TableName::default()
            && shared.change(|table| table.game.is_some())
        {
            *self.latest.lock() = Some(shared);
        }
    }
}

/// One player's place at a table.
pub(crate) struct Seat<R: Rules> {
    tables: Arc<Tables<R>>,
    name: TableName,
    shared: Arc<SharedTable<R>>,
    ticket: Ticket,
    /// How many of the table's notices have been read. One who left before the start reads no more.
    notices_read: Option<usize>,
    number: Option<usize>,
}

impl<R: Rules> Seat<R> {
    /// The seat's number in the game, from 0. It has one once the player has seen the game start.
    pub(crate) fn number(&self) -> Option<usize> {
        self.number
    }

    pub(crate) fn visit<T>(&self, now: Instant, visit: impl FnOnce(&mut Table<R>) -> T) -> T {
        self.shared.visit(now, visit)
    }

    /// Shows `read` the notices that are new to this seat, and the game if it has started.
    ///
    /// This also returns the wait for whatever happens after that.
    pub(crate) fn read<T>(
        &mut self,
        now: Instant,
        read: impl FnOnce(&[Notice], Option<View<'_, R>>) -> T,
    ) -> (T, Wait) {
        let had_started = self.number.is_some();
        let result_and_wait = self.shared.visit(now, |table| {
            if !had_started {
                self.number = table.seat_of(self.ticket);
            }
            let mut unread: &[Notice] = &[];
            if let Some(notices_read) = &mut self.notices_read {
                unread = &table.notices[*notices_read..];
                *notices_read = table.notices.len();
            }
            let has_just_started = !had_started && self.number.is_some();
            let news = with_start(unread, has_just_started);
            let result = read(&news, table.view(self.number));
            let wait = self.shared.wait_until(table.next_deadline().unwrap_or(now));
            (result, wait)
        });

        if self.number.is_some() && !had_started {
            self.tables.unlist_if_done(&self.name, &self.shared);
        }
        result_and_wait
    }

    /// Gives up the seat if nobody has come in time, and returns whether it did.
    pub(crate) fn give_up_if_alone(&self, now: Instant) -> bool {
        if self.number.is_some() {
            return false;
        }
        // The look and the leaving share one lock, so that nobody can sit down between them.
        self.visit(now, |table| {
            let is_alone = table.nobody_came_by(now);
            if is_alone {
                table.leave(self.ticket);
            }
            is_alone
        })
    }

    /// Stops the table's game where it stands, with no winner.
    pub(crate) fn call_off(&self) {
        self.shared.change(Table::call_off);
    }

    /// Leaving twice does no harm.
    pub(crate) fn leave(&mut self) {
        self.shared.change(|table| {
            table.leave(self.ticket);
            if table.game.is_none() {
                self.notices_read = None;
            }
        });
    }
}

impl<R: Rules> Drop for Seat<R> {
    fn drop(&mut self) {
        self.leave();
        self.shared.change(|table| table.forget(self.ticket));
        self.tables.unlist_if_done(&self.name, &self.shared);
    }
}

/// A player who joins a game that is under way has missed the notice of its start. This puts one in
/// front of their first news.
fn with_start(unread: &[Notice], has_just_started: bool) -> Cow<'_, [Notice]> {
    if has_just_started && !unread.contains(&Notice::Started) {
        [&[Notice::Started], unread].concat().into()
    } else {
        unread.into()
    }
}
