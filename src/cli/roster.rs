//! `guessd roster`: enrol a class, or replace one player's code.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::flags::DataFlag;
use crate::lab::roster::MAX_FILE_BYTES;
use crate::lab::{enrol, roster};
use crate::protocol::phrase::Count;

/// Enrol a class, or replace one player's code.
#[derive(Debug, clap::Subcommand)]
#[command(after_help = "Example:\n  guessd roster import class.csv > codes.csv")]
pub(super) enum Roster {
    /// Enrol the new students in a file, and print their codes. Codes are shown only once.
    #[command(after_help = "Example:\n  guessd roster import class.csv > codes.csv")]
    Import {
        /// A Canvas gradebook export, a CSV with a name column, or a list of names; - for standard input.
        file: PathBuf,
        #[command(flatten)]
        data: DataFlag,
    },
    /// Print a new code for one player, which ends that player's logins.
    #[command(after_help = "Example:\n  guessd roster reset \"Jane Doe\"")]
    Reset {
        /// A name or a roster ID.
        who: String,
        #[command(flatten)]
        data: DataFlag,
    },
}

impl Roster {
    pub(super) fn run(self) -> Result<()> {
        match self {
            Self::Import { file, data } => import(&file, &data)
                .with_context(|| format!("nobody was enrolled from {}", file.display())),
            Self::Reset { who, data } => enrol::reset(&data.store().open()?, &who, io::stdout()),
        }
    }
}

fn import(file: &Path, data: &DataFlag) -> Result<()> {
    let input: Box<dyn Read> =
        if file == "-" { Box::new(io::stdin()) } else { Box::new(File::open(file)?) };
    let mut bytes = Vec::new();
    let size = input.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(
        size as u64 <= MAX_FILE_BYTES,
        "it is larger than {} MiB; import it in parts",
        MAX_FILE_BYTES >> 20
    );
    let students = roster::read(&bytes)?;
    let imported = enrol::import(&data.store().open_or_create()?, &students, io::stdout())?;
    for (old, new) in &imported.renamed {
        eprintln!("Renamed {:?} to {:?}, who has the same ID.", old.as_str(), new.as_str());
    }
    eprintln!("Enrolled {}; {} already enrolled.", Count(imported.new, "student"), imported.known);
    Ok(())
}
