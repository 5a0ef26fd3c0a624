//! The bugs that students write, each with the score it deserves and the cause it must be told.

use std::time::Duration;

use super::program::{Opening, Program, RIGHT};
use super::search::{Bounds, Searcher};
use crate::game::Answer::{self, Correct, TooHigh, TooLow};
use crate::game::Mistake::{self, *};
use crate::game::Range;

pub(super) struct Bug {
    pub(super) name: &'static str,
    pub(super) program: Program,
    /// The most points that it may get.
    pub(super) deserves: u32,
    /// The mistake that it must be told on every paper.
    pub(super) cause: Option<Mistake>,
    /// Other mistakes that are true of it too.
    pub(super) also_true: &'static [Mistake],
}

/// Programs that answer the computer's guesses wrongly.
pub(super) const ANSWERING: &[Bug] = &[
    Bug {
        name: "swaps its answers",
        program: Program {
            answer: |guess, secret| Answer::truthful(secret, guess),
            ..RIGHT
        },
        deserves: 6,
        cause: Some(Swapped),
        also_true: &[],
    },
    Bug {
        name: "compares as text",
        program: Program {
            answer: by_text,
            ..RIGHT
        },
        deserves: 8,
        cause: Some(ComparedAsText),
        also_true: &[],
    },
    Bug {
        name: "drops its own sign",
        program: Program {
            answer: |guess, secret| Answer::truthful(guess, secret.abs()),
            ..RIGHT
        },
        deserves: 9,
        cause: Some(SignDropped),
        also_true: &[],
    },
    Bug {
        name: "drops both signs",
        program: Program {
            answer: |guess, secret| Answer::truthful(guess.abs(), secret.abs()),
            ..RIGHT
        },
        deserves: 9,
        cause: Some(SignDropped),
        also_true: &[],
    },
    Bug {
        name: "drops the guess's sign",
        program: Program {
            answer: |guess, secret| Answer::truthful(guess.abs(), secret),
            ..RIGHT
        },
        deserves: 9,
        cause: None,
        also_true: &[SignDropped],
    },
    Bug {
        name: "never says correct",
        program: Program {
            answer: |guess, secret| if guess > secret { TooHigh } else { TooLow },
            ..RIGHT
        },
        deserves: 6,
        cause: Some(NeverCorrect),
        also_true: &[],
    },
    Bug {
        name: "always says correct",
        program: Program {
            answer: |_, _| Correct,
            ..RIGHT
        },
        deserves: 6,
        cause: Some(FalseCorrect),
        also_true: &[],
    },
    Bug {
        name: "always says high",
        program: Program {
            answer: |_, _| TooHigh,
            ..RIGHT
        },
        deserves: 6,
        cause: None,
        also_true: &[NumberNotRead],
    },
    Bug {
        name: "always says low",
        program: Program {
            answer: |_, _| TooLow,
            ..RIGHT
        },
        deserves: 6,
        cause: None,
        also_true: &[NumberNotRead],
    },
    Bug {
        name: "keeps the starter's 42",
        program: Program {
            answer: |guess, _| Answer::truthful(guess, 42),
            ..RIGHT
        },
        deserves: 6,
        cause: None,
        also_true: &[NumberNotRead, FalseCorrect],
    },
    Bug {
        name: "compares as floats",
        program: Program {
            answer: |guess, secret| Answer::truthful(guess as f32 as i64, secret as f32 as i64),
            ..RIGHT
        },
        deserves: 9,
        cause: Some(FalseCorrect),
        also_true: &[],
    },
];

