//! A player's name: printable text in any script.
//!
//! Names are shown on other people's terminals and written to the log, so they must hold no control
//! characters. The PRECIS rules for nicknames (RFC 8266) decide what is allowed. Every new name
//! passes through [`Name::new`], so the rest of the code does not have to check it again.

use precis_profiles::Nickname;
use precis_profiles::precis_core::profile::PrecisFastInvocation;
use rusqlite::types::{FromSql, FromSqlResult, ValueRef};

use super::{LoginCode, spelling};
use crate::protocol::{Error, store_errors};

const MAX_CHOSEN_CHARS: usize = 40;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Name {
    text: String,
}

impl Name {
    /// Tidies the spaces and the Unicode form. Returns `None` if `text` is empty, or if any of it
    /// is not printable.
    pub(crate) fn new(text: &str) -> Option<Self> {
        let text = Nickname::enforce(text).ok()?.into_owned();
        Some(Self { text })
    }

    /// A name that a player picked. It has to meet stricter rules than a name from a roster.
    pub(super) fn chosen(text: &str) -> Result<Self, Error> {
        if LoginCode::is_resembled_by(text) {
            return Err(store_errors::NAME_IS_CODE);
        }
        let name = Self::new(text).ok_or(store_errors::BAD_NAME)?;
        let starts_with_letter = name.text.starts_with(char::is_alphabetic);
        let is_short_enough = name.text.chars().count() <= MAX_CHOSEN_CHARS;
        if starts_with_letter && is_short_enough {
            Ok(name)
        } else {
            Err(store_errors::BAD_NAME)
        }
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.text
    }

    /// The form in which names are compared. It is the same for names that differ only in case or
    /// in the kind of apostrophe, and for `Doe, Jane` and `Jane Doe`.
    pub(crate) fn key(&self) -> String {
        let spoken = match self.text.split_once(',') {
            Some((last, first)) => format!("{} {}", first.trim(), last.trim()),
            None => self.text.clone(),
        };
        // Going through upper case makes ß equal to ss, and the two small Greek sigmas equal.
        spoken.to_uppercase().to_lowercase().replace('’', "'")
    }

    /// A looser form than [`Name::key`], which also ignores accents and the order of the words.
    pub(crate) fn sorted_words(&self) -> String {
        spelling::sorted_words(&self.text)
    }
}

/// A name was checked before it was stored, so it is not checked again when it is read.
impl FromSql for Name {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        let text = String::column_result(value)?;
        Ok(Self { text })
    }
}
