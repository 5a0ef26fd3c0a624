//! The Tokio server: a listener for each address, a task for each connection, and an orderly stop.

mod admission;
mod builder;
pub(crate) mod codec;
mod connection;
mod desk;
mod idle;
pub(crate) mod listener;
mod observers;
mod stop;
mod telnet;
mod wire;

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::thread::JoinHandle;
use std::time::Duration;

use tokio::runtime;
use tokio_util::task::TaskTracker;

pub use builder::{Builder, StartError};

use crate::house::{House, Room, Store};
use crate::session::Settings;
use admission::Admission;
use desk::Desk;
use observers::Observers;
use stop::Stop;

/// How long a stopping server waits for its goodbyes to be written.
const STOP_TIMEOUT: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub(crate) idle_timeout: Duration,
    pub(crate) write_timeout: Duration,
    max_connections: usize,
    pub(crate) max_per_address: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            idle_timeout: Duration::from_secs(30 * 60),
            write_timeout: Duration::from_secs(30),
            max_connections: usize::MAX,
            // High, because a whole class may share one address.
            max_per_address: 2048,
        }
    }
}

/// What the listeners and connections of one server have in common.
#[derive(Debug)]
struct Shared {
    settings: Settings,
    limits: Limits,
    observers: Observers,
    admission: Admission,
    room: Arc<Room>,
    desk: Desk,
    sessions: AtomicU64,
    stop: Arc<Stop>,
}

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
    stop: Arc<Stop>,
    threads: Vec<JoinHandle<()>>,
    pub(crate) room: Arc<Room>,
    pub(crate) store: Store,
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

    /// Says goodbye to every player, and returns once the ports and threads are given back.
    pub fn stop(self) {}

    fn launch(builder: Builder) -> Result<Self, StartError> {
        let Builder { settings, limits, addresses, store, observers, threads, .. } = builder;
        let (listeners, addresses) = listener::bind_all(&addresses)?.into_iter().unzip();
        let claim = store.claim()?;
        let room = Arc::new(Room::default());
        let house = House::new(store.open_or_create()?, room.clone());
        let (desk, house_thread) = Desk::open(house, claim).map_err(StartError::Resources)?;
        let stop = Arc::new(Stop::default());
        let shared = Shared {
            settings,
            limits,
            observers,
            admission: Admission::default(),
            room: room.clone(),
            desk,
            sessions: AtomicU64::new(0),
            stop: stop.clone(),
        };
        let server_thread = spawn(listeners, shared, threads).map_err(StartError::Resources)?;
        Ok(Self { addresses, stop, threads: vec![server_thread, house_thread], room, store })
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.stop.raise();
        for thread in self.threads.drain(..) {
            // A panic there has already been reported, and a second one here could abort.
            let _ = thread.join();
        }
    }
}

/// Serves on a new thread. The runtime is built there too, since one cannot be dropped inside
/// another, and the caller may be an async test.
fn spawn(
    listeners: Vec<std::net::TcpListener>,
    shared: Shared,
    threads: usize,
) -> io::Result<JoinHandle<()>> {
    let (report, started) = std::sync::mpsc::channel();
    let thread = std::thread::Builder::new().name("guessd".into()).spawn(move || {
        let served = runtime(threads).and_then(|runtime| {
            runtime.block_on(async {
                let (shared, tasks) = (Arc::new(shared), TaskTracker::new());
                for listener in listeners {
                    tasks.spawn(listener::accept(
                        listener.try_into()?,
                        shared.clone(),
                        tasks.clone(),
                    ));
                }
                let _ = report.send(Ok(()));
                shared.stop.raised().await;
                tasks.close();
                let _ = tokio::time::timeout(STOP_TIMEOUT, tasks.wait()).await;
                Ok(())
            })
        });
        let _ = report.send(served);
    })?;
    started.recv().map_err(io::Error::other)?.map(|()| thread)
}

fn runtime(threads: usize) -> io::Result<runtime::Runtime> {
    let mut builder = match threads {
        0 | 1 => runtime::Builder::new_current_thread(),
        _ => runtime::Builder::new_multi_thread(),
    };
    builder.worker_threads(threads.max(1)).thread_name("guessd").enable_all().build()
}
