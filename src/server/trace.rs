//! Records each of the game's events with `tracing`.
//!
//! The server only emits. Whoever runs it decides where the events go, by installing a subscriber,
//! as the `guessd` command does in `log`. Programs read these names and fields, so they must stay
//! as docs/reference.md lists them.

use tracing::{Level, debug, info, warn};

use crate::game::Turn;
use crate::session::{Event, EventKind};

const TARGET: &str = "guessd";

/// Whether the subscriber wants each line that a client sends.
pub(super) fn wants_lines() -> bool {
    tracing::enabled!(target: TARGET, Level::DEBUG)
}

pub(super) fn trace(event: &Event) {
    let session = event.session;
    let player = event.player.as_deref();
    match event.kind {
        EventKind::Connect { peer } => {
            info!(target: TARGET, event = "connect", session, peer = peer.to_string());
        }
        EventKind::Refused { peer, reason } => {
            warn!(target: TARGET, event = "refused", session, %peer, reason = reason.as_str());
        }
        EventKind::Turn(Turn {
            number: turn,
            guess,
            answer,
        }) => {
            let answer = answer.as_str();
            info!(target: TARGET, event = "turn", session, player, turn, guess, answer);
        }
        EventKind::Cheat { kind, ref turns } => {
            let kind = kind.as_str();
            warn!(target: TARGET, event = "cheat", session, player, kind, clashing = list(turns));
        }
        EventKind::Round {
            game,
            outcome,
            turns,
            resumed,
            ..
        } => {
            let game = game.as_str();
            let outcome = outcome.as_str();
            // A field whose value is `None` is left out.
            let resumed = resumed.then_some(true);
            info!(target: TARGET, event = "round", session, player, game, outcome, turns, resumed);
        }
        EventKind::Line { ref text } => {
            debug!(target: TARGET, event = "line", session, player, text);
        }
        EventKind::Error { code } => {
            info!(target: TARGET, event = "error", session, player, code);
        }
        EventKind::Login => {
            info!(target: TARGET, event = "login", session, player);
        }
        EventKind::Bet { stake, won } => {
            info!(target: TARGET, event = "bet", session, player, stake, won);
        }
        EventKind::Exam { score } => {
            info!(target: TARGET, event = "exam", session, player, score);
        }
        EventKind::Stall => {
            info!(target: TARGET, event = "stall", session, player);
        }
        EventKind::Disconnect { reason } => {
            info!(target: TARGET, event = "disconnect", session, player, reason = reason.as_str());
        }
    }
}

/// Writes turns as in `1:50:low 2:51:high`.
fn list(turns: &[Turn]) -> String {
    let each: Vec<_> = turns
        .iter()
        .map(|turn| format!("{}:{}:{}", turn.number, turn.guess, turn.answer))
        .collect();
    each.join(" ")
}
