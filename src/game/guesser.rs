//! The computer's search for the player's number. It knows the answers and nothing else.

use strum::{Display, EnumString, VariantNames};

use super::liar::Suspects;
use super::{Answer, Dice, MAX_KEPT_TURNS, Range, Turn};

/// With `/undo` a player can fish for poor random guesses without end. From this turn on the
/// guesser halves, which takes at most 65 more, so a round's history stays bounded.
const LAST_RANDOM_TURN: usize = MAX_KEPT_TURNS - 65;

/// How the computer picks among the numbers that the answers leave.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum Strategy {
    /// Any of them, with equal chance.
    #[default]
    Random,
    /// The middle one, rounded down.
    Bisect,
    /// At random, among those that still finish within the ideal count.
    SafeRandom,
}

/// The numbers that still fit.
#[derive(Debug)]
enum Field {
    Honest(Range),
    Lying(Suspects),
}

impl Field {
    fn new(range: Range, lies: u8) -> Self {
        if lies == 0 { Self::Honest(range) } else { Self::Lying(Suspects::new(range, lies)) }
    }

    fn narrowed(&self, Turn { guess, answer, .. }: Turn) -> Option<Self> {
        match self {
            Self::Honest(open) => open.narrowed(guess, answer).map(Self::Honest),
            Self::Lying(suspects) => suspects.narrowed(guess, answer).map(Self::Lying),
        }
    }
}

#[derive(Debug)]
pub(super) struct Guesser {
    pub(super) range: Range,
    pub(super) lies: u8,
    pub(super) guess: i64,
    pub(super) turns: Vec<Turn>,
    strategy: Strategy,
    /// `None` once the answers leave no number.
    field: Option<Field>,
}

impl Guesser {
    pub(super) fn new(range: Range, strategy: Strategy, lies: u8, dice: &mut Dice) -> Self {
        let field = Some(Field::new(range, lies));
        let mut guesser = Self { range, lies, guess: 0, turns: Vec::new(), strategy, field };
        guesser.guess_again(dice);
        guesser
    }

    pub(super) fn hear(&mut self, answer: Answer) -> Turn {
        let turn = Turn { number: self.turns.len() as u32 + 1, guess: self.guess, answer };
        self.turns.push(turn);
        self.field = self.field.as_ref().and_then(|field| field.narrowed(turn));
        turn
    }

    pub(super) fn guess_again(&mut self, dice: &mut Dice) {
        self.guess = match &self.field {
            None => return,
            Some(Field::Lying(suspects)) => suspects.best_guess(),
            Some(Field::Honest(open)) => match self.strategy {
                Strategy::Random if self.turns.len() < LAST_RANDOM_TURN => dice.pick(*open),
                Strategy::Random | Strategy::Bisect => open.midpoint(),
                Strategy::SafeRandom => dice.pick(self.safe_guesses(*open)),
            },
        };
    }

    /// The guesses that leave, on either side, no more than the later turns can search.
    fn safe_guesses(&self, open: Range) -> Range {
        let later_turns = self.range.ideal_turns() - self.turns.len() as u32 - 1;
        let searchable = (1 << later_turns) - 1;
        Range::of(open.nth((open.size() - 1).saturating_sub(searchable)), open.nth(searchable))
    }

    pub(super) fn take_back(&mut self) -> Option<Turn> {
        let last = self.turns.pop()?;
        let whole = Field::new(self.range, self.lies);
        self.field = self.turns.iter().try_fold(whole, |field, &turn| field.narrowed(turn));
        self.guess = last.guess;
        Some(last)
    }

    /// The numbers that need the fewest lies, and how many lies that is.
    pub(super) fn likeliest(&self) -> Option<(Range, u8)> {
        self.field.as_ref().map(|field| match field {
            Field::Honest(open) => (*open, 0),
            Field::Lying(suspects) => {
                let (range, lies_left) = suspects.likeliest();
                (range, self.lies - lies_left)
            }
        })
    }
}
