//! `guessd history`.

use std::io::{self, BufWriter};

use super::flags::DataFlag;
use crate::lab::history;

/// Print one player's stored rounds and exams, turn by turn.
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  guessd history \"Jane Doe\"")]
pub(super) struct History {
    /// A name or a roster ID.
    who: String,
    #[command(flatten)]
    data: DataFlag,
}

impl History {
    pub(super) fn run(self) -> anyhow::Result<()> {
        let (player, entries) = history::read(&self.data.data_dir().read()?, &self.who)?;
        history::write(&player, &entries, BufWriter::new(io::stdout()))
    }
}
