//! The word by which friends find each other's table, as in `/play duel kitchen`.
//!
//! A `TableName` can be made only by checking what the player typed. So every name that `/who`
//! shows to other players is short and plain, and does not look like a login code.

use std::fmt;
use std::sync::Arc;

use super::mask::mask;
use super::{Error, MAX_TABLE_NAME_CHARS};

/// A name with fewer bytes is never taken for a login code, so `cs101-lab-2027` is allowed.
const MIN_CODE_BYTES: usize = 15;
const MAIN: &str = "main";

/// The name of a table, in lower case. The main table is `None`, so that it needs no allocation.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct TableName(Option<Arc<str>>);

impl TableName {
    /// Empty text means the main table.
    pub(super) fn parse(text: &str) -> Result<Self, Error> {
        let is_allowed = |c: char| c.is_alphanumeric() || c == '-' || c == '_';
        if !text.chars().all(is_allowed) || text.chars().count() > MAX_TABLE_NAME_CHARS {
            return Err(Error::BadTableName);
        }
        // Other players see the name, so a login code that is typed by mistake must not become one.
        if text.len() >= MIN_CODE_BYTES && mask(text) != text {
            return Err(Error::TableNameLikeCode);
        }
        // Going through upper case makes "ß" and "SS" the same, which lower case alone would not.
        let mut name = text.to_uppercase().to_lowercase();
        // That can split an accent off its letter, and a friend could not type such a name.
        name.retain(is_allowed);
        if name.is_empty() || name == MAIN {
            Ok(Self(None))
        } else {
            Ok(Self(Some(name.into())))
        }
    }
}

impl fmt::Display for TableName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.as_deref().unwrap_or(MAIN))
    }
}
