//! The end of what a program has printed to one pipe. The rest is thrown away, however much it is.

use tokio::io::{AsyncRead, AsyncReadExt};
use tokio_util::task::AbortOnDropHandle;

use super::transcript::printable;

const KEPT_BYTES: usize = 4096;
const READ_BYTES: usize = 16 * 1024;
const SHOWN_CHARS: usize = 160;

pub(super) struct Tail(AbortOnDropHandle<Vec<u8>>);

impl Tail {
    /// Reads the pipe in a task of its own, so that the program never has to wait to print.
    pub(super) fn of(pipe: Option<impl AsyncRead + Unpin + Send + 'static>) -> Self {
        let mut pipe = pipe.expect("the command was given a pipe");
        let reader = tokio::spawn(async move {
            let mut kept = Vec::with_capacity(KEPT_BYTES + READ_BYTES);
            while let Ok(1..) = pipe.read_buf(&mut kept).await {
                kept.drain(..kept.len().saturating_sub(KEPT_BYTES));
            }
            kept
        });
        Self(AbortOnDropHandle::new(reader))
    }

    /// Waits for the end of the pipe, and returns its last `count` lines in a form safe to show.
    pub(super) async fn last_lines(&mut self, count: usize) -> Vec<String> {
        let bytes = (&mut self.0).await.unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        let mut lines = Vec::new();
        for line in text.lines().filter(|line| !line.trim().is_empty()) {
            let start: String = line.chars().take(SHOWN_CHARS).collect();
            lines.push(printable(&start));
        }
        lines.split_off(lines.len().saturating_sub(count))
    }
}
