//! `guessd bot`: many simulated players at once, and the report on them.

mod player;
mod table;

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::time::Instant;

use anyhow::{Result, ensure};
use clap::value_parser;
use hdrhistogram::Histogram;
use indicatif::ProgressBar;
use parking_lot::Mutex;
use serde::Serialize;
use tokio::task::JoinSet;

use super::flags;
use crate::game::Game;

const MAX_PLAYERS: i64 = 100_000;

/// Play against a server with simulated players, and check all that it says.
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  guessd bot 127.0.0.1:4242 --players 30 --cheaters 3")]
pub(super) struct Bot {
    /// The server's host and port.
    #[arg(value_name = "ADDR", value_parser = flags::address)]
    address: SocketAddr,
    /// The game. In a race or a duel they sit at the main table, where people can join them.
    #[arg(long, env = "GUESSD_GAME", default_value_t, ignore_case = true)]
    #[arg(value_parser = flags::one_of(&[Game::Classic, Game::Race, Game::Duel]))]
    game: Game,
    /// How many play at once.
    #[arg(long, env = "GUESSD_PLAYERS", default_value_t = 10, value_parser = value_parser!(u32).range(1..=MAX_PLAYERS))]
    players: u32,
    /// How many rounds each one plays.
    #[arg(long, env = "GUESSD_ROUNDS", default_value_t = 10, value_parser = value_parser!(u32).range(1..))]
    rounds: u32,
    /// How many of the players cheat, in every round.
    #[arg(long, env = "GUESSD_CHEATERS", default_value_t = 0)]
    cheaters: u32,
    /// Print the report as one JSON object.
    #[arg(long, env = "GUESSD_JSON", value_parser = clap::builder::BoolishValueParser::new())]
    json: bool,
}

#[derive(Debug, Default, Serialize)]
struct Counts {
    rounds: u64,
    turns: u64,
    cheats_made: u64,
    cheats_caught: u64,
    /// How races and duels ended, and how often.
    results: BTreeMap<String, u64>,
}

/// What all the players add to as they go.
#[derive(Debug)]
struct Totals {
    counts: Mutex<Counts>,
    round_trips: Mutex<Histogram<u64>>,
    progress: ProgressBar,
    /// Shared, so that the last rounds at a table do not all fall to one player.
    seats_left: AtomicU64,
}

#[derive(Debug, Serialize)]
struct Report {
    players: u32,
    #[serde(flatten)]
    counts: Counts,
    seconds: f64,
    turns_per_second: f64,
    latency_us: Latency,
    /// What went wrong, and for how many players.
    faults: BTreeMap<String, u32>,
}

#[derive(Debug, Serialize)]
struct Latency {
    p50: u64,
    p90: u64,
    p99: u64,
    max: u64,
}

impl Bot {
    pub(super) fn run(self) -> Result<()> {
        ensure!(
            self.cheaters <= self.players,
            "--cheaters is above --players; raise --players"
        );
        rlimit::increase_nofile_limit(u64::MAX)?;
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()?;
        let report = runtime.block_on(self.play())?;
        let text = if self.json {
            serde_json::to_string(&report)?
        } else {
            report.text()
        };
        writeln!(io::stdout(), "{text}")?;
        let failed: u32 = report.faults.values().sum();
        ensure!(
            failed == 0,
            "{failed} of {} players could not finish",
            self.players
        );
        Ok(())
    }

    async fn play(&self) -> Result<Report> {
        let rounds = u64::from(self.players) * u64::from(self.rounds);
        let totals = Arc::new(Totals {
            counts: Mutex::default(),
            round_trips: Mutex::new(Histogram::new(3)?),
            progress: ProgressBar::new(rounds),
            seats_left: (rounds - u64::from(self.players)).into(),
        });
        let start = Instant::now();
        let play = |number| {
            player::play(
                self.address,
                self.game,
                self.rounds,
                number < self.cheaters,
                totals.clone(),
            )
        };
        let endings = (0..self.players)
            .map(play)
            .collect::<JoinSet<_>>()
            .join_all()
            .await;
        let seconds = start.elapsed().as_secs_f64();
        totals.progress.finish_and_clear();

        let mut faults = BTreeMap::new();
        for fault in endings.into_iter().filter_map(Result::err) {
            *faults.entry(format!("{fault:#}")).or_default() += 1;
        }
        let (counts, trips) = (
            std::mem::take(&mut *totals.counts.lock()),
            totals.round_trips.lock(),
        );
        let [p50, p90, p99, max] =
            [0.5, 0.9, 0.99, 1.0].map(|share| trips.value_at_quantile(share));
        Ok(Report {
            players: self.players,
            turns_per_second: counts.turns as f64 / seconds,
            counts,
            seconds,
            latency_us: Latency { p50, p90, p99, max },
            faults,
        })
    }
}

impl Report {
    fn text(&self) -> String {
        let Counts {
            rounds,
            turns,
            cheats_made,
            cheats_caught,
            ref results,
        } = self.counts;
        let Latency { p50, p90, p99, max } = self.latency_us;
        let figures = [
            format!("players     {}", self.players),
            format!("rounds      {rounds}"),
            format!("turns       {turns}"),
            format!("cheats      {cheats_made} made, {cheats_caught} caught"),
            format!(
                "throughput  {:.0} turns a second, over {:.2} s",
                self.turns_per_second, self.seconds
            ),
            format!("latency     p50 {p50} us, p90 {p90} us, p99 {p99} us, max {max} us"),
        ];
        let faults = self
            .faults
            .iter()
            .map(|(fault, count)| format!("fault       {count} x {fault}"));
        let results = results
            .iter()
            .map(|(result, count)| format!("result      {count} x {result}"));
        figures
            .into_iter()
            .chain(results)
            .chain(faults)
            .collect::<Vec<_>>()
            .join("\n")
    }
}
