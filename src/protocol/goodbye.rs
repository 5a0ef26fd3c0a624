//! The reasons why the server closes a connection that the player did not ask to close.
//!
//! Each is sent as `Goodbye [code]: sentence`. The code is for programs and never changes. The
//! sentence is for people, so two reasons can share a code and still give different advice.

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Goodbye {
    #[error("No line came for too long; connect again to play.")]
    Idle,
    #[error("A line waited too long for its end; send a newline after each.")]
    IdleMidLine,
    #[error("The server has as many players as it can take; try again soon.")]
    Full,
    #[error("Your address has too many connections; close some, and retry.")]
    AddressFull,
    #[error("The server is shutting down.")]
    Shutdown,
    #[error("Too many wrong codes; check yours and connect again.")]
    WrongCodes,
    #[error("A bug in the server ended this game; connect again to play.")]
    Bug,
}

impl Goodbye {
    pub(crate) fn code(self) -> &'static str {
        match self {
            Self::Idle | Self::IdleMidLine => "idle",
            Self::Full | Self::AddressFull => "full",
            Self::Shutdown => "shutdown",
            Self::WrongCodes => "wrong-code",
            Self::Bug => "fault",
        }
    }
}
