//! The signals that stop a command, and one that must not.

pub(super) use platform::{stop, survive_file_size_limit};

#[cfg(unix)]
mod platform {
    use std::io::{self, IsTerminal};

    use signal_hook::consts::{SIGHUP, SIGXFSZ};
    use tokio::signal::unix::{SignalKind, signal};

    /// Must be called in a Tokio runtime, and listens from then on.
    pub(crate) fn stop() -> io::Result<impl Future<Output = ()> + use<>> {
        let kinds = [SignalKind::interrupt(), SignalKind::terminate()].into_iter();
        let kinds = kinds.chain((!ignores_hangup()).then(SignalKind::hangup));
        let mut signals = kinds.map(signal).collect::<io::Result<Vec<_>>>()?;
        Ok(std::future::poll_fn(move |context| {
            let came = signals
                .iter_mut()
                .any(|signal| signal.poll_recv(context).is_ready());
            if came {
                std::task::Poll::Ready(())
            } else {
                std::task::Poll::Pending
            }
        }))
    }

    /// As under `nohup`. Only Linux can be asked without unsafe code; elsewhere the sign is that
    /// `nohup` takes standard error off the terminal.
    fn ignores_hangup() -> bool {
        let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
        let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
        match mask.and_then(|mask| u128::from_str_radix(mask.trim(), 16).ok()) {
            Some(mask) => mask & 1 << (SIGHUP - 1) != 0,
            None => !io::stderr().is_terminal(),
        }
    }

    /// With a handler, a write past `ulimit -f` is an error and no longer kills the process.
    pub(crate) fn survive_file_size_limit() {
        let _ = signal_hook::flag::register(
            SIGXFSZ,
            std::sync::Arc::new(std::sync::atomic::AtomicBool::new(false)),
        );
    }
}

#[cfg(windows)]
mod platform {
    use tokio::signal::windows::{ctrl_c, ctrl_close};

    pub(crate) fn stop() -> std::io::Result<impl Future<Output = ()> + use<>> {
        let (mut interrupt, mut close) = (ctrl_c()?, ctrl_close()?);
        Ok(async move {
            tokio::select! {
                _ = interrupt.recv() => {}
                _ = close.recv() => {}
            }
        })
    }

    pub(crate) fn survive_file_size_limit() {}
}
