//! `guessd serve`: the server, with all that belongs to a process: signals, limits and the log.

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

use super::flags::{self, DataFlag, GameFlags, one_of};
use super::signals;
use crate::board::Board;
use crate::log::{self, LogFile, LogFormat, Sink};
use crate::protocol::Prompts;
use crate::protocol::fault::FaultSpec;
use crate::server::{Brake, Builder, Limits, StartError};
use crate::session::lobby::Timeouts;

/// Descriptors that players may not have: the database's, the board's, and those of clients
/// who are being told that the server is full.
const RESERVED_DESCRIPTORS: u64 = 96;
// Together these two keep the exit within two seconds of the signal.
const STOP_TIMEOUT: Duration = Duration::from_millis(1300);
const LOG_TIMEOUT: Duration = Duration::from_millis(400);

/// Host the games.
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  guessd serve --listen 0.0.0.0:4242 --web 127.0.0.1:8080")]
pub(super) struct Serve {
    /// An address to listen on; repeatable. Port 0 takes a free port.
    #[arg(
        long,
        env = "GUESSD_LISTEN",
        value_name = "ADDR",
        default_value = "127.0.0.1:4242"
    )]
    #[arg(value_delimiter = ',', value_parser = flags::address)]
    listen: Vec<SocketAddr>,
    #[command(flatten)]
    data: DataFlag,
    /// Keep nothing on disk.
    #[arg(long, env = "GUESSD_EPHEMERAL", value_parser = clap::builder::BoolishValueParser::new())]
    ephemeral: bool,
    /// Serve the teacher's board on this address.
    #[arg(long, env = "GUESSD_WEB", value_name = "ADDR", value_parser = flags::address)]
    web: Option<SocketAddr>,
    /// The host that the board tells students to connect to [default: this computer's address].
    #[arg(long, env = "GUESSD_ADVERTISE", value_name = "HOST")]
    advertise: Option<String>,
    /// How the log is written. RUST_LOG filters it.
    #[arg(long, env = "GUESSD_LOG_FORMAT", default_value_t, ignore_case = true, value_parser = one_of(LogFormat::VARIANTS))]
    log_format: LogFormat,
    /// Append the log to this file, and not to standard error. Older lines move to FILE.1 to FILE.4.
    #[arg(long, env = "GUESSD_LOG_FILE", value_name = "FILE")]
    log_file: Option<PathBuf>,
    /// The most that those files hold in all.
    #[arg(long, env = "GUESSD_LOG_SIZE", value_name = "SIZE", default_value = "200MB", value_parser = log_size)]
    log_size: ByteSize,
    /// Close a connection that sends no whole line for this long.
    #[arg(long, env = "GUESSD_IDLE_TIMEOUT", value_name = "TIME", value_parser = timeout)]
    #[arg(default_value_t = Limits::default().idle_timeout.into())]
    idle_timeout: humantime::Duration,
    /// Close a connection that takes no output for this long.
    #[arg(long, env = "GUESSD_WRITE_TIMEOUT", value_name = "TIME", value_parser = timeout)]
    #[arg(default_value_t = Limits::default().write_timeout.into())]
    write_timeout: humantime::Duration,
    /// End a recorded attempt at the exam after this long.
    #[arg(long, env = "GUESSD_EXAM_TIME", value_name = "TIME", value_parser = timeout)]
    #[arg(default_value_t = Timeouts::default().exam.into())]
    exam_time: humantime::Duration,
    /// The longest wait for company, for a whole race, and for one move of a duel.
    #[arg(long, env = "GUESSD_TABLE_TIMEOUT", value_name = "TIME", value_parser = timeout)]
    #[arg(default_value_t = Timeouts::default().table.into())]
    table_timeout: humantime::Duration,
    /// Start a race this long after a second player sits down.
    #[arg(long, env = "GUESSD_RACE_COUNTDOWN", value_name = "TIME")]
    #[arg(default_value_t = Timeouts::default().countdown.into())]
    race_countdown: humantime::Duration,
    /// The most connections at once [default: what the open-file limit allows].
    #[arg(long, env = "GUESSD_MAX_CONNECTIONS", value_name = "N")]
    max_connections: Option<NonZeroUsize>,
    /// The most connections from one address. Loopback is exempt.
    #[arg(long, env = "GUESSD_MAX_PER_ADDRESS", value_name = "N")]
    #[arg(default_value_t = Limits::default().max_per_address)]
    max_per_address: usize,
    /// Spoil every reply, or with @N only reply N, from 0; repeatable. The kinds are split,
    /// chatter, delay=TIME, pause=TIME, stall, cut and reset.
    #[arg(long, env = "GUESSD_FAULT", value_name = "SPEC", value_delimiter = ',', value_parser = fault)]
    fault: Vec<String>,
    /// Limit the faults to the first K connections.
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
    /// Between these two a flag wins over a variable, as everywhere.
    pub(super) fn choose_storage(&mut self, given: &clap::ArgMatches) -> Result<()> {
        let both = self.ephemeral && self.data.data_dir.is_some();
        match given
            .value_source("ephemeral")
            .cmp(&given.value_source("data_dir"))
        {
            Ordering::Equal if both => {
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
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()?;
        let served = runtime.block_on(async {
            // Before the ready line, since a signal may follow it at once.
            let stop_signal = signals::stop()?;
            let mut builder = self.builder()?;
            builder.brake = brake;
            let (server, board) = match self.web {
                Some(address) => {
                    let (server, board) =
                        Board::start(builder, address, self.advertise, log.clone())?;
                    (server, Some(board))
                }
                None => (builder.start()?, None),
            };
            // Nobody need be reading these.
            for address in server.addrs() {
                let _ = writeln!(io::stdout(), "listening on {address}");
            }
            if let Some(board) = board {
                let _ = writeln!(io::stdout(), "board on {}", board.url);
            }
            stop_signal.await;
            let stopped = tokio::task::spawn_blocking(|| server.stop());
            let _ = tokio::time::timeout(STOP_TIMEOUT, stopped).await;
            Ok(())
        });
        runtime.shutdown_background();
        log.flush(LOG_TIMEOUT);
        served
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

    fn builder(&self) -> Result<Builder> {
        let builder = (self.game.builder(Prompts::Line))
            .exam_time(self.exam_time.into())
            .table_timeout(self.table_timeout.into())
            .race_countdown(self.race_countdown.into())
            .idle_timeout(self.idle_timeout.into())
            .write_timeout(self.write_timeout.into())
            .max_connections(self.connection_limit()?)
            .max_per_address(self.max_per_address)
            .threads(std::thread::available_parallelism().map_or(1, NonZeroUsize::get));
        let builder = self.listen.iter().copied().fold(builder, Builder::listen);
        let builder = self.fault.iter().fold(builder, Builder::fault);
        let mut builder = self
            .fault_connections
            .into_iter()
            .fold(builder, Builder::fault_connections);
        builder.observers.recorded = None;
        Ok(if self.ephemeral {
            builder
        } else {
            builder.data_dir(self.data.folder())
        })
    }

    fn connection_limit(&self) -> Result<usize> {
        let descriptors = rlimit::increase_nofile_limit(u64::MAX)?;
        let spare = descriptors - RESERVED_DESCRIPTORS.min(descriptors * 3 / 4);
        let possible = usize::try_from(spare).unwrap_or(usize::MAX);
        let wanted = self.max_connections.map_or(possible, NonZeroUsize::get);
        if wanted > possible {
            tracing::warn!(target: "guessd", event = "limit-lowered", max_connections = possible, descriptors);
        }
        Ok(wanted.min(possible))
    }
}

fn timeout(text: &str) -> Result<humantime::Duration, &'static str> {
    let duration = text
        .parse()
        .ok()
        .filter(|duration: &humantime::Duration| !duration.is_zero());
    duration.ok_or("give a time above zero with its unit, such as 500ms, 30s or 2h")
}

fn fault(spec: &str) -> Result<String, StartError> {
    FaultSpec::parse(spec)
        .map(|_| spec.into())
        .ok_or(StartError::UnknownFault(spec.into()))
}

fn log_size(text: &str) -> Result<ByteSize, &'static str> {
    text.parse()
        .ok()
        .filter(|&size| size >= ByteSize::kb(10))
        .ok_or("give a size of at least 10KB, such as 200MB or 1GB")
}
