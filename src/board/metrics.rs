//! The Prometheus metrics, for `/metrics`, and the rate of turns that the pages show.
//!
//! The metrics are counted from the server's events, so the games know nothing of them. Counting
//! happens on the games' threads, and for a turn it costs only one atomic addition.

use std::time::{Duration, Instant};

use parking_lot::Mutex;
use prometheus::core::Collector;
use prometheus::{IntCounter, IntCounterVec, IntGauge, Opts, Registry, TextEncoder};

use crate::session::{Event, EventKind, Refusal};

/// The rate of turns is measured over at least this long.
const MIN_RATE_PERIOD: Duration = Duration::from_secs(1);
/// An average over more than this says little about the present, so the rate is then shown as 0.
const MAX_RATE_PERIOD: Duration = Duration::from_secs(5);

/// The latest measurement of the rate of turns.
#[derive(Debug)]
struct Rate {
    measured_at: Instant,
    turns_then: u64,
    per_second: u64,
}

/// Totals that are counted elsewhere, and are copied here whenever the metrics are read.
#[derive(Debug)]
struct Copied {
    dropped_lines: IntCounter,
    storage_failures: IntCounter,
}

#[derive(Debug)]
pub(super) struct Metrics {
    registry: Registry,
    connections: IntGauge,
    turns: IntCounter,
    rounds: IntCounter,
    cheats: IntCounter,
    refusals: IntCounterVec,
    /// The lock stops two readers from both adding the same difference.
    copied: Mutex<Copied>,
    rate: Mutex<Rate>,
}

impl Metrics {
    pub(super) fn new() -> prometheus::Result<Self> {
        let registry = Registry::new();
        let counter = |name, help| registered(&registry, IntCounter::new(name, help)?);

        let connections = IntGauge::new("guessd_connections", "Open game connections.")?;
        let copied = Copied {
            dropped_lines: counter(
                "guessd_log_dropped_lines_total",
                "Log lines lost to a blocked or closed sink.",
            )?,
            storage_failures: counter(
                "guessd_storage_failures_total",
                "Times that results could not be stored.",
            )?,
        };
        let rate = Rate {
            measured_at: Instant::now(),
            turns_then: 0,
            per_second: 0,
        };
        Ok(Self {
            connections: registered(&registry, connections)?,
            turns: counter("guessd_turns_total", "Guesses answered.")?,
            rounds: counter("guessd_rounds_total", "Rounds ended.")?,
            cheats: counter(
                "guessd_cheats_total",
                "Contradictions and false answers caught.",
            )?,
            refusals: registered(&registry, refusal_counters()?)?,
            registry,
            copied: Mutex::new(copied),
            rate: Mutex::new(rate),
        })
    }

    pub(super) fn observe(&self, event: &Event) {
        match event.kind {
            EventKind::Connect { .. } => self.connections.inc(),
            EventKind::Disconnect { .. } => self.connections.dec(),
            EventKind::Refused { reason, .. } => {
                self.refusals.with_label_values(&[reason.as_str()]).inc()
            }
            EventKind::Turn(_) => self.turns.inc(),
            // A round that `/undo` reopened was counted when it first ended.
            EventKind::Round { resumed: false, .. } => self.rounds.inc(),
            EventKind::Cheat { .. } => self.cheats.inc(),
            _ => {}
        }
    }

    /// The rate is measured only when a page asks for it, so it needs no timer.
    pub(super) fn turns_a_second(&self) -> u64 {
        let mut rate = self.rate.lock();
        let turns = self.turns.get();
        let elapsed = rate.measured_at.elapsed();
        if elapsed >= MIN_RATE_PERIOD {
            let new_turns = turns - rate.turns_then;
            let per_second = if elapsed > MAX_RATE_PERIOD {
                0
            } else {
                (new_turns as f64 / elapsed.as_secs_f64()).round() as u64
            };
            *rate = Rate {
                measured_at: Instant::now(),
                turns_then: turns,
                per_second,
            };
        }
        rate.per_second
    }

    /// All of the metrics, in Prometheus's text format.
    pub(super) fn text(&self, dropped_lines: u64, failures: u64) -> prometheus::Result<String> {
        self.copy_totals(dropped_lines, failures);
        TextEncoder::new().encode_to_string(&self.registry.gather())
    }

    fn copy_totals(&self, dropped_lines: u64, failures: u64) {
        let copied = self.copied.lock();
        raise_to(&copied.dropped_lines, dropped_lines);
        raise_to(&copied.storage_failures, failures);
    }
}

/// One counter for each reason to turn a client away.
fn refusal_counters() -> prometheus::Result<IntCounterVec> {
    let options = Opts::new(
        "guessd_refusals_total",
        "Clients turned away, by the limit that they met.",
    );
    let counters = IntCounterVec::new(options, &["reason"])?;
    // A label is listed only once it has been used, and each reason should be there from the start.
    for reason in Refusal::ALL {
        counters.with_label_values(&[reason.as_str()]).reset();
    }
    Ok(counters)
}

/// A Prometheus counter cannot be set to a value, so this adds the difference.
fn raise_to(counter: &IntCounter, total: u64) {
    counter.inc_by(total.saturating_sub(counter.get()));
}

/// Adds `metric` to the registry and gives it back. A clone of a metric shares its value.
fn registered<M: Collector + Clone + 'static>(
    registry: &Registry,
    metric: M,
) -> prometheus::Result<M> {
    registry.register(Box::new(metric.clone()))?;
    Ok(metric)
}
