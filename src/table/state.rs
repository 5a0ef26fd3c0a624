//! One table: who sits at it, its clock, and the notices that its players read.
//!
//! There is no lock and no timer here. The time is handed in, and [`Table::advance`] does whatever
//! has come due by then. The list of notices only grows, so a player's place in it is one number.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::rules::Rules;
use crate::game::{Range, Turn};

const MIN_PLAYERS: usize = 2;
/// Every notice goes to every seat, so a crowd or a client in a loop must not make many.
const MAX_ARRIVAL_NOTICES: usize = 20;
/// The countdown has a little more room, so that a large class hears it too.
const MAX_COUNTDOWN_NOTICES: usize = MAX_ARRIVAL_NOTICES + 5;
/// The countdown is announced again with this long to go.
const REMINDER_BEFORE_START: Duration = Duration::from_secs(3);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Setup {
    pub(crate) range: Range,
    /// The number to find, in a game where the computer holds it.
    pub(crate) secret: i64,
    /// The longest wait for company, for a whole race, and for one move of a duel.
    pub(crate) timeout: Duration,
    pub(crate) countdown: Duration,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Occupant {
    Guest,
    Player {
        id: i64,
        name: Arc<str>,
        is_student: bool,
    },
}

/// Something that has happened at a table. The first three come with how many are now waiting.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Notice {
    SatDown(Occupant, usize),
    StoodUp(Occupant, usize),
    StartsIn(Duration, usize),
    Started,
    /// In a race, the racer in this seat found the number.
    Finished(usize),
    /// In a duel, a guess was made.
    Guessed,
    /// In a duel, a guess was answered. `open` holds the numbers that were possible before it.
    Answered {
        seeker: usize,
        turn: Turn,
        open: Range,
    },
}

/// Each player who sits down gets the next ticket. Seats are numbered only at the start, because
/// until then players can come and go.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Ticket(u64);

#[derive(Debug)]
pub(crate) struct Sitter {
    ticket: Ticket,
    occupant: Occupant,
    since: Instant,
}

/// What came of trying to sit down.
pub(super) enum Seating {
    /// `notices` is how many there are so far, none of which is news to this player.
    Seated {
        ticket: Ticket,
        notices: usize,
    },
    AlreadySeated,
    NoRoom,
}

#[derive(Debug)]
pub(crate) struct Table<R> {
    pub(crate) setup: Setup,
    /// Those who are here, until the game starts.
    pub(crate) waiting: BTreeMap<Ticket, Sitter>,
    /// The ids of the logged-in players among them, each of whom may have only one seat.
    waiting_players: HashSet<i64>,
    last_ticket: Ticket,
    /// Those who were here at the start, in the order of their tickets and so of their seats.
    seated: Vec<Sitter>,
    pub(crate) game: Option<R>,
    /// When the countdown, the race or the present move ends.
    pub(crate) deadline: Option<Instant>,
    /// When to announce the countdown again.
    reminder: Option<Instant>,
    pub(crate) timed_out: bool,
    is_called_off: bool,
    pub(crate) notices: Vec<Notice>,
}

/// A game that has started, as it looks from one seat.
pub(crate) struct View<'a, R> {
    pub(crate) table: &'a Table<R>,
    pub(crate) game: &'a R,
    pub(crate) seat: usize,
}

// These are written out because a derive would need the game itself to be `Copy`.
impl<R> Copy for View<'_, R> {}

