//! The signals that stop a command, and one signal that must not stop it.
//!
//! Only the command listens for signals, so a program that embeds the library keeps its own
//! handlers. Unix and Windows each have a `platform` module with the same two functions.

pub(super) use platform::{stop, survive_file_size_limit};

/// By the custom of shells, this is 128 plus the number of the signal that Ctrl-C sends.
pub(super) const INTERRUPTED_EXIT_CODE: u8 = 130;

#[cfg(unix)]
mod platform {
    use std::io::{self, IsTerminal};
    use std::sync::Arc;
    use std::sync::atomic::AtomicBool;

    use futures::StreamExt;
    use futures::stream::FuturesUnordered;
    use signal_hook::consts::{SIGHUP, SIGXFSZ};
    use tokio::signal::unix::{Signal, SignalKind, signal};

    /// Returns a future that ends when the process is asked to stop.
    ///
    /// This must be called inside a Tokio runtime. It is not an `async fn`, because it has to
    /// listen from the moment of the call and not only from the first poll.
    pub(crate) fn stop() -> io::Result<impl Future<Output = ()> + use<>> {
        let mut kinds = vec![SignalKind::interrupt(), SignalKind::terminate()];
        if !ignores_hangup() {
            kinds.push(SignalKind::hangup());
        }
        let mut signals = Vec::new();
        for kind in kinds {
            signals.push(signal(kind)?);
        }
        Ok(async move {
            let mut arrivals: FuturesUnordered<_> = signals.iter_mut().map(Signal::recv).collect();
            arrivals.next().await;
        })
    }

    /// Whether the process was started with SIGHUP ignored, as `nohup` starts it.
    fn ignores_hangup() -> bool {
        match ignored_signals() {
            Some(mask) => (mask & (1 << (SIGHUP - 1))) != 0,
            // The next best sign is that `nohup` takes standard error off the terminal.
            None => !io::stderr().is_terminal(),
        }
    }

    /// A mask in which bit `n - 1` is set if signal `n` is ignored. Only Linux can be asked for it
    /// without unsafe code, so it is `None` on other systems.
    fn ignored_signals() -> Option<u128> {
        let status = std::fs::read_to_string("/proc/self/status").ok()?;
        let hex = status
            .lines()
            .find_map(|line| line.strip_prefix("SigIgn:"))?;
        u128::from_str_radix(hex.trim(), 16).ok()
    }

    /// A write past the limit of `ulimit -f` raises SIGXFSZ, which kills a process by default.
    /// Once that signal has any handler, the write returns an ordinary error instead.
    pub(crate) fn survive_file_size_limit() {
        let never_read = Arc::new(AtomicBool::new(false));
        // If this fails, the command can still do all of its work.
        let _ = signal_hook::flag::register(SIGXFSZ, never_read);
    }
}

#[cfg(windows)]
mod platform {
    use tokio::signal::windows::{ctrl_c, ctrl_close};

    /// Returns a future that ends on Ctrl-C, or when the console is closed.
    pub(crate) fn stop() -> std::io::Result<impl Future<Output = ()> + use<>> {
        let mut interrupt = ctrl_c()?;
        let mut close = ctrl_close()?;
        Ok(async move {
            tokio::select! {
                _ = interrupt.recv() => {}
                _ = close.recv() => {}
            }
        })
    }

    /// Windows has no such limit.
    pub(crate) fn survive_file_size_limit() {}
}
