//! The duel, in which two players seek each other's number.
//!
//! First seat 0 holds a number and seat 1 seeks it. Then they change sides, and the one who took
//! fewer turns wins. The server never learns either number. It referees by keeping the range that
//! the answers leave open. Names, waiting and clocks belong to the `table` module.

use std::cmp::Ordering;

use super::{Answer, Cheat, Range, Turn};

/// A seeker loses after this many times the turns that bisection would need.
const MAX_IDEALS: u32 = 3;
pub(crate) const FIRST_SEEKER: usize = 1;
const SECOND_SEEKER: usize = 0;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    /// Both numbers were found.
    Found,
    Cheated(Cheat),
    TooManyGuesses,
    Left,
    OutOfTime,
}

#[derive(Debug)]
pub(crate) struct Duel {
    pub(crate) range: Range,
    /// For each seat, the guesses that it made and the answers that they got.
    pub(crate) turns: [Vec<Turn>; 2],
    pub(crate) seeker: usize,
    /// The numbers that still fit the holder's answers.
    pub(crate) open: Range,
    /// The guess that is waiting for its answer, if there is one.
    pub(crate) guess: Option<i64>,
    /// How the duel ended, and the seat that lost it. A drawn duel has no loser.
    pub(crate) result: Option<(Ending, Option<usize>)>,
}

impl Duel {
    pub(crate) fn new(range: Range) -> Self {
        Self {
            range,
            turns: Default::default(),
            seeker: FIRST_SEEKER,
            open: range,
            guess: None,
            result: None,
        }
    }

    /// The seat that must move next, or `None` if the duel is over.
    pub(crate) fn mover(&self) -> Option<usize> {
        if self.result.is_some() {
            None
        } else if self.guess.is_some() {
            Some(self.holder())
        } else {
            Some(self.seeker)
        }
    }

    /// Takes the holder's answer. It returns `None` if no guess is waiting for one.
    pub(crate) fn answer(&mut self, answer: Answer) -> Option<Turn> {
        let guess = self.guess.take()?;
        let seeker = self.seeker;
        let turn = Turn {
            number: self.turns[seeker].len() as u32 + 1,
            guess,
            answer,
        };
        let Some(open) = self.open.narrowed(guess, answer) else {
            let cheat = self.clash_with(turn);
            self.turns[seeker].push(turn);
            self.forfeit(self.holder(), Ending::Cheated(cheat));
            return Some(turn);
        };
        self.turns[seeker].push(turn);
        if answer == Answer::Correct {
            self.end_search();
        } else if turn.number == MAX_IDEALS * self.range.ideal_turns() {
            self.forfeit(seeker, Ending::TooManyGuesses);
        } else {
            self.open = open;
        }
        Some(turn)
    }

    /// Ends the duel with a loss for the seat `loser`. A duel that is over keeps its result.
    pub(crate) fn forfeit(&mut self, loser: usize, ending: Ending) {
        if self.result.is_none() {
            self.result = Some((ending, Some(loser)));
        }
    }

    fn holder(&self) -> usize {
        1 - self.seeker
    }

    /// Changes sides after the first number is found, and ends the duel after the second.
    fn end_search(&mut self) {
        if self.seeker == FIRST_SEEKER {
            self.seeker = SECOND_SEEKER;
            self.open = self.range;
            return;
        }
        let first_count = self.turns[FIRST_SEEKER].len();
        let second_count = self.turns[SECOND_SEEKER].len();
        let loser = match first_count.cmp(&second_count) {
            Ordering::Greater => Some(FIRST_SEEKER),
            Ordering::Less => Some(SECOND_SEEKER),
            Ordering::Equal => None,
        };
        self.result = Some((Ending::Found, loser));
    }

    /// The answers to show when the `last` answer has left no number.
    fn clash_with(&self, last: Turn) -> Cheat {
        let Some(left) = self.range.narrowed(last.guess, last.answer) else {
            // The answer is false of every number in the range, so no earlier one is needed.
            return Cheat::contradiction(None, last);
        };
        let earlier = self.turns[self.seeker]
            .iter()
            .rfind(|turn| left.narrowed(turn.guess, turn.answer).is_none());
        Cheat::contradiction(earlier.copied(), last)
    }
}
