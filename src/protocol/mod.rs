//! The words: what a line from the player means, and how each reply is written.
//!
//! What a player typed is kept or repeated only through `mask`, so a stray code goes nowhere.

mod advice;
mod command;
mod error;
pub(crate) mod fault;
mod goodbye;
pub(crate) mod input;
pub(crate) mod line;
pub(crate) mod mask;
pub(crate) mod phrase;
mod prompt;
#[cfg(feature = "store")]
pub(crate) mod store_errors;
mod table_name;

pub(crate) use command::{COMMANDS, Command, RoundCommand, Setting};
pub(crate) use error::{Error, Unreadable};
pub(crate) use goodbye::Goodbye;
pub(crate) use input::{Input, Received};
pub(crate) use line::Line;
pub(crate) use phrase::Dialect;
pub use prompt::{Prompt, Prompts};
pub(crate) use table_name::TableName;

/// The longest line that is read, in bytes, without its ending.
pub(crate) const MAX_LINE_BYTES: usize = 1024;
