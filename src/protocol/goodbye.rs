//! The reasons why the server closes a connection that the player did not ask to close.
//!
//! Each is sent as `Goodbye [code]: sentence`. The code is for programs and never changes. The
//! sentence is for people, so two reasons can share a code and still give different advice.

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Goodbye {
    #[error("You sent nothing for too long. Connect again to play.")]
    Idle,
    #[error("Your last line never ended. Send a newline after each line.")]
    IdleMidLine,
    #[error("The server is full. Try again soon.")]
    Full,
    #[error("Your address has too many connections. Close some of them.")]
    AddressFull,
    #[error("The server is shutting down.")]
    Shutdown,
    #[error("You sent too many wrong codes. Check yours and reconnect.")]
    WrongCodes,
    #[error("A bug in the server ended this game. Connect again to play.")]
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
