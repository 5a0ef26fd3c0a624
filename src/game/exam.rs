//! The exam's rounds: six in which each known bug loses a point, and four easy ones.

use super::{Answer, Answering, Outcome, Range, Record, Rng, Seeking, Ties};

pub(crate) const ROUNDS: usize = 10;
/// These come first. The rest test how a program reads.
pub(crate) const LOGIC_ROUNDS: usize = 6;
const BILLION: i64 = 1_000_000_000;
/// Exactly what 20 turns can search, so that a single guess off the middle loses.
const TIGHT_SIZE: i64 = (1 << 20) - 1;

#[derive(Debug)]
pub(crate) enum ExamRound {
    Answer(Answering),
    Seek(Seeking),
}

/// In the order of play. All chance is spent here, so no later draw can be foreseen from a seed.
pub(crate) fn rounds(rng: &mut Rng) -> Vec<ExamRound> {
    let adaptive = |min, max, ties| ExamRound::Seek(Seeking::adaptive(Range::of(min, max), ties));
    let fair = |secret| ExamRound::Seek(Seeking::fair(Range::default(), secret));
    let bounds = [
        (-998, -102),
        (BILLION / 10 + 1, BILLION - 2),
        (-BILLION, -TIGHT_SIZE),
        (1, BILLION),
        (98, 100),
    ];
    let [negative, large, below, above, near_top] =
        bounds.map(|(min, max)| rng.pick(Range::of(min, max)));
    let mut rounds = vec![
        // A dropped minus sign makes the second guess look correct. A guess at an end of the range
        // is the best evidence, since a false answer to it is true of no other number.
        answer(
            Range::of(-1000, 1000),
            negative,
            &[1000, -negative, -1000],
            6,
            rng,
        ),
        // As text, 1000000000 comes before every number of nine digits.
        answer(Range::of(1, BILLION), large, &[1, BILLION], 6, rng),
        // These two go all the way down and all the way up, so each bound has to move.
        adaptive(below, below + TIGHT_SIZE - 1, Ties::Bottom),
        adaptive(above, above + TIGHT_SIZE - 1, Ties::Top),
        // The sum of the bounds overflows 32 bits.
        adaptive(1, i32::MAX.into(), Ties::Top),
        // Steps of 64, 32 and 16 leave the range.
        fair(near_top),
    ];
    rng.shuffle(&mut rounds);
    for _ in 0..2 {
        rounds.push(fair(rng.pick(Range::default())));
        // The first guess is high, and any part of it is low.
        let (secret, first) = (rng.pick(Range::of(102, 700)), rng.pick(Range::of(800, 999)));
        rounds.push(answer(Range::of(100, 999), secret, &[first], 2, rng));
    }
    rounds
}

/// The computer guesses `first`, then `extra` times at random, then each side of the number.
fn answer(range: Range, secret: i64, first: &[i64], extra: usize, rng: &mut Rng) -> ExamRound {
    let mut neighbours = [secret - 1, secret + 1];
    rng.shuffle(&mut neighbours);
    let planned = first
        .iter()
        .copied()
        .map(Some)
        .chain(vec![None; extra])
        .chain(neighbours.map(Some));
    let (mut open, mut guesses) = (range, Vec::new());
    for guess in planned {
        let guess = guess.unwrap_or_else(|| rng.pick(open));
        if guess != secret && open.contains(guess) {
            open = open
                .narrowed(guess, Answer::truthful(guess, secret))
                .unwrap_or(open);
            guesses.push(guess);
        }
    }
    guesses.push(secret);
    ExamRound::Answer(Answering::scripted(range, secret, guesses))
}

/// The points that these rounds earn.
pub(crate) fn score(rounds: &[Record]) -> usize {
    rounds
        .iter()
        .filter(|round| round.outcome == Outcome::Won)
        .count()
}
