//! Tells a program that forgot its newline from a person who has not finished typing.
//!
//! Both leave half of a line waiting, and only the program should be told about it. The difference
//! is in how the text arrived. A program sends it in one piece, but a terminal that sends anything
//! before Enter sends each key alone.

/// How the line that has not ended yet has arrived.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Arrival {
    #[default]
    NothingYet,
    /// Every read brought several characters.
    Sent,
    /// At least one read brought a single character, or an editing key.
    Typed,
    /// The client has been told that this line needs a newline, and once is enough.
    Reminded,
}

impl Arrival {
    /// Takes note of a read that made the line longer by `added`, and did not end it.
    pub(super) fn note(&mut self, added: &[u8]) {
        let has_several = String::from_utf8_lossy(added).chars().count() > 1;
        *self = match *self {
            Self::NothingYet | Self::Sent if has_several => Self::Sent,
            Self::Reminded => Self::Reminded,
            _ => Self::Typed,
        };
    }
}
