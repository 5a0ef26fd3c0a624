//! What one browser has asked to see: a search, and a player to look at closely.
//!
//! The browser sends these in the query of each request, so the server has nothing to remember.

use super::params::Params;

const MAX_SEARCH_CHARS: usize = 200;

#[derive(Debug)]
pub(super) struct View {
    pub(super) search: String,
    /// The id of the player whose panel is open.
    pub(super) player: Option<i64>,
}

impl View {
    pub(super) fn new(params: &Params) -> Self {
        let search = params.get("search").unwrap_or_default();
        Self {
            search: search.chars().take(MAX_SEARCH_CHARS).collect(),
            player: params.get("player").and_then(|id| id.parse().ok()),
        }
    }
}
