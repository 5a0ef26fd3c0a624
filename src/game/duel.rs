//! The duel: seat 0 holds a number and seat 1 seeks it, then they change sides. Fewer turns wins.

use super::{Answer, Cheat, Range, Turn};

/// A seeker loses on using up this many times the ideal count.
const MAX_IDEALS: u32 = 3;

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
    /// Each seat's guesses, with the other's answers.
    pub(crate) turns: [Vec<Turn>; 2],
    pub(crate) seeker: usize,
    /// The numbers that the holder's answers leave.
    pub(crate) open: Range,
    /// A guess that waits for its answer.
    pub(crate) guess: Option<i64>,
    /// How it ended, and who lost, unless it was drawn.
    pub(crate) result: Option<(Ending, Option<usize>)>,
}

impl Duel {
    pub(crate) fn new(range: Range) -> Self {
        Self {
            range,
            turns: Default::default(),
            seeker: 1,
            open: range,
            guess: None,
            result: None,
        }
    }

    /// The seat whose move it is, unless the duel is over.
    pub(crate) fn mover(&self) -> Option<usize> {
        self.result.is_none().then_some(if self.guess.is_some() {
            1 - self.seeker
        } else {
            self.seeker
        })
    }

    /// `None` if no guess is waiting.
    pub(crate) fn answer(&mut self, answer: Answer) -> Option<Turn> {
        let (seeker, guess) = (self.seeker, self.guess.take()?);
        let turn = Turn {
            number: self.turns[seeker].len() as u32 + 1,
            guess,
            answer,
        };
        match self.open.narrowed(guess, answer) {
            None => self.forfeit(1 - seeker, Ending::Cheated(self.clash(turn))),
            Some(_) if answer == Answer::Correct && seeker == 1 => {
                (self.seeker, self.open) = (0, self.range)
            }
            Some(_) if answer == Answer::Correct => {
                let (second, first) = (turn.number as usize, self.turns[1].len());
                self.result = Some((
                    Ending::Found,
                    (first != second).then_some(usize::from(first > second)),
                ));
            }
            Some(_) if turn.number == MAX_IDEALS * self.range.ideal_turns() => {
                self.forfeit(seeker, Ending::TooManyGuesses);
            }
            Some(open) => self.open = open,
        }
        self.turns[seeker].push(turn);
        Some(turn)
    }

    /// Does nothing to a duel that is over.
    pub(crate) fn forfeit(&mut self, loser: usize, ending: Ending) {
        self.result.get_or_insert((ending, Some(loser)));
    }

    /// `last` with an earlier answer that it contradicts, unless the range alone does that.
    fn clash(&self, last: Turn) -> Cheat {
        let left = self.range.narrowed(last.guess, last.answer);
        let contradicts =
            |turn: &&Turn| left.is_some_and(|it| it.narrowed(turn.guess, turn.answer).is_none());
        let earlier = self.turns[self.seeker].iter().rfind(contradicts);
        Cheat {
            turns: earlier.copied().into_iter().chain([last]).collect(),
            secret: None,
        }
    }
}
