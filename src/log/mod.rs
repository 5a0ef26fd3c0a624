//! The command's log: one line for each `tracing` event, on standard error or in a file.
//!
//! It is tracing-subscriber's registry with two layers. `Targets` filters the events as `RUST_LOG`
//! says, and [`LogLayer`] words those that are left. The library's own `fmt` layer is not used,
//! because it doubles the cost of a turn and waits for its output. Ours only adds to a buffer in
//! memory, which another thread writes out, so no game ever waits for a disk or a pipe.

mod clock;
mod file;
mod filter;
mod layer;
mod line;
mod sink;

use std::sync::Arc;

use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;

pub(crate) use file::LogFile;
pub(crate) use filter::filter;
pub(crate) use line::LogFormat;
pub(crate) use sink::Sink;

use crate::server::Brake;
use layer::LogLayer;

/// Sends this process's events and panics to the sink that it returns.
///
/// The sink applies `brake` while a file is slower than the lines come. It never does that for a
/// pipe, since nobody may be reading it.
pub(crate) fn install(
    format: LogFormat,
    filter: Targets,
    file: Option<LogFile>,
    brake: Brake,
) -> anyhow::Result<Arc<Sink>> {
    let sink = match file {
        Some(file) => Sink::start(file, Some(brake))?,
        None => Sink::start(std::io::stderr(), stderr_is_file().then_some(brake))?,
    };
    tracing_subscriber::registry()
        .with(LogLayer::new(format, sink.clone()))
        .with(filter)
        .try_init()?;

    // The usual hook writes straight to standard error, which may be a pipe that nobody reads.
    std::panic::set_hook(Box::new(|panic| {
        tracing::error!(target: "guessd", event = "panic", error = panic.to_string());
    }));
    Ok(sink)
}

fn stderr_is_file() -> bool {
    std::fs::metadata("/dev/stderr").is_ok_and(|stderr| stderr.is_file())
}
