//! The command's log: a `tracing` subscriber that writes to standard error or a file, and never blocks a game.

mod file;
mod line;
mod sink;

use std::sync::Arc;

use tracing::level_filters::LevelFilter;
use tracing::{Event, Metadata, Subscriber, span};

pub(crate) use file::LogFile;
pub(crate) use line::LogFormat;
pub(crate) use sink::Sink;

/// guessd has no spans, so this needs none of a general subscriber's bookkeeping.
struct LogSubscriber {
    format: LogFormat,
    level: LevelFilter,
    sink: Arc<Sink>,
}

impl Subscriber for LogSubscriber {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        *metadata.level() <= self.level
    }

    fn max_level_hint(&self) -> Option<LevelFilter> {
        Some(self.level)
    }

    fn event(&self, event: &Event<'_>) {
        self.sink
            .append(|buffer, clock| self.format.write(event, clock.now(), buffer));
    }

    fn new_span(&self, _: &span::Attributes<'_>) -> span::Id {
        span::Id::from_u64(1)
    }

    fn record(&self, _: &span::Id, _: &span::Record<'_>) {}
    fn record_follows_from(&self, _: &span::Id, _: &span::Id) {}
    fn enter(&self, _: &span::Id) {}
    fn exit(&self, _: &span::Id) {}
}

/// What `filter`, as in `RUST_LOG`, says about guessd. It is often set for other programs.
pub(crate) fn level(filter: &str) -> Option<LevelFilter> {
    let directives = || {
        filter
            .split(',')
            .map(str::trim)
            .filter(|it| !it.is_empty())
            .rev()
    };
    match directives().find_map(|it| {
        it.strip_prefix("guessd")
            .filter(|it| it.is_empty() || it.starts_with('='))
    }) {
        Some("") => Some(LevelFilter::TRACE),
        Some(level) => level[1..].parse().ok(),
        None => directives()
            .find_map(|it| it.parse().ok())
            .or(Some(LevelFilter::INFO)),
    }
}

/// Sends this process's events and panics to the returned sink.
pub(crate) fn install(format: LogFormat, level: LevelFilter, file: Option<LogFile>) -> Arc<Sink> {
    let stderr_is_file = || std::fs::metadata("/dev/stderr").is_ok_and(|stderr| stderr.is_file());
    let sink = match file {
        Some(file) => Sink::start(file, true),
        None => Sink::start(std::io::stderr(), stderr_is_file()),
    };
    let _ = tracing::subscriber::set_global_default(LogSubscriber {
        format,
        level,
        sink: sink.clone(),
    });
    // The usual hook writes straight to standard error, which may be a pipe that nobody reads.
    std::panic::set_hook(Box::new(|panic| {
        tracing::error!(target: "guessd", event = "panic", error = panic.to_string());
    }));
    sink
}
