//! Hands each event to `tracing`, and to whoever asked to observe the server.

use std::fmt;

use tracing::{info, warn};

use crate::game::Turn;
use crate::session::{Event, EventKind, Player};

type Observer = Box<dyn Fn(&Event) + Send + Sync>;

#[derive(Default)]
pub(super) struct Observers {
    pub(super) callbacks: Vec<Observer>,
}

impl Observers {
    pub(super) fn emit(&self, session: u64, player: Option<&Player>, kind: EventKind) {
        trace(session, player.map(|player| &*player.name), &kind);
        if !self.callbacks.is_empty() {
            let event = Event { session, player: player.map(|player| player.name.clone()), kind };
            self.callbacks.iter().for_each(|observer| observer(&event));
        }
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
        EventKind::Turn(Turn { number: turn, guess, answer }) => {
            info!(target: "guessd", event = "turn", session, player, turn, guess, answer = answer.as_str());
        }
        EventKind::Cheat { kind, ref turns } => {
            let clash = |turn: &Turn| format!("{}:{}:{}", turn.number, turn.guess, turn.answer);
            let (kind, clashing): (&str, Vec<_>) = (kind.into(), turns.iter().map(clash).collect());
            warn!(target: "guessd", event = "cheat", session, player, kind, clashing = clashing.join(" "));
        }
        EventKind::Round { game, outcome, turns, resumed, .. } => {
            let (game, outcome, resumed) =
                (game.as_str(), outcome.as_str(), resumed.then_some(true));
            info!(target: "guessd", event = "round", session, player, game, outcome, turns, resumed);
        }
        EventKind::Disconnect { reason } => {
            info!(target: "guessd", event = "disconnect", session, player, reason = reason.as_str());
        }
    }
}
