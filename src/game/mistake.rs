//! What can go wrong in a round.

use strum::{EnumString, IntoStaticStr};

/// The database holds these names in kebab case, so a variant must never be renamed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, IntoStaticStr)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub(crate) enum Mistake {
    // What happened, where its cause is not known.
    WrongAnswer,
    TooManyTurns,
    LeftExam,
    // What happened, where that says enough.
    UnusableLine,
    OutOfTime,
    FalseCorrect,
    OutOfRange,
    // Bugs.
    Swapped,
    ComparedAsText,
    SignDropped,
    NeverCorrect,
    NumberNotRead,
    BoundNotMoved,
    StartingBounds,
    Overflow,
    NotHalving,
    BlankLines,
    // Bugs of framing, one for each of the exam's last rounds.
    Pieces,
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

/// How much a mistake tells of its cause, least first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Precision {
    Vague,
    Symptom,
    Cause,
}

impl Mistake {
    pub(crate) fn precision(self) -> Precision {
        match self {
            Self::WrongAnswer | Self::TooManyTurns | Self::LeftExam => Precision::Vague,
            Self::UnusableLine | Self::OutOfTime | Self::FalseCorrect | Self::OutOfRange => {
                Precision::Symptom
            }
            _ => Precision::Cause,
        }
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
    ];
    for name in stored {
        assert!(name.parse::<Mistake>().is_ok(), "{name}");
    }
}
