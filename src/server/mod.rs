//! The Tokio server: a listener for each address, a task for each connection, and an orderly stop.

mod admission;
mod brake;
mod builder;
pub(crate) mod codec;
mod connection;
mod injector;
pub(crate) mod listener;
pub(crate) mod observers;
mod telnet;
mod throttle;
mod transport;

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::thread::JoinHandle;
use std::time::Duration;

use tokio::runtime;
use tokio::sync::watch;

pub(crate) use brake::Brake;
pub use builder::{Builder, StartError};

use crate::protocol::fault::FaultSpec;
use crate::session::{Event, Lobby};
use crate::store::StoreHandle;
use admission::Admission;
use observers::Observers;
use throttle::Throttle;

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
    lobby: Arc<Lobby>,
    limits: Limits,
    observers: Arc<Observers>,
    admission: Arc<Admission>,
    throttle: Throttle,
    store: StoreHandle,
    sessions: AtomicU64,
    faults: Arc<[FaultSpec]>,
    /// How many more connections get the faults.
    fault_connections: AtomicU64,
}

/// Every task holds one of these. It tells the task to stop, and the server that the task is left.
#[derive(Clone, Debug)]
struct Shutdown(watch::Receiver<()>);

impl Shutdown {
    async fn requested(&mut self) {
        let _ = self.0.changed().await;
    }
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
    shutdown: watch::Sender<()>,
    threads: Vec<JoinHandle<()>>,
    observers: Arc<Observers>,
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
        self.observers
            .recorded
            .iter()
            .flat_map(|events| events.lock().clone())
            .collect()
    }

    /// Says goodbye to every player, and returns once the ports and threads are given back.
    pub fn stop(self) {}

    fn launch(builder: Builder, faults: Arc<[FaultSpec]>) -> Result<Self, StartError> {
        let (listeners, addresses) = listener::bind_all(&builder.addresses)?.into_iter().unzip();
        let (store, store_thread) = builder.data_dir.serve()?;
        let (observers, shutdown) = (Arc::new(builder.observers), watch::Sender::new(()));
        let shared = Shared {
            lobby: Arc::new(builder.lobby),
            limits: builder.limits,
            observers: observers.clone(),
            admission: Arc::new(Admission::new(builder.limits)),
            throttle: Throttle::new(builder.threads, builder.brake),
            store,
            sessions: AtomicU64::new(0),
            fault_connections: if faults.is_empty() {
                0
            } else {
                builder.fault_connections
            }
            .into(),
            faults,
        };
        let thread = spawn(listeners, shared, shutdown.clone(), builder.threads);
        let threads = [thread.map_err(StartError::Resources)?]
            .into_iter()
            .chain(store_thread);
        Ok(Self {
            addresses,
            shutdown,
            threads: threads.collect(),
            observers,
        })
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.shutdown.send_replace(());
        for thread in self.threads.drain(..) {
            // A panic there has already been reported, and a second one here could abort.
            let _ = thread.join();
        }
        // An observer's failed assertion has to fail the test.
        if let Some(panic) = self
            .observers
            .panic
            .lock()
            .take()
            .filter(|_| !std::thread::panicking())
        {
            std::panic::resume_unwind(panic);
        }
    }
}

/// Serves on a new thread. The runtime is built there too, since one cannot be dropped inside
/// another, and the caller may be an async test.
fn spawn(
    listeners: Vec<std::net::TcpListener>,
    shared: Shared,
    sender: watch::Sender<()>,
    threads: usize,
) -> io::Result<JoinHandle<()>> {
    let (report, started) = std::sync::mpsc::channel();
    let thread = std::thread::Builder::new()
        .name("guessd".into())
        .spawn(move || {
            let serve = async {
                let (shared, mut shutdown) = (Arc::new(shared), Shutdown(sender.subscribe()));
                for listener in listeners {
                    tokio::spawn(listener::accept(
                        listener.try_into()?,
                        shared.clone(),
                        shutdown.clone(),
                    ));
                }
                let _ = report.send(Ok(()));
                shutdown.requested().await;
                drop(shutdown);
                let _ = tokio::time::timeout(STOP_TIMEOUT, sender.closed()).await;
                Ok(())
            };
            let _ = report.send(runtime(threads).and_then(|runtime| runtime.block_on(serve)));
        })?;
    started.recv().map_err(io::Error::other)?.map(|()| thread)
}

fn runtime(threads: usize) -> io::Result<runtime::Runtime> {
    let mut builder = match threads {
        0 | 1 => runtime::Builder::new_current_thread(),
        _ => runtime::Builder::new_multi_thread(),
    };
    builder
        .worker_threads(threads.max(1))
        .thread_name("guessd")
        .enable_all()
        .build()
}
