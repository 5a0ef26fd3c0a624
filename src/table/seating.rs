//! Who is at one table: those who wait for the start, and those who have a seat in the game.
//!
//! Until the start, players come and go, so each is known only by a ticket. Seats get their numbers
//! at the start, and a player who joins later gets the next number.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;
use std::time::Instant;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Occupant {
    Guest {
        session: u64,
    },
    Player {
        id: i64,
        name: Arc<str>,
        is_student: bool,
    },
}

/// What shows that two occupants are the same person. For a guest, only the connection can.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Person {
    Session(u64),
    Player(i64),
}

impl Occupant {
    fn person(&self) -> Person {
        match *self {
            Self::Guest { session } => Person::Session(session),
            Self::Player { id, .. } => Person::Player(id),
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
    /// A player who comes back gets their own seat again. Others get one of these only when no new
    /// seat is left, so a client that connects and leaves in a loop cannot fill the table.
    vacant: Vec<usize>,
    /// Those who are waiting or have a seat. Each may have only one.
    people: HashSet<Person>,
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
        self.people.contains(&occupant.person())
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
        self.people.remove(&occupant.person());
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
        let was_theirs = |&seat: &usize| self.seats[seat].person() == occupant.person();
        let vacant_seat = match self.vacant.iter().position(was_theirs) {
            Some(index) => Some(self.vacant.swap_remove(index)),
            None if self.seats.len() == max_seats => self.vacant.pop(),
            None => None,
        };
        let seat = vacant_seat.unwrap_or(self.seats.len());
        match self.seats.get_mut(seat) {
            Some(earlier) => *earlier = occupant,
            None => self.seats.push(occupant),
        }
        self.seat_numbers.insert(ticket, seat);
        (ticket, seat)
    }

    /// Frees a seat for another player, and lets its own player sit down again.
    pub(super) fn vacate(&mut self, ticket: Ticket) {
        if let Some(seat) = self.seat_numbers.remove(&ticket) {
            self.vacant.push(seat);
            self.people.remove(&self.seats[seat].person());
        }
    }

    fn issue_ticket(&mut self, occupant: &Occupant) -> Ticket {
        self.people.insert(occupant.person());
        self.last_ticket.0 += 1;
        self.last_ticket
    }
}
