//! The choices that a server is started with.

use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use super::observers::Observers;
use super::transport::MAX_TIMEOUT;
use super::{Brake, Limits, Server};
use crate::game::{Game, MAX_LIES, Opponent, Range, Strategy, casino};
use crate::protocol::Prompts;
use crate::protocol::fault::{FaultSpec, KINDS};
use crate::session::{Event, Lobby};
use crate::store::{DataDir, StoreError};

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
    #[error("{0:?} is not a fault; give {KINDS}, with @N after it for reply N alone")]
    UnknownFault(String),
    /// The fixed number is outside the game's range.
    #[error("the secret {0} is outside the game's range, {1}; change one of them")]
    SecretOutOfRange(i64, Range),
    /// A fixed number would decide stored chips.
    #[error("a fixed secret must not reach stored results; use --ephemeral, and no data folder")]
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

/// Sets up a [`Server`]. Each method matches the `guessd serve` flag of the same name.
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
    pub(super) limits: Limits,
    pub(super) addresses: Vec<SocketAddr>,
    pub(crate) data_dir: DataDir,
    pub(crate) observers: Observers,
    pub(super) threads: usize,
    pub(super) fault_connections: u64,
    pub(crate) brake: Brake,
    faults: Vec<String>,
    bounds: (i64, i64),
}

impl Builder {
    pub(super) fn new() -> Self {
        let range = Range::default();
        Self {
            lobby: Lobby::default(),
            limits: Limits::default(),
            addresses: Vec::new(),
            data_dir: DataDir::in_memory(),
            observers: Observers::new(),
            threads: 1,
            fault_connections: u64::MAX,
            brake: Brake::default(),
            faults: Vec::new(),
            bounds: (range.min(), range.max()),
        }
    }

    /// The game that a connection starts in.
    pub fn game(mut self, game: Game) -> Self {
        self.lobby.settings.game = game;
        self
    }

    /// The lowest and highest number, as `--min` and `--max`.
    pub fn range(mut self, min: i64, max: i64) -> Self {
        self.bounds = (min, max);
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
        self.fault_connections = connections as u64;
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

    /// Starts the server, which accepts connections by the time that this returns.
    pub fn start(mut self) -> Result<Server, StartError> {
        self.check()?;
        if self.addresses.is_empty() {
            self.addresses.push((Ipv4Addr::LOCALHOST, 0).into());
        }
        let parse =
            |spec: &String| FaultSpec::parse(spec).ok_or(StartError::UnknownFault(spec.clone()));
        let faults = self.faults.iter().map(parse).collect::<Result<_, _>>()?;
        Server::launch(self, faults)
    }

    /// Refuses settings that cannot work.
    pub(crate) fn check(&mut self) -> Result<(), StartError> {
        let ((min, max), settings) = (self.bounds, &mut self.lobby.settings);
        settings.range = Range::new(min, max).ok_or(StartError::MinAboveMax { min, max })?;
        let range = if settings.game == Game::Casino {
            casino::NUMBERS
        } else {
            settings.range
        };
        match self.lobby.secret {
            _ if settings.lies > MAX_LIES => Err(StartError::TooManyLies(settings.lies)),
            Some(_) if self.data_dir.is_on_disk() => Err(StartError::SecretWithDataDir),
            Some(secret) if !range.contains(secret) => {
                Err(StartError::SecretOutOfRange(secret, range))
            }
            _ => Ok(()),
        }
    }
}
