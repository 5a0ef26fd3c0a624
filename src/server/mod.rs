//! The Tokio server: a listener, a task for each connection, and an orderly stop.
//!
//! At its heart, each connection's task does only this:
//!
//! ```text
//! loop {
//!     framed.flush().await;                 // connection/write.rs sends the last reply.
//!     let line = framed.next().await;       // connection/read.rs and codec/ read a line.
//!     session.handle(line).await;           // session/mod.rs plays it, and words a reply.
//! }
//! ```
//!
//! `examples/minimal.rs` is a whole server that is no more than that.
//!
//! To see the real thing, read `listener.rs`, which spawns the tasks, and `connection/mod.rs`,
//! which has the loop. Then read the files named above, and `runtime.rs` for shutdown. You need no
//! more than that to write a server of your own. The other files each add one thing:
//!
//! | For                               | Files                                              |
//! |-----------------------------------|----------------------------------------------------|
//! | Limits on connections             | `admission.rs`, `limits.rs`                        |
//! | Fairness beside a flood           | `throttle.rs`, `brake.rs`                          |
//! | The details of TCP                | `bind.rs`, `socket.rs`, `transport.rs`             |
//! | The log, and users' tests         | `trace.rs`, `observers.rs`, `injector.rs`          |
//! | Starting a server                 | `builder.rs`, `shared.rs`, `error.rs` and this one |

mod admission;
pub(crate) mod bind;
mod brake;
mod builder;
pub(crate) mod codec;
pub(crate) mod connection;
mod error;
mod injector;
mod limits;
mod listener;
mod observers;
mod runtime;
mod shared;
pub(crate) mod socket;
mod throttle;
mod trace;
pub(crate) mod transport;

use std::net::SocketAddr;
use std::sync::Arc;
use std::thread::JoinHandle;

use tokio_util::sync::CancellationToken;

pub use builder::Builder;
pub use error::{StartError, StoreError};
#[cfg(all(test, feature = "cli"))]
pub(crate) use shared::Shared;
#[cfg(feature = "cli")]
pub(crate) use {brake::Brake, limits::Limits, listener::Entrance, listener::Listener};

use crate::session::Event;
use error::StopError;
use observers::Observers;
use runtime::ServerThread;

/// A running server. Dropping it stops it.
///
/// It runs on threads of its own, so it serves blocking and async tests alike.
///
/// ```
/// use std::io::{BufRead, BufReader};
/// use std::net::TcpStream;
///
/// let server = guessd::Server::start()?;
/// let mut lines = BufReader::new(TcpStream::connect(server.addr())?).lines();
/// assert_eq!(lines.next().unwrap()?, "Player is thinking of a number between 1 and 100.");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
#[must_use = "the server stops when it is dropped"]
pub struct Server {
    addresses: Vec<SocketAddr>,
    observers: Arc<Observers>,
    stop_request: CancellationToken,
    server_thread: Option<ServerThread>,
    store_thread: Option<JoinHandle<()>>,
}

impl Server {
    /// Starts the classic game on a free port of 127.0.0.1, with nothing on disk.
    pub fn start() -> Result<Self, StartError> {
        Self::builder().start()
    }

    /// The same defaults as [`Server::start`], open to change.
    pub fn builder() -> Builder {
        Builder::new()
    }

    /// The address to connect to, with its real port. The first one, if there are several.
    pub fn addr(&self) -> SocketAddr {
        self.addresses[0]
    }

    /// Every address, in the order given.
    pub fn addrs(&self) -> &[SocketAddr] {
        &self.addresses
    }

    /// What has happened so far, oldest first, up to the latest 100,000 events.
    ///
    /// An event is here before the client gets the reply that goes with it.
    pub fn events(&self) -> Vec<Event> {
        self.observers.recorded()
    }

    /// Says goodbye to every player, and returns once the ports and threads are given back.
    pub fn stop(self) {
        drop(self);
    }

    /// Completes if the server begins to stop, which it does by itself only after a panic.
    #[cfg(feature = "cli")]
    pub(crate) async fn stopping(&self) {
        self.stop_request.cancelled().await;
    }

    /// Ends every connection, and returns whether that went well. It takes under two seconds.
    pub(crate) fn end_connections(&mut self) -> Result<(), StopError> {
        let Some(thread) = self.server_thread.take() else {
            return Ok(());
        };
        // Nobody else cancels the token, except a listener that panics. See `runtime::serve`.
        let listener_panicked = self.stop_request.is_cancelled();
        self.stop_request.cancel();
        let result = thread.join().unwrap_or(Err(StopError::Panicked));
        if listener_panicked {
            return Err(StopError::Panicked);
        }
        result
    }
}

impl Builder {
    /// Starts the server, which accepts connections by the time that this returns.
    pub fn start(mut self) -> Result<Server, StartError> {
        self.check()?;
        let (sockets, addresses) = bind::bind_all(self.addresses())?.into_iter().unzip();
        let store_thread = self.start_store()?;
        let threads = self.threads;
        let entrance = self.entrance.take();
        let shared = self.into_shared();
        let observers = shared.observers.clone();

        let stop_request = CancellationToken::new();
        let server_thread =
            runtime::spawn(sockets, entrance, shared, threads, stop_request.clone())
                .map_err(StartError::Resources)?;
        Ok(Server {
            addresses,
            observers,
            stop_request,
            server_thread: Some(server_thread),
            store_thread,
        })
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // Whatever went wrong there has been logged, and `drop` has no way to return it.
        let _ = self.end_connections();
        // The store's thread ends by itself once no session is left to send it requests.
        if let Some(thread) = self.store_thread.take() {
            let _ = thread.join();
        }
        self.observers.raise_any_panic();
    }
}
