//! Tells a program that forgot its newline from a person who has not finished typing.
//!
//! Both leave half of a line waiting, and only the program should be told about it. The difference
//! is in how the text arrived. A program sends it in one piece, but a terminal that sends anything
//! before Enter sends each key alone.

/// A network may join two or three keys into one read, but hardly this many. A program that writes
/// one byte at a time, as Java's `writeBytes` does, is so quick that this many are joined.
const BURST_CHARS: usize = 4;

/// How the line that has not ended yet has arrived.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Arrival {
    #[default]
    NothingYet,
    /// One read brought all of it, which is a few characters.
    ShortPiece,
    /// Some read brought more characters than a person types at once.
    Burst,
    Typed,
    /// The client has been told that this line needs a newline, and once is enough.
    Reminded,
}

impl Arrival {
    /// Takes note of a read that added these bytes to the line, and did not end it.
    pub(super) fn note(&mut self, added: &[u8]) {
        let chars = String::from_utf8_lossy(added).chars().count();
        *self = match *self {
            Self::Burst | Self::Reminded => *self,
            _ if chars >= BURST_CHARS => Self::Burst,
            Self::NothingYet if chars > 1 => Self::ShortPiece,
            _ => Self::Typed,
        };
    }

    pub(super) fn needs_reminder(self) -> bool {
        matches!(self, Self::ShortPiece | Self::Burst)
    }
}
