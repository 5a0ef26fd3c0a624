//! Hands each event to `tracing`, to the server's own record, and to whoever observes it.

use std::any::Any;
use std::collections::VecDeque;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use parking_lot::Mutex;
use tracing::{Level, debug, info, warn};

use crate::game::Turn;
use crate::session::{Event, EventKind, Player};

const MAX_RECORDED: usize = 100_000;

type Observer = Box<dyn Fn(&Event) + Send + Sync>;

pub(crate) struct Observers {
    pub(super) callbacks: Vec<Observer>,
    /// `None` in the command, which has its log.
    pub(crate) recorded: Option<Mutex<VecDeque<Event>>>,
    /// The first panic in a callback, kept to be raised again when the server stops.
    pub(super) panic: Mutex<Option<Box<dyn Any + Send>>>,
}

/// A callback panicked.
pub(super) struct Panicked;

impl Observers {
    pub(super) fn new() -> Self {
        Self {
            callbacks: Vec::new(),
            recorded: Some(Mutex::default()),
            panic: Mutex::default(),
        }
    }

    /// To mask a line costs more than to play it, so it is done only for a test or a debug log.
    pub(super) fn want_lines(&self) -> bool {
        self.recorded.is_some() || tracing::enabled!(target: "guessd", Level::DEBUG)
    }

    pub(super) fn emit(
        &self,
        session: u64,
        player: Option<&Player>,
        kind: EventKind,
    ) -> Result<(), Panicked> {
        trace(session, player.map(|player| &*player.name), &kind);
        if self.callbacks.is_empty() && self.recorded.is_none() {
            return Ok(());
        }
        let event = Event {
            session,
            player: player.map(|player| player.name.clone()),
            kind,
        };
        let called = catch_unwind(AssertUnwindSafe(|| {
            self.callbacks.iter().for_each(|it| it(&event))
        }));
        if let Some(mut recorded) = self.recorded.as_ref().map(Mutex::lock) {
            if recorded.len() == MAX_RECORDED {
                recorded.pop_front();
            }
            recorded.push_back(event);
        }
        called.map_err(|panic| {
            self.panic.lock().get_or_insert(panic);
            Panicked
        })
    }
}

impl fmt::Debug for Observers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Observers({})", self.callbacks.len())
    }
}

fn trace(session: u64, player: Option<&str>, kind: &EventKind) {
    match *kind {
        EventKind::Connect { peer } => {
            info!(target: "guessd", event = "connect", session, peer = peer.to_string());
        }
        EventKind::Refused { peer, reason } => {
            warn!(target: "guessd", event = "refused", session, %peer, reason = reason.as_str());
        }
        EventKind::Turn(Turn {
            number: turn,
            guess,
            answer,
        }) => {
            info!(target: "guessd", event = "turn", session, player, turn, guess, answer = answer.as_str());
        }
        EventKind::Cheat { kind, ref turns } => {
            let clash = |turn: &Turn| format!("{}:{}:{}", turn.number, turn.guess, turn.answer);
            let (kind, clashing): (&str, Vec<_>) = (kind.into(), turns.iter().map(clash).collect());
            warn!(target: "guessd", event = "cheat", session, player, kind, clashing = clashing.join(" "));
        }
        EventKind::Round {
            game,
            outcome,
            turns,
            resumed,
            ..
        } => {
            let (game, outcome, resumed) =
                (game.as_str(), outcome.as_str(), resumed.then_some(true));
            info!(target: "guessd", event = "round", session, player, game, outcome, turns, resumed);
        }
        EventKind::Line { ref text } => {
            debug!(target: "guessd", event = "line", session, player, text)
        }
        EventKind::Error { code } => {
            info!(target: "guessd", event = "error", session, player, code)
        }
        EventKind::Login => info!(target: "guessd", event = "login", session, player),
        EventKind::Bet { stake, won } => {
            info!(target: "guessd", event = "bet", session, player, stake, won)
        }
        EventKind::Exam { score } => {
            info!(target: "guessd", event = "exam", session, player, score)
        }
        EventKind::Disconnect { reason } => {
            info!(target: "guessd", event = "disconnect", session, player, reason = reason.as_str());
        }
    }
}
