//! The stream under a connection.
//!
//! Anything that can be read and written will do, and an empty `impl Transport` is all it needs.
//! The two methods are for times when a connection is not reading on purpose, as during a delay,
//! but would still like to know what the client is doing. A TCP socket can tell it that, so
//! `socket.rs` has these methods for every stream that runs over one.

use std::io;

use tokio::io::{AsyncRead, AsyncWrite};

pub(crate) trait Transport: AsyncRead + AsyncWrite + Unpin {
    /// Whether input has come that has not been read yet.
    fn has_input(&self) -> bool {
        false
    }

    /// Completes if the stream fails, as when the client resets it. It reads nothing.
    fn broken(&self) -> impl Future<Output = io::Error> + Send {
        std::future::pending()
    }
}
