//! A log file that rotates, so that it and its predecessors stay within a size.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use file_rotate::compression::Compression;
use file_rotate::suffix::AppendCount;
use file_rotate::{ContentLimit, FileRotate};

/// The file itself, and `FILE.1` to `FILE.4`.
const PARTS: usize = 5;

pub(crate) struct LogFile {
    path: PathBuf,
    total_bytes: usize,
    file: FileRotate<AppendCount>,
}

impl LogFile {
    pub(crate) fn open(path: &Path, total_bytes: usize) -> io::Result<Self> {
        // The crate does not report a file that it cannot open, and would rename a device.
        if !File::options()
            .append(true)
            .create(true)
            .open(path)?
            .metadata()?
            .is_file()
        {
            return Err(io::Error::other("it is not a regular file"));
        }
        let path = std::path::absolute(path)?;
        // A part is closed by the first write after this limit, so there is room for one more.
        let limit = ContentLimit::BytesSurpassed(total_bytes / PARTS - most_at_once(total_bytes));
        let file = FileRotate::new(
            &path,
            AppendCount::new(PARTS - 1),
            limit,
            Compression::None,
            None,
        );
        Ok(Self {
            path,
            total_bytes,
            file,
        })
    }
}

fn most_at_once(total_bytes: usize) -> usize {
    total_bytes / PARTS / 8
}

impl Write for LogFile {
    /// Writes whole lines only, so that no line is split between two files.
    fn write(&mut self, lines: &[u8]) -> io::Result<usize> {
        if !self.path.exists() {
            *self = Self::open(&self.path, self.total_bytes)?;
        }
        let is_end = |&byte: &u8| byte == b'\n';
        let some = &lines[..lines.len().min(most_at_once(self.total_bytes))];
        let end = some
            .iter()
            .rposition(is_end)
            .or_else(|| lines.iter().position(is_end));
        self.file
            .write(&lines[..end.map_or(lines.len(), |end| end + 1)])
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
