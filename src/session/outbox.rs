//! What a session has said and done since its connection last looked.
//!
//! A session only fills this, and the connection empties it between two wakes. So the session never
//! waits for a slow client, and no observer of events can run while the session holds a lock.

use super::event::Event;
use crate::protocol::Line;
use crate::protocol::fault::Fault;

/// The room for a usual reply, so that it takes only one allocation.
const REPLY_BYTES: usize = 256;

#[derive(Debug, Default)]
pub(crate) struct Outbox {
    pub(crate) text: Vec<u8>,
    pub(crate) events: Vec<Event>,
    /// The exam asks for this fault, in the part of `text` from this offset on.
    pub(crate) fault: Option<(Fault, usize)>,
}

impl Outbox {
    pub(crate) fn say(&mut self, line: Line<'_>) {
        if self.text.is_empty() {
            self.text.reserve(REPLY_BYTES);
        }
        line.write(&mut self.text);
    }

    /// Forgets the text and its fault, once they have been sent or can no longer be.
    pub(crate) fn clear_text(&mut self) {
        self.fault = None;
        self.text.clear();
    }

    /// Gives back the memory that is not in use.
    pub(crate) fn shrink(&mut self) {
        self.text.shrink_to_fit();
        self.events.shrink_to_fit();
    }
}
