//! The ten rounds of the exam, which grades a student's client program.
//!
//! The first six test the program's logic. They are built so that each known bug loses a point.
//! The last four are easy to play, because the session uses them to test how the program reads.
//! No round can be won by luck, because a student's best attempt counts and they may try all night.
//! All ten are ordinary rounds, so the rules of the games need to know nothing about exams.

use super::{Answer, Answering, Mistake, Outcome, Range, Record, Rng, Seeking};

pub(crate) const ROUNDS: usize = 10;
/// How many rounds test a program's logic. They come first, and the rest test how it reads.
pub(crate) const LOGIC_ROUNDS: usize = 6;
const BILLION: i64 = 1_000_000_000;
/// This is exactly as many numbers as 20 turns can search, so one guess off the middle loses.
const TIGHT_SIZE: i64 = (1 << 20) - 1;
/// This is a little less than that. A search that moves in steps of 2^19, 2^18 and so on leaves
/// such a range on its way to the top.
const ALMOST_TIGHT_SIZE: i64 = TIGHT_SIZE - 2;
/// On the way to one of these, a search of 1 to 100 is told "high" and then "low". They are chosen
/// so that a search which does not move a bound past its guess gets the same result with each.
const HIGH_THEN_LOW: [i64; 3] = [27, 30, 43];
/// The same, but the search is told "low" and then "high".
const LOW_THEN_HIGH: [i64; 3] = [52, 55, 68];
/// A search of all positive 32-bit numbers is told "low" and then "high" on the way to these.
const LARGE_LOW_THEN_HIGH: Range = Range::of(1_200_000_000, 1_500_000_000);
/// How many random guesses the computer tries in a round that tests logic.
const RANDOM_GUESSES_FOR_LOGIC: usize = 6;
/// How many random guesses the computer tries in a round that tests reading.
const RANDOM_GUESSES_FOR_READING: usize = 2;

#[derive(Debug)]
pub(crate) enum ExamRound {
    Answer(Answering),
    Seek(Seeking),
}

/// Makes the rounds of one attempt, in the order of play.
///
/// Every random choice is made here, from `rng`. The rounds draw nothing while they are played, so
/// a player who sets the session's seed cannot foresee any part of a graded exam.
pub(crate) fn rounds(rng: &mut Rng) -> Vec<ExamRound> {
    let mut rounds = logic_rounds(rng);
    rng.shuffle(&mut rounds);
    for aims in [LOW_THEN_HIGH, HIGH_THEN_LOW] {
        rounds.push(easy_seek(aims, rng));
        rounds.push(easy_answering(rng));
    }
    rounds
}

/// The points that these rounds earn.
pub(crate) fn score(rounds: &[Record]) -> usize {
    rounds
        .iter()
        .filter(|round| round.outcome == Outcome::Won)
        .count()
}

/// The mistake that best explains an attempt. Of the most precise ones, it is the one that lost the
/// most rounds, and then the earliest.
pub(crate) fn main_mistake(rounds: &[Record]) -> Option<Mistake> {
    let mistakes = || rounds.iter().filter_map(|round| round.mistake);
    let count = |mistake| mistakes().filter(|&other| other == mistake).count();
    // Of equal items, `max_by_key` gives the last that it sees.
    mistakes()
        .rev()
        .max_by_key(|&mistake| (mistake.precision(), count(mistake)))
}

fn logic_rounds(rng: &mut Rng) -> Vec<ExamRound> {
    // The order of these draws must not change, or a seed would give a different practice exam.
    let negative = rng.pick(Range::of(-998, -102));
    let nine_digits = rng.pick(Range::of(BILLION / 10 + 1, BILLION - 2));
    let negative_range = random_range(Range::of(-BILLION, -TIGHT_SIZE), TIGHT_SIZE, rng);
    let positive_range = random_range(Range::of(1, BILLION), ALMOST_TIGHT_SIZE, rng);
    vec![
        // If a program drops the minus sign, the second guess looks correct to it. A guess at an
        // end of the range is the best evidence, because a false answer to it is true of no other
        // number.
        answering(
            Range::of(-1000, 1000),
            negative,
            &[1000, -negative, -1000],
            RANDOM_GUESSES_FOR_LOGIC,
            rng,
        ),
        // If a program compares numbers as text, it puts 1000000000 before the secret, which has
        // nine digits.
        answering(
            Range::of(1, BILLION),
            nine_digits,
            &[1, BILLION],
            RANDOM_GUESSES_FOR_LOGIC,
            rng,
        ),
        // One search goes all the way down and the other all the way up, which catches a program
        // that cannot reach an end. To win any other, a program must act on both answers, so one
        // that ignores them wins at most one.
        seek(negative_range, negative_range.min()),
        seek(positive_range, positive_range.max()),
        // In this search, the sum of the bounds overflows 32 bits.
        seek(Range::of(1, i32::MAX.into()), rng.pick(LARGE_LOW_THEN_HIGH)),
        // This one is easy, so a search that is almost right still earns something.
        easy_seek(HIGH_THEN_LOW, rng),
    ]
}

/// A round that shows whether a program reads a whole number before it answers. The first guess
/// is too high, but any part of its digits is too low.
fn easy_answering(rng: &mut Rng) -> ExamRound {
    let secret = rng.pick(Range::of(102, 700));
    let first_guess = rng.pick(Range::of(800, 999));
    answering(
        Range::of(100, 999),
        secret,
        &[first_guess],
        RANDOM_GUESSES_FOR_READING,
        rng,
    )
}

/// A range of `size` numbers, whose lowest is one of `starts`.
fn random_range(starts: Range, size: i64, rng: &mut Rng) -> Range {
    let min = rng.pick(starts);
    Range::of(min, min + size - 1)
}

fn easy_seek(aims: [i64; 3], rng: &mut Rng) -> ExamRound {
    let aim = rng.choose(&aims).expect("there are three aims");
    seek(Range::default(), aim)
}

fn seek(range: Range, aim: i64) -> ExamRound {
    ExamRound::Seek(Seeking::examining(range, aim))
}

/// Makes a round in which the program answers. The computer tries `first_guesses`, then some random
/// guesses, then the number on each side of the secret, and last the secret itself.
fn answering(
    range: Range,
    secret: i64,
    first_guesses: &[i64],
    random_guesses: usize,
    rng: &mut Rng,
) -> ExamRound {
    let mut neighbours = [secret - 1, secret + 1];
    rng.shuffle(&mut neighbours);
    let mut script = Script {
        secret,
        open: range,
        guesses: Vec::new(),
    };
    for &guess in first_guesses {
        script.add_miss(guess);
    }
    for _ in 0..random_guesses {
        script.add_miss(rng.pick(script.open));
    }
    for guess in neighbours {
        script.add_miss(guess);
    }
    script.guesses.push(secret);
    ExamRound::Answer(Answering::scripted(range, secret, script.guesses))
}

/// The guesses of a round, while they are being planned.
struct Script {
    secret: i64,
    /// The numbers that fit the true answers to the guesses so far.
    open: Range,
    guesses: Vec<i64>,
}

impl Script {
    /// Adds a guess that misses the secret. A guess is left out if it would end the round early,
    /// or if earlier answers have already ruled it out.
    fn add_miss(&mut self, guess: i64) {
        if guess == self.secret || !self.open.contains(guess) {
            return;
        }
        let answer = Answer::truthful(guess, self.secret);
        if let Some(open) = self.open.narrowed(guess, answer) {
            self.open = open;
        }
        self.guesses.push(guess);
    }
}
