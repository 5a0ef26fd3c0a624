//! The lines of the exam.
//!
//! The exam's rounds use the same lines as ordinary play. These are the ones around them. They
//! announce each round, and tell a student who lost a point what was received and what was due.

use std::io::{self, Write};
use std::time::Duration;

use crate::game::exam::ROUNDS;
use crate::game::{Answer, Mistake, Precision, Range, Turn};
use crate::protocol::Dialect;
use crate::protocol::fault::Fault;

#[derive(Clone, Copy, Debug)]
pub(crate) enum ExamLine<'a> {
    NotRecorded,
    /// The mistake of the last attempt, for a program that crashed before it could read it.
    LastTime(Mistake),
    Round(usize),
    /// A warning of the fault with which this round is sent.
    Delivery(Fault),
    FalseAnswer {
        given: Answer,
        due: Answer,
    },
    OffMiddle {
        turn: Turn,
        middle: i64,
    },
    /// The same guess, from a program whose search is right but which misread a reply.
    Misread {
        turn: Turn,
        middle: i64,
    },
    /// A line that was not a valid reply. The caller has already masked `line`. `seek_range` is
    /// given if a guess was due, and not if an answer was.
    Unusable {
        line: &'a str,
        seek_range: Option<Range>,
    },
    TimeIsUp(Duration),
    CameEarly,
    PointWon,
    PointLost(Mistake),
    Advice(Mistake),
    /// The mistake that explains the attempt best, which is said again beside the score.
    MendFirst(Mistake),
    Score(usize),
    BestScore(u32),
    Stopped,
}

impl ExamLine<'_> {
    pub(super) fn words(self, out: &mut Vec<u8>) -> io::Result<()> {
        match self {
            Self::NotRecorded => {
                write!(
                    out,
                    "You are a guest, so nothing is recorded; /login CODE first to be graded."
                )
            }
            Self::LastTime(mistake) => {
                write!(out, "Your last attempt failed on {}.", mistake.label())
            }
            Self::Round(number) => write!(out, "Exam round {number} of {ROUNDS}."),
            Self::Delivery(fault) => {
                let how = match fault {
                    Fault::Chatter => "has lines that you must skip",
                    Fault::Pause(_) => "stops for a while in the middle",
                    _ => "comes in pieces",
                };
                write!(out, "This round tests your framing, so the text {how}.")
            }
            Self::FalseAnswer { given, due } => {
                write!(out, "Received {given} where {due} was due.")
            }
            Self::OffMiddle { turn, middle } => {
                if turn.number == 1 {
                    write!(out, "Your first guess, {},", turn.guess)?;
                } else {
                    write!(out, "In turn {}, {}", turn.number, turn.guess)?;
                }
                write!(out, " was off the middle; {middle} was due.")
            }
            Self::Misread { turn, middle } => {
                let Turn { number, guess, .. } = turn;
                write!(
                    out,
                    "Received {guess} in turn {number}, where {middle} was due."
                )
            }
            Self::Unusable { line, seek_range } => {
                write!(out, "Received {line:?} where ")?;
                match seek_range {
                    Some(range) => write!(out, "an integer from {range} was due."),
                    None => write!(out, "{} was due.", Dialect::Classic.choices()),
                }
            }
            Self::TimeIsUp(limit) => {
                let limit = humantime::format_duration(limit);
                write!(
                    out,
                    "Time is up. An attempt may take {limit}, and keeps the points so far."
                )
            }
            Self::CameEarly => write!(out, "Your line came before the prompt had ended."),
            Self::PointWon => write!(out, "Point won."),
            Self::PointLost(mistake) if mistake.precision() == Precision::Vague => {
                write!(out, "Point lost.")
            }
            Self::PointLost(mistake) => {
                write!(out, "Point lost. Likely mistake: {}.", mistake.label())
            }
            Self::Advice(mistake) => write!(out, "{}", mistake.advice()),
            Self::MendFirst(mistake) => write!(out, "Fix this first: {}.", mistake.label()),
            Self::Score(score) => write!(out, "Exam score: {score} of {ROUNDS}."),
            Self::BestScore(score) => write!(out, "Your best exam score is {score} of {ROUNDS}."),
            Self::Stopped => {
                write!(
                    out,
                    "The exam stops here. Points from its earlier rounds stand."
                )
            }
        }
    }
}
