//! What can go wrong in a round.

use crate::named::named_enum;

named_enum! {
    /// The names are stored.
    pub(crate) enum Mistake {
        // What happened, where its cause is not known.
        WrongAnswer = "wrong-answer",
        TooManyTurns = "too-many-turns",
        LeftExam = "left-exam",
        // What happened, where that says enough.
        UnusableLine = "unusable-line",
        OutOfTime = "out-of-time",
        FalseCorrect = "false-correct",
        OutOfRange = "out-of-range",
        // Bugs.
        Swapped = "swapped",
        ComparedAsText = "compared-as-text",
        SignDropped = "sign-dropped",
        NeverCorrect = "never-correct",
        NumberNotRead = "number-not-read",
        BoundNotMoved = "bound-not-moved",
        StartingBounds = "starting-bounds",
        Overflow = "overflow",
        NotHalving = "not-halving",
        BlankLines = "blank-lines",
        // Bugs of framing, one for each of the exam's last rounds.
        Pieces = "pieces",
        CutNumber = "cut-number",
        Chatter = "chatter",
        Pause = "pause",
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
