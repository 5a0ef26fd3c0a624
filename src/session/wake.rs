//! What a session and its connection say to each other.
//!
//! They take turns: the session says what it needs [`Next`], and the connection answers with a
//! [`Wake`] once that has come. These few values are all that either knows of the other's work.

use super::event::Departure;
use crate::protocol::Received;
use crate::table::Wait;

/// What the session needs before it can go on.
pub(crate) enum Next {
    /// The reply has ended in a prompt, and the player's next line is needed.
    Line,
    /// The same, but the line came earlier, during a wait. The session wants it handed back, so
    /// that this reply is sent as a whole before the next one begins.
    KeptLine(Received),
    /// The reply goes on when there is news from the table. If the session `listens`, a line from
    /// the player ends the wait too.
    News { wait: Wait, listens: bool },
    /// The dialogue is over.
    Close(Departure),
}

/// What the connection woke up for.
pub(crate) enum Wake {
    /// A line that answers the prompt.
    Line(Received),
    /// A line that came while the session was waiting for news.
    LineWhileWaiting(Received),
    /// Something has happened at the table, or a time there has come.
    News,
}

/// How the client timed its latest line, which only the connection can see.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Timing {
    /// The client sends lines much faster than it could read their replies.
    pub(crate) is_flooding: bool,
    /// The line came while a fault was still holding back part of the prompt.
    pub(crate) came_early: bool,
}
