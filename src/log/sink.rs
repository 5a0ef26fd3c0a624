//! A bounded buffer of log lines, and the thread that writes it out.
//!
//! The games add lines and never wait. The writer swaps the buffer for an empty one and writes
//! without holding the lock, so only the writer can ever be stuck on a disk or a pipe. A line that
//! finds no room, or cannot be written, is lost and counted.

use std::io::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::{Condvar, Mutex};

use super::clock::Clock;
use crate::server::Brake;

const MAX_BUFFER_BYTES: usize = 8 << 20;
/// Floods are braked from here on, which leaves the rest of the buffer for everyone else.
const BRAKE_BYTES: usize = MAX_BUFFER_BYTES / 4;
/// Lines gather for this long, so that one write and one wake-up serve them all.
const GATHER_TIME: Duration = Duration::from_millis(5);

#[derive(Debug, Default)]
struct Queue {
    buffer: Vec<u8>,
    clock: Clock,
    /// The writer holds lines that it has not finished writing.
    is_writing: bool,
    dropped: u64,
}

#[derive(Debug, Default)]
pub(crate) struct Sink {
    queue: Mutex<Queue>,
    /// Wakes the writer when there are lines.
    filled: Condvar,
    /// Wakes [`Sink::flush`] when the writer has finished a batch.
    written: Condvar,
    brake: Option<Brake>,
}

impl Sink {
    pub(super) fn start(
        output: impl Write + Send + 'static,
        brake: Option<Brake>,
    ) -> io::Result<Arc<Self>> {
        let sink = Arc::new(Self {
            brake,
            ..Self::default()
        });
        let writer = sink.clone();
        std::thread::Builder::new()
            .name("guessd-log".into())
            .spawn(move || writer.write_for_ever(output))?;
        Ok(sink)
    }

    /// Lets `write_line` add one line to the buffer. It is also given the time, as text.
    pub(super) fn append(&self, write_line: impl FnOnce(&mut Vec<u8>, &str)) {
        let queue = &mut *self.queue.lock();
        let bytes_before = queue.buffer.len();
        if bytes_before >= MAX_BUFFER_BYTES {
            queue.dropped += 1;
            return;
        }
        write_line(&mut queue.buffer, queue.clock.now());

        if bytes_before == 0 {
            self.filled.notify_one();
        }
        let has_just_fallen_behind =
            bytes_before < BRAKE_BYTES && queue.buffer.len() >= BRAKE_BYTES;
        if has_just_fallen_behind && let Some(brake) = &self.brake {
            brake.apply();
        }
    }

    /// How many lines were lost because the output was blocked, closed or full.
    pub(crate) fn dropped(&self) -> u64 {
        self.queue.lock().dropped
    }

    /// Waits until every line so far is written, or `timeout` runs out.
    pub(crate) fn flush(&self, timeout: Duration) {
        let is_busy = |queue: &mut Queue| queue.is_writing || !queue.buffer.is_empty();
        let mut queue = self.queue.lock();
        self.written.wait_while_for(&mut queue, is_busy, timeout);
    }

    fn write_for_ever(&self, mut output: impl Write) {
        let mut batch = Vec::new();
        let mut reported = 0;
        let mut output_works = true;
        loop {
            self.take_batch(&mut batch);
            // The buffer is empty now, so the report has room. A broken output gets no report, or
            // each one would be lost and cause another.
            let dropped = self.dropped();
            if output_works && dropped > reported {
                tracing::warn!(target: "guessd", event = "log-dropped", lines = dropped - reported);
                reported = dropped;
            }

            let lost = write_lines(&mut output, &batch);
            output_works = lost == 0;
            batch.clear();
            self.finish_batch(lost);
        }
    }

    /// Waits for lines, and swaps them into `batch`, which must be empty.
    fn take_batch(&self, batch: &mut Vec<u8>) {
        let is_empty = |queue: &mut Queue| queue.buffer.is_empty();
        self.filled.wait_while(&mut self.queue.lock(), is_empty);
        std::thread::sleep(GATHER_TIME);

        let mut queue = self.queue.lock();
        std::mem::swap(&mut queue.buffer, batch);
        queue.is_writing = true;
        if let Some(brake) = &self.brake {
            brake.release();
        }
    }

    fn finish_batch(&self, lost: u64) {
        let mut queue = self.queue.lock();
        queue.is_writing = false;
        queue.dropped += lost;
        self.written.notify_all();
    }
}

/// Returns how many of the lines could not be written.
fn write_lines(output: &mut impl Write, mut lines: &[u8]) -> u64 {
    while !lines.is_empty() {
        // Even a panic must cost only these lines, since no other thread would take over.
        match catch_unwind(AssertUnwindSafe(|| output.write(lines))) {
            Ok(Ok(written)) if written > 0 => lines = &lines[written..],
            Ok(Err(error)) if error.kind() == io::ErrorKind::Interrupted => {}
            _ => break,
        }
    }
    lines.iter().filter(|&&byte| byte == b'\n').count() as u64
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use futures::FutureExt;

    use super::*;

    const LONG_ENOUGH: Duration = Duration::from_secs(60);

    #[tokio::test(start_paused = true)]
    async fn a_slow_file_brakes_floods_and_loses_nothing() {
        let (mut reader, writer) = io::pipe().unwrap();
        let brake = Brake::default();
        let is_braked = || brake.released().now_or_never().is_none();
        let sink = Sink::start(writer, Some(brake.clone())).unwrap();

        let mut bytes = 0;
        while !is_braked() {
            sink.append(|buffer, _| buffer.extend([b'x'; 1000]));
            bytes += 1000;
            assert_eq!(sink.dropped(), 0);
        }
        reader.read_exact(&mut vec![0; bytes]).unwrap();
        assert!(!is_braked());
    }

    /// Panics at a line that says so, and takes any other.
    struct Touchy(std::sync::mpsc::Sender<Vec<u8>>);

    impl Write for Touchy {
        fn write(&mut self, lines: &[u8]) -> io::Result<usize> {
            assert_ne!(lines, b"panic\n");
            self.0.send(lines.to_vec()).unwrap();
            Ok(lines.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    #[test]
    fn a_panic_in_the_output_costs_one_batch_and_not_the_thread() {
        let (sender, written) = std::sync::mpsc::channel();
        let sink = Sink::start(Touchy(sender), None).unwrap();
        for line in ["panic\n", "next\n"] {
            sink.append(|buffer, _| buffer.extend(line.bytes()));
            sink.flush(LONG_ENOUGH);
        }
        assert_eq!(sink.dropped(), 1);
        assert_eq!(written.try_recv().unwrap(), b"next\n");
    }
}
