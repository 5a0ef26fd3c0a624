//! Words one event as one line of text or JSON.
//!
//! A value may come from a player. Unless it is plainly harmless it is written as a JSON string, in
//! both formats, so it can never start a second line or pass for another field.

use std::fmt::Debug;

use serde::Serialize;
use strum::{Display, EnumString, IntoStaticStr, VariantArray};
use tracing::Event;
use tracing::field::{Field, Visit};

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, IntoStaticStr, VariantArray,
)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub(crate) enum LogFormat {
    #[default]
    Text,
    Json,
}

impl LogFormat {
    /// Adds the line to `buffer`. `span_session` is for an event that has no `session` of its own.
    pub(super) fn write(
        self,
        event: &Event<'_>,
        span_session: Option<u64>,
        timestamp: &str,
        buffer: &mut Vec<u8>,
    ) {
        let mut line = LineWriter {
            format: self,
            buffer,
        };
        line.begin(timestamp, event.metadata().level().as_str());
        event.record(&mut line);
        if let Some(session) = span_session {
            line.json_field("session", session);
        }
        line.end();
    }
}

struct LineWriter<'a> {
    format: LogFormat,
    buffer: &'a mut Vec<u8>,
}

impl LineWriter<'_> {
    fn begin(&mut self, timestamp: &str, level: &str) {
        match self.format {
            LogFormat::Text => self.push([timestamp, " ", level]),
            LogFormat::Json => {
                self.push([
                    r#"{"timestamp":""#,
                    timestamp,
                    r#"","level":""#,
                    level,
                    "\"",
                ]);
            }
        }
    }

    fn end(&mut self) {
        match self.format {
            LogFormat::Text => self.push(["\n"]),
            LogFormat::Json => self.push(["}\n"]),
        }
    }

    fn key(&mut self, name: &str) {
        match self.format {
            LogFormat::Text => self.push([" ", name, "="]),
            LogFormat::Json => self.push([",\"", name, "\":"]),
        }
    }

    fn json_field(&mut self, name: &str, value: impl Serialize) {
        self.key(name);
        serde_json::to_writer(&mut *self.buffer, &value).expect("a scalar always serializes");
    }

    /// This runs many times for each turn, and is much quicker than `write!`.
    #[inline(always)]
    fn push<const N: usize>(&mut self, pieces: [&str; N]) {
        for piece in pieces {
            self.buffer.extend_from_slice(piece.as_bytes());
        }
    }
}

/// `tracing` calls one of these for each field of an event.
impl Visit for LineWriter<'_> {
    fn record_u64(&mut self, field: &Field, value: u64) {
        self.json_field(field.name(), value);
    }

    fn record_i64(&mut self, field: &Field, value: i64) {
        self.json_field(field.name(), value);
    }

    fn record_bool(&mut self, field: &Field, value: bool) {
        self.json_field(field.name(), value);
    }

    fn record_str(&mut self, field: &Field, value: &str) {
        if self.format == LogFormat::Text && value.bytes().all(needs_no_quotes) {
            self.key(field.name());
            self.push([value]);
        } else {
            self.json_field(field.name(), value);
        }
    }

    fn record_debug(&mut self, field: &Field, value: &dyn Debug) {
        self.record_str(field, &format!("{value:?}"));
    }
}

fn needs_no_quotes(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'.' | b':')
}
