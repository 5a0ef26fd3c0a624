//! Hands each event to the log, to the server's own record, and to each `on_event` callback.
//!
//! A callback is often a test's assertion, and it runs on the server's thread, where a panic would
//! fail no test. So its panic is caught and kept, and raised again in the thread that stops the
//! server.

use std::any::Any;
use std::collections::VecDeque;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use parking_lot::Mutex;

use super::trace::trace;
use crate::session::Event;

const MAX_RECORDED: usize = 100_000;

type Callback = Box<dyn Fn(&Event) + Send + Sync>;

pub(super) struct Observers {
    pub(super) callbacks: Vec<Callback>,
    /// The latest events, for `Server::events`. The `guessd` command has its log instead.
    pub(super) record: Option<Mutex<VecDeque<Event>>>,
    first_panic: Mutex<Option<Box<dyn Any + Send>>>,
}

pub(super) struct ObserverPanicked;

impl Observers {
    pub(super) fn new() -> Self {
        Self {
            callbacks: Vec::new(),
            record: Some(Mutex::default()),
            first_panic: Mutex::default(),
        }
    }

    /// Every event is reported, even if a callback panics at one of them.
    pub(super) fn report(&self, events: &[Event]) -> Result<(), ObserverPanicked> {
        let mut result = Ok(());
        for event in events {
            trace(event);
            self.keep(event);
            for callback in &self.callbacks {
                if let Err(panic) = catch_unwind(AssertUnwindSafe(|| callback(event))) {
                    self.first_panic.lock().get_or_insert(panic);
                    result = Err(ObserverPanicked);
                }
            }
        }
        result
    }

    fn keep(&self, event: &Event) {
        if let Some(record) = &self.record {
            let mut events = record.lock();
            if events.len() == MAX_RECORDED {
                events.pop_front();
            }
            events.push_back(event.clone());
        }
    }

    pub(super) fn recorded(&self) -> Vec<Event> {
        match &self.record {
            Some(record) => record.lock().iter().cloned().collect(),
            None => Vec::new(),
        }
    }

    pub(super) fn raise_any_panic(&self) {
        // A second panic in a thread that is already panicking would abort the whole process.
        if !std::thread::panicking()
            && let Some(panic) = self.first_panic.lock().take()
        {
            resume_unwind(panic);
        }
    }
}

impl fmt::Debug for Observers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Observers({})", self.callbacks.len())
    }
}
