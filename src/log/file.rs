//! A log file that rotates, so that it and its older parts together stay within a size.
//!
//! People delete, compress and move these files while the server runs. So nothing about them is
//! remembered: before each write this looks at what is really there, and a part that is missing
//! is simply skipped.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::store::files;

/// The parts are the file itself, and `FILE.1` to `FILE.4`.
const PARTS: u64 = 5;

pub(crate) struct LogFile {
    path: PathBuf,
    max_part_bytes: u64,
    /// A lock on this file keeps a second server out.
    lock_path: PathBuf,
    lock: Option<File>,
}

impl LogFile {
    pub(crate) fn open(path: &Path, total_bytes: u64) -> io::Result<Self> {
        // Rotating a device would rename it, and opening a named pipe would wait for a reader.
        if fs::metadata(path).is_ok_and(|existing| !existing.is_file()) {
            return Err(io::Error::other("it is not a regular file"));
        }
        open_to_append(path)?;
        let path = fs::canonicalize(path)?;
        // The lock has a file of its own, because the parts come and go. In a folder that we cannot
        // write to, there can be no other parts, so the log itself will do.
        let mut lock_path = path.with_added_extension("lock");
        if open_to_append(&lock_path).is_err() {
            lock_path = path.clone();
        }
        let mut log = Self {
            path,
            lock_path,
            max_part_bytes: total_bytes / PARTS,
            lock: None,
        };
        log.keep_locked()?;
        for number in 0..PARTS {
            files::restrict(&log.part(number));
        }
        Ok(log)
    }

    /// Takes the lock, unless we hold it already and its file is still there.
    fn keep_locked(&mut self) -> io::Result<()> {
        if self.lock.is_some() && self.lock_path.exists() {
            return Ok(());
        }
        self.lock = None;
        let lock = open_to_append(&self.lock_path)?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => io::Error::other("another guessd server is logging to it"),
            TryLockError::Error(error) => error,
        })?;
        self.lock = Some(lock);
        Ok(())
    }

    /// Part 0 is the file itself, and has the newest lines.
    fn part(&self, number: u64) -> PathBuf {
        match number {
            0 => self.path.clone(),
            _ => self.path.with_added_extension(number.to_string()),
        }
    }

    /// Moves each part one place back. The oldest one is overwritten.
    fn rotate(&self) -> io::Result<()> {
        for number in (1..PARTS).rev() {
            if let Err(error) = fs::rename(self.part(number - 1), self.part(number))
                && error.kind() != io::ErrorKind::NotFound
            {
                return Err(error);
            }
        }
        Ok(())
    }
}

impl Write for LogFile {
    /// Writes whole lines only, so that no line is split between two parts.
    fn write(&mut self, lines: &[u8]) -> io::Result<usize> {
        self.keep_locked()?;
        let used = fs::metadata(&self.path).map_or(0, |file| file.len());
        let mut fitting = whole_lines_within(lines, self.max_part_bytes.saturating_sub(used));
        if fitting.is_empty() {
            self.rotate()?;
            // A line that is longer than a whole part gets a part to itself.
            let mut each_line = lines.split_inclusive(|&byte| byte == b'\n');
            fitting = each_line.next().unwrap_or_default();
        }
        open_to_append(&self.path)?.write(fitting)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The log holds names and scores, so only its owner may read a file that this makes.
fn open_to_append(path: &Path) -> io::Result<File> {
    files::private().append(true).create(true).open(path)
}

/// As many of the first lines as fit in `room` bytes.
fn whole_lines_within(lines: &[u8], room: u64) -> &[u8] {
    let end = room.min(lines.len() as u64) as usize;
    match lines[..end].iter().rposition(|&byte| byte == b'\n') {
        Some(last_newline) => &lines[..=last_newline],
        None => &[],
    }
}
