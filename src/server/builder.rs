//! The choices that a server is started with.
//!
//! No setter can fail, so that they can be chained. The choices are checked together when the
//! server starts, because some are wrong only in combination.

use std::net::{Ipv4Addr, SocketAddr, SocketAddrV4};
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

use super::brake::Brake;
use super::error::{StartError, StoreError};
use super::injector::Faults;
use super::limits::Limits;
use super::listener::Entrance;
use super::observers::Observers;
use super::shared::Shared;
use super::throttle::Throttle;
use super::trace;
use crate::game::{Game, MAX_LIES, Opponent, Range, Strategy, casino};
use crate::protocol::Prompts;
use crate::protocol::fault::FaultSpec;
use crate::session::{Event, Lobby};
#[cfg(feature = "store")]
use crate::store::DataDir;

/// Port 0 asks the operating system for a free port.
const DEFAULT_ADDRESS: SocketAddr = SocketAddr::V4(SocketAddrV4::new(Ipv4Addr::LOCALHOST, 0));
/// A table adds its timeouts to the clock, which would overflow if they had no limit.
const MAX_TIMEOUT: Duration = Duration::from_secs(365 * 24 * 60 * 60);

/// Sets up a [`Server`](crate::Server). Each method matches the `guessd serve` flag of the same
/// name.
///
/// ```
/// use guessd::{Game, Server};
///
/// let server = Server::builder().game(Game::Seek).range(-10, 10).seed(7).start()?;
/// # Ok::<(), guessd::StartError>(())
/// ```
#[derive(Debug)]
#[must_use]
pub struct Builder {
    pub(crate) lobby: Lobby,
    #[cfg(feature = "store")]
    pub(crate) data_dir: DataDir,
    pub(crate) brake: Brake,
    pub(crate) entrance: Option<Box<dyn Entrance>>,
    pub(super) threads: usize,
    limits: Limits,
    addresses: Vec<SocketAddr>,
    observers: Observers,
    min: i64,
    max: i64,
    faults: Vec<String>,
    fault_connections: usize,
}

impl Builder {
    pub(super) fn new() -> Self {
        Self {
            lobby: Lobby::default(),
            #[cfg(feature = "store")]
            data_dir: DataDir::in_memory(),
            brake: Brake::default(),
            entrance: None,
            threads: 1,
            limits: Limits::default(),
            addresses: Vec::new(),
            observers: Observers::new(),
            min: Range::default().min(),
            max: Range::default().max(),
            faults: Vec::new(),
            fault_connections: usize::MAX,
        }
    }

    /// The game that a connection starts in.
    pub fn game(mut self, game: Game) -> Self {
        self.lobby.settings.game = game;
        self
    }

    /// The lowest and highest number, as `--min` and `--max`.
    pub fn range(mut self, min: i64, max: i64) -> Self {
        self.min = min;
        self.max = max;
        self
    }

    /// How the computer guesses.
    pub fn strategy(mut self, strategy: Strategy) -> Self {
        self.lobby.settings.strategy = strategy;
        self
    }

    /// How often a player may lie in a round, up to 3.
    pub fn lies(mut self, lies: u8) -> Self {
        self.lobby.settings.lies = lies;
        self
    }

    /// Who holds the number in seek.
    pub fn opponent(mut self, opponent: Opponent) -> Self {
        self.lobby.settings.opponent = opponent;
        self
    }

    /// Makes the same input give the same output, on every connection.
    pub fn seed(mut self, seed: u64) -> Self {
        self.lobby.seed = Some(seed);
        self
    }

    /// Fixes the number in fair seek, the casino and the race, wherever it is in their range.
    ///
    /// It never reaches the exam, and cannot go with a data folder.
    pub fn secret(mut self, number: i64) -> Self {
        self.lobby.secret = Some(number);
        self
    }

    /// Adds a fault: `KIND` for every reply, or `KIND@N` for reply N, where the greeting is 0.
    ///
    /// The kinds are `split`, `chatter`, `delay=TIME`, `pause=TIME`, `stall`, `cut` and `reset`.
    pub fn fault(mut self, spec: impl Into<String>) -> Self {
        self.faults.push(spec.into());
        self
    }

    /// Limits the faults to the first connections, for testing retries.
    pub fn fault_connections(mut self, connections: usize) -> Self {
        self.fault_connections = connections;
        self
    }

    /// How prompts end.
    pub fn prompts(mut self, prompts: Prompts) -> Self {
        self.lobby.settings.prompts = prompts;
        self
    }

    /// Adds an address to listen on. Without one, the server takes a free port on 127.0.0.1.
    pub fn listen(mut self, address: SocketAddr) -> Self {
        self.addresses.push(address);
        self
    }

    /// How long a recorded attempt at the exam may take.
    pub fn exam_time(mut self, time: Duration) -> Self {
        self.lobby.timeouts.exam = time;
        self
    }

