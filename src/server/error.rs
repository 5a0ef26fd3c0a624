//! Why a server did not start, or did not stop well.
//!
//! A person reads these messages on a terminal, so each one names the cure as well as the cause.

use std::io;
use std::net::SocketAddr;

use crate::game::{MAX_LIES, Range};
use crate::protocol::fault::KINDS;
#[cfg(feature = "store")]
pub use crate::store::StoreError;

/// Why a data folder cannot be used. Without the feature `store`, that never happens.
#[cfg(not(feature = "store"))]
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StoreError {}

/// Why a server did not start. Each message names the cause and the cure.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StartError {
    /// The range is empty.
    #[error("min ({min}) is above max ({max}); swap them, or set both")]
    MinAboveMax {
        /// The lowest number asked for.
        min: i64,
        /// The highest number asked for.
        max: i64,
    },
    /// More lies were allowed than the guesser can handle.
    #[error("{0} lies are too many; allow 0 to {MAX_LIES}")]
    TooManyLies(u8),
    /// A fault is not one that is known.
    #[error("{0:?} is not a fault; give {KINDS}, and add @N to affect only reply N")]
    UnknownFault(String),
    /// The fixed number is outside the game's range.
    #[error("the secret {0} is outside the game's range, {1}; change one of them")]
    SecretOutOfRange(i64, Range),
    /// A fixed number would decide stored chips.
    #[error("a fixed secret would make stored bets unfair; use --ephemeral, and no data folder")]
    SecretWithDataDir,
    /// An address could not be listened on.
    #[error("cannot listen on {address}; {}", cure(cause))]
    Listen {
        /// The address.
        address: SocketAddr,
        /// What the operating system said.
        #[source]
        cause: io::Error,
    },
    /// The data folder cannot be used.
    #[error(transparent)]
    Store(#[from] StoreError),
    /// The operating system gave no thread or descriptor.
    #[error("cannot start the server's threads; raise the limits on open files and processes")]
    Resources(#[source] io::Error),
}

fn cure(cause: &io::Error) -> &'static str {
    match cause.kind() {
        io::ErrorKind::AddrInUse => "stop the program that has the port, or choose another port",
        io::ErrorKind::PermissionDenied => "choose a port above 1023",
        _ => "choose one of this computer's addresses, such as 127.0.0.1, or 0.0.0.0 for all",
    }
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum StopError {
    #[error("some results could not be stored before the server stopped; the log says how many")]
    NotStored,
    #[error("a bug in guessd stopped the server; the log has the details")]
    Panicked,
}
