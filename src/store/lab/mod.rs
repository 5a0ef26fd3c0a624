//! The teacher's side of the database: students, grades and histories.
//!
//! The teacher's commands and the board call these methods on a connection of their own, and not
//! through the thread that serves the games. An embedded server needs none of them, so this module
//! is compiled only with the feature `cli`.

mod changes;
mod figures;
mod folder;
mod grades;
mod history;
mod standing;
mod student;

pub(crate) use changes::Change;
pub(crate) use figures::CaughtRound;
pub(crate) use grades::Grade;
pub(crate) use history::HistoryEntry;
pub(crate) use standing::Standing;
pub(crate) use student::{CANVAS, EMAIL, LOGIN, SCHOOL, Student};
