//! `guessd serve`: the server, with all that belongs to a whole process.
//!
//! The library installs no signal handler and no log, and changes no limit, because a test that
//! embeds it would not want that. So those things are done here.

use std::cmp::Ordering;
use std::io::{self, Write};
use std::net::SocketAddr;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use bytesize::ByteSize;
use strum::VariantArray;
use tokio::time::{Instant, timeout_at};

use super::flags::{self, DataFlag, GameFlags, one_of};
use super::signals;
use crate::board::Board;
use crate::browser::BrowserPort;
use crate::http;
use crate::log::{self, LogFile, LogFormat, Sink};
use crate::protocol::Prompts;
use crate::protocol::fault::FaultSpec;
use crate::server::{Brake, Builder, Limits, Server, StartError};
use crate::session::lobby::Timeouts;

/// Descriptors that players may not have: the database's, the board's, and those of clients
/// who are being told that the server is full.
const RESERVED_DESCRIPTORS: u64 = 96;
/// The most requests for the players' page at once. They get at most a quarter of the descriptors.
const MAX_PAGE_REQUESTS: u64 = 4096;
/// The process exits within two seconds of a signal. The server has this much of that time to stop
/// and close its database, and the log has the rest to be written out.
const STOP_TIMEOUT: Duration = Duration::from_millis(1600);
const LOG_TIMEOUT: Duration = Duration::from_millis(300);

/// Start the game server.
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  guessd serve --listen 0.0.0.0:4242 --listen-http 0.0.0.0:8081 --web 127.0.0.1:8080"
)]
pub(super) struct Serve {
    /// Listen for players on this address. Use 0.0.0.0:4242 to let other computers in, or port 0
    /// for any free port. You can give this more than once.
    #[arg(
        long,
        env = "GUESSD_LISTEN",
        value_name = "ADDR",
        default_value = "127.0.0.1:4242"
    )]
    #[arg(value_delimiter = ',', value_parser = flags::address)]
    listen: Vec<SocketAddr>,
    /// Let people play in a browser at this address, such as 0.0.0.0:8081.
    #[arg(long, env = "GUESSD_LISTEN_HTTP", value_name = "ADDR", value_parser = flags::address)]
    listen_http: Option<SocketAddr>,
    #[command(flatten)]
    data: DataFlag,
    /// Keep players and results in memory only, so that they are gone when the server stops.
    #[arg(long, env = "GUESSD_EPHEMERAL", value_parser = clap::builder::BoolishValueParser::new())]
    ephemeral: bool,
    /// Show the teacher's board at this address, such as 127.0.0.1:8080.
    #[arg(long, env = "GUESSD_WEB", value_name = "ADDR", value_parser = flags::address)]
    web: Option<SocketAddr>,
    /// The host name that players should connect to [default: this computer's IP address].
    #[arg(long, env = "GUESSD_ADVERTISE", value_name = "HOST")]
    advertise: Option<String>,
    /// The format of the log. Set RUST_LOG=warn to log less.
    #[arg(long, env = "GUESSD_LOG_FORMAT", default_value_t, ignore_case = true)]
    #[arg(value_parser = one_of(LogFormat::VARIANTS))]
    log_format: LogFormat,
    /// Append the log to this file, and not to standard error. Older lines move to FILE.1 to
    /// FILE.4.
    #[arg(long, env = "GUESSD_LOG_FILE", value_name = "FILE")]
    log_file: Option<PathBuf>,
    /// The largest total size of the log's files.
    #[arg(
        long,
        env = "GUESSD_LOG_SIZE",
        value_name = "SIZE",
        default_value = "200MB"
    )]
    #[arg(value_parser = log_size)]
    log_size: ByteSize,
    /// Close a connection that sends no whole line for this long.
    #[arg(long, env = "GUESSD_IDLE_TIMEOUT", value_name = "TIME", value_parser = flags::timeout)]
    #[arg(default_value_t = Limits::default().idle_timeout.into())]
    idle_timeout: humantime::Duration,
    /// Close a connection whose client has stopped reading for this long.
    #[arg(long, env = "GUESSD_WRITE_TIMEOUT", value_name = "TIME", value_parser = flags::timeout)]
    #[arg(default_value_t = Limits::default().write_timeout.into())]
    write_timeout: humantime::Duration,
    /// The time limit for one graded attempt at the exam.
    #[arg(long, env = "GUESSD_EXAM_TIME", value_name = "TIME", value_parser = flags::timeout)]
    #[arg(default_value_t = Timeouts::default().exam.into())]
    exam_time: humantime::Duration,
    /// The time limit for a second player to come, for a whole race, and for one move of a duel.
    #[arg(long, env = "GUESSD_TABLE_TIMEOUT", value_name = "TIME", value_parser = flags::timeout)]
    #[arg(default_value_t = Timeouts::default().table.into())]
    table_timeout: humantime::Duration,
    /// Start a race this long after a second player sits down.
    #[arg(long, env = "GUESSD_RACE_COUNTDOWN", value_name = "TIME")]
    #[arg(default_value_t = Timeouts::default().countdown.into())]
    race_countdown: humantime::Duration,
    /// Allow at most this many connections at once [default: as many as the system allows].
    #[arg(long, env = "GUESSD_MAX_CONNECTIONS", value_name = "N")]
    max_connections: Option<NonZeroUsize>,
    /// Allow at most this many connections from one IP address, other than this computer's loopback
    /// address.
    #[arg(long, env = "GUESSD_MAX_PER_ADDRESS", value_name = "N")]
    #[arg(default_value_t = Limits::default().max_per_address)]
    max_per_address: usize,
    /// Send replies badly on purpose, to test a client: split, chatter, delay=TIME, pause=TIME,
    /// stall, cut or reset. Add @N, as in reset@2, to affect only reply N. The greeting is reply 0.
    /// You can give this more than once.
    #[arg(long, env = "GUESSD_FAULT", value_name = "SPEC", value_delimiter = ',')]
    #[arg(value_parser = fault)]
    fault: Vec<String>,
    /// Apply --fault only to the first K connections.
    #[arg(
        long,
        env = "GUESSD_FAULT_CONNECTIONS",
        value_name = "K",
        requires = "fault"
    )]
    fault_connections: Option<usize>,
    #[command(flatten)]
    game: GameFlags,
}

