//! The Prometheus metrics, counted from the server's events.

use std::time::{Duration, Instant};

use parking_lot::Mutex;
use prometheus::core::Collector;
use prometheus::{IntCounter, IntCounterVec, IntGauge, Opts, Registry, TextEncoder};

use crate::session::{Event, EventKind, Refusal};

#[derive(Debug)]
struct Rate {
    since: Instant,
    turns_then: u64,
    per_second: u64,
}

#[derive(Debug)]
pub(super) struct Metrics {
    registry: Registry,
    connections: IntGauge,
    turns: IntCounter,
    rounds: IntCounter,
    cheats: IntCounter,
    refusals: IntCounterVec,
    /// Log lines dropped, and storage failures: both are counted elsewhere, and copied when read.
    copied: Mutex<[IntCounter; 2]>,
    rate: Mutex<Rate>,
}

impl Metrics {
    pub(super) fn new() -> prometheus::Result<Self> {
        let registry = Registry::new();
        let counter = |name, help| registered(&registry, IntCounter::new(name, help)?);
        let refusals = Opts::new(
            "guessd_refusals_total",
            "Clients turned away, by the limit that they met.",
        );
        let refusals = registered(&registry, IntCounterVec::new(refusals, &["reason"])?)?;
        Refusal::ALL
            .iter()
            .for_each(|reason| refusals.with_label_values(&[reason.as_str()]).reset());
        Ok(Self {
            connections: registered(
                &registry,
                IntGauge::new("guessd_connections", "Open game connections.")?,
            )?,
            turns: counter("guessd_turns_total", "Guesses answered.")?,
            rounds: counter("guessd_rounds_total", "Rounds ended.")?,
            cheats: counter(
                "guessd_cheats_total",
                "Contradictions and false answers caught.",
            )?,
            copied: Mutex::new([
                counter(
                    "guessd_log_dropped_lines_total",
                    "Log lines lost to a blocked or closed sink.",
                )?,
                counter(
                    "guessd_storage_failures_total",
                    "Times that results could not be stored.",
                )?,
            ]),
            refusals,
            registry,
            rate: Mutex::new(Rate {
                since: Instant::now(),
                turns_then: 0,
                per_second: 0,
            }),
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
            EventKind::Round { resumed: false, .. } => self.rounds.inc(),
            EventKind::Cheat { .. } => self.cheats.inc(),
            _ => {}
        }
    }

    pub(super) fn turns_a_second(&self) -> u64 {
        let mut rate = self.rate.lock();
        let (turns, elapsed) = (self.turns.get(), rate.since.elapsed());
        if elapsed >= Duration::from_secs(1) {
            let per_second =
                ((turns - rate.turns_then) as f64 / elapsed.as_secs_f64()).round() as u64;
            // After a long gap between looks, that is an average of old news.
            let per_second = if elapsed > Duration::from_secs(5) {
                0
            } else {
                per_second
            };
            *rate = Rate {
                since: Instant::now(),
                turns_then: turns,
                per_second,
            };
        }
        rate.per_second
    }

    pub(super) fn text(&self, dropped_lines: u64, failures: u64) -> prometheus::Result<String> {
        for (counter, total) in self.copied.lock().iter().zip([dropped_lines, failures]) {
            counter.inc_by(total.saturating_sub(counter.get()));
        }
        TextEncoder::new().encode_to_string(&self.registry.gather())
    }
}

fn registered<M: Collector + Clone + 'static>(
    registry: &Registry,
    metric: M,
) -> prometheus::Result<M> {
    registry.register(Box::new(metric.clone())).map(|()| metric)
}
