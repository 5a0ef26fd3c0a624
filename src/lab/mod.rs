//! The teacher's side of the house: a roster in, and codes, gradebooks and histories out.

pub(crate) mod enrol;
pub(crate) mod gradebook;
pub(crate) mod history;
mod matching;
pub(crate) mod roster;
mod sheet;

use std::time::{Duration, UNIX_EPOCH};

use anyhow::{Result, bail};
use rusqlite::Connection;

use crate::house::Sql;
use crate::protocol::Name;

/// The ID that stands for a student in what the teacher reads and types.
const SHOWN_ID: &str = "coalesce(canvas_id, school_id, login_id, '')";

/// A player whom the teacher has named.
#[derive(Debug)]
struct Found {
    row: i64,
    name: String,
    id: String,
}

/// Finds the one player whom `who`, a name or a roster ID, stands for.
fn find(db: &Connection, who: &str) -> Result<Found> {
    let matching = |condition: &str, value: &str| {
        let sql = format!("SELECT id, name, {SHOWN_ID} FROM players WHERE {condition}");
        db.rows(&sql, [value], |row| {
            Ok(Found { row: row.get(0)?, name: row.get(1)?, id: row.get(2)? })
        })
    };
    let key = Name::new(who).map(|name| name.key()).unwrap_or_default();
    // A student comes before a player who merely chose the same name.
    let searches = [
        ("canvas_id = ?", who.trim()),
        ("school_id = ?", who.trim()),
        ("login_id = ? COLLATE NOCASE", who.trim()),
        ("name_key = ? AND enrolled", &key),
        ("name_key = ?", &key),
    ];
    for (condition, value) in searches.into_iter().filter(|(_, value)| !value.is_empty()) {
        let mut found = matching(condition, value)?;
        if found.len() > 1 {
            let ids: Vec<_> = found.iter().map(|player| player.id.as_str()).collect();
            bail!("{who:?} fits {} students; give one of their IDs: {}", ids.len(), ids.join(", "));
        }
        if let Some(player) = found.pop() {
            return Ok(player);
        }
    }
    bail!("no player has that name or ID; `guessd gradebook` lists them all")
}

/// Unix milliseconds as RFC 3339, in UTC.
pub(crate) fn timestamp(millis: i64) -> String {
    humantime::format_rfc3339_seconds(UNIX_EPOCH + Duration::from_millis(millis.unsigned_abs()))
        .to_string()
}