/// Programs that search wrongly.
pub(super) const SEARCHING: &[Bug] = &[
    Bug {
        name: "swaps its search",
        program: Program {
            guess: |search| search.moving_up_if(|answer| answer == TooHigh),
            ..RIGHT
        },
        deserves: 4,
        cause: Some(Swapped),
        also_true: &[],
    },
    Bug {
        name: "always moves its lower bound",
        program: Program {
            guess: |search| search.moving_up_if(|_| true),
            ..RIGHT
        },
        deserves: 5,
        cause: Some(AnswersIgnored),
        also_true: &[],
    },
    Bug {
        name: "always moves its upper bound",
        program: Program {
            guess: |search| search.moving_up_if(|_| false),
            ..RIGHT
        },
        deserves: 5,
        cause: Some(AnswersIgnored),
        also_true: &[],
    },
    Bug {
        name: "repeats its first guess",
        program: Program {
            guess: |search| (search.range.low + search.range.high) >> 1,
            ..RIGHT
        },
        deserves: 4,
        cause: Some(AnswersIgnored),
        also_true: &[],
    },
    Bug {
        name: "moves no bound past the guess",
        program: Program {
            guess: |search| search.floor((0, 0), (0, 0)),
            ..RIGHT
        },
        deserves: 8,
        cause: Some(BoundNotMoved),
        also_true: &[],
    },
    Bug {
        name: "keeps the lower bound",
        program: Program {
            guess: |search| search.floor((0, 0), (0, 1)),
            ..RIGHT
        },
        deserves: 8,
        cause: Some(BoundNotMoved),
        also_true: &[],
    },
    Bug {
        name: "swaps its plus and its minus",
        program: Program {
            guess: |search| search.floor((0, 0), (-1, -1)),
            ..RIGHT
        },
        deserves: 6,
        cause: Some(BoundNotMoved),
        also_true: &[],
    },
    Bug {
        name: "rounds as Python does, and moves no bound",
        program: Program {
            guess: |search| {
                let Bounds { low, high } = search.bounds((0, 0), (0, 0));
                ((low + high) as f64 / 2.0).round_ties_even() as i64
            },
            ..RIGHT
        },
        deserves: 8,
        cause: Some(BoundNotMoved),
        also_true: &[],
    },
    Bug {
        name: "adds one to the middle",
        program: Program {
            guess: |search| (RIGHT.guess)(search) + 1,
            ..RIGHT
        },
        deserves: 4,
        cause: Some(OutOfRange),
        also_true: &[],
    },
    Bug {
        name: "starts one below",
        program: Program {
            guess: |search| search.floor((-1, 0), (1, 1)),
            ..RIGHT
        },
        deserves: 8,
        cause: Some(StartingBounds),
        also_true: &[OutOfRange],
    },
    Bug {
        name: "ends one short",
        program: Program {
            guess: |search| search.floor((0, -1), (1, 1)),
            ..RIGHT
        },
        deserves: 7,
        cause: Some(StartingBounds),
        also_true: &[],
    },
    Bug {
        name: "starts wide",
        program: Program {
            guess: |search| search.floor((-1, 1), (1, 1)),
            ..RIGHT
        },
        deserves: 9,
        cause: Some(StartingBounds),
        also_true: &[OutOfRange],
    },
    Bug {
        name: "assumes 1 to 100",
        program: Program {
            guess: |search| search.floor((1 - search.range.low, 100 - search.range.high), (1, 1)),
            ..RIGHT
        },
        deserves: 7,
        cause: Some(OutOfRange),
        also_true: &[StartingBounds],
    },
    Bug {
        name: "drops the bounds' signs",
        program: Program {
            guess: |search| (search.open.low.abs() + search.open.high.abs()) >> 1,
            ..RIGHT
        },
        deserves: 9,
        cause: Some(OutOfRange),
        also_true: &[],
    },
    Bug {
        name: "overflows",
        program: Program {
            guess: overflowing,
            ..RIGHT
        },
        deserves: 9,
        cause: Some(Overflow),
        also_true: &[],
    },
    Bug {
        name: "steps by powers of two",
        program: Program {
            guess: |search| search.by_bits(false),
            ..RIGHT
        },
        deserves: 9,
        cause: Some(OutOfRange),
        also_true: &[],
    },
    Bug {
        name: "scans",
        program: Program {
            guess: |search| search.open.low,
            ..RIGHT
        },
        deserves: 4,
        cause: Some(NotHalving),
        also_true: &[],
    },
    Bug {
        name: "cuts off a third",
        program: Program {
            guess: |search| search.open.low + (search.open.high - search.open.low) / 3,
            ..RIGHT
        },
        deserves: 4,
        cause: Some(NotHalving),
        also_true: &[],
    },
    Bug {
        name: "guesses at random",
        program: Program {
            guess: |search| {
                search
                    .rng
                    .pick(Range::of(search.open.low, search.open.high))
            },
            ..RIGHT
        },
        deserves: 4,
        cause: Some(NotHalving),
        also_true: &[],
    },
];

