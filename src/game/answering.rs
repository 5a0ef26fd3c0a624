//! A round in which the computer guesses and the player answers.
//!
//! `Answering` is the referee. It passes each answer to the guesser, and says whether the round is
//! still open, the number is found, or the player is caught cheating. The referee and the guesser
//! are separate types, so that the guesser cannot see a number that the player has declared.

use super::guesser::{Guesser, Plan};
use super::{Answer, Range, Rng, Strategy, Turn};

/// Answers that cannot all be true.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Cheat {
    pub(crate) turns: Vec<Turn>,
    /// The declared number, of which the answers are false. If the player declared none, then the
    /// answers fit no number at all.
    pub(crate) secret: Option<i64>,
}

impl Cheat {
    /// The cheat of a player who declared no number. `last` contradicts the `earlier` answer, or
    /// the range itself if there is no such answer.
    pub(super) fn contradiction(earlier: Option<Turn>, last: Turn) -> Self {
        let turns = match earlier {
            Some(earlier) => vec![earlier, last],
            None => vec![last],
        };
        Self {
            turns,
            secret: None,
        }
    }
}

/// How a round stands after the answers so far.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Open,
    Found(i64),
    Caught(Cheat),
}

#[derive(Debug)]
pub(crate) struct Answering {
    guesser: Guesser,
    /// The player's number, if it is known. It is kept here, where the guesser cannot see it.
    secret: Option<i64>,
}

impl Answering {
    pub(crate) fn new(range: Range, strategy: Strategy, lies: u8, rng: &mut Rng) -> Self {
        Self {
            guesser: Guesser::new(range, Plan::Strategy(strategy), lies, rng),
            secret: None,
        }
    }

    /// Makes a round of the exam, whose number and guesses are fixed before it starts.
    pub(super) fn scripted(range: Range, secret: i64, guesses: Vec<i64>) -> Self {
        // A script draws no random numbers, so any generator will do.
        let mut unused_rng = Rng::new(Some(0));
        let plan = Plan::Script(guesses.into());
        let guesser = Guesser::new(range, plan, 0, &mut unused_rng);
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

    /// Takes back the last answer. If the earlier answers do not fit the declared number, that
    /// number is dropped too.
    pub(crate) fn undo(&mut self) -> Option<Turn> {
        let turn = self.guesser.take_back()?;
        self.secret = self.secret.filter(|&secret| self.allows(secret));
        Some(turn)
    }

    pub(crate) fn verdict(&self) -> Verdict {
        let Some(&last) = self.turns().last() else {
            return Verdict::Open;
        };
        if let Some(secret) = self.secret
            && !self.allows(secret)
        {
            return Verdict::Caught(Cheat {
                turns: self.lies_about(secret).collect(),
                secret: Some(secret),
            });
        }
        if last.answer == Answer::Correct {
            Verdict::Found(last.guess)
        } else if self.guesser.likeliest().is_some() {
            Verdict::Open
        } else {
            Verdict::Caught(self.clash_with(last))
        }
    }

    /// Whether the player could be thinking of `number`. A player who is allowed to lie may do so
    /// with "high" or "low", but never with "correct".
    pub(crate) fn allows(&self, number: i64) -> bool {
        let lies = || self.lies_about(number);
        let is_within_budget = lies().count() <= usize::from(self.lies_allowed());
        is_within_budget && lies().all(|lie| lie.answer != Answer::Correct)
    }

    /// The turns whose answers are false if the player is thinking of `number`.
    pub(crate) fn lies_about(&self, number: i64) -> impl Iterator<Item = Turn> {
        self.turns()
            .iter()
            .copied()
            .filter(move |turn| !turn.is_true_of(number))
    }

    /// How many of the answers must be false, whatever the number is.
    pub(crate) fn lies_proven(&self) -> u8 {
        self.guesser
            .likeliest()
            .map_or(0, |likeliest| likeliest.lies)
    }

    /// Picks a number that the player could be thinking of.
    pub(crate) fn plausible_secret(&self, rng: &mut Rng) -> i64 {
        let numbers = match self.guesser.likeliest() {
            Some(likeliest) => likeliest.numbers,
            None => self.range(),
        };
        rng.pick(numbers)
    }

    /// Whether every answer was "high", or every answer was "low". That is what happens when a
    /// player swaps the two words.
    pub(crate) fn is_one_sided(&self) -> bool {
        let all_are = |answer| self.turns().iter().all(|turn| turn.answer == answer);
        all_are(Answer::TooHigh) || all_are(Answer::TooLow)
    }

    /// The answers to show to a player whose `last` answer left no number.
    fn clash_with(&self, last: Turn) -> Cheat {
        if self.lies_allowed() > 0 {
            // Any one answer could be an allowed lie, so they are all shown.
            return Cheat {
                turns: self.turns().to_vec(),
                secret: None,
            };
        }
        // Guesses only move inward, so the latest opposite answer is the one that set the bound.
        let opposite = self.turns().iter().rfind(|turn| turn.answer != last.answer);
        Cheat::contradiction(opposite.copied(), last)
    }
}
