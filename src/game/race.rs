//! The race, in which everyone seeks the same number.
//!
//! The racer with the fewest turns wins. Of two with the same count, the earlier one wins. A racer
//! is known here only by the number of their seat, because names, waiting and clocks belong to the
//! `table` module.

use super::{Range, Seeking};

pub(crate) const MAX_RACERS: usize = 1000;

#[derive(Debug)]
pub(crate) struct Racer {
    pub(crate) search: Seeking,
    pub(crate) has_left: bool,
    /// The racer's place, counted from 1. It is set when the race is over, and only if the racer
    /// found the number.
    pub(crate) place: Option<usize>,
}

#[derive(Debug)]
pub(crate) struct Race {
    pub(crate) secret: i64,
    pub(crate) racers: Vec<Racer>,
    /// The seats of those who found the number. They are in order of time during the race, and in
    /// order of place after it.
    pub(crate) finishers: Vec<usize>,
    /// How many racers have neither found the number nor left. The race is over when this is 0.
    pub(crate) seeking: usize,
}

impl Race {
    pub(crate) fn new(racers: usize, range: Range, secret: i64) -> Self {
        let racer = |_| Racer {
            search: Seeking::fair(range, secret),
            has_left: false,
            place: None,
        };
        Self {
            secret,
            racers: (0..racers).map(racer).collect(),
            finishers: Vec::new(),
            seeking: racers,
        }
    }

    pub(crate) fn is_seeking(&self, seat: usize) -> bool {
        if self.seeking == 0 {
            return false;
        }
        let racer = &self.racers[seat];
        !racer.has_left && !racer.search.is_found()
    }

    /// Records that the racer in `seat` has just found the number.
    pub(crate) fn finish(&mut self, seat: usize) {
        self.finishers.push(seat);
        self.stop(1);
    }

    /// Takes a racer out of the race. One who has already found the number keeps their place.
    pub(crate) fn leave(&mut self, seat: usize) {
        if self.is_seeking(seat) {
            self.racers[seat].has_left = true;
            self.stop(1);
        }
    }

    pub(crate) fn time_out(&mut self) {
        self.stop(self.seeking);
    }

    /// Counts `racers` as no longer seeking, and ends the race if they were the last.
    fn stop(&mut self, racers: usize) {
        self.seeking -= racers;
        if self.seeking == 0 {
            self.award_places();
        }
    }

    fn award_places(&mut self) {
        // The sort is stable, so the earlier of two racers with the same count stays ahead.
        self.finishers
            .sort_by_key(|&seat| self.racers[seat].search.turn_count());
        for (index, &seat) in self.finishers.iter().enumerate() {
            self.racers[seat].place = Some(index + 1);
        }
    }
}
