//! The teacher's side of the database: students, grades and histories.
//!
//! The teacher's commands and the board call these methods on a connection of their own, and not
//! through the thread that serves the games. An embedded server needs none of them, so this module
//! is compiled only with the feature `cli`.

mod attempts;
mod changes;
mod figures;
mod folder;
mod history;
mod standing;
mod student;

pub(crate) use super::attempts::MAX_ATTEMPTS;
pub(crate) use attempts::KeptAttempt;
pub(crate) use changes::{Change, ClassVersion};
pub(crate) use figures::CaughtRound;
pub(crate) use history::{Attempts, HistoryEntry};
pub(crate) use standing::Standing;
pub(crate) use student::{BETWEEN_SECTIONS, CANVAS, EMAIL, LOGIN, SCHOOL, Student};
