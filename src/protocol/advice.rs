//! What each mistake is called, and what a student should do about it.
//!
//! The `game` module finds the mistake, but knows no sentences. The exam, the gradebook and the
//! board all take their words from here, so a student and a teacher see the same name for it.

use crate::game::Mistake;

const READ_LINES: &str = "Read whole lines until one ends in a colon or a question mark.";

struct Words {
    label: &'static str,
    /// The exam does not send this for a vague mistake, because it would only be a guess at the
    /// cause. The board shows it, as a place to start looking.
    advice: &'static str,
}

impl Mistake {
    /// The name of the mistake in a few words, for both the teacher and the student.
    pub(crate) fn label(self) -> &'static str {
        self.words().label
    }

    pub(crate) fn advice(self) -> &'static str {
        self.words().advice
    }

    fn words(self) -> Words {
        match self {
            Self::WrongAnswer => Words {
                label: "wrong answer",
                advice: "Print the guess, your number and your answer, and check them by hand.",
            },
            Self::TooManyTurns => Words {
                label: "too many turns",
                advice: "Print both bounds before each guess, and check them by hand.",
            },
            Self::LeftExam => Words {
                label: "left the exam",
                advice: "The program stopped early. Read the last thing that it printed.",
            },
            Self::UnexpectedLine => Words {
                label: "unexpected line",
                advice: "Check that each line answers the prompt that came just before it.",
            },
            Self::UnusableLine => Words {
                label: "unusable line",
                advice: "Read up to the prompt, then send just what it asks for.",
            },
            Self::OutOfTime => Words {
                label: "out of time",
                advice: "Remove every sleep; a program needs only a few seconds for the exam.",
            },
            Self::FalseCorrect => Words {
                label: "false correct",
                advice: "Say correct only when the guess equals your number.",
            },
            Self::OutOfRange => Words {
                label: "guess out of range",
                advice: "Take both bounds from this round's line, signs included. Then print them \
                         before each guess, and check the middle by hand.",
            },
            Self::Swapped => Words {
                label: "high and low swapped",
                advice: "High means that the guess is above the number, and low that it is below.",
            },
            Self::ComparedAsText => Words {
                label: "numbers compared as text",
                advice: "Convert both to integers before you compare them.",
            },
            Self::SignDropped => Words {
                label: "minus sign dropped",
                advice: "A number may be negative; read its sign too.",
            },
            Self::NeverCorrect => Words {
                label: "never says correct",
                advice: "Say correct when the guess equals your number.",
            },
            Self::NumberNotRead => Words {
                label: "number not read",
                advice: "Each round gives you a new number; answer about that one.",
            },
            Self::BoundNotMoved => Words {
                label: "bound not moved",
                advice: "Move the upper bound to guess - 1, or the lower bound to guess + 1.",
            },
            Self::StartingBounds => Words {
                label: "wrong starting bounds",
                advice: "Check your starting bounds; the range includes both of its ends.",
            },
            Self::Overflow => Words {
                label: "overflow",
                advice: "The sum of the bounds needs over 32 bits; use low + (high - low) / 2.",
            },
            Self::NotHalving => Words {
                label: "not halving",
                advice: "Guess the middle of what is left, every turn.",
            },
            Self::AnswersIgnored => Words {
                label: "answers ignored",
                advice: "Your guesses do not follow the answers. Remember your last guess, strip \
                         the answer's line end, and in Java compare it with equals.",
            },
            Self::Fraction => Words {
                label: "fraction",
                advice: "A guess is a whole number, so use integer division, which is // in Python.",
            },
            Self::OutOfStep => Words {
                label: "out of step",
                advice: "Read the greeting first, and then read one whole reply for each line you send.",
            },
            Self::BlankLines => Words {
                label: "blank lines",
                advice: "Send one line for each prompt, and no empty ones, since each gets a reply.",
            },
            Self::NoNewline => Words {
                label: "no newline",
                advice: "End each line that you send with a newline, and flush it.",
            },
            Self::Pieces => Words {
                label: "framing, with lines in pieces",
                advice: READ_LINES,
            },
            Self::CutNumber => Words {
                label: "framing, with a number in pieces",
                advice: READ_LINES,
            },
            Self::Chatter => Words {
                label: "framing, with unknown lines",
                advice: "Skip lines that you do not know, however long, and read on to the prompt.",
            },
            Self::Pause => Words {
                label: "framing, with a pause",
                advice: "Silence does not end a reply; wait for the whole prompt.",
            },
        }
    }
}
