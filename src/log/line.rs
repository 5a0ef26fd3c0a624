//! One event as one line of text or JSON. Whatever a value holds, it cannot start a second line.

use std::fmt::Debug;
use std::ops::Range;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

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
    pub(super) fn write(self, event: &Event<'_>, timestamp: &str, line: &mut Vec<u8>) {
        let level = event.metadata().level().as_str();
        let mut fields = Fields { format: self, line };
        match self {
            Self::Text => fields.push([timestamp, " ", level]),
            Self::Json => fields.push([
                r#"{"timestamp":""#,
                timestamp,
                r#"","level":""#,
                level,
                "\"",
            ]),
        }
        event.record(&mut fields);
        fields.push([if self == Self::Json { "}\n" } else { "\n" }]);
    }
}

struct Fields<'a> {
    format: LogFormat,
    line: &'a mut Vec<u8>,
}

impl Fields<'_> {
    #[inline(always)]
    fn push<const N: usize>(&mut self, pieces: [&str; N]) {
        for piece in pieces {
            self.line.extend_from_slice(piece.as_bytes());
        }
    }

    fn key(&mut self, field: &Field) {
        match self.format {
            LogFormat::Text => self.push([" ", field.name(), "="]),
            LogFormat::Json => self.push([",\"", field.name(), "\":"]),
        }
    }

    fn json(&mut self, field: &Field, value: impl Serialize) {
        self.key(field);
        serde_json::to_writer(&mut *self.line, &value).expect("a scalar always serializes");
    }
}

impl Visit for Fields<'_> {
    fn record_u64(&mut self, field: &Field, value: u64) {
        self.json(field, value);
    }

    fn record_i64(&mut self, field: &Field, value: i64) {
        self.json(field, value);
    }

    fn record_bool(&mut self, field: &Field, value: bool) {
        self.json(field, value);
    }

    fn record_str(&mut self, field: &Field, value: &str) {
        let is_plain =
            |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'.' | b':');
        if self.format == LogFormat::Text && value.bytes().all(is_plain) {
            self.key(field);
            self.push([value]);
        } else {
            self.json(field, value);
        }
    }

    fn record_debug(&mut self, field: &Field, value: &dyn Debug) {
        self.record_str(field, &format!("{value:?}"));
    }
}

/// The time as text, which is worked out once for all the lines of a millisecond.
#[derive(Debug, Default)]
pub(super) struct Clock {
    millisecond: Option<Range<SystemTime>>,
    text: String,
}

impl Clock {
    pub(super) fn now(&mut self) -> &str {
        let now = SystemTime::now();
        if !self
            .millisecond
            .as_ref()
            .is_some_and(|it| it.contains(&now))
        {
            let millis = now
                .duration_since(UNIX_EPOCH)
                .unwrap_or_default()
                .as_millis() as u64;
            let [start, end] =
                [millis, millis + 1].map(|it| UNIX_EPOCH + Duration::from_millis(it));
            let text = humantime::format_rfc3339_millis(start).to_string();
            *self = Self {
                millisecond: Some(start..end),
                text,
            };
        }
        &self.text
    }
}
