//! Finds the bug in a program that gave a false answer to the computer's guess.
//!
//! Each known bug is a function from a guess and a secret number to an answer. So a bug can be
//! tested by playing the recorded guesses to it, and comparing its answers with the recorded ones.

use std::cmp::Ordering;

use crate::game::{Answer, Mistake, Range, Record, Turn};

/// A model of a program with one bug.
struct Answerer {
    mistake: Mistake,
    answer: fn(guess: i64, secret: i64) -> Answer,
}

/// Models of the same mistake must stay next to each other, so that `dedup` can merge them.
const ANSWERERS: [Answerer; 7] = [
    Answerer {
        mistake: Mistake::Swapped,
        answer: |guess, secret| Answer::truthful(secret, guess),
    },
    Answerer {
        mistake: Mistake::ComparedAsText,
        answer: |guess, secret| match guess.to_string().cmp(&secret.to_string()) {
            Ordering::Greater => Answer::TooHigh,
            Ordering::Less => Answer::TooLow,
            Ordering::Equal => Answer::Correct,
        },
    },
    Answerer {
        mistake: Mistake::SignDropped,
        answer: |guess, secret| Answer::truthful(guess, secret.wrapping_abs()),
    },
    Answerer {
        mistake: Mistake::SignDropped,
        answer: |guess, secret| Answer::truthful(guess.wrapping_abs(), secret),
    },
    Answerer {
        mistake: Mistake::SignDropped,
        answer: |guess, secret| Answer::truthful(guess.wrapping_abs(), secret.wrapping_abs()),
    },
    Answerer {
        mistake: Mistake::NeverCorrect,
        answer: |guess, secret| {
            if guess > secret {
                Answer::TooHigh
            } else {
                Answer::TooLow
            }
        },
    },
    Answerer {
        mistake: Mistake::NeverCorrect,
        answer: |guess, secret| {
            if guess < secret {
                Answer::TooLow
            } else {
                Answer::TooHigh
            }
        },
    },
];

impl Answerer {
    /// Whether this model would have given every answer of `round`. A turn cannot be shown to fit
    /// if the secret number is not known.
    fn fits(&self, round: &Record) -> bool {
        round.turns.iter().all(|turn| match round.secret {
            Some(secret) => (self.answer)(turn.guess, secret) == turn.answer,
            None => false,
        })
    }
}

/// Names the mistake behind a false answer in ordinary play, where one round is the only evidence.
pub(crate) fn of_contradiction(round: &Record) -> Mistake {
    if round.clashing.iter().any(says_correct) {
        return Mistake::FalseCorrect;
    }
    let looks_swapped = if round.secret.is_some() {
        bugs_that_fit(&[round]) == [Mistake::Swapped]
    } else {
        // A player who swaps the words drives the guesses away from the number, and so gives the
        // same answer every time.
        let is_same_answer = |pair: &[Turn]| pair[0].answer == pair[1].answer;
        round.turns.len() > 1 && round.turns.windows(2).all(is_same_answer)
    };
    if looks_swapped {
        Mistake::Swapped
    } else {
        Mistake::WrongAnswer
    }
}

/// Names the mistake that lost `round` of the exam. `evidence` holds that round and the earlier
/// rounds of the same game.
pub(super) fn diagnose(round: &Record, evidence: &[&Record]) -> Mistake {
    let lost: Vec<&Record> = evidence
        .iter()
        .copied()
        .filter(|other| !other.clashing.is_empty())
        .collect();
    // A program may also answer truthfully, but about a number of its own. It may keep one number
    // for the whole exam, or pick a new one for each round.
    let all_turns = evidence.iter().flat_map(|other| &other.turns);
    let may_keep_a_number = some_number_fits(Range::WHOLE, all_turns);
    let may_pick_numbers = lost
        .iter()
        .all(|other| some_number_fits(other.range, &other.turns));
    let may_use_own_number = may_keep_a_number || may_pick_numbers;

    let said_correct = round.turns.last().is_some_and(says_correct);
    let bugs = bugs_that_fit(evidence);
    // If a program says "correct" at just the turn where a bug would, that is no coincidence. Then
    // the bug is named even if a number of the program's own would fit too.
    if bugs.len() == 1 && (said_correct || !may_use_own_number) {
        bugs[0]
    } else if said_correct {
        Mistake::FalseCorrect
    } else if bugs.is_empty() && may_keep_a_number && lost.len() > 1 {
        Mistake::NumberNotRead
    } else {
        Mistake::WrongAnswer
    }
}

/// The mistakes whose models would have given every answer in `rounds`. Each is listed once.
fn bugs_that_fit(rounds: &[&Record]) -> Vec<Mistake> {
    let mut bugs: Vec<Mistake> = ANSWERERS
        .iter()
        .filter(|answerer| rounds.iter().all(|round| answerer.fits(round)))
        .map(|answerer| answerer.mistake)
        .collect();
    bugs.dedup();
    bugs
}

/// Whether all of `turns` are true of at least one number of `range`.
fn some_number_fits<'a>(range: Range, turns: impl IntoIterator<Item = &'a Turn>) -> bool {
    let mut open = range;
    for turn in turns {
        match open.narrowed(turn.guess, turn.answer) {
            Some(narrower) => open = narrower,
            None => return false,
        }
    }
    true
}

fn says_correct(turn: &Turn) -> bool {
    turn.answer == Answer::Correct
}
