//! The computer's search for the player's number. It knows the answers and nothing else.

use strum::{Display, EnumString, IntoStaticStr};

use super::liar::Budgets;
use super::{Answer, MAX_KEPT_TURNS, Range, Rng, Turn};
use crate::error::ParseError;

/// With `/undo` a player can fish for poor random guesses without end. From this turn on the
/// guesser halves, which takes at most 65 more, so a round's history stays bounded.
const LAST_RANDOM_TURN: usize = MAX_KEPT_TURNS - 65;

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

/// The numbers that still fit.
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

    fn narrowed(&self, Turn { guess, answer, .. }: Turn) -> Option<Self> {
        match self {
            Self::Honest(open) => open.narrowed(guess, answer).map(Self::Honest),
            Self::Lying(budgets) => budgets.narrowed(guess, answer).map(Self::Lying),
        }
    }
}

#[derive(Debug)]
pub(super) enum Plan {
    Strategy(Strategy),
    /// These guesses, which fit the true answers to those before them.
    Script(Box<[i64]>),
}

#[derive(Debug)]
pub(super) struct Guesser {
    pub(super) range: Range,
    pub(super) lies: u8,
    pub(super) guess: i64,
    pub(super) turns: Vec<Turn>,
    plan: Plan,
    /// `None` once the answers leave no number.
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

    pub(super) fn guess_again(&mut self, rng: &mut Rng) {
        self.guess = match &self.candidates {
            None => return,
            Some(Candidates::Lying(budgets)) => budgets.best_guess(),
            Some(Candidates::Honest(open)) => match &self.plan {
                Plan::Strategy(Strategy::Random) if self.turns.len() < LAST_RANDOM_TURN => {
                    rng.pick(*open)
                }
                Plan::Strategy(Strategy::Random | Strategy::Bisect) => open.midpoint(),
                Plan::Strategy(Strategy::SafeRandom) => rng.pick(self.safe_guesses(*open)),
                Plan::Script(guesses) => *guesses.get(self.turns.len()).unwrap_or(&open.min()),
            },
        };
    }

    /// The guesses that leave, on either side, no more than the later turns can search.
    fn safe_guesses(&self, open: Range) -> Range {
        let later_turns = self.range.ideal_turns() - self.turns.len() as u32 - 1;
        let searchable = (1 << later_turns) - 1;
        Range::of(
            open.nth((open.size() - 1).saturating_sub(searchable)),
            open.nth(searchable),
        )
    }

    pub(super) fn take_back(&mut self) -> Option<Turn> {
        let last = self.turns.pop()?;
        let whole = Candidates::new(self.range, self.lies);
        self.candidates = self
            .turns
            .iter()
            .try_fold(whole, |candidates, &turn| candidates.narrowed(turn));
        self.guess = last.guess;
        Some(last)
    }

    /// The numbers that need the fewest lies, and how many lies that is.
    pub(super) fn likeliest(&self) -> Option<(Range, u8)> {
        self.candidates.as_ref().map(|candidates| match candidates {
            Candidates::Honest(open) => (*open, 0),
            Candidates::Lying(budgets) => {
                let (range, lies_left) = budgets.likeliest();
                (range, self.lies - lies_left)
            }
        })
    }
}
