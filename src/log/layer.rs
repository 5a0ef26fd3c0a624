//! The layer that takes each event from `tracing`, and adds its line to the sink.
//!
//! A game's events carry their `session` themselves, which is quicker than looking it up and still
//! works when `RUST_LOG` turns spans off. Any other event that happens inside a connection's span,
//! such as a panic, gets the `session` from that span.

use std::fmt::Debug;
use std::sync::Arc;

use tracing::field::{Field, Visit};
use tracing::{Event, Subscriber, span};
use tracing_subscriber::Layer;
use tracing_subscriber::layer::Context;
use tracing_subscriber::registry::LookupSpan;

use super::line::LogFormat;
use super::sink::Sink;

pub(super) struct LogLayer {
    format: LogFormat,
    sink: Arc<Sink>,
}

impl LogLayer {
    pub(super) fn new(format: LogFormat, sink: Arc<Sink>) -> Self {
        Self { format, sink }
    }
}

impl<S: Subscriber + for<'a> LookupSpan<'a>> Layer<S> for LogLayer {
    fn on_new_span(&self, fields: &span::Attributes<'_>, id: &span::Id, context: Context<'_, S>) {
        let mut session = SpanSession(None);
        fields.record(&mut session);
        if let Some(span) = context.span(id) {
            span.extensions_mut().insert(session);
        }
    }

    fn on_event(&self, event: &Event<'_>, context: Context<'_, S>) {
        let has_session = event.fields().any(|field| field.name() == "session");
        let span_session = if has_session {
            None
        } else {
            let span = context.event_span(event);
            span.and_then(|span| span.extensions().get::<SpanSession>()?.0)
        };
        self.sink.append(|buffer, timestamp| {
            self.format.write(event, span_session, timestamp, buffer);
        });
    }
}

/// The `session` field of a span, which the registry keeps for us beside that span.
struct SpanSession(Option<u64>);

impl Visit for SpanSession {
    fn record_u64(&mut self, field: &Field, value: u64) {
        if field.name() == "session" {
            self.0 = Some(value);
        }
    }

    fn record_debug(&mut self, _: &Field, _: &dyn Debug) {}
}

#[test]
fn an_event_in_a_connections_span_names_its_session_once() {
    use std::io::{BufRead, BufReader};

    use tracing_subscriber::layer::SubscriberExt;

    let (reader, writer) = std::io::pipe().unwrap();
    let layer = LogLayer::new(LogFormat::Text, Sink::start(writer, None).unwrap());
    tracing::subscriber::with_default(tracing_subscriber::registry().with(layer), || {
        tracing::info!(event = "outside");
        let _entered = tracing::info_span!("connection", session = 7_u64).entered();
        tracing::info!(event = "panic");
        tracing::info!(event = "turn", session = 7_u64);
    });
    let mut lines = BufReader::new(reader).lines();
    for fields in [
        "event=outside",
        "event=panic session=7",
        "event=turn session=7",
    ] {
        let line = lines.next().unwrap().unwrap();
        assert_eq!(line.split_once(" INFO ").unwrap().1, fields);
    }
}
