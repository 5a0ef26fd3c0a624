//! Finds the processes that have left a program's process group, and kills them.
//!
//! A server that makes itself a daemon does that, and would keep running after the check. Each
//! program is therefore started with a variable of its own, which all of its children inherit. Only
//! Linux shows the variables of other processes, so elsewhere this finds nothing.

use crate::game::{Range, Rng};

pub(super) struct Mark(String);

impl Mark {
    pub(super) const VARIABLE: &str = "STARTED_BY_GUESSD_CHECK";

    pub(super) fn new() -> Self {
        let number = Rng::unpredictable().pick(Range::WHOLE);
        Self(format!("{number:016x}"))
    }

    pub(super) fn value(&self) -> &str {
        &self.0
    }

    #[cfg(target_os = "linux")]
    pub(super) fn kill_all(&self) {
        use nix::sys::signal::{Signal, kill};

        /// A process may fork between the search and the kill, so the search is repeated.
        const MAX_SEARCHES: usize = 100;

        let mut killed = Vec::new();
        for _ in 0..MAX_SEARCHES {
            let mut found = self.processes();
            found.retain(|process| !killed.contains(process));
            if found.is_empty() {
                return;
            }
            for process in found {
                // It may have ended by itself meanwhile.
                let _ = kill(process, Signal::SIGKILL);
                killed.push(process);
            }
        }
    }

    #[cfg(not(target_os = "linux"))]
    pub(super) fn kill_all(&self) {}

    #[cfg(target_os = "linux")]
    fn processes(&self) -> Vec<nix::unistd::Pid> {
        let wanted = format!("{}={}", Self::VARIABLE, self.0);
        let mut marked = Vec::new();
        for entry in std::fs::read_dir("/proc").into_iter().flatten().flatten() {
            let Ok(id) = entry.file_name().to_string_lossy().parse() else {
                continue;
            };
            let variables = std::fs::read(entry.path().join("environ")).unwrap_or_default();
            if memchr::memmem::find(&variables, wanted.as_bytes()).is_some() {
                marked.push(nix::unistd::Pid::from_raw(id));
            }
        }
        marked
    }
}
