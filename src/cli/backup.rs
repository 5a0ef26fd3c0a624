//! `guessd backup`: copies the data folder to a new one.
//!
//! The store makes the copy through SQLite. A plain copy of the files could catch a running server
//! in the middle of a write.

use std::path::PathBuf;

use anyhow::Context;

use super::flags::DataFlag;
use super::output::note;

/// Copy the data folder to a new one. This is safe while the server runs.
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  guessd backup backup-week-3")]
pub(super) struct Backup {
    /// The new folder, which gets the copy.
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    #[command(flatten)]
    data: DataFlag,
}

impl Backup {
    pub(super) fn run(self) -> anyhow::Result<()> {
        let name = self.folder.display();
        self.data
            .data_dir()
            .back_up(&self.folder)
            .with_context(|| format!("no backup was made in {name}"))?;
        note(format_args!("Copied the data to {name}."));
        Ok(())
    }
}
