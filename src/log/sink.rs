//! A bounded buffer of log lines, and the thread that writes it out.

use std::io::Write;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::{Condvar, Mutex};

use super::line::Clock;

const MAX_BUFFER_BYTES: usize = 8 << 20;
/// Lines gather for this long, so that one write and one wake-up serve them all.
const GATHER: Duration = Duration::from_millis(5);
/// A disk that pauses for less than this is only slow, and is waited for so that nothing is lost.
const FILE_TIMEOUT: Duration = Duration::from_secs(1);

#[derive(Debug, Default)]
struct Queue {
    buffer: Vec<u8>,
    clock: Clock,
    /// The writer holds lines that it has not finished writing.
    writing: bool,
    /// The sink has been given up on until its present write returns.
    blocked: bool,
    dropped: u64,
}

#[derive(Debug, Default)]
pub(crate) struct Sink {
    state: Mutex<Queue>,
    filled: Condvar,
    drained: Condvar,
    is_file: bool,
}

impl Sink {
    pub(super) fn to_stderr() -> Arc<Self> {
        let is_file = std::fs::metadata("/dev/stderr").is_ok_and(|stderr| stderr.is_file());
        let sink = Arc::new(Self { is_file, ..Self::default() });
        let writer = sink.clone();
        std::thread::spawn(move || writer.write_for_ever(std::io::stderr()));
        sink
    }

    pub(super) fn append(&self, write_line: impl FnOnce(&mut Vec<u8>, &mut Clock)) {
        let is_full = |state: &mut Queue| state.buffer.len() >= MAX_BUFFER_BYTES;
        let mut state = self.state.lock();
        if is_full(&mut state) && self.is_file && !state.blocked {
            state.blocked =
                self.drained.wait_while_for(&mut state, is_full, FILE_TIMEOUT).timed_out();
        }
        if is_full(&mut state) {
            state.dropped += 1;
            return;
        }
        if state.buffer.is_empty() {
            self.filled.notify_one();
        }
        let Queue { buffer, clock, .. } = &mut *state;
        write_line(buffer, clock);
    }

    /// How many lines were lost because the sink was blocked or closed.
    pub(crate) fn dropped(&self) -> u64 {
        self.state.lock().dropped
    }

    /// Waits until every line so far is written, or `timeout` runs out.
    pub(crate) fn flush(&self, timeout: Duration) {
        let is_busy = |state: &mut Queue| state.writing || !state.buffer.is_empty();
        self.drained.wait_while_for(&mut self.state.lock(), is_busy, timeout);
    }

    fn write_for_ever(&self, mut output: impl Write) {
        let (mut batch, mut reported, mut works) = (Vec::new(), 0, true);
        loop {
            self.filled.wait_while(&mut self.state.lock(), |state| state.buffer.is_empty());
            std::thread::sleep(GATHER);
            let dropped = self.update(|state| {
                std::mem::swap(&mut state.buffer, &mut batch);
                (state.writing, state.blocked) = (true, false);
                state.dropped
            });
            // The buffer has room now. A closed sink is not told, or each report would cause another.
            if works && dropped > reported {
                tracing::warn!(target: "guessd", event = "log-dropped", lines = dropped - reported);
                reported = dropped;
            }
            works = output.write_all(&batch).is_ok();
            let lost = if works { 0 } else { batch.iter().filter(|&&byte| byte == b'\n').count() };
            batch.clear();
            self.update(|state| {
                state.writing = false;
                state.dropped += lost as u64;
            });
        }
    }

    fn update<T>(&self, change: impl FnOnce(&mut Queue) -> T) -> T {
        let result = change(&mut self.state.lock());
        self.drained.notify_all();
        result
    }
}
