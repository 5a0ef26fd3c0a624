//! The command's log: a `tracing` layer that writes to standard error and never blocks a game.

mod line;
mod sink;

use std::sync::Arc;

use tracing::{Event, Subscriber};
use tracing_subscriber::filter::{ParseError, Targets};
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};
use tracing_subscriber::util::SubscriberInitExt;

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

/// Sends this process's events and panics to the returned sink. `filter` is as in `RUST_LOG`.
pub(crate) fn install(format: LogFormat, filter: &str) -> Result<Arc<Sink>, ParseError> {
    let filter: Targets = if filter.is_empty() { "info" } else { filter }.parse()?;
    let sink = Sink::to_stderr();
    tracing_subscriber::registry().with(filter).with(Lines { format, sink: sink.clone() }).init();
    // The usual hook writes straight to standard error, which may be a pipe that nobody reads.
    std::panic::set_hook(Box::new(|panic| {
        tracing::error!(target: "guessd", event = "panic", error = panic.to_string());
    }));
    Ok(sink)
}
