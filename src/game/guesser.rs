//! The computer's search for the player's number.
//!
//! The guesser keeps the numbers that still fit the answers, and chooses each guess among them. It
//! is told the answers and nothing else. `Answering` owns it, and keeps any declared number to
//! itself, so the guesser has no way to peek.

use strum::{Display, EnumString, IntoStaticStr};

use super::liar::Budgets;
use super::{Answer, MAX_KEPT_TURNS, Range, Rng, Turn};
use crate::error::ParseError;

/// The most turns that bisection can take. It needs that many for the whole range of `i64`.
const MAX_BISECTION_TURNS: usize = 65;
/// After this turn, the random strategy guesses the middle instead. Otherwise a player could use
/// `/undo` to reject every good guess, and the list of turns would grow without limit.
const LAST_RANDOM_TURN: usize = MAX_KEPT_TURNS - MAX_BISECTION_TURNS;

/// How the computer picks among the numbers that the answers leave.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, IntoStaticStr)]
#[cfg_attr(test, derive(strum::VariantArray))]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[strum(parse_err_ty = ParseError, parse_err_fn = ParseError::new)]
#[non_exhaustive]
pub enum Strategy {
    /// Any of them, with equal chance.
    #[default]
    Random,
    /// The middle one, rounded down.
    Bisect,
    /// At random, among those that still finish within the ideal count.
    SafeRandom,
}

impl Strategy {
    #[cfg(any(test, feature = "cli"))]
    pub(crate) const ALL: &[Self] = &[Self::Random, Self::Bisect, Self::SafeRandom];

    /// The text that it displays as.
    pub fn as_str(self) -> &'static str {
        self.into()
    }
}

/// The numbers that still fit the answers. A simple range is enough if the player may not lie.
#[derive(Debug)]
enum Candidates {
    Honest(Range),
    Lying(Budgets),
}

impl Candidates {
    fn new(range: Range, lies: u8) -> Self {
        if lies == 0 {
            Self::Honest(range)
        } else {
            Self::Lying(Budgets::new(range, lies))
        }
    }

    fn narrowed(&self, turn: Turn) -> Option<Self> {
        let Turn { guess, answer, .. } = turn;
        match self {
            Self::Honest(open) => open.narrowed(guess, answer).map(Self::Honest),
            Self::Lying(budgets) => budgets.narrowed(guess, answer).map(Self::Lying),
        }
    }
}

/// The numbers that need the fewest lies to explain the answers.
pub(super) struct Likeliest {
    pub(super) numbers: Range,
    /// How many of the answers are false of those numbers.
    pub(super) lies: u8,
}

/// Where the guesses come from, when the player may not lie.
#[derive(Debug)]
pub(super) enum Plan {
    Strategy(Strategy),
    /// The guesses are fixed in advance. Each one fits the true answers to those before it.
    Script(Box<[i64]>),
}

#[derive(Debug)]
pub(super) struct Guesser {
    pub(super) range: Range,
    pub(super) lies: u8,
    pub(super) guess: i64,
    pub(super) turns: Vec<Turn>,
    plan: Plan,
    /// This is `None` once the answers fit no number.
    candidates: Option<Candidates>,
}

impl Guesser {
    pub(super) fn new(range: Range, plan: Plan, lies: u8, rng: &mut Rng) -> Self {
        let candidates = Some(Candidates::new(range, lies));
        let mut guesser = Self {
            range,
            lies,
            guess: 0,
            turns: Vec::new(),
            plan,
            candidates,
        };
        guesser.guess_again(rng);
        guesser
    }

    pub(super) fn take_answer(&mut self, answer: Answer) -> Turn {
        let turn = Turn {
            number: self.turns.len() as u32 + 1,
            guess: self.guess,
            answer,
        };
        self.turns.push(turn);
        self.candidates = self
            .candidates
            .as_ref()
            .and_then(|candidates| candidates.narrowed(turn));
        turn
    }

    /// Chooses the next guess. If no number is left, the last guess stays.
    pub(super) fn guess_again(&mut self, rng: &mut Rng) {
        match &self.candidates {
            Some(Candidates::Honest(open)) => self.guess = self.planned_guess(*open, rng),
            Some(Candidates::Lying(budgets)) => self.guess = budgets.best_guess(),
            None => {}
        }
    }

    fn planned_guess(&self, open: Range, rng: &mut Rng) -> i64 {
        let turns_taken = self.turns.len();
        match &self.plan {
            Plan::Strategy(Strategy::Random) if turns_taken < LAST_RANDOM_TURN => rng.pick(open),
            Plan::Strategy(Strategy::Random | Strategy::Bisect) => open.midpoint(),
            Plan::Strategy(Strategy::SafeRandom) => rng.pick(self.safe_guesses(open)),
            Plan::Script(guesses) => guesses.get(turns_taken).copied().unwrap_or(open.min()),
        }
    }

    /// The guesses that keep the round within the ideal count of turns. Such a guess leaves no
    /// more numbers, on either side of it, than the later turns can search.
    fn safe_guesses(&self, open: Range) -> Range {
        let later_turns = self.range.ideal_turns() - self.turns.len() as u32 - 1;
        let searchable: u128 = (1 << later_turns) - 1;
        let last_offset = open.size() - 1;
        let lowest = open.nth(last_offset.saturating_sub(searchable));
        let highest = open.nth(searchable);
        Range::of(lowest, highest)
    }

    /// Forgets the last answer, and makes its guess the current one again.
    pub(super) fn take_back(&mut self) -> Option<Turn> {
        let last = self.turns.pop()?;
        // Narrowing cannot be reversed, so the remaining turns are played again from the start.
        let mut candidates = Some(Candidates::new(self.range, self.lies));
        for &turn in &self.turns {
            candidates = candidates.and_then(|before| before.narrowed(turn));
        }
        self.candidates = candidates;
        self.guess = last.guess;
        Some(last)
    }

    /// The numbers that best explain the answers, or `None` if the answers fit no number.
    pub(super) fn likeliest(&self) -> Option<Likeliest> {
        match self.candidates.as_ref()? {
            Candidates::Honest(open) => Some(Likeliest {
                numbers: *open,
                lies: 0,
            }),
            Candidates::Lying(budgets) => {
                let run = budgets.likeliest();
                Some(Likeliest {
                    numbers: run.range,
                    lies: self.lies - run.lies_left,
                })
            }
        }
    }
}
