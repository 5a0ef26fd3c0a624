//! The timestamp at the start of each line.
//!
//! A busy server logs thousands of lines in a millisecond. Turning a time into text costs as much
//! as the rest of a line, so the text is made once and used until its millisecond is over.

use std::ops::Range;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

#[derive(Debug)]
pub(super) struct Clock {
    /// The times for which `text` is right.
    millisecond: Range<SystemTime>,
    text: String,
}

impl Clock {
    pub(super) fn now(&mut self) -> &str {
        let now = SystemTime::now();
        if !self.millisecond.contains(&now) {
            *self = Self::at(now);
        }
        &self.text
    }

    fn at(time: SystemTime) -> Self {
        let since_epoch = time.duration_since(UNIX_EPOCH).unwrap_or_default();
        let start = UNIX_EPOCH + Duration::from_millis(since_epoch.as_millis() as u64);
        let end = start + Duration::from_millis(1);
        Self {
            millisecond: start..end,
            text: humantime::format_rfc3339_millis(start).to_string(),
        }
    }
}

impl Default for Clock {
    fn default() -> Self {
        Self::at(SystemTime::now())
    }
}
