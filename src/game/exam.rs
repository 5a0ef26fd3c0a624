//! The exam paper: ten ordinary rounds, chosen so that each common bug loses at least one.

use super::seeking::Ties;
use super::{Answering, Dice, Range, Seeking, Strategy};

pub(crate) const ROUNDS: usize = 10;
const BILLION: i64 = 1_000_000_000;
/// Exactly what 20 turns can search, so that a single guess off the middle loses.
const TIGHT_SIZE: i64 = (1 << 20) - 1;

#[derive(Debug)]
pub(crate) enum Task {
    Answer(Answering),
    Seek(Seeking),
}

pub(crate) fn paper(dice: &mut Dice) -> Vec<Task> {
    let seek = |range, ties| Task::Seek(Seeking::adaptive(range, ties));
    let tight = |highest_start, dice: &mut Dice| {
        let start = dice.pick(Range::of(-BILLION, highest_start));
        Range::of(start, start + TIGHT_SIZE - 1)
    };
    let only = dice.pick(Range::of(1, 1000));
    let mut tasks: [Task; ROUNDS] = [
        answer(Range::of(1, 100), dice),
        answer(Range::of(-1000, 100), dice),
        answer(Range::of(1, BILLION), dice),
        seek(Range::of(1, 100), Ties::Random),
        seek(Range::of(1, BILLION), Ties::Random),
        seek(Range::of(only, only), Ties::Random),
        seek(tight(BILLION, dice), Ties::Bottom),
        seek(tight(BILLION, dice), Ties::Top),
        seek(tight(-TIGHT_SIZE, dice), Ties::Random),
        seek(Range::of(1, i32::MAX.into()), Ties::Top),
    ];
    dice.shuffle(&mut tasks);
    tasks.into()
}

/// The first guess is never the number, or a program that always says `correct` could score.
fn answer(range: Range, dice: &mut Dice) -> Task {
    let mut round = Answering::new(range, Strategy::Random, 0, dice);
    while round.secret().is_none_or(|secret| secret == round.guess()) {
        round.declare(dice.pick(range));
    }
    Task::Answer(round)
}
