//! Programs such as students write sit the exam: right ones always score 10, and wrong ones never.

use std::collections::{BTreeSet, VecDeque};

use super::*;
use crate::game::Answer::{self, Correct, TooHigh, TooLow};
use crate::game::Mistake::{self, *};

const PAPERS: u64 = 200;

type Guess = fn(&mut Searcher) -> i64;

/// A program's own bounds, which a bug may leave in the wrong order.
#[derive(Clone, Copy, Default)]
struct Bounds {
    low: i64,
    high: i64,
}

/// What a program knows in a round of seek.
struct Searcher {
    range: Bounds,
    /// The range, less what the answers have ruled out.
    open: Bounds,
    turns: Vec<(i64, Answer)>,
    rng: Rng,
}

#[derive(Clone, Copy)]
struct Program {
    answer: fn(i64, i64, &mut Rng) -> Answer,
    guess: Guess,
    /// Turns an answer or a guess into the lines that are sent, set apart by `|`.
    send: fn(String) -> String,
}

const RIGHT: Program = Program {
    answer: |guess, secret, _| Answer::truthful(guess, secret),
    guess: |search| (search.open.low + search.open.high) >> 1,
    send: |line| line,
};

impl Searcher {
    /// Replays the usual loop, with these offsets to its first bounds and steps past each guess.
    fn bounds(&self, (below, above): (i64, i64), (up, down): (i64, i64)) -> Bounds {
        let mut low = self.range.low + below;
        let mut high = self.range.high + above;
        for &(guess, answer) in &self.turns {
            match answer {
                TooLow => low = guess + up,
                _ => high = guess - down,
            }
        }
        Bounds { low, high }
    }

    fn floor(&self, start: (i64, i64), steps: (i64, i64)) -> i64 {
        let Bounds { low, high } = self.bounds(start, steps);
        (low + high) >> 1
    }

    /// Sets the bits of the number's place in the range from the top down.
    fn by_bits(&self, skips_those_above: bool) -> i64 {
        let mut bit = 1 << (self.range.high - self.range.low + 1).ilog2();
        if !skips_those_above {
            bit >>= self.turns.len();
        }
        while skips_those_above && self.open.low - 1 + bit > self.open.high {
            bit >>= 1;
        }
        self.open.low - 1 + bit
    }
}

impl Program {
    const fn answering(answer: fn(i64, i64, &mut Rng) -> Answer) -> Self {
        Self { answer, ..RIGHT }
    }

    const fn guessing(guess: Guess) -> Self {
        Self { guess, ..RIGHT }
    }

    /// Reads one reply for each line that it means to send. Returns all that the session said.
    fn sit(self, dialogue: &mut Dialogue, seed: u64) -> String {
        let mut replies = VecDeque::from([dialogue.send(&format!("/seed {seed}|/exam"))]);
        let mut search = Searcher {
            range: Bounds::default(),
            open: Bounds::default(),
            turns: vec![],
            rng: Rng::new(Some(seed)),
        };
        let mut said = replies[0].clone();
        let mut secret = 0;
        let mut last = 0;
        while !said.ends_with("Play again?\n") {
            let text = replies.pop_front().unwrap();
            let reply = crate::Reply {
                lines: text.lines().map(Into::into).collect(),
                prompt: None,
            };
            if let Some(answer) = reply.answer() {
                search.turns.push((last, answer));
                search.open = search.bounds((0, 0), (1, 1));
            }
            if let Some(range) = reply.range() {
                search.range = Bounds {
                    low: range.min(),
                    high: range.max(),
                };
                search.open = search.range;
                search.turns.clear();
            }
            if let Some(number) = reply.after("Your number is ") {
                secret = number.trim_end_matches('.').parse().unwrap();
            }
            let line = match reply.guess() {
                Some(guess) => (self.answer)(guess, secret, &mut search.rng).to_string(),
                None => {
                    last = (self.guess)(&mut search);
                    last.to_string()
                }
            };
            for line in (self.send)(line).split('|') {
                replies.push_back(dialogue.send(line));
                said += &replies[replies.len() - 1];
            }
        }
        said
    }
}

#[test]
fn every_optimal_search_scores_ten_on_every_paper() {
    let searches: [(&str, Guess); 8] = [
        ("lower middle", RIGHT.guess),
        ("upper middle", |search| {
            (search.open.low + search.open.high + 1) >> 1
        }),
        ("half-open", |search| search.floor((0, 1), (1, 0))),
        ("open", |search| search.floor((-1, 1), (0, 0))),
        ("lower bound", |search| search.floor((0, 0), (1, 0))),
        ("truncating", |search| {
            (search.open.low + search.open.high) / 2
        }),
        ("rounding", |search| {
            ((search.open.low + search.open.high) as f64 / 2.0).round_ties_even() as i64
        }),
        ("bit by bit", |search| search.by_bits(true)),
    ];
    let mut dialogue = Dialogue::new(1);
    for (name, guess) in searches {
        for seed in 0..PAPERS {
            let said = Program::guessing(guess).sit(&mut dialogue, seed);
            assert!(
                said.contains("Exam score: 10 of 10."),
                "{name}, paper {seed}:\n{said}"
            );
        }
    }
}

