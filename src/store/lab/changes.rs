//! The teacher's changes to the class: enrol students, replace their codes, and remove players.
//!
//! A roster command works its changes out without a lock, so that it holds up no game meanwhile.
//! They are then stored in one transaction, which first checks that the class is still the same.

use anyhow::{Result, ensure};
use rusqlite::{Connection, params};

use super::standing::Standing;
use super::student::Student;
use crate::game::casino::GRANT;
use crate::store::{LoginCode, Sql, Store};

/// A cache of this size lets SQLite keep the changes of a large import in memory.
const IMPORT_CACHE_KIB: i64 = 100_000;

/// This is different after each change to the class.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct ClassVersion(i64);

/// A player as they are to be from now on.
pub(crate) struct Change {
    /// The player's id, or `None` for a new student.
    pub(crate) player: Option<i64>,
    pub(crate) student: Student,
    /// A new code, or `None` if the player keeps the one that they have.
    pub(crate) code: Option<LoginCode>,
}

impl Change {
    pub(crate) fn new_code(player: Option<i64>, student: Student) -> Self {
        Self {
            player,
            student,
            code: Some(LoginCode::random()),
        }
    }
}

impl Store {
    /// A roster command asks for this before it reads any player.
    pub(crate) fn class_version(&self) -> rusqlite::Result<ClassVersion> {
        let number = self.db.number("SELECT class_version FROM house")?;
        Ok(ClassVersion(number))
    }

    /// Stores all of `changes`, or none of them. They were worked out from the class at `version`.
    pub(crate) fn apply(&self, version: ClassVersion, changes: &[Change]) -> Result<()> {
        let db = self.writing_for_teacher()?;
        // SQLite takes a negative size as KiB, and a positive one as a number of pages.
        db.pragma_update(None, "cache_size", -IMPORT_CACHE_KIB)?;
        ensure!(
            self.class_version()? == version,
            "another roster command ran at the same time"
        );
        raise_class_version(db)?;

        // Both statements take the same parameters. A new student's id is NULL, so SQLite chooses
        // one. That may be a deleted player's, whose logins must not fit the random code number.
        let mut insert = db.prepare(&format!(
            "INSERT INTO players (name, name_key, canvas_id, school_id, login_id, email, section,
                 code_hash, name_words, id, code_number, chips, grants, enrolled)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, random() >> 1, {GRANT}, {GRANT}, 1)"
        ))?;
        let mut update = db.prepare(
            "UPDATE players SET name = ?1, name_key = ?2, canvas_id = ?3, school_id = ?4,
                 login_id = ?5, email = ?6, section = ?7, code_hash = coalesce(?8, code_hash),
                 code_number = code_number + (?8 NOTNULL), name_words = ?9, removed = 0
             WHERE id = ?10",
        )?;
        for change in changes {
            let statement = match change.player {
                Some(_) => &mut update,
                None => &mut insert,
            };
            let Student { name, ids, section } = &change.student;
            let [canvas, school, login, email] = ids;
            statement.execute(params![
                name.as_str(),
                name.key(),
                canvas,
                school,
                login,
                email,
                section,
                change.code.map(LoginCode::hash),
                name.sorted_words(),
                change.player,
            ])?;
        }
        self.commit()?;
        Ok(())
    }

    /// A student's results are kept, in case they are enrolled again. A player who chose their own
    /// name is deleted, and the name is free again.
    pub(crate) fn remove(&self, player: &Standing) -> Result<()> {
        let db = self.writing_for_teacher()?;
        raise_class_version(db)?;
        let id = player.login.player;
        if player.enrolled {
            // No code fits a random hash, and the new code number ends the student's logins.
            let sql = "UPDATE players
                SET removed = 1, code_hash = randomblob(32), code_number = code_number + 1
                WHERE id = ?";
            db.run(sql, [id])?;
        } else {
            db.run("DELETE FROM rounds WHERE player = ?", [id])?;
            db.run("DELETE FROM cheats WHERE player = ?", [id])?;
            db.run("DELETE FROM attempt_turns WHERE player = ?", [id])?;
            db.run("DELETE FROM attempts WHERE player = ?", [id])?;
            db.run("DELETE FROM players WHERE id = ?", [id])?;
        }
        self.commit()?;
        Ok(())
    }
}

fn raise_class_version(db: &Connection) -> rusqlite::Result<usize> {
    db.run("UPDATE house SET class_version = class_version + 1", [])
}
