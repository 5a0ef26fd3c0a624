//! Why the server closes a connection that the player did not ask to close.

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Goodbye {
    #[error("No line came for too long; connect again to play.")]
    Idle,
    #[error("An unfinished line waited too long; end each line that you send with a newline.")]
    IdleMidLine,
    #[error("The server has as many players as it can take; try again soon.")]
    Full,
    #[error("Your address has as many connections as one may have; close some and try again.")]
    AddressFull,
    #[error("The server is shutting down.")]
    Shutdown,
    #[error("That was too many wrong codes; check yours and connect again.")]
    WrongCodes,
    #[error("A fault in the server ended this game; connect again to play.")]
    Fault,
}

impl Goodbye {
    pub(crate) fn code(self) -> &'static str {
        match self {
            Self::Idle | Self::IdleMidLine => "idle",
            Self::Full | Self::AddressFull => "full",
            Self::Shutdown => "shutdown",
            Self::WrongCodes => "wrong-code",
            Self::Fault => "fault",
        }
    }
}
