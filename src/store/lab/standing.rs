//! Every player, with their totals.
//!
//! The board, the gradebook and the roster commands all start from this one list. A class fits in
//! memory easily, so they search and filter it in Rust. Only a command that is about one player asks
//! SQLite to narrow the list first.

use rusqlite::{Params, Row};

use super::student::Student;
use crate::game::Mistake;
use crate::session::Login;
use crate::store::{Store, spelling};

/// A player, with all of their totals.
#[derive(Clone, Debug)]
pub(crate) struct Standing {
    pub(crate) login: Login,
    pub(crate) student: Student,
    /// Whether the player came from a roster. The others were made with `/name`.
    pub(crate) enrolled: bool,
    pub(crate) removed: bool,
    pub(crate) exam_best: Option<u8>,
    pub(crate) exam_attempts: i64,
    pub(crate) latest_mistake: Option<Mistake>,
    /// Whether the player has made a mistake, and no round or exam has gone well since.
    pub(crate) struggling: bool,
    /// In Unix milliseconds. It is `None` for a student who has never logged in.
    pub(crate) last_seen: Option<i64>,
    pub(crate) rounds: i64,
    pub(crate) contradictions: i64,
    pub(crate) abandoned: i64,
    pub(crate) chips: i64,
}

const SELECT: &str = "SELECT id, code_number, name, canvas_id, school_id, login_id, email, section,
        enrolled, removed, exam_best, exam_attempts, latest_mistake, struggling, last_seen, rounds,
        contradictions, abandoned, chips
    FROM players";

impl Store {
    /// Returns students in the order of their roster, then the players who chose their own names.
    pub(crate) fn standings(&self) -> rusqlite::Result<Vec<Standing>> {
        self.read_standings(&format!("{SELECT} ORDER BY id"), [])
    }

    /// Returns the players whose name or ID may be `who`, without reading all the others.
    pub(crate) fn standings_like(&self, who: &str) -> rusqlite::Result<Vec<Standing>> {
        // Each test is spelled as in its index, so that SQLite can use that index.
        let sql = format!(
            "{SELECT} WHERE name_words = ?1
                OR (canvas_id NOTNULL AND lower(ltrim(canvas_id, '0')) = lower(ltrim(?2, '0')))
                OR (school_id NOTNULL AND lower(ltrim(school_id, '0')) = lower(ltrim(?2, '0')))
                OR (login_id NOTNULL AND lower(ltrim(login_id, '0')) = lower(ltrim(?2, '0')))
                OR (email NOTNULL AND lower(ltrim(email, '0')) = lower(ltrim(?2, '0')))"
        );
        self.read_standings(&sql, [&spelling::sorted_words(who), who.trim()])
    }

    fn read_standings(&self, sql: &str, params: impl Params) -> rusqlite::Result<Vec<Standing>> {
        let mut statement = self.db.prepare_cached(sql)?;
        let mut standings = statement
            .query_map(params, read_standing)?
            .collect::<Result<Vec<_>, _>>()?;
        standings.sort_by_key(|player| (!player.enrolled, player.login.player));
        Ok(standings)
    }
}

/// The numbers are places in [`SELECT`]. To find each column by its name would be slower,
/// and the board reads every player for each update.
fn read_standing(row: &Row<'_>) -> rusqlite::Result<Standing> {
    let (player, code_number, name, canvas, school, login, email, section) = row.try_into()?;
    let latest_mistake: Option<String> = row.get(12)?;
    Ok(Standing {
        login: Login {
            player,
            code_number,
        },
        student: Student {
            name,
            ids: [canvas, school, login, email],
            section,
        },
        enrolled: row.get(8)?,
        removed: row.get(9)?,
        exam_best: row.get(10)?,
        exam_attempts: row.get(11)?,
        latest_mistake: latest_mistake.and_then(|name| name.parse().ok()),
        struggling: row.get(13)?,
        last_seen: row.get(14)?,
        rounds: row.get(15)?,
        contradictions: row.get(16)?,
        abandoned: row.get(17)?,
        chips: row.get(18)?,
    })
}
