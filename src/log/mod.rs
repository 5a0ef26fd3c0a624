//! The command's log: a `tracing` layer that writes to standard error or a file, and never blocks a game.

mod file;
mod line;
mod sink;

use std::sync::Arc;

use tracing::{Event, Subscriber};
use tracing_subscriber::filter::LevelFilter;
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};
use tracing_subscriber::util::SubscriberInitExt;

pub(crate) use file::LogFile;
pub(crate) use line::LogFormat;
pub(crate) use sink::Sink;

struct Lines {
    format: LogFormat,
    sink: Arc<Sink>,
}

impl<S: Subscriber> Layer<S> for Lines {
    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        self.sink.append(|buffer, clock| self.format.write(event, clock.now(), buffer));
    }
}

/// What `filter`, as in `RUST_LOG`, says about guessd. It is often set for other programs.
pub(crate) fn level(filter: &str) -> Option<LevelFilter> {
    let directives = || filter.split(',').map(str::trim).filter(|it| !it.is_empty()).rev();
    match directives()
        .find_map(|it| it.strip_prefix("guessd").filter(|it| it.is_empty() || it.starts_with('=')))
    {
        Some("") => Some(LevelFilter::TRACE),
        Some(level) => level[1..].parse().ok(),
        None => directives().find_map(|it| it.parse().ok()).or(Some(LevelFilter::INFO)),
    }
}

/// Sends this process's events and panics to the returned sink.
pub(crate) fn install(format: LogFormat, level: LevelFilter, file: Option<LogFile>) -> Arc<Sink> {
    let stderr_is_file = || std::fs::metadata("/dev/stderr").is_ok_and(|stderr| stderr.is_file());
    let sink = match file {
        Some(file) => Sink::start(file, true),
        None => Sink::start(std::io::stderr(), stderr_is_file()),
    };
    tracing_subscriber::registry().with(level).with(Lines { format, sink: sink.clone() }).init();
    // The usual hook writes straight to standard error, which may be a pipe that nobody reads.
    std::panic::set_hook(Box::new(|panic| {
        tracing::error!(target: "guessd", event = "panic", error = panic.to_string());
    }));
    sink
}
