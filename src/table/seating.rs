//! Who is at one table: those who wait for the start, and those who have a seat in the game.
//!
//! Until the start, players come and go, so each is known only by a ticket. Seats get their numbers
//! at the start, and a player who joins later gets the next number.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;
use std::time::Instant;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Occupant {
    Guest,
    Player {
        id: i64,
        name: Arc<str>,
        is_student: bool,
    },
}

impl Occupant {
    fn id(&self) -> Option<i64> {
        match *self {
            Self::Guest => None,
            Self::Player { id, .. } => Some(id),
        }
    }
}

/// Each player who sits down gets the next ticket.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Ticket(u64);

#[derive(Debug)]
struct Waiter {
    occupant: Occupant,
    since: Instant,
}

#[derive(Debug, Default)]
pub(super) struct Seating {
    waiting: BTreeMap<Ticket, Waiter>,
    /// The occupant of each seat, by its number.
    seats: Vec<Occupant>,
    seat_numbers: HashMap<Ticket, usize>,
    /// These are given to others only when no new seat is left. So a client that sits down and
    /// leaves in a loop cannot fill the table.
    vacant: Vec<usize>,
    /// The ids of the logged-in players here, each of whom may have only one seat.
    players: HashSet<i64>,
    last_ticket: Ticket,
}

impl Seating {
    pub(super) fn waiting(&self) -> usize {
        self.waiting.len()
    }

    /// If only one player is waiting, this is when they sat down.
    pub(super) fn alone_since(&self) -> Option<Instant> {
        let waiter = self.waiting.values().next()?;
        (self.waiting.len() == 1).then_some(waiter.since)
    }

    pub(super) fn has(&self, occupant: &Occupant) -> bool {
        occupant.id().is_some_and(|id| self.players.contains(&id))
    }

    pub(super) fn is_full(&self, max_seats: usize) -> bool {
        self.waiting.len() + self.seats.len() - self.vacant.len() >= max_seats
    }

    pub(super) fn occupant(&self, seat: usize) -> &Occupant {
        &self.seats[seat]
    }

    pub(super) fn seat_of(&self, ticket: Ticket) -> Option<usize> {
        self.seat_numbers.get(&ticket).copied()
    }

    pub(super) fn add_waiter(&mut self, occupant: Occupant, since: Instant) -> Ticket {
        let ticket = self.issue_ticket(&occupant);
        self.waiting.insert(ticket, Waiter { occupant, since });
        ticket
    }

    /// Returns `None` if the ticket is not that of a player who is waiting.
    pub(super) fn remove_waiter(&mut self, ticket: Ticket) -> Option<Occupant> {
        let occupant = self.waiting.remove(&ticket)?.occupant;
        if let Some(id) = occupant.id() {
            self.players.remove(&id);
        }
        Some(occupant)
    }

    /// Gives a seat to each who is waiting, in the order in which they came. Returns how many.
    pub(super) fn seat_waiters(&mut self) -> usize {
        for (ticket, waiter) in std::mem::take(&mut self.waiting) {
            self.seat_numbers.insert(ticket, self.seats.len());
            self.seats.push(waiter.occupant);
        }
        self.seats.len()
    }

    /// Returns the player's ticket and seat. The table must not be full.
    pub(super) fn seat_late(&mut self, occupant: Occupant, max_seats: usize) -> (Ticket, usize) {
        let ticket = self.issue_ticket(&occupant);
        let seat = if self.seats.len() == max_seats
            && let Some(seat) = self.vacant.pop()
        {
            self.seats[seat] = occupant;
            seat
        } else {
            self.seats.push(occupant);
            self.seats.len() - 1
        };
        self.seat_numbers.insert(ticket, seat);
        (ticket, seat)
    }

    /// Frees a seat for another player, and lets its own player sit down again.
    pub(super) fn vacate(&mut self, ticket: Ticket) {
        let Some(seat) = self.seat_numbers.remove(&ticket) else {
            return;
        };
        self.vacant.push(seat);
        if let Some(id) = self.seats[seat].id() {
            self.players.remove(&id);
        }
    }

    fn issue_ticket(&mut self, occupant: &Occupant) -> Ticket {
        self.players.extend(occupant.id());
        self.last_ticket.0 += 1;
        self.last_ticket
    }
}
