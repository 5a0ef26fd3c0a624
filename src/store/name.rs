//! A player's name: printable text in any script, by the PRECIS nickname rules (RFC 8266).

use precis_profiles::Nickname;
use precis_profiles::precis_core::profile::PrecisFastInvocation;
use rusqlite::types::{FromSql, FromSqlResult, ValueRef};

use super::LoginCode;
use crate::protocol::{Error, store_errors};

const MAX_CHOSEN_CHARS: usize = 40;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Name(String);

impl Name {
    /// Tidies the spaces and the Unicode form. `None` if `text` is empty or not all printable.
    pub(crate) fn new(text: &str) -> Option<Self> {
        Nickname::enforce(text)
            .ok()
            .map(|name| Self(name.into_owned()))
    }

    /// A name that a player picked, which is held to more than one from a roster.
    pub(super) fn chosen(text: &str) -> Result<Self, Error> {
        if LoginCode::is_resembled_by(text) {
            return Err(store_errors::NAME_IS_CODE);
        }
        Self::new(text)
            .filter(|Self(name)| name.starts_with(char::is_alphabetic))
            .filter(|Self(name)| name.chars().count() <= MAX_CHOSEN_CHARS)
            .ok_or(store_errors::BAD_NAME)
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }

    /// Equal for names that differ only in case or apostrophe, or as `Doe, Jane` and `Jane Doe` do.
    pub(crate) fn key(&self) -> String {
        let spoken = match self.0.split_once(',') {
            Some((last, first)) => format!("{} {}", first.trim(), last.trim()),
            None => self.0.clone(),
        };
        // Upper case first, so that ß meets SS and both Greek sigmas meet.
        spoken.to_uppercase().to_lowercase().replace('’', "'")
    }
}

/// A name was checked before it was stored.
impl FromSql for Name {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        String::column_result(value).map(Self)
    }
}
