//! Where a command's CSV goes: standard output, or a file that never replaces one of codes.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::lab::BYTE_ORDER_MARK;
use crate::lab::enrol::CODES_HEADER;
use crate::store::files;

#[derive(Clone, Debug, clap::Args)]
pub(super) struct OutputFlag {
    /// Write to this file, and not to standard output. It never overwrites a file of codes.
    #[arg(long, env = "GUESSD_OUTPUT", value_name = "FILE")]
    output: Option<PathBuf>,
}

/// For the person at the terminal, who may be gone.
pub(super) fn note(text: impl Display) {
    let _ = writeln!(io::stderr(), "{text}");
}

impl OutputFlag {
    /// `for_excel` starts a file with a byte-order mark.
    pub(super) fn write(&self, csv: &[u8], for_excel: bool) -> Result<()> {
        let Some(path) = &self.output else {
            return Ok(io::stdout()
                .write_all(csv)
                .and_then(|()| io::stdout().flush())?);
        };
        ensure!(
            !is_irreplaceable(path)?,
            "{} holds codes or results; name a new file",
            path.display()
        );
        let write = || {
            let mut file = files::private().create(true).truncate(true).open(path)?;
            file.write_all(&[if for_excel { BYTE_ORDER_MARK } else { b"" }, csv].concat())?;
            if path.is_file() {
                file.sync_all()
            } else {
                Ok(())
            }
        };
        write().with_context(|| format!("cannot write {}", path.display()))
    }

    /// Codes replace no file at all, so that a command that fails can delete what it wrote.
    pub(super) fn check_is_new(&self) -> Result<()> {
        let taken = self
            .output
            .as_ref()
            .filter(|path| fs::metadata(path).is_ok_and(|it| it.len() > 0));
        taken.map_or(Ok(()), |path| {
            anyhow::bail!(
                "{} exists, and may hold codes; name a new file",
                path.display()
            )
        })
    }

    pub(super) fn discard(&self) {
        let _ = self
            .output
            .as_ref()
            .filter(|path| path.is_file())
            .map(fs::remove_file);
    }

    /// A closed standard output is reopened on the null device before `main` runs.
    pub(super) fn goes_nowhere(&self) -> bool {
        self.output.is_none()
            && fs::canonicalize("/dev/stdout").is_ok_and(|it| it == Path::new("/dev/null"))
    }
}

fn is_irreplaceable(path: &Path) -> io::Result<bool> {
    let mut start = Vec::new();
    if path.is_file() {
        File::open(path)?.take(4096).read_to_end(&mut start)?;
    }
    let text = encoding_rs::UTF_8.decode(&start).0.to_lowercase();
    let mut titles = text
        .split(['\r', '\n'])
        .next()
        .unwrap_or_default()
        .split([',', ';', '\t', '"']);
    Ok(titles.any(|title| title == CODES_HEADER[2]) || text.starts_with("sqlite format"))
}
