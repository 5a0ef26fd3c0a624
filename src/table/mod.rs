//! Players who meet. One mechanism of seats and waiting serves the race and the duel.
//!
//! A table has no task of its own. It is a value behind a lock, and whoever looks at it first does
//! what has come due. Nobody writes to another player's connection. Each reads the table's notices
//! at their own pace, so a slow player holds up nobody and has nothing queued.
//!
//! `state.rs` is one table, `shared.rs` puts it behind its lock, and `seat.rs` is how a player
//! finds a table and keeps a place at it.

mod rules;
mod seat;
mod shared;
mod state;

pub(crate) use rules::Rules;
pub(crate) use seat::{Seat, Tables};
pub(crate) use shared::Wait;
pub(crate) use state::{Notice, Occupant, Setup, Table, View};
