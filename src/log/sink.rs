//! A bounded buffer of log lines, and the thread that writes it out.

use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use parking_lot::{Condvar, Mutex};

use super::line::Clock;

const MAX_BUFFER_BYTES: usize = 8 << 20;
/// Lines gather for this long, so that one write and one wake-up serve them all.
const GATHER: Duration = Duration::from_millis(5);

#[derive(Debug, Default)]
struct Queue {
    buffer: Vec<u8>,
    clock: Clock,
    /// The writer holds lines that it has not finished writing.
    writing: bool,
    dropped: u64,
}

#[derive(Debug, Default)]
pub(crate) struct Sink {
    state: Mutex<Queue>,
    filled: Condvar,
    drained: Condvar,
    /// Set while a file is slower than its lines come. The server then makes floods wait, which
    /// leaves the rest of the buffer for everyone else. A pipe is never waited for.
    pub(crate) is_behind: Arc<AtomicBool>,
    is_file: bool,
}

impl Sink {
    pub(super) fn start(output: impl Write + Send + 'static, is_file: bool) -> Arc<Self> {
        let sink = Arc::new(Self {
            is_file,
            ..Self::default()
        });
        let writer = sink.clone();
        std::thread::spawn(move || writer.write_for_ever(output));
        sink
    }

    /// Never waits.
    pub(super) fn append(&self, write_line: impl FnOnce(&mut Vec<u8>, &mut Clock)) {
        let mut state = self.state.lock();
        if state.buffer.len() >= MAX_BUFFER_BYTES {
            state.dropped += 1;
            return;
        }
        if state.buffer.len() >= MAX_BUFFER_BYTES / 4 && self.is_file {
            self.is_behind.store(true, Ordering::Relaxed);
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
        self.drained
            .wait_while_for(&mut self.state.lock(), is_busy, timeout);
    }

    fn write_for_ever(&self, mut output: impl Write) {
        let (mut batch, mut reported, mut works) = (Vec::new(), 0, true);
        loop {
            self.filled
                .wait_while(&mut self.state.lock(), |state| state.buffer.is_empty());
            std::thread::sleep(GATHER);
            let dropped = self.update(|state| {
                std::mem::swap(&mut state.buffer, &mut batch);
                state.writing = true;
                self.is_behind.store(false, Ordering::Relaxed);
                state.dropped
            });
            // The buffer has room now. A closed sink is not told, or each report would cause another.
            if works && dropped > reported {
                tracing::warn!(target: "guessd", event = "log-dropped", lines = dropped - reported);
                reported = dropped;
            }
            works = output.write_all(&batch).is_ok();
            let lost = if works {
                0
            } else {
                batch.iter().filter(|&&byte| byte == b'\n').count()
            };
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

#[test]
fn a_slow_file_holds_back_floods_and_never_the_caller() {
    let (mut reader, writer) = std::io::pipe().unwrap();
    let sink = Sink::start(writer, true);
    let mut lines = 0;
    while !sink.is_behind.load(Ordering::Relaxed) {
        sink.append(|buffer, _| buffer.extend([b'x'; 1000]));
        lines += 1;
        assert_eq!(sink.dropped(), 0);
    }
    std::io::Read::read_exact(&mut reader, &mut vec![0; lines * 1000]).unwrap();
    assert!(!sink.is_behind.load(Ordering::Relaxed));
}