    /// How long a player waits for company, for a whole race, or for one move of a duel.
    pub fn table_timeout(mut self, timeout: Duration) -> Self {
        self.lobby.timeouts.table = timeout.min(MAX_TIMEOUT);
        self
    }

    /// How long after a second player sits down a race starts.
    pub fn race_countdown(mut self, countdown: Duration) -> Self {
        self.lobby.timeouts.countdown = countdown.min(MAX_TIMEOUT);
        self
    }

    /// How long a client may go without sending a whole line.
    pub fn idle_timeout(mut self, timeout: Duration) -> Self {
        self.limits.idle_timeout = timeout;
        self
    }

    /// How long a client may leave a reply unread once its buffers are full.
    pub fn write_timeout(mut self, timeout: Duration) -> Self {
        self.limits.write_timeout = timeout;
        self
    }

    /// The most connections at once. There is no limit by default.
    pub fn max_connections(mut self, connections: usize) -> Self {
        self.limits.max_connections = connections;
        self
    }

    /// The most connections from one address. Loopback is exempt.
    pub fn max_per_address(mut self, connections: usize) -> Self {
        self.limits.max_per_address = connections;
        self
    }

    /// How many threads serve connections. This one has no flag, and the default is 1.
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = threads;
        self
    }

    /// Calls `observer` with each event, before the reply that goes with it is sent.
    ///
    /// It runs on the server's thread, so it should be quick. If it panics, that session ends,
    /// and the panic is raised again when the server is stopped or dropped.
    pub fn on_event(mut self, observer: impl Fn(&Event) + Send + Sync + 'static) -> Self {
        self.observers.callbacks.push(Box::new(observer));
        self
    }

    /// Keeps players and results in this folder. Without one, nothing touches the disk.
    #[cfg(feature = "store")]
    pub fn data_dir(mut self, folder: impl Into<std::path::PathBuf>) -> Self {
        self.data_dir = DataDir::new(folder.into());
        self
    }

    /// Keeps no events for `Server::events`. The `guessd` command has no use for them.
    #[cfg(feature = "cli")]
    pub(crate) fn without_record(mut self) -> Self {
        self.observers.record = None;
        self
    }
}

/// The steps from a builder to a running server.
impl Builder {
    /// Refuses choices that cannot work, and settles the game's range.
    pub(crate) fn check(&mut self) -> Result<(), StartError> {
        let Self { min, max, .. } = *self;
        let settings = &mut self.lobby.settings;
        settings.range = Range::new(min, max).ok_or(StartError::MinAboveMax { min, max })?;
        if settings.lies > MAX_LIES {
            return Err(StartError::TooManyLies(settings.lies));
        }
        if let Some(secret) = self.lobby.secret {
            self.check_secret(secret)?;
        }
        match self
            .faults
            .iter()
            .find(|spec| FaultSpec::parse(spec).is_none())
        {
            Some(unknown) => Err(StartError::UnknownFault(unknown.clone())),
            None => Ok(()),
        }
    }

    fn check_secret(&self, secret: i64) -> Result<(), StartError> {
        #[cfg(feature = "store")]
        if self.data_dir.is_on_disk() {
            return Err(StartError::SecretWithDataDir);
        }
        let range = match self.lobby.settings.game {
            Game::Casino => casino::NUMBERS,
            _ => self.lobby.settings.range,
        };
        if !range.contains(secret) {
            return Err(StartError::SecretOutOfRange(secret, range));
        }
        Ok(())
    }

    pub(super) fn addresses(&self) -> &[SocketAddr] {
        if self.addresses.is_empty() {
            &[DEFAULT_ADDRESS]
        } else {
            &self.addresses
        }
    }

    /// Opens the database on a thread of its own, and connects the lobby to it.
    #[cfg(feature = "store")]
    pub(crate) fn start_store(&mut self) -> Result<Option<JoinHandle<()>>, StoreError> {
        let queue = self.lobby.database.open_queue();
        self.data_dir.serve(queue).map(Some)
    }

    /// Without the feature there is no database, and the lobby refuses every request for one.
    #[cfg(not(feature = "store"))]
    pub(crate) fn start_store(&mut self) -> Result<Option<JoinHandle<()>>, StoreError> {
        Ok(None)
    }

    pub(crate) fn into_shared(mut self) -> Shared {
        self.lobby.detail.lines |= self.observers.record.is_some() || trace::wants_lines();
        let specs = self
            .faults
            .iter()
            .filter_map(|spec| FaultSpec::parse(spec))
            .collect();
        Shared {
            faults: Faults::new(specs, self.fault_connections, self.lobby.seed),
            lobby: Arc::new(self.lobby),
            limits: self.limits,
            observers: Arc::new(self.observers),
            throttle: Throttle::new(self.threads, self.brake),
        }
    }
}
