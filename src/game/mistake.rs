//! The mistakes with which a player, or a student's program, can lose a round.
//!
//! `diagnosis` and the exam choose one, the database stores it, and `protocol` has the words for
//! it. Some name a bug and others only say what happened, because the cause is often not certain.

use strum::{EnumString, IntoStaticStr};

/// The database holds these names in kebab case, so a variant must never be renamed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, IntoStaticStr)]
#[cfg_attr(test, derive(strum::VariantArray))]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub(crate) enum Mistake {
    // These say only what happened. They are used when the cause is not known.
    WrongAnswer,
    TooManyTurns,
    LeftExam,
    UnexpectedLine,
    // These also say what happened, but that is enough to give advice.
    UnusableLine,
    OutOfTime,
    FalseCorrect,
    OutOfRange,
    // These name a bug in the program.
    Swapped,
    ComparedAsText,
    SignDropped,
    NeverCorrect,
    NumberNotRead,
    BoundNotMoved,
    StartingBounds,
    Overflow,
    NotHalving,
    AnswersIgnored,
    Fraction,
    NoNewline,
    // With these two, each line is taken for the reply to a later prompt than it was meant for.
    BlankLines,
    OutOfStep,
    // These name a bug in how the program reads lines. The exam's last rounds test for them.
    Pieces,
    /// Only attempts that 0.2.0 stored have this.
    /// The exam cannot really tell at which cut a program failed.
    CutNumber,
    Chatter,
    Pause,
}

impl Mistake {
    /// The name under which it is stored.
    #[cfg(feature = "store")]
    pub(crate) fn as_str(self) -> &'static str {
        self.into()
    }
}

/// How much a mistake tells about its cause. The variants are in order, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Precision {
    Vague,
    Symptom,
    Cause,
}

impl Mistake {
    pub(crate) fn precision(self) -> Precision {
        match self {
            Self::WrongAnswer | Self::TooManyTurns | Self::LeftExam | Self::UnexpectedLine => {
                Precision::Vague
            }
            Self::UnusableLine | Self::OutOfTime | Self::FalseCorrect | Self::OutOfRange => {
                Precision::Symptom
            }
            _ => Precision::Cause,
        }
    }

    pub(crate) fn is_framing(self) -> bool {
        matches!(
            self,
            Self::Pieces | Self::CutNumber | Self::Chatter | Self::Pause
        )
    }

    /// Whether the program lost track of the dialogue. Its moves then say nothing about its logic.
    pub(crate) fn is_misreading(self) -> bool {
        self.is_framing() || matches!(self, Self::BlankLines | Self::OutOfStep)
    }
}

#[test]
fn every_name_that_a_release_has_stored_can_be_read() {
    let stored = [
        "wrong-answer",
        "too-many-turns",
        "left-exam",
        "unusable-line",
        "out-of-time",
        "false-correct",
        "out-of-range",
        "swapped",
        "compared-as-text",
        "sign-dropped",
        "never-correct",
        "number-not-read",
        "bound-not-moved",
        "starting-bounds",
        "overflow",
        "not-halving",
        "blank-lines",
        "pieces",
        "cut-number",
        "chatter",
        "pause",
        "unexpected-line",
        "answers-ignored",
        "fraction",
        "no-newline",
        "out-of-step",
    ];
    for name in stored {
        assert!(name.parse::<Mistake>().is_ok(), "{name}");
    }
}