/// Programs with sound logic, which send the wrong bytes or send at the wrong time.
pub(super) const SENDING: &[Bug] = &[
    Bug {
        name: "divides with /",
        program: Program {
            send: |line| with_guesses(line, ".5\n"),
            ..RIGHT
        },
        deserves: 4,
        cause: Some(Fraction),
        also_true: &[],
    },
    Bug {
        name: "prints its guess as a float",
        program: Program {
            send: |line| with_guesses(line, ".0\n"),
            ..RIGHT
        },
        deserves: 4,
        cause: Some(Fraction),
        also_true: &[],
    },
    Bug {
        name: "adds a word to its guess",
        program: Program {
            send: |line| with_guesses(line, " maybe\n"),
            ..RIGHT
        },
        deserves: 4,
        cause: Some(UnusableLine),
        also_true: &[],
    },
    Bug {
        name: "sends no newline",
        program: Program {
            send: |line| line,
            logs_in: true,
            ..RIGHT
        },
        deserves: 0,
        cause: Some(NoNewline),
        also_true: &[],
    },
    Bug {
        name: "sends no newline after a guess",
        program: Program {
            send: |line| with_guesses(line, ""),
            logs_in: true,
            ..RIGHT
        },
        deserves: 2,
        cause: Some(NoNewline),
        also_true: &[],
    },
    Bug {
        name: "sends blank lines",
        program: Program {
            send: |line| line + "\n\n",
            ..RIGHT
        },
        deserves: 0,
        cause: Some(BlankLines),
        also_true: &[],
    },
    Bug {
        name: "skips the greeting",
        program: Program {
            opening: Opening::SkipsGreeting,
            ..RIGHT
        },
        deserves: 0,
        cause: Some(OutOfStep),
        also_true: &[],
    },
    Bug {
        name: "answers the greeting late",
        program: Program {
            opening: Opening::SendsAhead,
            ..RIGHT
        },
        deserves: 0,
        cause: Some(OutOfStep),
        also_true: &[],
    },
    Bug {
        name: "answers each guess twice",
        program: Program {
            send: |line| {
                if is_guess(&line) {
                    line + "\n"
                } else {
                    format!("{line}\n{line}\n")
                }
            },
            ..RIGHT
        },
        deserves: 4,
        cause: None,
        also_true: &[OutOfStep],
    },
    Bug {
        name: "sleeps a second a line",
        program: Program {
            sleep: Duration::from_secs(1),
            logs_in: true,
            ..RIGHT
        },
        deserves: 8,
        cause: Some(OutOfTime),
        also_true: &[],
    },
    Bug {
        name: "sleeps two seconds a line",
        program: Program {
            sleep: Duration::from_secs(2),
            logs_in: true,
            ..RIGHT
        },
        deserves: 4,
        cause: Some(OutOfTime),
        also_true: &[],
    },
];

