//! What each mistake is called, and what to do about it.

use crate::game::Mistake;

const READ_LINES: &str = "Read whole lines until one ends in a colon or a question mark.";

impl Mistake {
    /// A few words, for the teacher and the student.
    pub(crate) fn label(self) -> &'static str {
        self.words().0
    }

    pub(super) fn advice(self) -> &'static str {
        self.words().1
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::WrongAnswer => ("wrong answer", ""),
            Self::TooManyTurns => ("too many turns", ""),
            Self::LeftExam => ("left the exam", ""),
            Self::UnusableLine => (
                "unusable line",
                "Read up to the prompt, then send just what it asks for.",
            ),
            Self::OutOfTime => (
                "out of time",
                "The exam is for a program, which needs no sleeps.",
            ),
            Self::FalseCorrect => (
                "false correct",
                "Say correct only when the guess equals your number.",
            ),
            Self::OutOfRange => (
                "guess out of range",
                "Keep each guess within this round's bounds, signs included.",
            ),
            Self::Swapped => (
                "high and low swapped",
                "High means that the guess is above the number, and low that it is below.",
            ),
            Self::ComparedAsText => (
                "numbers compared as text",
                "Convert both to integers before you compare them.",
            ),
            Self::SignDropped => (
                "minus sign dropped",
                "A number may be negative; read its sign too.",
            ),
            Self::NeverCorrect => (
                "never says correct",
                "Say correct when the guess equals your number.",
            ),
            Self::NumberNotRead => (
                "number not read",
                "Each round gives you a new number; answer about that one.",
            ),
            Self::BoundNotMoved => (
                "bound not moved",
                "Move the bound past the guess, to guess - 1 or guess + 1.",
            ),
            Self::StartingBounds => (
                "wrong starting bounds",
                "Check your starting bounds; the range includes both of its ends.",
            ),
            Self::Overflow => (
                "overflow",
                "The sum of the bounds needs over 32 bits; use low + (high - low) / 2.",
            ),
            Self::NotHalving => (
                "not halving",
                "Guess the middle of what is left, every turn.",
            ),
            Self::BlankLines => (
                "blank lines",
                "Each blank line gets a reply of its own; end a line with one newline.",
            ),
            Self::Pieces => ("framing, with lines in pieces", READ_LINES),
            Self::CutNumber => ("framing, with a number in pieces", READ_LINES),
            Self::Chatter => (
                "framing, with unknown lines",
                "Skip lines that you do not know, however long, and read on to the prompt.",
            ),
            Self::Pause => (
                "framing, with a pause",
                "Silence does not end a reply; wait for the whole prompt.",
            ),
        }
    }
}
