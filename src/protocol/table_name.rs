//! The word by which friends find each other's table.

use std::fmt;
use std::sync::Arc;

use super::Error;
use super::mask::mask;

pub(super) const MAX_CHARS: usize = 20;
const MAIN: &str = "main";

/// In lower case. `None` is the main table, which so takes no allocation.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct TableName(Option<Arc<str>>);

impl TableName {
    /// Others see the name in `/who`, so a code typed by mistake must not become one.
    pub(super) fn parse(text: &str) -> Result<Self, Error> {
        let is_word = text
            .chars()
            .all(|c| c.is_alphanumeric() || c == '-' || c == '_');
        let is_like_a_code = text.len() >= 15 && mask(text) != text;
        if !is_word || is_like_a_code || text.chars().count() > MAX_CHARS {
            return Err(Error::BadTableName);
        }
        // Upper case first, so that ß meets SS.
        let name = text.to_uppercase().to_lowercase();
        Ok(Self(
            (!name.is_empty() && name != MAIN).then(|| name.into()),
        ))
    }
}

impl fmt::Display for TableName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.as_deref().unwrap_or(MAIN))
    }
}
