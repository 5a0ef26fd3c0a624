//! The words: what a line from the player means, and how each reply is written.
//!
//! No reply repeats what the player typed, so a code typed at the wrong prompt goes nowhere.

mod command;
mod error;
mod goodbye;
pub(crate) mod input;
pub(crate) mod line;
pub(crate) mod phrase;
mod prompt;
#[cfg(feature = "store")]
pub(crate) mod refusals;

pub(crate) use command::{COMMANDS, Command, RoundCommand, Setting};
pub(crate) use error::Error;
pub(crate) use goodbye::Goodbye;
pub(crate) use input::{Input, Received};
pub(crate) use line::Line;
pub(crate) use phrase::Dialect;
pub use prompt::{Prompt, Prompts};

/// The longest line that is read, in bytes, without its ending.
pub(crate) const MAX_LINE_BYTES: usize = 1024;
