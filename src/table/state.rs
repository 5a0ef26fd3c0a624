//! One table: who sits at it, its clock, and the notices that its players read. Time is handed in.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Rules;
use crate::game::{Range, Turn};

/// Every notice goes to every seat, so a crowd or a client in a loop must not make many.
const MAX_ARRIVAL_NOTICES: usize = 20;
/// The countdown is announced again with this long to go.
const REMINDER_BEFORE_START: Duration = Duration::from_secs(3);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Setup {
    pub(crate) range: Range,
    pub(crate) timeout: Duration,
    pub(crate) countdown: Duration,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Occupant {
    /// A logged-in player's id and name.
    pub(crate) player: Option<(i64, Arc<str>)>,
    pub(crate) is_student: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Notice {
    SatDown(Occupant, usize),
    StoodUp(Occupant, usize),
    StartsIn(Duration, usize),
    Started,
    /// A racer found the number.
    Finished(usize),
    /// In a duel, a guess was made.
    Guessed,
    /// In a duel, a guess was answered. `open` is what had been left before it.
    Answered {
        seeker: usize,
        turn: Turn,
        open: Range,
    },
}

#[derive(Debug)]
pub(crate) struct Table<R> {
    pub(crate) setup: Setup,
    secret: i64,
    /// Until the start: by ticket, each with the time at which they sat down.
    pub(crate) waiting: BTreeMap<u64, (Occupant, Instant)>,
    waiting_players: HashSet<i64>,
    tickets: u64,
    /// From the start: in the order of their tickets, which numbers their seats.
    pub(crate) seated: Vec<(u64, Occupant)>,
    pub(crate) game: Option<R>,
    /// When the countdown, the race or the present move ends.
    pub(crate) deadline: Option<Instant>,
    reminder: Option<Instant>,
    pub(crate) timed_out: bool,
    pub(crate) notices: Vec<Notice>,
}

impl<R: Rules> Table<R> {
    pub(super) fn new(setup: Setup, secret: i64) -> Self {
        Self {
            setup,
            secret,
            waiting: BTreeMap::new(),
            waiting_players: HashSet::new(),
            tickets: 0,
            seated: Vec::new(),
            game: None,
            deadline: None,
            reminder: None,
            timed_out: false,
            notices: Vec::new(),
        }
    }

    pub(super) fn has_room(&self) -> bool {
        self.game.is_none() && self.waiting.len() < R::MAX_SEATS
    }

    /// Returns the ticket, or `None` for a player who is here already.
    pub(super) fn sit(&mut self, occupant: Occupant, now: Instant) -> Option<u64> {
        if occupant
            .player
            .as_ref()
            .is_some_and(|it| !self.waiting_players.insert(it.0))
        {
            return None;
        }
        self.tickets += 1;
        self.waiting.insert(self.tickets, (occupant.clone(), now));
        if R::COUNTS_DOWN {
            self.post_arrival(Notice::SatDown(occupant, self.waiting.len()));
        }
        if self.waiting.len() == 2 {
            let countdown = if R::COUNTS_DOWN {
                self.setup.countdown
            } else {
                Duration::ZERO
            };
            self.deadline = Some(now + countdown);
            self.reminder = (countdown > 2 * REMINDER_BEFORE_START)
                .then(|| now + (countdown - REMINDER_BEFORE_START));
            if R::COUNTS_DOWN {
                self.post_arrival(Notice::StartsIn(countdown, 2));
            }
        }
        Some(self.tickets)
    }

    pub(super) fn leave(&mut self, ticket: u64) {
        if let Some((seat, game)) = self.seat_of(ticket).zip(self.game.as_mut()) {
            return game.leave(seat);
        }
        let Some((occupant, _)) = self.waiting.remove(&ticket) else {
            return;
        };
        occupant
            .player
            .iter()
            .for_each(|it| _ = self.waiting_players.remove(&it.0));
        self.post_arrival(Notice::StoodUp(occupant, self.waiting.len()));
        if self.waiting.len() < 2 {
            (self.deadline, self.reminder) = (None, None);
        }
    }

    /// Does whatever has come due.
    pub(super) fn advance(&mut self, now: Instant) {
        let is_due = self.deadline.is_some_and(|deadline| deadline <= now);
        match &mut self.game {
            Some(game) if is_due && !game.is_over() => {
                game.time_out();
                self.timed_out = true;
            }
            None if is_due => self.start(now),
            None if self.reminder.take_if(|at| *at <= now).is_some() => {
                self.post_arrival(Notice::StartsIn(REMINDER_BEFORE_START, self.waiting.len()));
            }
            _ => {}
        }
    }

    /// Gives the game, or its next move, the whole timeout.
    pub(crate) fn restart_clock(&mut self, now: Instant) {
        self.deadline = Some(now + self.setup.timeout);
    }

    /// When something next comes due. For a player who is alone, that is the end of their wait.
    pub(super) fn next_deadline(&self) -> Option<Instant> {
        let alone = || {
            self.waiting
                .values()
                .next()
                .map(|it| it.1 + self.setup.timeout)
        };
        self.reminder.or(self.deadline).or_else(alone)
    }

    pub(super) fn seat_of(&self, ticket: u64) -> Option<usize> {
        self.seated.binary_search_by_key(&ticket, |it| it.0).ok()
    }

    /// Rises with whatever a waiting player has to wake for.
    pub(super) fn version(&self) -> usize {
        self.notices.len() + usize::from(self.game.as_ref().is_some_and(R::is_over))
    }

    fn start(&mut self, now: Instant) {
        self.seated = std::mem::take(&mut self.waiting)
            .into_iter()
            .map(|(ticket, it)| (ticket, it.0))
            .collect();
        self.game = Some(R::start(self.seated.len(), self.setup.range, self.secret));
        self.reminder = None;
        self.restart_clock(now);
        self.notices.push(Notice::Started);
    }

    /// The countdown has a little room of its own, so that a large class hears it too.
    fn post_arrival(&mut self, notice: Notice) {
        let spare = if matches!(notice, Notice::StartsIn(..)) {
            5
        } else {
            0
        };
        if self.notices.len() < MAX_ARRIVAL_NOTICES + spare {
            self.notices.push(notice);
        }
    }
}
