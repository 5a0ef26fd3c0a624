//! What the board learns by observing events: the metrics, round lengths and recent cheats.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use prometheus::core::Collector;
use prometheus::{IntCounter, IntCounterVec, IntGauge, Opts, Registry, TextEncoder};

use crate::game::{Game, Outcome, Range, Turn, turns_needed};
use crate::session::{Event, EventKind, Refusal, Settings};
use crate::store;

const KEPT_CHEATS: usize = 8;

#[derive(Clone, Debug)]
pub(super) struct RecentCheat {
    pub(super) at: i64,
    pub(super) who: String,
    pub(super) turns: Vec<Turn>,
}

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
    recent_cheats: Mutex<VecDeque<RecentCheat>>,
    /// Only rounds on the server's own range are measured, since others have another ideal.
    pub(super) range: Range,
    pub(super) ideal: u32,
    /// How many rounds took 1 turn, 2 turns and so on. The last also has all that took more.
    lengths: Vec<AtomicU64>,
}

impl Metrics {
    pub(super) fn new(settings: &Settings) -> prometheus::Result<Self> {
        let registry = Registry::new();
        let counter = |name, help| registered(&registry, IntCounter::new(name, help)?);
        let refusals =
            Opts::new("guessd_refusals_total", "Clients turned away, by the limit that they met.");
        let refusals = registered(&registry, IntCounterVec::new(refusals, &["reason"])?)?;
        Refusal::ALL
            .iter()
            .for_each(|reason| refusals.with_label_values(&[reason.as_str()]).reset());
        let ideal = turns_needed(settings.range, settings.lies);
        Ok(Self {
            connections: registered(
                &registry,
                IntGauge::new("guessd_connections", "Open game connections.")?,
            )?,
            turns: counter("guessd_turns_total", "Guesses answered.")?,
            rounds: counter("guessd_rounds_total", "Rounds ended.")?,
            cheats: counter("guessd_cheats_total", "Contradictions and false answers caught.")?,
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
            rate: Mutex::new(Rate { since: Instant::now(), turns_then: 0, per_second: 0 }),
            recent_cheats: Mutex::default(),
            range: settings.range,
            ideal,
            lengths: (0..=2 * ideal).map(|_| AtomicU64::new(0)).collect(),
        })
    }

    pub(super) fn observe(&self, event: &Event) {
        match event.kind {
            EventKind::Connect { .. } => self.connections.inc(),
            EventKind::Disconnect { .. } => self.connections.dec(),
            EventKind::Refused { reason, .. } => {
                self.refusals.with_label_values(&[<&str>::from(reason)]).inc()
            }
            EventKind::Turn(_) => self.turns.inc(),
            EventKind::Round { game, range, outcome, turns, resumed } => {
                self.rounds.inc_by((!resumed).into());
                let found =
                    game != Game::Casino && matches!(outcome, Outcome::Found | Outcome::Won);
                if found && range == self.range {
                    let length = (turns as usize).clamp(1, self.lengths.len());
                    self.lengths[length - 1].fetch_add(1, Ordering::Relaxed);
                }
            }
            EventKind::Cheat { ref turns, .. } => {
                self.cheats.inc();
                let who = event
                    .player
                    .as_deref()
                    .map_or_else(|| format!("Guest {}", event.session), str::to_owned);
                let mut recent = self.recent_cheats.lock();
                recent.truncate(KEPT_CHEATS - 1);
                recent.push_front(RecentCheat { at: store::now(), who, turns: turns.clone() });
            }
            _ => {}
        }
    }

    pub(super) fn turns_a_second(&self) -> u64 {
        let mut rate = self.rate.lock();
        let (turns, elapsed) = (self.turns.get(), rate.since.elapsed());
        if elapsed >= Duration::from_secs(1) {
            let per_second =
                ((turns - rate.turns_then) as f64 / elapsed.as_secs_f64()).round() as u64;
            *rate = Rate { since: Instant::now(), turns_then: turns, per_second };
        }
        rate.per_second
    }

    pub(super) fn rounds(&self) -> u64 {
        self.rounds.get()
    }

    pub(super) fn lengths(&self) -> Vec<u64> {
        self.lengths.iter().map(|count| count.load(Ordering::Relaxed)).collect()
    }

    pub(super) fn recent_cheats(&self) -> Vec<RecentCheat> {
        self.recent_cheats.lock().iter().cloned().collect()
    }

    pub(super) fn metrics(&self, dropped_lines: u64, failures: u64) -> prometheus::Result<String> {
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
