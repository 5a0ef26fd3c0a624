//! `guessd history`: prints what is stored of one player's rounds.
//!
//! `lab::history` finds the player and writes the text. This file only joins it to the flags and
//! to standard output.

use std::io::{self, BufWriter};

use super::flags::DataFlag;
use crate::lab::history;

/// Print one player's stored rounds and exams, turn by turn.
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  guessd history \"Jane Doe\"")]
pub(super) struct History {
    /// The player's name, or their ID from the roster.
    who: String,
    #[command(flatten)]
    data: DataFlag,
}

impl History {
    pub(super) fn run(self) -> anyhow::Result<()> {
        // The store is closed before anything is printed. While it is open, a server may have to
        // wait to start, and the reader of the output may be slow.
        let history = {
            let store = self.data.data_dir().read()?;
            history::read(&store, &self.who)?
        };
        history::write(&history, BufWriter::new(io::stdout()))
    }
}
