//! Finds the bug that lost a round, by playing each known bug against all the evidence.
//!
//! A wrong diagnosis is worse than none, so a bug is named only if nothing else fits.

use std::cmp::Ordering;

use super::{Answer, Game, Mistake, Outcome, Range, Record, Turn, spans_left};

/// How a program with each bug answers a guess, given its number.
type Answerer = fn(i64, i64) -> Answer;

const ANSWERERS: [(Mistake, Answerer); 7] = [
    (Mistake::Swapped, |guess, secret| {
        Answer::truthful(secret, guess)
    }),
    (Mistake::ComparedAsText, |guess, secret| {
        match guess.to_string().cmp(&secret.to_string()) {
            Ordering::Greater => Answer::TooHigh,
            Ordering::Less => Answer::TooLow,
            Ordering::Equal => Answer::Correct,
        }
    }),
    (Mistake::SignDropped, |guess, secret| {
        Answer::truthful(guess, secret.wrapping_abs())
    }),
    (Mistake::SignDropped, |guess, secret| {
        Answer::truthful(guess.wrapping_abs(), secret)
    }),
    (Mistake::SignDropped, |guess, secret| {
        Answer::truthful(guess.wrapping_abs(), secret.wrapping_abs())
    }),
    (Mistake::NeverCorrect, |guess, secret| {
        if guess > secret {
            Answer::TooHigh
        } else {
            Answer::TooLow
        }
    }),
    (Mistake::NeverCorrect, |guess, secret| {
        if guess < secret {
            Answer::TooLow
        } else {
            Answer::TooHigh
        }
    }),
];

/// For a false answer in ordinary play, where one round is all that there is to go on.
pub(crate) fn of_contradiction(round: &Record) -> Mistake {
    let is_one_sided = round
        .turns
        .windows(2)
        .all(|pair| pair[0].answer == pair[1].answer);
    match round.secret {
        _ if round
            .clashing
            .iter()
            .any(|turn| turn.answer == Answer::Correct) =>
        {
            Mistake::FalseCorrect
        }
        Some(_) if answerers_that_fit(&[round]) == [Mistake::Swapped] => Mistake::Swapped,
        None if is_one_sided && round.turns.len() > 1 => Mistake::Swapped,
        _ => Mistake::WrongAnswer,
    }
}

/// For a lost round of the exam. `outside` is a last guess that missed the range.
pub(crate) fn of_exam_round(round: &Record, outside: Option<i64>, earlier: &[Record]) -> Mistake {
    let same_game = Vec::from_iter(
        earlier
            .iter()
            .chain([round])
            .filter(|it| it.game == round.game),
    );
    match round.game {
        Game::Seek => of_guesses(round, outside, &same_game),
        _ => of_answers(round, &same_game),
    }
}

fn of_answers(round: &Record, all: &[&Record]) -> Mistake {
    let narrow = |open: Range, turn: &Turn| open.narrowed(turn.guess, turn.answer);
    let lost = || all.iter().filter(|it| !it.clashing.is_empty());
    // Two more ways to be wrong: one number of its own for the whole exam, or one for each round.
    let mut turns = all.iter().flat_map(|it| &it.turns);
    let keeps_a_number = turns.try_fold(Range::WHOLE, narrow).is_some();
    let picks_numbers = lost().all(|it| it.turns.iter().try_fold(it.range, narrow).is_some());
    let said_correct = round
        .turns
        .last()
        .is_some_and(|turn| turn.answer == Answer::Correct);
    match answerers_that_fit(all)[..] {
        // To say correct just where a bug would is no coincidence.
        [bug] if said_correct || !keeps_a_number && !picks_numbers => bug,
        _ if said_correct => Mistake::FalseCorrect,
        [] if keeps_a_number && lost().count() > 1 => Mistake::NumberNotRead,
        _ => Mistake::WrongAnswer,
    }
}

fn answerers_that_fit(rounds: &[&Record]) -> Vec<Mistake> {
    let fits = |answerer: Answerer, round: &Record| {
        let is_its =
            |turn: &Turn| round.secret.map(|it| answerer(turn.guess, it)) == Some(turn.answer);
        round.turns.iter().all(is_its)
    };
    let fitting = ANSWERERS
        .iter()
        .filter(|it| rounds.iter().all(|round| fits(it.1, round)));
    let mut bugs = Vec::from_iter(fitting.map(|it| it.0));
    bugs.dedup();
    bugs
}

/// A binary search, as a student may have written it.
#[derive(Clone, Copy)]
struct Search {
    /// Which of `STARTS` gives its first bounds.
    start: usize,
    middle: fn(i128) -> i128,
    /// How far past the guess each bound moves.
    steps: (i128, i128),
    swapped: bool,
}