impl<R> Clone for View<'_, R> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<R: Rules> Table<R> {
    pub(super) fn new(setup: Setup) -> Self {
        Self {
            setup,
            waiting: BTreeMap::new(),
            waiting_players: HashSet::new(),
            last_ticket: Ticket::default(),
            seated: Vec::new(),
            game: None,
            deadline: None,
            reminder: None,
            timed_out: false,
            is_called_off: false,
            notices: Vec::new(),
        }
    }

    /// Returns `None` until the game has started and the player has a seat in it.
    pub(crate) fn view(&self, seat: Option<usize>) -> Option<View<'_, R>> {
        Some(View {
            table: self,
            game: self.game.as_ref()?,
            seat: seat?,
        })
    }

    pub(crate) fn occupant(&self, seat: usize) -> &Occupant {
        &self.seated[seat].occupant
    }

    pub(super) fn seat_of(&self, ticket: Ticket) -> Option<usize> {
        self.seated
            .binary_search_by_key(&ticket, |sitter| sitter.ticket)
            .ok()
    }

    pub(super) fn sit(&mut self, occupant: &Occupant, now: Instant) -> Seating {
        if self.game.is_some() || self.waiting.len() == R::MAX_SEATS {
            return Seating::NoRoom;
        }
        if let Occupant::Player { id, .. } = *occupant
            && !self.waiting_players.insert(id)
        {
            return Seating::AlreadySeated;
        }

        self.last_ticket.0 += 1;
        let ticket = self.last_ticket;
        let sitter = Sitter {
            ticket,
            occupant: occupant.clone(),
            since: now,
        };
        self.waiting.insert(ticket, sitter);
        self.post_before_start(Notice::SatDown(occupant.clone(), self.waiting.len()));
        if self.waiting.len() == MIN_PLAYERS {
            self.begin_countdown(now);
        }
        Seating::Seated {
            ticket,
            notices: self.notices.len(),
        }
    }

    fn begin_countdown(&mut self, now: Instant) {
        let countdown = if R::COUNTS_DOWN {
            self.setup.countdown
        } else {
            Duration::ZERO
        };
        self.deadline = Some(now + countdown);
        // A short countdown needs no reminder.
        if countdown > 2 * REMINDER_BEFORE_START {
            self.reminder = Some(now + (countdown - REMINDER_BEFORE_START));
        }
        self.post_before_start(Notice::StartsIn(countdown, MIN_PLAYERS));
    }

    pub(super) fn leave(&mut self, ticket: Ticket) {
        if let Some(sitter) = self.waiting.remove(&ticket) {
            self.stand_up(sitter.occupant);
        } else if let Some(seat) = self.seat_of(ticket)
            && let Some(game) = self.game_in_play()
        {
            game.leave(seat);
        }
    }

    fn stand_up(&mut self, occupant: Occupant) {
        if let Occupant::Player { id, .. } = occupant {
            self.waiting_players.remove(&id);
        }
        self.post_before_start(Notice::StoodUp(occupant, self.waiting.len()));
        if self.waiting.len() < MIN_PLAYERS {
            self.deadline = None;
            self.reminder = None;
        }
    }

    /// Stops a game that is still being played. From then on, nobody can win or lose it.
    pub(super) fn call_off(&mut self) {
        if self.game_in_play().is_some() {
            self.is_called_off = true;
        }
    }

    pub(crate) fn is_called_off(&self) -> bool {
        self.is_called_off
    }

    fn game_in_play(&mut self) -> Option<&mut R> {
        self.game
            .as_mut()
            .filter(|game| !game.is_over() && !self.is_called_off)
    }

    /// Does whatever has come due.
    pub(super) fn advance(&mut self, now: Instant) {
        let has_come = |time: Option<Instant>| time.is_some_and(|time| time <= now);
        if has_come(self.deadline) {
            if self.game.is_none() {
                self.start(now);
            } else if let Some(game) = self.game_in_play() {
                game.time_out();
                self.timed_out = true;
            }
        } else if has_come(self.reminder) {
            self.reminder = None;
            self.post_before_start(Notice::StartsIn(REMINDER_BEFORE_START, self.waiting.len()));
        }
    }

    fn start(&mut self, now: Instant) {
        self.seated = std::mem::take(&mut self.waiting).into_values().collect();
        self.game = Some(R::start(
            self.seated.len(),
            self.setup.range,
            self.setup.secret,
        ));
        self.reminder = None;
        self.restart_clock(now);
        self.notices.push(Notice::Started);
    }

    /// Gives the game, or its next move, the whole timeout.
    pub(crate) fn restart_clock(&mut self, now: Instant) {
        self.deadline = Some(now + self.setup.timeout);
    }

    /// When something next comes due.
    pub(super) fn next_deadline(&self) -> Option<Instant> {
        self.reminder
            .or(self.deadline)
            .or_else(|| self.end_of_lone_wait())
    }

    pub(super) fn nobody_came_by(&self, now: Instant) -> bool {
        self.end_of_lone_wait().is_some_and(|end| end <= now)
    }

    /// If only one player is waiting, the time at which they give up.
    fn end_of_lone_wait(&self) -> Option<Instant> {
        let sitter = self.waiting.values().next()?;
        (self.waiting.len() == 1).then(|| sitter.since + self.setup.timeout)
    }

    /// A number that rises whenever there is something that a waiting player has to wake for.
    pub(super) fn version(&self) -> usize {
        let is_over = self.game.as_ref().is_some_and(R::is_over);
        self.notices.len() + usize::from(is_over)
    }

    /// A game with no countdown starts at once, and so has no notices before its start.
    fn post_before_start(&mut self, notice: Notice) {
        let limit = match notice {
            Notice::StartsIn(..) => MAX_COUNTDOWN_NOTICES,
            _ => MAX_ARRIVAL_NOTICES,
        };
        if R::COUNTS_DOWN && self.notices.len() < limit {
            self.notices.push(notice);
        }
    }
}
