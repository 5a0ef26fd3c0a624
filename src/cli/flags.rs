//! Flags and value parsers that several subcommands share.
//!
//! A subcommand takes in a group of flags with `#[command(flatten)]`. So a flag has the same name,
//! variable and help wherever it appears.

use std::net::{SocketAddr, ToSocketAddrs};
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, value_parser};

use crate::game::{Game, MAX_LIES, Opponent, Range, Strategy};
use crate::protocol::Prompts;
use crate::server::{Builder, Server};
use crate::store::DataDir;

const DEFAULT_DATA_DIR: &str = "guessd-data";

#[derive(Debug, Args)]
#[command(next_help_heading = "Game")]
pub(super) struct GameFlags {
    /// The game that a player starts in.
    #[arg(long, env = "GUESSD_GAME", default_value_t, ignore_case = true)]
    #[arg(value_parser = one_of(Game::ALL))]
    game: Game,
    /// The lowest number.
    #[arg(long, env = "GUESSD_MIN", default_value_t = Range::default().min())]
    #[arg(allow_negative_numbers = true)]
    min: i64,
    /// The highest number.
    #[arg(long, env = "GUESSD_MAX", default_value_t = Range::default().max())]
    #[arg(allow_negative_numbers = true)]
    max: i64,
    /// How the computer guesses.
    #[arg(long, env = "GUESSD_STRATEGY", default_value_t, ignore_case = true)]
    #[arg(value_parser = one_of(Strategy::ALL))]
    strategy: Strategy,
    /// How many times a player may lie in a round, from 0 to 3.
    #[arg(long, env = "GUESSD_LIES", default_value_t)]
    #[arg(value_parser = value_parser!(u8).range(..=i64::from(MAX_LIES)))]
    lies: u8,
    /// In seek, fair picks its number at the start, and adaptive picks it as late as it can.
    #[arg(long, env = "GUESSD_OPPONENT", default_value_t, ignore_case = true)]
    #[arg(value_parser = one_of(Opponent::ALL))]
    opponent: Opponent,
    /// Make the random numbers repeatable, so that the same input gives the same output.
    #[arg(long, env = "GUESSD_SEED", value_name = "N")]
    seed: Option<u64>,
    /// Make this the computer's number in seek, the casino and the race. With `serve`, add
    /// --ephemeral too.
    #[arg(long, env = "GUESSD_SECRET", value_name = "N")]
    #[arg(allow_negative_numbers = true)]
    secret: Option<i64>,
    /// Whether the player answers below a prompt (line) or beside it (inline) [default: line, but
    /// inline for `play` on a terminal].
    #[arg(long, env = "GUESSD_PROMPTS", ignore_case = true, value_parser = one_of(Prompts::ALL))]
    prompts: Option<Prompts>,
}

impl GameFlags {
    pub(super) fn builder(&self, default_prompts: Prompts) -> Builder {
        let mut builder = Server::builder()
            .game(self.game)
            .range(self.min, self.max)
            .strategy(self.strategy)
            .lies(self.lies)
            .opponent(self.opponent)
            .prompts(self.prompts.unwrap_or(default_prompts));
        if let Some(secret) = self.secret {
            builder = builder.secret(secret);
        }
        if let Some(seed) = self.seed {
            builder = builder.seed(seed);
        }
        builder
    }
}

#[derive(Debug, Args)]
pub(super) struct DataFlag {
    /// The folder that holds players and results [default: guessd-data].
    #[arg(long, env = "GUESSD_DATA_DIR", value_name = "DIR")]
    pub(super) data_dir: Option<PathBuf>,
}

impl DataFlag {
    pub(super) fn folder(&self) -> PathBuf {
        self.data_dir
            .clone()
            .unwrap_or_else(|| DEFAULT_DATA_DIR.into())
    }

    pub(super) fn data_dir(&self) -> DataDir {
        DataDir::new(self.folder())
    }
}

/// A parser that accepts the name of any value in `all`. clap lists those names in `--help`.
pub(super) fn one_of<T>(all: &[T]) -> impl TypedValueParser<Value = T> + use<T>
where
    T: Into<&'static str> + FromStr + Copy + Send + Sync + 'static,
    T::Err: std::error::Error + Send + Sync,
{
    let names = all.iter().copied().map(T::into);
    PossibleValuesParser::new(names).try_map(|name| name.parse())
}

/// Parses `HOST:PORT`. A name such as `localhost` gives its IPv4 address, if it has one.
pub(super) fn address(text: &str) -> Result<SocketAddr, String> {
    const ADVICE: &str = "give a host and a port, such as 127.0.0.1:4242 or [::1]:4242";
    let addresses = text.to_socket_addrs().map_err(|_| ADVICE)?;
    // `false` sorts first, so IPv4 comes before IPv6.
    let preferred = addresses.min_by_key(SocketAddr::is_ipv6);
    preferred.ok_or_else(|| ADVICE.into())
}

pub(super) fn timeout(text: &str) -> Result<humantime::Duration, &'static str> {
    /// A longer time means the same, and could overflow when it is added to the clock.
    const CENTURY: Duration = Duration::from_hours(100 * 365 * 24);
    match humantime::parse_duration(text) {
        Ok(duration) if !duration.is_zero() => Ok(duration.min(CENTURY).into()),
        _ => Err("give a time above zero with its unit, such as 500ms, 30s or 2h"),
    }
}
