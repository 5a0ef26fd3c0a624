//! One table: its game, its clock, and the notices that its players read.
//!
//! There is no lock and no timer here. The time is handed in, and [`Table::advance`] does whatever
//! has come due by then. The list of notices only grows, so a player's place in it is one number.

use std::time::{Duration, Instant};

use super::rules::Rules;
use super::seating::{Occupant, Seating, Ticket};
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
    /// The number of `--secret`, for a game in which the computer holds the number.
    pub(crate) fixed_secret: Option<i64>,
    /// The longest wait for company, for a whole race, and for one move of a duel.
    pub(crate) timeout: Duration,
    pub(crate) countdown: Duration,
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

/// Why a player cannot sit down at a table.
pub(crate) enum NoSeat {
    AlreadySeated,
    Full,
}

/// What came of trying to sit down.
pub(super) enum Arrival {
    /// `notices` is how many there are so far, none of which is news to this player.
    Seated {
        ticket: Ticket,
        notices: usize,
    },
    Refused(NoSeat),
    /// This table's game is over or takes nobody else, so the player needs a new table.
    Closed,
}

#[derive(Debug)]
pub(crate) struct Table<R> {
    pub(crate) setup: Setup,
    seating: Seating,
    pub(crate) game: Option<R>,
    started: Option<Instant>,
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
            seating: Seating::default(),
            game: None,
            started: None,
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
        self.seating.occupant(seat)
    }

    /// How many players are waiting for the start.
    pub(crate) fn waiting(&self) -> usize {
        self.seating.waiting()
    }

    /// How long the game has been going.
    pub(crate) fn game_time(&self, now: Instant) -> Duration {
        self.started.map_or(Duration::ZERO, |started| now - started)
    }

    /// The time until the deadline.
    pub(crate) fn time_left(&self, now: Instant) -> Duration {
        self.deadline
            .map_or(Duration::ZERO, |deadline| deadline - now)
    }

    /// Whether a game has started here that a player who sits down now would join.
    pub(crate) fn takes_late_players(&self) -> bool {
        R::IS_FOR_CROWD && self.is_in_play()
    }

    pub(super) fn seat_of(&self, ticket: Ticket) -> Option<usize> {
        self.seating.seat_of(ticket)
    }

    /// What keeps `occupant` from sitting down here, if anything does.
    pub(super) fn obstacle_for(&self, occupant: &Occupant) -> Option<Arrival> {
        if self.game.is_some() && !self.takes_late_players() {
            Some(Arrival::Closed)
        } else if self.seating.has(occupant) {
            Some(Arrival::Refused(NoSeat::AlreadySeated))
        } else if !self.seating.is_full(R::MAX_SEATS) {
            None
        } else if R::IS_FOR_CROWD {
            Some(Arrival::Refused(NoSeat::Full))
        } else {
            Some(Arrival::Closed)
        }
    }

    pub(super) fn sit(&mut self, occupant: &Occupant, now: Instant) -> Arrival {
        if let Some(obstacle) = self.obstacle_for(occupant) {
            return obstacle;
        }
        let game_time = self.game_time(now);
        let ticket = match &mut self.game {
            Some(game) => {
                let (ticket, seat) = self.seating.seat_late(occupant.clone(), R::MAX_SEATS);
                game.join_late(seat, game_time);
                ticket
            }
            None => self.wait_for_start(occupant, now),
        };
        let notices = self.notices.len();
        Arrival::Seated { ticket, notices }
    }

    fn wait_for_start(&mut self, occupant: &Occupant, now: Instant) -> Ticket {
        let ticket = self.seating.add_waiter(occupant.clone(), now);
        self.post_before_start(Notice::SatDown(occupant.clone(), self.waiting()));
        if self.waiting() == MIN_PLAYERS {
            self.begin_countdown(now);
        }
        ticket
    }

    fn begin_countdown(&mut self, now: Instant) {
        let countdown = if R::IS_FOR_CROWD {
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
        if let Some(occupant) = self.seating.remove_waiter(ticket) {
            self.stand_up(occupant);
        } else if let Some(seat) = self.seat_of(ticket)
            && let Some(game) = self.game_in_play()
        {
            game.leave(seat);
        }
    }

    /// The player has left, and will not look at their seat again.
    pub(super) fn forget(&mut self, ticket: Ticket) {
        if let Some(view) = self.view(self.seat_of(ticket))
            && view.game.is_vacant(view.seat)
        {
            self.seating.vacate(ticket);
        }
    }

    fn stand_up(&mut self, occupant: Occupant) {
        self.post_before_start(Notice::StoodUp(occupant, self.waiting()));
        if self.waiting() < MIN_PLAYERS {
            self.deadline = None;
            self.reminder = None;
        }
    }

    /// Stops a game that is still being played. From then on, nobody can win or lose it.
    pub(super) fn call_off(&mut self) {
        if self.is_in_play() {
            self.is_called_off = true;
        }
    }

    pub(crate) fn is_called_off(&self) -> bool {
        self.is_called_off
    }

    fn is_in_play(&self) -> bool {
        !self.is_called_off && self.game.as_ref().is_some_and(|game| !game.is_over())
    }

    fn game_in_play(&mut self) -> Option<&mut R> {
        let is_in_play = self.is_in_play();
        self.game.as_mut().filter(|_| is_in_play)
    }

    /// Does whatever has come due.
    pub(super) fn advance(&mut self, now: Instant) {
        let game_time = self.game_time(now);
        if let Some(game) = self.game_in_play() {
            game.advance(game_time);
        }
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
            self.post_before_start(Notice::StartsIn(REMINDER_BEFORE_START, self.waiting()));
        }
    }

    fn start(&mut self, now: Instant) {
        let seats = self.seating.seat_waiters();
        self.game = Some(R::start(seats, self.setup.range, self.setup.fixed_secret));
        self.started = Some(now);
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
        Some(self.seating.alone_since()? + self.setup.timeout)
    }

    /// A number that rises whenever there is something that a waiting player has to wake for.
    pub(super) fn version(&self) -> usize {
        let is_over = self.game.as_ref().is_some_and(R::is_over);
        self.notices.len() + usize::from(is_over)
    }

    /// Posts news of arrivals and of the countdown, up to a limit. A duel gets none, because it
    /// starts as soon as it has two players.
    fn post_before_start(&mut self, notice: Notice) {
        let limit = match notice {
            Notice::StartsIn(..) => MAX_COUNTDOWN_NOTICES,
            _ => MAX_ARRIVAL_NOTICES,
        };
        if R::IS_FOR_CROWD && self.notices.len() < limit {
            self.notices.push(notice);
        }
    }
}