/// First bounds, from those of the range.
type Start = fn(i128, i128) -> (i128, i128);

/// The right bounds come first.
const STARTS: [Start; 10] = [
    |min, max| (min, max),
    |min, max| (min - 1, max),
    |min, max| (min + 1, max),
    |min, max| (min, max - 1),
    |min, max| (min, max + 1),
    |min, max| (min - 1, max + 1),
    |_, max| (0, max),
    |_, max| (1, max),
    |_, _| (0, 100),
    |_, _| (1, 100),
];
const MIDDLES: [fn(i128) -> i128; 3] = [|sum| sum >> 1, |sum| (sum + 1) >> 1, |sum| sum / 2];

impl Search {
    fn all() -> impl Iterator<Item = Self> {
        let each = |start, middle| {
            let steps = [(1, 1), (1, 0), (0, 1), (0, 0)].into_iter();
            steps.flat_map(move |steps| {
                [false, true].map(|swapped| Self {
                    start,
                    middle,
                    steps,
                    swapped,
                })
            })
        };
        (0..STARTS.len())
            .flat_map(move |start| MIDDLES.into_iter().flat_map(move |it| each(start, it)))
    }

    fn fits(self, round: &Record) -> bool {
        let (mut low, mut high) =
            STARTS[self.start](round.range.min().into(), round.range.max().into());
        round.turns.iter().all(|turn| {
            let guess = (self.middle)(low + high);
            if (turn.answer == Answer::TooLow) == self.swapped {
                high = guess - self.steps.1;
            } else {
                low = guess + self.steps.0;
            }
            guess == turn.guess.into()
        })
    }
}

fn of_guesses(round: &Record, outside: Option<i64>, all: &[&Record]) -> Mistake {
    let open = open_ranges(round);
    // A turn or two fit almost anything.
    let fits = |search: &Search| round.turns.len() > 2 && all.iter().all(|it| search.fits(it));
    let fitting = Vec::from_iter(Search::all().filter(fits));
    let any = |is: fn(&Search) -> bool| fitting.iter().any(is);
    // Give or take rounding, half of a sum that has lost 2^32.
    let is_wrapped = |guess| {
        open[open.len() - 1]
            .midpoint()
            .abs_diff(guess)
            .abs_diff(1 << 31)
            <= 1
    };
    let guesses = || round.turns.iter().map(|turn| turn.guess).zip(&open);
    let is_far = |(guess, open): (i64, &Range)| {
        u128::from(open.midpoint().abs_diff(guess)) > 1 + open.size() / 16
    };
    // With only one kind of answer, a program that takes the same branch for both looks swapped.
    let was_followed = |answer| {
        all.iter()
            .any(|it| it.turns.windows(2).any(|pair| pair[0].answer == answer))
    };
    if outside.is_some_and(is_wrapped) {
        Mistake::Overflow
    } else if any(|it| it.swapped) && !any(|it| !it.swapped) {
        let is_sure = was_followed(Answer::TooHigh) && was_followed(Answer::TooLow);
        if is_sure {
            Mistake::Swapped
        } else {
            Mistake::TooManyTurns
        }
    } else if outside.is_some() {
        Mistake::OutOfRange
    } else if any(|it| it.start == 0) {
        let may_be_start = any(|it| it.start > 0 && it.steps == (1, 1));
        if may_be_start {
            Mistake::TooManyTurns
        } else {
            Mistake::BoundNotMoved
        }
    } else if !fitting.is_empty() {
        Mistake::StartingBounds
    } else if guesses().all(|(guess, open)| open.contains(guess)) && guesses().any(is_far) {
        Mistake::NotHalving
    } else {
        Mistake::TooManyTurns
    }
}

/// The numbers that were left before each turn of a search, and after the last.
fn open_ranges(round: &Record) -> Vec<Range> {
    let later = spans_left(round.range, 0, &round.turns)
        .into_iter()
        .flatten();
    [round.range].into_iter().chain(later).collect()
}

/// In a search that ran out of turns, the first guess that left too many numbers, and the middle.
pub(crate) fn fatal_guess(round: &Record) -> Option<(Turn, i64)> {
    let (open, ideal) = (open_ranges(round), round.range.ideal_turns());
    let is_fatal = |(turn, open): &(&Turn, &[Range])| turn.number + open[1].ideal_turns() > ideal;
    let (&turn, open) = round.turns.iter().zip(open.windows(2)).find(is_fatal)?;
    (round.outcome == Outcome::Lost).then(|| (turn, open[0].midpoint()))
}
