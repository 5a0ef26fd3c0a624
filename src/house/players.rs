//! Who the players are: making one, logging in, and checking that a login still holds.

use rusqlite::{Connection, OptionalExtension, params};

use super::{Failure, Room, Sql, now};
use crate::game::casino::GRANT;
use crate::protocol::{Code, Error, Name};
use crate::session::{Login, Player, Response};

/// How many players `/name` may make, so that a client in a loop cannot fill the disk.
const MAX_CHOSEN_NAMES: i64 = 10_000;
const MAX_LISTED: usize = 20;

/// Adds a player, and returns the new row's id.
pub(crate) fn add(
    db: &Connection,
    name: &Name,
    code: Code,
    enrolled: bool,
) -> rusqlite::Result<i64> {
    db.run(
        "INSERT INTO players (name, name_key, enrolled, code_hash, chips, grants)
         VALUES (?1, ?2, ?3, ?4, ?5, ?5)",
        params![name.as_str(), name.key(), enrolled, code.hash(), GRANT],
    )?;
    Ok(db.last_insert_rowid())
}

pub(super) fn register(db: &Connection, name: &Name) -> Result<Response, Failure> {
    if class_exists(db)? {
        return Err(Error::ClassClosed.into());
    }
    // A name is shown and logged, so `/name` typed for `/login` must not make a code into one.
    for code in Code::hidden_in(name.as_str()) {
        if owner_of(db, code)?.is_some() {
            return Err(Error::NameIsCode.into());
        }
    }
    if db.exists("SELECT 1 FROM players WHERE name_key = ?", [name.key()])? {
        return Err(Error::NameTaken.into());
    }
    // No player is ever deleted, so ids count them.
    if db.exists("SELECT 1 FROM players WHERE id = ?", [MAX_CHOSEN_NAMES])? {
        return Err(Error::TooManyPlayers.into());
    }
    let code = Code::random();
    add(db, name, code, false)?;
    Ok(Response::Welcome(admit(db, code)?, Some(code)))
}

pub(super) fn log_in(db: &Connection, code: Code) -> Result<Response, Failure> {
    Ok(Response::Welcome(admit(db, code)?, None))
}

pub(super) fn who(db: &Connection, asker: Option<Login>, room: &Room) -> Result<Response, Failure> {
    check_may_see_others(db, asker)?;
    let mut attendance = room.headcount();
    for (login, name, game) in room.first_players(MAX_LISTED) {
        if holds(db, login)? {
            attendance.listed.push((name, game));
        } else {
            attendance.players = attendance.players.saturating_sub(1);
        }
    }
    Ok(Response::Who(attendance))
}

pub(super) fn check_may_see_others(db: &Connection, asker: Option<Login>) -> Result<(), Failure> {
    if asker.is_none() && class_exists(db)? { Err(Error::LoginRequired.into()) } else { Ok(()) }
}

fn admit(db: &Connection, code: Code) -> Result<Player, Failure> {
    let player = owner_of(db, code)?.ok_or(Error::WrongCode)?;
    db.run("UPDATE players SET last_seen = ? WHERE id = ?", [now(), player.login.player])?;
    Ok(player)
}

fn owner_of(db: &Connection, code: Code) -> rusqlite::Result<Option<Player>> {
    let row: Option<(i64, i64, String)> = db
        .one("SELECT id, code_number, name FROM players WHERE code_hash = ?", [code.hash()])
        .optional()?;
    Ok(row.map(|(player, code_number, name)| Player {
        login: Login { player, code_number },
        name: name.into(),
    }))
}

pub(super) fn holds(db: &Connection, login: Login) -> rusqlite::Result<bool> {
    let sql = "SELECT 1 FROM players WHERE id = ? AND code_number = ?";
    db.exists(sql, [login.player, login.code_number])
}

fn class_exists(db: &Connection) -> rusqlite::Result<bool> {
    db.exists("SELECT 1 FROM players WHERE enrolled", [])
}
