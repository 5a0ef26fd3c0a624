//! `guessd gradebook`.

use std::io;

use anyhow::{Result, bail};

use super::flags::DataFlag;
use crate::lab::gradebook;

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Layout {
    /// Every player, with all totals.
    Plain,
    /// The roster's students and their best exam scores, for Canvas's importer.
    Canvas,
}

/// Print the results as CSV.
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  guessd gradebook --format canvas --assignment \"Sockets lab\" > upload.csv"
)]
pub(super) struct Gradebook {
    /// The layout.
    #[arg(long, env = "GUESSD_FORMAT", default_value = "plain", ignore_case = true)]
    format: Layout,
    /// The assignment's title in Canvas.
    #[arg(long, env = "GUESSD_ASSIGNMENT", value_name = "TITLE")]
    assignment: Option<String>,
    #[command(flatten)]
    data: DataFlag,
}

impl Gradebook {
    pub(super) fn run(self) -> Result<()> {
        let standings = self.data.store().open()?.standings()?;
        Ok(match (self.format, self.assignment.as_deref().map(str::trim)) {
            (Layout::Plain, None) => gradebook::write_plain(&standings, io::stdout()),
            (Layout::Plain, Some(_)) => {
                bail!("--assignment goes with --format canvas; add that too")
            }
            (Layout::Canvas, None | Some("")) => {
                bail!("Canvas needs the assignment's name; add --assignment TITLE")
            }
            (Layout::Canvas, Some(title)) => {
                gradebook::write_canvas(&standings, title, io::stdout())
            }
        }?)
    }
}