fn by_text(guess: i64, secret: i64) -> Answer {
    Answer::truthful(guess.to_string().cmp(&secret.to_string()) as i64, 0)
}

fn swapped_search(search: &mut Searcher) -> i64 {
    let Bounds { mut low, mut high } = search.range;
    for &(guess, answer) in &search.turns {
        match answer {
            TooHigh => low = guess + 1,
            _ => high = guess - 1,
        }
    }
    (low + high) >> 1
}

/// Each program comes with the mistake that it must be told on every paper, and with any others
/// that are also true of it.
const BUGGY: [(&str, Program, Option<Mistake>, &[Mistake]); 29] = [
    (
        "swaps its answers",
        Program::answering(|guess, secret, _| Answer::truthful(secret, guess)),
        Some(Swapped),
        &[],
    ),
    (
        "compares as text",
        Program::answering(|guess, secret, _| by_text(guess, secret)),
        Some(ComparedAsText),
        &[],
    ),
    (
        "drops its own sign",
        Program::answering(|guess, secret, _| Answer::truthful(guess, secret.abs())),
        Some(SignDropped),
        &[],
    ),
    (
        "drops both signs",
        Program::answering(|guess, secret, _| Answer::truthful(guess.abs(), secret.abs())),
        Some(SignDropped),
        &[],
    ),
    (
        "drops the guess's sign",
        Program::answering(|guess, secret, _| Answer::truthful(guess.abs(), secret)),
        None,
        &[SignDropped],
    ),
    (
        "never says correct",
        Program::answering(|guess, secret, _| if guess > secret { TooHigh } else { TooLow }),
        Some(NeverCorrect),
        &[],
    ),
    (
        "always says correct",
        Program::answering(|_, _, _| Correct),
        Some(FalseCorrect),
        &[],
    ),
    (
        "always says high",
        Program::answering(|_, _, _| TooHigh),
        None,
        &[NumberNotRead],
    ),
    (
        "always says low",
        Program::answering(|_, _, _| TooLow),
        None,
        &[NumberNotRead],
    ),
    (
        "keeps the starter's 42",
        Program::answering(|guess, _, _| Answer::truthful(guess, 42)),
        None,
        &[NumberNotRead, FalseCorrect],
    ),
    (
        "compares as floats",
        Program::answering(|guess, secret, _| {
            Answer::truthful(guess as f32 as i64, secret as f32 as i64)
        }),
        Some(FalseCorrect),
        &[],
    ),
    (
        "swaps its search",
        Program::guessing(swapped_search),
        Some(Swapped),
        &[],
    ),
    (
        "takes every answer for high",
        Program::guessing(|search| {
            (search.range.low
                + search
                    .turns
                    .last()
                    .map_or(search.range.high, |(guess, _)| guess - 1))
                >> 1
        }),
        None,
        &[OutOfRange],
    ),
    (
        "takes every answer for low",
        Program::guessing(|search| {
            (search.range.high
                + search
                    .turns
                    .last()
                    .map_or(search.range.low, |(guess, _)| guess + 1))
                >> 1
        }),
        None,
        &[OutOfRange],
    ),
    (
        "moves no bound",
        Program::guessing(|search| search.floor((0, 0), (0, 0))),
        Some(BoundNotMoved),
        &[],
    ),
    (
        "keeps the lower bound",
        Program::guessing(|search| search.floor((0, 0), (0, 1))),
        Some(BoundNotMoved),
        &[],
    ),
    (
        "starts one below",
        Program::guessing(|search| search.floor((-1, 0), (1, 1))),
        Some(StartingBounds),
        &[OutOfRange],
    ),
    (
        "ends one short",
        Program::guessing(|search| search.floor((0, -1), (1, 1))),
        Some(StartingBounds),
        &[],
    ),
    (
        "starts wide",
        Program::guessing(|search| search.floor((-1, 1), (1, 1))),
        Some(StartingBounds),
        &[OutOfRange],
    ),
    (
        "assumes 1 to 100",
        Program::guessing(|search| {
            search.floor((1 - search.range.low, 100 - search.range.high), (1, 1))
        }),
        Some(OutOfRange),
        &[StartingBounds],
    ),
    (
        "drops the bounds' signs",
        Program::guessing(|search| (search.open.low.abs() + search.open.high.abs()) >> 1),
        Some(OutOfRange),
        &[],
    ),
    (
        "overflows",
        Program::guessing(|search| {
            ((search.open.low as i32).wrapping_add(search.open.high as i32) / 2).into()
        }),
        Some(Overflow),
        &[],
    ),
    (
        "steps by powers of two",
        Program::guessing(|search| search.by_bits(false)),
        Some(OutOfRange),
        &[],
    ),
    (
        "scans",
        Program::guessing(|search| search.open.low),
        Some(NotHalving),
        &[],
    ),
    (
        "cuts off a third",
        Program::guessing(|search| search.open.low + (search.open.high - search.open.low) / 3),
        Some(NotHalving),
        &[],
    ),
    (
        "guesses at random",
        Program::guessing(|search| {
            search
                .rng
                .pick(Range::of(search.open.low, search.open.high))
        }),
        Some(NotHalving),
        &[],
    ),
    (
        "ignores the answers",
        Program::guessing(|search| (search.range.low + search.range.high) >> 1),
        None,
        &[],
    ),
    (
        "sends decimals",
        Program {
            send: |line| {
                if line.ends_with(char::is_numeric) {
                    line + ".0"
                } else {
                    line
                }
            },
            ..RIGHT
        },
        Some(UnusableLine),
        &[],
    ),
    (
        "sends blank lines",
        Program {
            send: |line| line + "|",
            ..RIGHT
        },
        Some(BlankLines),
        &[],
    ),
];

