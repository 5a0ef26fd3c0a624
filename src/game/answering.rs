//! A round in which the computer guesses: the guesser, and the referee of the player's answers.

use super::guesser::{Guesser, Plan};
use super::{Answer, Range, Rng, Strategy, Turn};

/// Answers that cannot all stand.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Cheat {
    pub(crate) turns: Vec<Turn>,
    /// The declared number of which they are false. Without one, they leave no number at all.
    pub(crate) secret: Option<i64>,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Open,
    Found(i64),
    Caught(Cheat),
}

#[derive(Debug)]
pub(crate) struct Answering {
    guesser: Guesser,
    /// Held here, where the guesser cannot see it.
    secret: Option<i64>,
}

impl Answering {
    pub(crate) fn new(range: Range, strategy: Strategy, lies: u8, rng: &mut Rng) -> Self {
        Self {
            guesser: Guesser::new(range, Plan::Strategy(strategy), lies, rng),
            secret: None,
        }
    }

    pub(super) fn scripted(range: Range, secret: i64, guesses: Vec<i64>) -> Self {
        // A script draws nothing from the generator.
        let guesser = Guesser::new(
            range,
            Plan::Script(guesses.into()),
            0,
            &mut Rng::new(Some(0)),
        );
        Self {
            guesser,
            secret: Some(secret),
        }
    }

    pub(crate) fn range(&self) -> Range {
        self.guesser.range
    }

    pub(crate) fn lies_allowed(&self) -> u8 {
        self.guesser.lies
    }

    pub(crate) fn guess(&self) -> i64 {
        self.guesser.guess
    }

    pub(crate) fn turns(&self) -> &[Turn] {
        &self.guesser.turns
    }

    pub(crate) fn secret(&self) -> Option<i64> {
        self.secret
    }

    pub(crate) fn declare(&mut self, secret: i64) {
        self.secret = Some(secret);
    }

    pub(crate) fn answer(&mut self, answer: Answer, rng: &mut Rng) -> Turn {
        let turn = self.guesser.take_answer(answer);
        if answer != Answer::Correct {
            self.guesser.guess_again(rng);
        }
        turn
    }

    /// Takes back the last answer, and the declared number too if earlier answers belie it.
    pub(crate) fn undo(&mut self) -> Option<Turn> {
        let turn = self.guesser.take_back()?;
        self.secret = self.secret.filter(|&secret| self.allows(secret));
        Some(turn)
    }

    pub(crate) fn verdict(&self) -> Verdict {
        let Some(&last) = self.turns().last() else {
            return Verdict::Open;
        };
        match self.secret {
            Some(secret) if !self.allows(secret) => {
                let turns = self.lies_about(secret).collect();
                Verdict::Caught(Cheat {
                    turns,
                    secret: Some(secret),
                })
            }
            _ if last.answer == Answer::Correct => Verdict::Found(last.guess),
            _ if self.guesser.likeliest().is_some() => Verdict::Open,
            _ => Verdict::Caught(Cheat {
                turns: self.clashing_with(last),
                secret: None,
            }),
        }
    }

    /// Whether the player could be thinking of `number`. Only high and low may be lies.
    pub(crate) fn allows(&self, number: i64) -> bool {
        self.lies_about(number).count() <= self.lies_allowed().into()
            && self
                .lies_about(number)
                .all(|lie| lie.answer != Answer::Correct)
    }

    pub(crate) fn lies_about(&self, number: i64) -> impl Iterator<Item = Turn> {
        self.turns()
            .iter()
            .copied()
            .filter(move |turn| !turn.is_true_of(number))
    }

    /// How many of the answers must be false, whatever the number is.
    pub(crate) fn lies_proven(&self) -> u8 {
        self.guesser.likeliest().map_or(0, |(_, lies)| lies)
    }

    /// Some number that the player could be thinking of.
    pub(crate) fn plausible_secret(&self, rng: &mut Rng) -> i64 {
        rng.pick(
            self.guesser
                .likeliest()
                .map_or(self.range(), |(range, _)| range),
        )
    }

    /// Whether every answer was high, or every answer low: what swapping the two looks like.
    pub(crate) fn is_one_sided(&self) -> bool {
        let all = |answer| self.turns().iter().all(|turn| turn.answer == answer);
        all(Answer::TooHigh) || all(Answer::TooLow)
    }

    fn clashing_with(&self, last: Turn) -> Vec<Turn> {
        if self.lies_allowed() > 0 {
            return self.turns().to_vec();
        }
        // Guesses only move inward, so the latest opposite answer is the one that set the bound.
        let opposite = self.turns().iter().rfind(|turn| turn.answer != last.answer);
        opposite.copied().into_iter().chain([last]).collect()
    }
}
