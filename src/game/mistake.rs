//! Reads a lost round for the bug that most likely lost it.

use super::{Answer, Answering, Cheat, Range, Record, Turn, spans_left};
use crate::named::named_enum;

named_enum! {
    pub(crate) enum Mistake {
        Swapped = "swapped",
        FalseCorrect = "false-correct",
        WrongAnswer = "wrong-answer",
        BoundNotMoved = "bound-not-moved",
        Overflow = "overflow",
        NotHalving = "not-halving",
        OutOfRange = "out-of-range",
        UnusableLine = "unusable-line",
    }
}

impl Mistake {
    pub(crate) fn in_answers(round: &Answering, cheat: &Cheat) -> Self {
        let swapped = match cheat.secret {
            Some(secret) => {
                round.turns().iter().all(|turn| turn.guess != secret && !turn.is_true_of(secret))
            }
            None => round.is_one_sided(),
        };
        if cheat.turns.iter().any(|turn| turn.answer == Answer::Correct) {
            Self::FalseCorrect
        } else if swapped {
            Self::Swapped
        } else {
            Self::WrongAnswer
        }
    }

    /// `stray` is a last guess that fell outside the range, and so got no turn.
    pub(crate) fn in_guesses(round: &Record, stray: Option<i64>) -> Self {
        let turns = &round.turns;
        let open = spans_left(round.range, 0, turns).pop().flatten().unwrap_or(round.range);
        let next_guesses = turns.iter().skip(1).map(|turn| turn.guess).chain(stray);
        // For each move, the answer that it obeys; `Correct` where the guess stayed put.
        let moves: Vec<_> = (turns.iter().zip(next_guesses))
            .map(|(turn, next)| (turn.answer, Answer::truthful(turn.guess, next)))
            .filter(|&(_, obeyed)| obeyed != Answer::Correct)
            .collect();
        if stray.is_some_and(|guess| is_wrapped_midpoint(open, guess)) {
            Self::Overflow
        } else if !moves.is_empty() && moves.iter().all(|(given, obeyed)| given != obeyed) {
            Self::Swapped
        } else if stray.is_some() {
            Self::OutOfRange
        } else if repeats_at_once(turns) || nearly_halves(round.range, turns) {
            Self::BoundNotMoved
        } else {
            Self::NotHalving
        }
    }
}

/// Whether `guess` is, give or take rounding, half of a sum that has lost 2^32.
fn is_wrapped_midpoint(open: Range, guess: i64) -> bool {
    open.midpoint().abs_diff(guess).abs_diff(1 << 31) <= 1
}

fn repeats_at_once(turns: &[Turn]) -> bool {
    turns.windows(2).any(|pair| pair[0].guess == pair[1].guess)
}

/// `low = guess` in place of `low = guess + 1` puts each guess within one of the middle.
fn nearly_halves(range: Range, turns: &[Turn]) -> bool {
    let step = |open: Range, turn: &Turn| {
        let near = open.midpoint().abs_diff(turn.guess) <= 1;
        open.narrowed(turn.guess, turn.answer).filter(|_| near)
    };
    turns.iter().try_fold(range, step).is_some()
}
