//! The bot's report, made once all players have finished.
//!
//! One struct gives both the text for people and the JSON for scripts, so the two cannot disagree.
//! The names of its fields are the keys of the JSON.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::Result;
use hdrhistogram::Histogram;
use serde::Serialize;

use super::totals::{Counts, Totals};

#[derive(Debug, Serialize)]
pub(super) struct Report {
    players: u32,
    #[serde(flatten)]
    counts: Counts,
    seconds: f64,
    turns_per_second: f64,
    latency_us: Latency,
    /// Each thing that went wrong, with the number of players whom it stopped.
    #[serde(rename = "faults")]
    problems: BTreeMap<String, u32>,
}

/// Percentiles of the time of a round trip. For example, 90% of them took at most `p90`.
#[derive(Debug, Serialize)]
struct Latency {
    p50: u64,
    p90: u64,
    p99: u64,
    max: u64,
}

impl Latency {
    fn of(round_trips: &Histogram<u64>) -> Self {
        Self {
            p50: round_trips.value_at_quantile(0.5),
            p90: round_trips.value_at_quantile(0.9),
            p99: round_trips.value_at_quantile(0.99),
            max: round_trips.value_at_quantile(1.0),
        }
    }
}

impl Report {
    /// `endings` says how each player's visit ended.
    pub(super) fn new(
        players: u32,
        totals: &Totals,
        elapsed: Duration,
        endings: Vec<Result<()>>,
    ) -> Self {
        let mut problems = BTreeMap::new();
        for ending in endings {
            if let Err(problem) = ending {
                *problems.entry(format!("{problem:#}")).or_default() += 1;
            }
        }
        let counts = totals.counts.lock().clone();
        let seconds = elapsed.as_secs_f64();
        Self {
            players,
            turns_per_second: counts.turns as f64 / seconds,
            counts,
            seconds,
            latency_us: Latency::of(&totals.round_trips.lock()),
            problems,
        }
    }

    pub(super) fn failed_players(&self) -> u32 {
        self.problems.values().sum()
    }

    pub(super) fn text(&self) -> String {
        let Counts {
            rounds,
            turns,
            cheats_made,
            cheats_caught,
            results,
        } = &self.counts;
        let Latency { p50, p90, p99, max } = self.latency_us;
        let mut lines = vec![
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
        for (result, count) in results {
            lines.push(format!("result      {count} x {result}"));
        }
        for (problem, count) in &self.problems {
            lines.push(format!("fault       {count} x {problem}"));
        }
        lines.join("\n")
    }
}