impl Serve {
    /// Chooses between `--ephemeral` and `--data-dir`. As everywhere, a flag wins over a variable.
    pub(super) fn choose_storage(&mut self, given: &clap::ArgMatches) -> Result<()> {
        let has_both = self.ephemeral && self.data.data_dir.is_some();
        // clap ranks the sources of a value: a default, then a variable, then a flag.
        let ephemeral_source = given.value_source("ephemeral");
        match ephemeral_source.cmp(&given.value_source("data_dir")) {
            Ordering::Equal if has_both => {
                bail!("--ephemeral keeps nothing on disk; give either that or --data-dir")
            }
            Ordering::Less => self.ephemeral = false,
            _ => {}
        }
        Ok(())
    }

    pub(super) fn run(self) -> Result<()> {
        let brake = Brake::default();
        let log = self.start_log(brake.clone())?;
        // This runtime is for the signals and the board. The games have one of their own.
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()?;
        let served = runtime.block_on(self.serve(brake, log.clone()));
        runtime.shutdown_background();
        log.flush(LOG_TIMEOUT);
        served
    }

    async fn serve(self, brake: Brake, log: Arc<Sink>) -> Result<()> {
        // This must come before the ready line, since a signal may follow that at once.
        let stop_signal = signals::stop()?;
        // Each connection is an open file, so the limit on those is raised as far as it goes.
        let descriptors = rlimit::increase_nofile_limit(u64::MAX)?;
        let for_page = match self.listen_http {
            Some(_) => (descriptors / 4).min(MAX_PAGE_REQUESTS),
            None => 0,
        };
        let mut builder = self.builder(descriptors - for_page);
        builder.brake = brake;
        // Compose passes a variable that is not set as an empty one.
        let advertised = self.advertise.filter(|host| !host.is_empty());
        let mut browser_address = None;
        if let Some(address) = self.listen_http {
            let port = BrowserPort::open(address, advertised.clone(), for_page as usize)?;
            browser_address = Some(port.address);
            builder.entrance = Some(Box::new(port));
        }
        let (server, board) = match self.web {
            Some(address) => {
                let (server, board) = Board::start(
                    builder,
                    address,
                    browser_address,
                    advertised.as_deref(),
                    log,
                )?;
                (server, Some(board))
            }
            None => (builder.start()?, None),
        };

        // `println!` would panic if standard output were closed, and nobody has to read these.
        for address in server.addrs() {
            let _ = writeln!(io::stdout(), "listening on {address}");
        }
        if let Some(board) = board {
            let _ = writeln!(io::stdout(), "board on {}", board.url);
        }
        if let Some(address) = browser_address {
            // A program reads this line too, so the real address is given if it can be used.
            let host = advertised.filter(|_| address.ip().is_unspecified());
            let url = http::address::url(address, host.as_deref());
            let _ = writeln!(io::stdout(), "browser play on {url}");
        }

        tokio::select! {
            () = stop_signal => {}
            () = server.stopping() => {}
        }
        stop(server).await
    }