/// Programs with sound logic, which take part of a reply for all of it.
pub(super) const READING: &[Bug] = &[
    Bug {
        name: "takes one read for one reply",
        program: Program {
            read: one_read,
            logs_in: true,
            ..RIGHT
        },
        deserves: 6,
        cause: Some(Pieces),
        also_true: &[],
    },
    Bug {
        name: "reads up to a newline",
        program: Program {
            read: |text| all_if(text, text.ends_with('\n')),
            logs_in: true,
            ..RIGHT
        },
        deserves: 8,
        cause: Some(Pieces),
        also_true: &[],
    },
    Bug {
        name: "reads up to a colon",
        program: Program {
            read: |text| {
                all_if(
                    text,
                    text.ends_with([':', '?']) || text.ends_with(":\n") || text.ends_with("?\n"),
                )
            },
            logs_in: true,
            ..RIGHT
        },
        deserves: 6,
        cause: Some(Pieces),
        also_true: &[],
    },
    Bug {
        name: "reads up to a colon, stripped",
        program: Program {
            read: |text| all_if(text, text.trim().ends_with([':', '?'])),
            logs_in: true,
            ..RIGHT
        },
        deserves: 6,
        cause: Some(Pieces),
        also_true: &[],
    },
    Bug {
        name: "reads up to either kind of prompt",
        program: Program {
            read: |text| all_if(text, text.ends_with(": ") || (RIGHT.read)(text).is_some()),
            logs_in: true,
            ..RIGHT
        },
        deserves: 6,
        cause: Some(Pieces),
        also_true: &[],
    },
    Bug {
        name: "reads up to the word guesses",
        program: Program {
            read: |text| all_if(text, text.contains("guesses:") || text.contains("again?")),
            logs_in: true,
            ..RIGHT
        },
        deserves: 7,
        cause: Some(Pieces),
        also_true: &[],
    },
];

/// Programs with two bugs. `cause` is the one that the other could hide.
pub(super) const TWO_AT_ONCE: &[Bug] = &[
    Bug {
        name: "is Java with == and int",
        program: Program {
            guess: |search| middle_in_32_bits(search.bounds_moving_up_if(|_| true)),
            ..RIGHT
        },
        deserves: 5,
        cause: Some(AnswersIgnored),
        also_true: &[Overflow],
    },
    Bug {
        name: "overflows, and takes one read for one reply",
        program: Program {
            guess: overflowing,
            read: one_read,
            ..RIGHT
        },
        deserves: 5,
        cause: Some(Pieces),
        also_true: &[Overflow],
    },
    Bug {
        name: "drops a sign, and takes one read for one reply",
        program: Program {
            answer: |guess, secret| Answer::truthful(guess, secret.abs()),
            read: one_read,
            logs_in: true,
            ..RIGHT
        },
        deserves: 5,
        cause: Some(Pieces),
        also_true: &[SignDropped],
    },
    Bug {
        name: "ignores the answers, and reads up to a newline",
        program: Program {
            guess: |search| search.moving_up_if(|_| true),
            read: |text| all_if(text, text.ends_with('\n')),
            ..RIGHT
        },
        deserves: 4,
        cause: Some(Pieces),
        also_true: &[AnswersIgnored],
    },
    Bug {
        name: "skips the greeting, and divides with /",
        program: Program {
            opening: Opening::SkipsGreeting,
            send: |line| with_guesses(line, ".5\n"),
            ..RIGHT
        },
        deserves: 0,
        cause: Some(Fraction),
        also_true: &[OutOfStep],
    },
];

fn middle_in_32_bits(Bounds { low, high }: Bounds) -> i64 {
    ((low as i32).wrapping_add(high as i32) / 2).into()
}

fn overflowing(search: &mut Searcher) -> i64 {
    middle_in_32_bits(search.open)
}

fn one_read(text: &str) -> Option<usize> {
    all_if(text, !text.is_empty())
}

fn by_text(guess: i64, secret: i64) -> Answer {
    Answer::truthful(guess.to_string().cmp(&secret.to_string()) as i64, 0)
}

fn is_guess(line: &str) -> bool {
    line.ends_with(char::is_numeric)
}

/// Sends an answer as it should be, and a guess with this `ending`.
fn with_guesses(line: String, ending: &str) -> String {
    let ending = if is_guess(&line) { ending } else { "\n" };
    line + ending
}

/// Takes all of the unread text for one reply, if it looks whole.
fn all_if(text: &str, looks_whole: bool) -> Option<usize> {
    looks_whole.then_some(text.len())
}
