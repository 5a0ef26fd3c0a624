//! The words of the protocol: what a line from the player means, and how each reply is written.
//!
//! This module keeps no state. A session uses `input` to turn a line into a value, and `line` to
//! turn a value into text. The client reads replies with the same constants, so the two sides
//! cannot drift apart.
//!
//! A player may type a login code at the wrong prompt. So a player's line must pass through `mask`
//! before it is logged, stored or sent back.

mod accusation;
mod advice;
mod command;
mod dialect;
mod error;
pub(crate) mod fault;
mod goodbye;
pub(crate) mod input;
pub(crate) mod line;
pub(crate) mod mask;
mod number;
pub(crate) mod phrase;
mod prompt;
#[cfg(feature = "store")]
pub(crate) mod store_errors;
mod table_name;

pub(crate) use command::{COMMANDS, Command, RoundCommand, Setting};
pub(crate) use dialect::Dialect;
pub(crate) use error::{Error, Unreadable};
pub(crate) use goodbye::Goodbye;
pub(crate) use input::{Input, Received};
pub(crate) use line::Line;
pub use prompt::{Prompt, Prompts};
pub(crate) use table_name::TableName;

/// The longest line that is read, in bytes, without its ending.
pub(crate) const MAX_LINE_BYTES: usize = 1024;
const MAX_TABLE_NAME_CHARS: usize = 20;
