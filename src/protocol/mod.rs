//! The words: what a line from the player means, and how each reply is written.
//!
//! No reply repeats what the player typed, so a code typed at the wrong prompt goes nowhere.

mod code;
mod command;
mod error;
mod goodbye;
pub(crate) mod input;
mod name;
mod phrase;
mod prompt;
mod reply;

pub(crate) use code::Code;
pub(crate) use command::{COMMANDS, Command, Setting};
pub(crate) use error::Error;
pub(crate) use goodbye::Goodbye;
pub(crate) use name::Name;
pub(crate) use phrase::{Count, Dialect};
pub use prompt::{Prompt, Prompts};
pub(crate) use reply::Reply;

/// The longest line that is read, in bytes, without its ending.
pub(crate) const MAX_LINE_BYTES: usize = 1024;
