//! The lines of the exam.

use std::io::{self, Write};
use std::time::Duration;

use crate::game::exam::ROUNDS;
use crate::game::{Answer, Mistake, Precision, Range, Turn};
use crate::protocol::Dialect;
use crate::protocol::fault::Fault;

#[derive(Clone, Copy, Debug)]
pub(crate) enum ExamLine<'a> {
    NotRecorded,
    LastTime(Mistake),
    Round(usize),
    Delivery(Fault),
    FalseAnswer {
        given: Answer,
        due: Answer,
    },
    OffMiddle {
        turn: Turn,
        middle: i64,
    },
    /// `line` is already masked.
    Unusable {
        line: &'a str,
        seek_range: Option<Range>,
    },
    TimeIsUp(Duration),
    CameEarly,
    PointWon,
    PointLost(Mistake),
    Advice(Mistake),
    Score(usize),
    Stopped,
}

impl ExamLine<'_> {
    pub(super) fn words(self, f: &mut Vec<u8>) -> io::Result<()> {
        match self {
            Self::NotRecorded => {
                write!(
                    f,
                    "You are a guest, so nothing is recorded; /login CODE first to be graded."
                )
            }
            Self::LastTime(mistake) => {
                write!(f, "Your last attempt failed on {}.", mistake.label())
            }
            Self::Round(number) => write!(f, "Exam round {number} of {ROUNDS}."),
            Self::Delivery(fault) => {
                let how = match fault {
                    Fault::Chatter => "has lines that you must skip",
                    Fault::Pause(_) => "stops for a while in the middle",
                    _ => "comes in pieces",
                };
                write!(f, "This one tests your framing, so the text {how}.")
            }
            Self::FalseAnswer { given, due } => write!(f, "Received {given} where {due} was due."),
            Self::OffMiddle {
                turn: Turn {
                    number: 1, guess, ..
                },
                middle,
            } => {
                write!(
                    f,
                    "Your first guess, {guess}, was off the middle; {middle} was due."
                )
            }
            Self::OffMiddle {
                turn: Turn { number, guess, .. },
                middle,
            } => {
                write!(
                    f,
                    "In turn {number}, {guess} was off the middle; {middle} was due."
                )
            }
            Self::Unusable {
                line,
                seek_range: Some(range),
            } => {
                write!(
                    f,
                    "Received {line:?} where an integer from {range} was due."
                )
            }
            Self::Unusable {
                line,
                seek_range: None,
            } => {
                write!(
                    f,
                    "Received {line:?} where {} was due.",
                    Dialect::Classic.choices()
                )
            }
            Self::TimeIsUp(limit) => {
                let limit = humantime::format_duration(limit);
                write!(
                    f,
                    "Time is up. An attempt may take {limit}, and keeps the points so far."
                )
            }
            Self::CameEarly => write!(f, "Your line came before the prompt had ended."),
            Self::PointWon => write!(f, "Point won."),
            Self::PointLost(mistake) if mistake.precision() == Precision::Vague => {
                write!(f, "Point lost.")
            }
            Self::PointLost(mistake) => {
                write!(f, "Point lost. Likely mistake: {}.", mistake.label())
            }
            Self::Advice(mistake) => write!(f, "{}", mistake.advice()),
            Self::Score(score) => write!(f, "Exam score: {score} of {ROUNDS}."),
            Self::Stopped => {
                write!(
                    f,
                    "The exam stops here. Points from its earlier rounds stand."
                )
            }
        }
    }
}
