//! Reads a workbook in a second process, which has limits on its memory and its time.
//!
//! A workbook of a few kilobytes can ask for gigabytes, for example with one long text that a
//! million cells repeat. A Rust program that runs out of memory is ended at once, and cannot say
//! why. So `roster import` runs guessd again with a hidden subcommand, which writes the sheet as
//! CSV. If that process is ended, the first one is still there to explain.

use std::io::{self, Read, Write};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};

use crate::lab::workbook::{self, SAVE_AS_CSV};

/// Write the workbook on standard input as CSV. Only `roster import` runs this.
#[derive(Debug, clap::Args)]
pub(super) struct Convert {
    sheet: Option<String>,
}

impl Convert {
    pub(super) fn run(self) -> Result<()> {
        limit_this_process();
        let mut bytes = Vec::new();
        io::stdin().read_to_end(&mut bytes)?;
        let csv = workbook::to_csv(&bytes, self.sheet.as_deref())?;
        io::stdout().write_all(&csv)?;
        Ok(())
    }
}

pub(super) fn to_csv(bytes: &[u8], sheet: Option<&str>) -> Result<Vec<u8>> {
    let mut child = Command::new(std::env::current_exe()?)
        .args(["roster", "convert", "--"])
        .args(sheet)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .with_context(|| format!("the workbook's reader could not be started; {SAVE_AS_CSV}"))?;
    // The child reads all of its input before it writes, so the two cannot wait for each other.
    if let Some(mut input) = child.stdin.take() {
        // If the child has ended already, its exit status says more than this error would.
        let _ = input.write_all(bytes);
    }
    let output = child.wait_with_output()?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let said = String::from_utf8_lossy(&output.stderr);
    match said.strip_prefix("error: ") {
        Some(refusal) => bail!("{}", refusal.trim_end()),
        None => bail!("this workbook is too large or too spread out to read; {SAVE_AS_CSV}"),
    }
}

#[cfg(unix)]
fn limit_this_process() {
    use rlimit::Resource;

    const MEMORY_BYTES: u64 = 384 * 1024 * 1024;
    /// Only time on a processor counts, so a computer that is busy refuses nothing more.
    const SECONDS: u64 = 10;
    const CORE_DUMP_BYTES: u64 = 0;

    for (resource, limit) in [
        (Resource::AS, MEMORY_BYTES),
        (Resource::CPU, SECONDS),
        (Resource::CORE, CORE_DUMP_BYTES),
    ] {
        // This fails if the limit is lower already, or if the system has no such limit.
        let _ = resource.set(limit, limit);
    }
}

/// Windows has no such limits. There, only the limit on a workbook's unpacked size applies.
#[cfg(not(unix))]
fn limit_this_process() {}
