//! The exam: ten ordinary rounds, chosen so that each common bug loses at least one.

use super::seeking::Ties;
use super::{Answering, Outcome, Range, Record, Rng, Seeking, Strategy};

pub(crate) const ROUNDS: usize = 10;
const BILLION: i64 = 1_000_000_000;
/// Exactly what 20 turns can search, so that a single guess off the middle loses.
const TIGHT_SIZE: i64 = (1 << 20) - 1;

#[derive(Debug)]
pub(crate) enum ExamRound {
    Answer(Answering),
    Seek(Seeking),
}

pub(crate) fn rounds(rng: &mut Rng) -> Vec<ExamRound> {
    let seek = |range, ties| ExamRound::Seek(Seeking::adaptive(range, ties));
    let tight = |highest_start, rng: &mut Rng| {
        let start = rng.pick(Range::of(-BILLION, highest_start));
        Range::of(start, start + TIGHT_SIZE - 1)
    };
    let only = rng.pick(Range::of(1, 1000));
    let mut rounds: [ExamRound; ROUNDS] = [
        answer(Range::of(1, 100), rng),
        answer(Range::of(-1000, 100), rng),
        answer(Range::of(1, BILLION), rng),
        seek(Range::of(1, 100), Ties::Random),
        seek(Range::of(1, BILLION), Ties::Random),
        seek(Range::of(only, only), Ties::Random),
        seek(tight(BILLION, rng), Ties::Bottom),
        seek(tight(BILLION, rng), Ties::Top),
        seek(tight(-TIGHT_SIZE, rng), Ties::Random),
        seek(Range::of(1, i32::MAX.into()), Ties::Top),
    ];
    rng.shuffle(&mut rounds);
    rounds.into()
}

/// The first guess is never the number, or a program that always says `correct` could score.
fn answer(range: Range, rng: &mut Rng) -> ExamRound {
    let mut round = Answering::new(range, Strategy::Random, 0, rng);
    while round.secret().is_none_or(|secret| secret == round.guess()) {
        round.declare(rng.pick(range));
    }
    ExamRound::Answer(round)
}

/// The points that these rounds earn.
pub(crate) fn score(rounds: &[Record]) -> usize {
    rounds.iter().filter(|round| round.outcome == Outcome::Won).count()
}
