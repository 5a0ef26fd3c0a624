//! What a session and its connection say to each other.
//!
//! They take turns. The session says what it needs [`Next`], and the connection waits for that. It
//! then answers with a [`Wake`], which says what woke it up. (That is our word, and has nothing to
//! do with Rust's `Waker`.) A game for one player needs only the first variant of each:
//!
//! ```text
//! session:     says "Computer guesses: 50" and the prompt, and returns Next::Line
//! connection:  sends that, waits, and calls the session with Wake::Line("high")
//! ```

use super::event::Departure;
use crate::protocol::Received;
use crate::table::Wait;

/// What the session needs before it can go on.
pub(crate) enum Next {
    /// The reply has ended in a prompt, and the player's next line is needed.
    Line,
    /// The reply has ended in a prompt, which the player answered earlier, while waiting at a
    /// table. The connection wakes the session again at once. In this way each call of
    /// `Session::handle` gives one reply at most, and the connection can count the replies.
    KeptLine,
    /// The player is at a table, and it is not their move. If the session `listens`, a line from
    /// the player ends the wait too.
    OtherPlayers { wait: Wait, listens: bool },
    /// The dialogue is over.
    Close(Departure),
}

/// What the connection woke up for.
pub(crate) enum Wake {
    /// A line that answers the prompt. `Received` is a `Result`: the text, or why it is unreadable.
    Line(Received),
    /// A line that came while the session was waiting for other players.
    LineWhileWaiting(Received),
    /// It is time to play the line that `Next::KeptLine` spoke of.
    KeptLine,
    /// Another player has done something, or one of the table's timers has run out.
    OtherPlayers,
}

/// How the client timed its latest line, which only the connection can see.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Timing {
    /// The client sends lines much faster than it could read their replies.
    pub(crate) is_flooding: bool,
    /// The line came while a fault was still holding back part of the prompt.
    pub(crate) came_early: bool,
    /// The line has no newline. Either the input ended in its place, or it still waits for one.
    pub(crate) lacks_newline: bool,
}