    fn start_log(&self, brake: Brake) -> Result<Arc<Sink>> {
        let setting = std::env::var("RUST_LOG").unwrap_or_default();
        let filter = log::filter(&setting)
            .context("RUST_LOG gives guessd no level such as `warn` or `info`")?;
        let mut file = None;
        if let Some(path) = &self.log_file {
            let advice = format!(
                "cannot log to {}; choose another --log-file",
                path.display()
            );
            file = Some(LogFile::open(path, self.log_size.as_u64()).context(advice)?);
        }
        log::install(self.log_format, filter, file, brake)
    }

    /// `descriptors` is how many open files there may be, apart from those of requests for the
    /// page.
    fn builder(&self, descriptors: u64) -> Builder {
        let threads = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let mut builder = self
            .game
            .builder(Prompts::Line)
            .exam_time(self.exam_time.into())
            .table_timeout(self.table_timeout.into())
            .race_countdown(self.race_countdown.into())
            .idle_timeout(self.idle_timeout.into())
            .write_timeout(self.write_timeout.into())
            .max_connections(self.connection_limit(descriptors))
            .max_per_address(self.max_per_address)
            .threads(threads)
            .without_record();
        for &address in &self.listen {
            builder = builder.listen(address);
        }
        for spec in &self.fault {
            builder = builder.fault(spec);
        }
        if let Some(connections) = self.fault_connections {
            builder = builder.fault_connections(connections);
        }
        if !self.ephemeral {
            builder = builder.data_dir(self.data.folder());
        }
        builder
    }

    /// How many players `descriptors` allow, or fewer if `--max-connections` says so.
    fn connection_limit(&self, descriptors: u64) -> usize {
        // Even under a very low limit, a quarter of the descriptors are left for players.
        let reserved = RESERVED_DESCRIPTORS.min(descriptors * 3 / 4);
        let spare = descriptors - reserved;
        let possible = usize::try_from(spare).unwrap_or(usize::MAX);
        let wanted = self.max_connections.map_or(possible, NonZeroUsize::get);
        if wanted > possible {
            let max_connections = possible;
            tracing::warn!(target: "guessd", event = "limit-lowered", max_connections, descriptors);
        }
        wanted.min(possible)
    }
}

/// Fails if some result could not be stored, which makes the exit status 1.
async fn stop(mut server: Server) -> Result<()> {
    let deadline = Instant::now() + STOP_TIMEOUT;
    let ended = server.end_connections();
    // All that was committed is safe by now, so a disk that hangs need not be waited for.
    let close_database = tokio::task::spawn_blocking(|| server.stop());
    let _ = timeout_at(deadline, close_database).await;
    Ok(ended?)
}

fn fault(spec: &str) -> Result<String, StartError> {
    match FaultSpec::parse(spec) {
        Some(_) => Ok(spec.into()),
        None => Err(StartError::UnknownFault(spec.into())),
    }
}

fn log_size(text: &str) -> Result<ByteSize, &'static str> {
    match text.parse() {
        Ok(size) if size >= ByteSize::kb(10) => Ok(size),
        _ => Err("give a size of at least 10KB, such as 200MB or 1GB"),
    }
}
