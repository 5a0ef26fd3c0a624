//! Players who meet. One mechanism of seats and waiting serves the race and the duel.
//!
//! A table has no task of its own. It is a value behind a lock, and whoever looks at it first does
//! what has come due. Nobody writes to another player's connection. Each reads the table's notices
//! at their own pace, so a slow player holds up nobody and has nothing queued.
//!
//! `state.rs` is one table, and `seating.rs` is who is at it. `shared.rs` puts a table behind its
//! lock, and `seat.rs` is how a player finds one and keeps a place at it.

mod rules;
mod seat;
mod seating;
mod shared;
mod state;

pub(crate) use rules::Rules;
pub(crate) use seat::{Seat, Tables};
pub(crate) use seating::Occupant;
pub(crate) use shared::Wait;
pub(crate) use state::{NoSeat, Notice, Setup, Table, View};
