//! The limits that keep one client from holding on to the server's time or its descriptors.
//!
//! The defaults are set well above what a person or a class needs, so only a broken program meets
//! them.

use std::time::Duration;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub(crate) idle_timeout: Duration,
    pub(crate) write_timeout: Duration,
    pub(crate) max_connections: usize,
    pub(crate) max_per_address: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            idle_timeout: Duration::from_secs(30 * 60),
            write_timeout: Duration::from_secs(30),
            max_connections: usize::MAX,
            // This is high because a whole class may share one address.
            max_per_address: 2048,
        }
    }
}
