//! Where a command's output goes: CSV to standard output or a file, and notes to standard error.
//!
//! Login codes are shown only once, so a file that holds them cannot be made again. That is why
//! this module looks at what a file holds before it overwrites it.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use tempfile::NamedTempFile;

use crate::lab::BYTE_ORDER_MARK;
use crate::lab::enrol::CODES_HEADER;

/// The title of the column that marks a file as a file of codes.
const CODE_TITLE: &str = CODES_HEADER[2];
/// This much of the start of a file is read to find out what it holds.
const INSPECTED_BYTES: u64 = 4096;

#[derive(Clone, Debug, clap::Args)]
pub(super) struct OutputFlag {
    /// Write to this file, and not to standard output. It never overwrites a file of codes.
    #[arg(long, env = "GUESSD_OUTPUT", value_name = "FILE")]
    output: Option<PathBuf>,
}

/// Prints a line for the person at the terminal. Unlike `eprintln!`, this does not panic if the
/// terminal is gone.
pub(super) fn note(text: impl Display) {
    let _ = writeln!(io::stderr(), "{text}");
}

impl OutputFlag {
    /// With `for_excel`, a file starts with a byte-order mark. Standard output never does.
    pub(super) fn write(&self, csv: &[u8], for_excel: bool) -> Result<()> {
        let Some(path) = &self.output else {
            let mut stdout = io::stdout();
            stdout.write_all(csv)?;
            stdout.flush()?;
            return Ok(());
        };
        ensure!(
            !is_irreplaceable(path)?,
            "{} holds codes or results; name a new file",
            path.display()
        );
        let mark = if for_excel { BYTE_ORDER_MARK } else { b"" };
        write_whole_file(path, &[mark, csv].concat())
            .with_context(|| format!("cannot write {}", path.display()))
    }

    /// Refuses a file that has anything in it. Codes are written only to a new or empty file, so
    /// that a command that fails can safely delete what it wrote.
    pub(super) fn check_is_new(&self) -> Result<()> {
        if let Some(path) = &self.output
            && fs::metadata(path).is_ok_and(|metadata| metadata.len() > 0)
        {
            bail!(
                "{} exists, and may hold codes; name a new file",
                path.display()
            );
        }
        Ok(())
    }

    /// Deletes the file, if the output is an ordinary file.
    pub(super) fn discard(&self) {
        if let Some(path) = &self.output
            && path.is_file()
        {
            // The command is failing already, and that is the error to report.
            let _ = fs::remove_file(path);
        }
    }

    /// Whether the output goes to the null device. That covers a closed standard output too,
    /// because Rust reopens it on the null device before `main` runs.
    pub(super) fn goes_nowhere(&self) -> bool {
        self.output.is_none()
            && fs::canonicalize("/dev/stdout").is_ok_and(|target| target == Path::new("/dev/null"))
    }
}

/// Writes a new file beside `path`, and only then renames it. So a full disk or a crash leaves the
/// old file whole. A file that replaces none can be read only by its owner.
fn write_whole_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    // The path may name a pipe or a device, and those cannot be replaced.
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return fs::write(path, bytes);
    }
    // If the path is a link, it is the file behind the link that is replaced.
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let mut file = NamedTempFile::new_in(target.parent().unwrap_or(&target))?;
    if let Some(old) = &old {
        if old.permissions().readonly() {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        file.as_file().set_permissions(old.permissions())?;
    }
    file.as_file_mut().write_all(bytes)?;
    file.as_file().sync_all()?;
    match old {
        Some(_) => file.persist(target)?,
        // Another command may have made the file meanwhile, with the only copy of its codes.
        None => file.persist_noclobber(target)?,
    };
    Ok(())
}

/// Whether `path` is a file of codes or a database.
fn is_irreplaceable(path: &Path) -> io::Result<bool> {
    if !path.is_file() {
        return Ok(false);
    }
    let mut start = Vec::new();
    File::open(path)?
        .take(INSPECTED_BYTES)
        .read_to_end(&mut start)?;

    // A spreadsheet may have saved the file again, with other separators or as UTF-16. `decode`
    // follows a byte-order mark if there is one.
    let (text, _encoding, _had_errors) = encoding_rs::UTF_8.decode(&start);
    let text = text.to_lowercase();
    let first_line = text.split(['\r', '\n']).next().unwrap_or_default();
    let has_codes = first_line
        .split([',', ';', '\t', '"'])
        .any(|title| title == CODE_TITLE);
    let is_database = text.starts_with("sqlite format");
    Ok(has_codes || is_database)
}