#[test]
fn every_buggy_program_loses_a_point_on_every_paper_and_is_told_no_falsehood() {
    let mut dialogue = Dialogue::new(1);
    for (name, program, must, may) in BUGGY {
        let allowed: BTreeSet<_> = must
            .iter()
            .chain(may)
            .map(|mistake| mistake.label())
            .collect();
        for seed in 0..PAPERS {
            let said = program.sit(&mut dialogue, seed);
            let named: BTreeSet<_> = said
                .lines()
                .filter_map(|line| line.strip_prefix("Point lost. Likely mistake: "))
                .map(|mistake| mistake.trim_end_matches('.'))
                .collect();
            let names_the_bug = must.is_none_or(|mistake| named.contains(mistake.label()));
            let is_fair = names_the_bug && named.is_subset(&allowed);
            assert!(
                is_fair && !said.contains("score: 10"),
                "{name}, paper {seed}, told {named:?}:\n{said}"
            );
        }
    }
}

#[test]
fn a_lost_round_says_what_was_received_and_what_was_due() {
    let said = |name| {
        let (_, program, ..) = BUGGY.iter().find(|(known, ..)| *known == name).unwrap();
        program.sit(&mut Dialogue::new(1), 1)
    };
    for (name, line) in [
        ("swaps its answers", "Received low where high was due.\n"),
        (
            "starts one below",
            "Your first guess, 1073741823, was off the middle; 1073741824 was due.\n",
        ),
        (
            "moves no bound",
            "In turn 2, 1610612735 was off the middle; 1610612736 was due.\n",
        ),
        (
            "sends decimals",
            "Received \"50.0\" where an integer from 1 to 100 was due.\n",
        ),
    ] {
        assert!(said(name).contains(line), "{name}:\n{}", said(name));
    }
}

#[test]
fn one_blank_line_is_not_blamed_for_a_bug() {
    let reply = Dialogue::new(1).send("/seed 6|/exam||high|correct");
    assert!(
        reply.contains("Point lost.") && !reply.contains("blank lines"),
        "{reply}"
    );
}

#[test]
fn a_recorded_attempt_runs_out_of_time_and_practice_does_not() {
    for (setup, is_timed) in [("/name Ada|/exam", true), ("/exam", false)] {
        let mut dialogue = Dialogue::new(1);
        dialogue.send(setup);
        dialogue.house.advance_clock(Duration::from_secs(120));
        assert!(!dialogue.send("").contains("Time is up"));
        dialogue.house.advance_clock(Duration::from_millis(1));
        let reply = dialogue.send("1");
        assert_eq!(
            reply.starts_with("Time is up") && reply.ends_with("0 of 10.\nPlay again?\n"),
            is_timed
        );
        assert_eq!(
            dialogue.saved().first().and_then(|round| round.mistake),
            is_timed.then_some(OutOfTime)
        );
    }
}

#[test]
fn leaving_under_a_fault_is_a_mistake_of_framing_that_the_next_attempt_recalls() {
    for (lost, mistake) in [
        (5, LeftExam),
        (6, Pieces),
        (7, CutNumber),
        (8, Chatter),
        (9, Pause),
    ] {
        let mut dialogue = Dialogue::new(1);
        dialogue.send(&format!("/name Ada|/exam|{}/play seek", "x|".repeat(lost)));
        assert_eq!(dialogue.saved()[lost].mistake, Some(mistake));
        assert_eq!(
            dialogue
                .send("/exam")
                .contains("last attempt failed on framing"),
            lost > 5
        );
    }
}
