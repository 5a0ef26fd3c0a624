//! The race, in which everyone seeks a number in the same range.
//!
//! The racer with the fewest turns wins. Of two with the same count, the quicker one wins. Each has
//! a clock of their own, so a racer who joins late loses nothing while the race has time left.
//!
//! Each racer faces the adaptive opponent. So no guess is lucky, and a neighbour's number is of no
//! use. Only a server that was given a fixed number has all of them seek that one.
//!
//! A racer is known here only by the number of their seat. Names and waiting belong to the `table`
//! module, which also hands in the time. Every time here is counted from the start of the race.

use std::time::Duration;

use super::{Range, Rng, Seeking, Turn};

pub(crate) const MAX_RACERS: usize = 1000;
/// Once somebody has finished, the race does not wait for a racer who has not guessed for this long.
pub(crate) const PATIENCE: Duration = Duration::from_secs(20);

#[derive(Debug)]
pub(crate) struct Racer {
    pub(crate) search: Seeking,
    /// The racer left without finding the number.
    pub(crate) has_left: bool,
    started: Duration,
    /// The time of the latest guess, or of the racer's start if there is none.
    last_active: Duration,
}

impl Racer {
    /// The time from the racer's own start to their latest guess.
    pub(crate) fn time_taken(&self) -> Duration {
        self.last_active - self.started
    }

    /// The lowest result is the best.
    fn result(&self) -> (u32, Duration) {
        (self.search.turn_count(), self.time_taken())
    }

    pub(crate) fn is_seeking(&self) -> bool {
        !self.has_left && !self.search.is_found()
    }
}

#[derive(Debug)]
pub(crate) struct Race {
    range: Range,
    pub(crate) fixed_secret: Option<i64>,
    /// The opponent tosses its coins with this, so that a player's seed cannot foretell them.
    rng: Rng,
    pub(crate) racers: Vec<Racer>,
    /// The seats of those who have found the number, best first.
    pub(crate) finishers: Vec<usize>,
    /// How many racers have neither found the number nor left.
    pub(crate) seeking: usize,
    /// The race was ended while some were still seeking.
    was_ended: bool,
}

impl Race {
    pub(crate) fn new(racers: usize, range: Range, fixed_secret: Option<i64>) -> Self {
        let mut race = Self {
            range,
            fixed_secret,
            rng: Rng::unpredictable(),
            racers: Vec::new(),
            finishers: Vec::new(),
            seeking: 0,
            was_ended: false,
        };
        for seat in 0..racers {
            race.join(seat, Duration::ZERO);
        }
        race
    }

    /// `seat` is the next new seat, or one whose racer has left.
    pub(crate) fn join(&mut self, seat: usize, now: Duration) {
        let search = match self.fixed_secret {
            Some(secret) => Seeking::fair(self.range, secret),
            None => Seeking::adaptive(self.range),
        };
        let racer = Racer {
            search,
            has_left: false,
            started: now,
            last_active: now,
        };
        match self.racers.get_mut(seat) {
            Some(earlier) => *earlier = racer,
            None => self.racers.push(racer),
        }
        self.seeking += 1;
    }

    pub(crate) fn is_over(&self) -> bool {
        self.seeking == 0 || self.was_ended
    }

    pub(crate) fn may_guess(&self, seat: usize) -> bool {
        !self.is_over() && self.racers[seat].is_seeking()
    }

    /// The caller must have checked `may_guess`.
    pub(crate) fn guess(&mut self, seat: usize, guess: i64, now: Duration) -> Turn {
        let racer = &mut self.racers[seat];
        let turn = racer.search.guess(guess, &mut self.rng);
        racer.last_active = racer.last_active.max(now);
        if racer.search.is_found() {
            let result = racer.result();
            // Of two with exactly the same result, the one who finished first stays ahead.
            let is_ahead = |&other: &usize| self.racers[other].result() <= result;
            let ahead = self.finishers.partition_point(is_ahead);
            self.finishers.insert(ahead, seat);
            self.seeking -= 1;
        }
        turn
    }

    /// The racer's place so far, counted from 1. It is `None` until they find the number.
    pub(crate) fn place(&self, seat: usize) -> Option<usize> {
        let index = self.finishers.iter().position(|&other| other == seat)?;
        Some(index + 1)
    }

    /// Takes a racer out of the race. One who has already found the number keeps their place.
    pub(crate) fn leave(&mut self, seat: usize) {
        if self.may_guess(seat) {
            self.racers[seat].has_left = true;
            self.seeking -= 1;
        }
    }

    pub(crate) fn end(&mut self) {
        self.was_ended = true;
    }

    /// Ends the race if somebody has finished, and all who are still seeking have fallen silent.
    pub(crate) fn stop_waiting_for_idle(&mut self, now: Duration) {
        let is_active = |racer: &Racer| racer.is_seeking() && now < racer.last_active + PATIENCE;
        if !self.is_over() && !self.finishers.is_empty() && !self.racers.iter().any(is_active) {
            self.end();
        }
    }
}
