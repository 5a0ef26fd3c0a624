//! The race: everyone seeks the same number. Fewest turns wins, then the earliest.

use super::{Range, Seeking};

pub(crate) const MAX_RACERS: usize = 1000;

#[derive(Debug)]
pub(crate) struct Racer {
    pub(crate) search: Seeking,
    pub(crate) has_left: bool,
    /// From 1, once the race is over, for a racer who found the number.
    pub(crate) place: Option<usize>,
}

#[derive(Debug)]
pub(crate) struct Race {
    pub(crate) secret: i64,
    pub(crate) racers: Vec<Racer>,
    /// Those who found the number: earliest first, and by place once the race is over.
    pub(crate) finishers: Vec<usize>,
    /// How many have neither found it nor left. The race is over at 0.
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
        self.seeking > 0 && !self.racers[seat].has_left && !self.racers[seat].search.is_found()
    }

    /// Call it once a racer's search has found the number.
    pub(crate) fn finish(&mut self, seat: usize) {
        self.finishers.push(seat);
        self.stop(1);
    }

    /// A racer who has found the number keeps their place.
    pub(crate) fn leave(&mut self, seat: usize) {
        if self.is_seeking(seat) {
            self.racers[seat].has_left = true;
            self.stop(1);
        }
    }

    pub(crate) fn time_out(&mut self) {
        self.stop(self.seeking);
    }

    fn stop(&mut self, racers: usize) {
        self.seeking -= racers;
        if self.seeking == 0 {
            // The sort is stable, so the earlier of two with the same count stays ahead.
            self.finishers
                .sort_by_key(|&seat| self.racers[seat].search.turn_count());
            (1..)
                .zip(&self.finishers)
                .for_each(|(place, &seat)| self.racers[seat].place = Some(place));
        }
    }
}
