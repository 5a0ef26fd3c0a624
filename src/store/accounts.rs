//! Players and their chips. A bet only moves chips between a player and the pool.

use rusqlite::{Connection, OptionalExtension, params};

use super::{LoginCode, Name, Sql, Store, now};
use crate::game::casino::{Balances, GRANT, Settlement};
use crate::protocol::{Error, store_errors};
use crate::session::{Accounts, Login, Player, Response};

/// How many players `/name` may make, so that a client in a loop cannot fill the disk. Past
/// this, each new one takes the place of the oldest that never played.
const MAX_CHOSEN_NAMES: i64 = 10_000;
const MAX_RANKED: i64 = 10;

impl Accounts for Store {
    fn register(&self, name: &str) -> Response<(Player, String)> {
        let (name, db) = (Name::chosen(name)?, self.writing()?);
        if self.has_roster()? {
            return Err(store_errors::CLASS_CLOSED.into());
        }
        // A name is shown and logged, so `/name` typed for `/login` must not make a code into one.
        for code in LoginCode::hidden_in(name.as_str()) {
            if self.owner_of(code)?.is_some() {
                return Err(store_errors::NAME_IS_CODE.into());
            }
        }
        if db.exists(
            "SELECT 1 FROM players WHERE name_key = ? AND NOT removed",
            [name.key()],
        )? {
            return Err(store_errors::NAME_TAKEN.into());
        }
        let names = db.number("SELECT count(*) FROM players WHERE NOT enrolled")?;
        let reclaim = "DELETE FROM players WHERE id = (SELECT min(id) FROM players
            WHERE NOT enrolled AND (rounds_written + exam_attempts > 0) = 0)";
        if names >= MAX_CHOSEN_NAMES && db.run(reclaim, [])? == 0 {
            return Err(store_errors::TOO_MANY_PLAYERS.into());
        }
        let code = LoginCode::random();
        // An id may be used again, so a random code number keeps an old login from fitting.
        db.run(
            "INSERT INTO players (name, name_key, enrolled, code_hash, code_number, chips, grants)
             VALUES (?1, ?2, 0, ?3, random() >> 1, ?4, ?4)",
            params![name.as_str(), name.key(), code.hash(), GRANT],
        )?;
        let code = code.to_string();
        Ok((self.log_in(&code)?.ok_or("a new player is missing")?, code))
    }

    fn log_in(&self, code: &str) -> Response<Option<Player>> {
        let Some(code) = LoginCode::parse(code) else {
            return Ok(None);
        };
        let Some(player) = self.owner_of(code)? else {
            return Ok(None);
        };
        let sql = "UPDATE players SET last_seen = ? WHERE id = ?";
        self.writing()?.run(sql, [now(), player.login.player])?;
        Ok(Some(player))
    }

    fn lapsed_among(&self, viewer: Option<Login>, logins: Vec<Login>) -> Response<Vec<Login>> {
        self.check_may_see_names(viewer)?;
        let mut lapsed = Vec::new();
        for login in logins {
            lapsed.extend((!self.is_valid(login)?).then_some(login));
        }
        Ok(lapsed)
    }

    fn scores(&self, viewer: Option<Login>) -> Response<Vec<(String, i64)>> {
        self.check_may_see_names(viewer)?;
        let sql = "SELECT name, chips - grants FROM players WHERE has_bet AND NOT removed
                   ORDER BY grants - chips, id LIMIT ?";
        Ok(self.db.rows(sql, [MAX_RANKED])?)
    }

    fn balances(&self, login: Login) -> Response<Balances> {
        self.check(login)?;
        let sql = "SELECT chips, pool FROM players, house WHERE id = ?";
        Ok(self
            .db
            .one(sql, [login.player])
            .map(|(chips, pool)| Balances { chips, pool })?)
    }

    fn set_balances(&self, login: Login, bet: Settlement) -> Response<()> {
        let db = self.writing_as(login)?;
        db.run("UPDATE house SET pool = ?", [bet.balances.pool])?;
        let sql = "UPDATE players SET chips = ?, grants = grants + ?, has_bet = 1 WHERE id = ?";
        db.run(sql, [bet.balances.chips, bet.granted, login.player])?;
        Ok(())
    }
}

impl Store {
    /// The lock comes first, so that the login cannot lapse between the check and the write.
    pub(super) fn writing_as(&self, login: Login) -> Response<&Connection> {
        let db = self.writing()?;
        self.check(login).map(|()| db)
    }

    fn check(&self, login: Login) -> Response<()> {
        if self.is_valid(login)? {
            Ok(())
        } else {
            Err(Error::LOGGED_OUT.into())
        }
    }

    pub(crate) fn is_valid(&self, login: Login) -> rusqlite::Result<bool> {
        let sql = "SELECT 1 FROM players WHERE id = ? AND code_number = ?";
        self.db.exists(sql, [login.player, login.code_number])
    }

    fn check_may_see_names(&self, viewer: Option<Login>) -> Response<()> {
        match viewer {
            Some(login) => self.check(login),
            None if self.has_roster()? => Err(store_errors::LOGIN_REQUIRED.into()),
            None => Ok(()),
        }
    }

    fn owner_of(&self, code: LoginCode) -> rusqlite::Result<Option<Player>> {
        let sql = "SELECT id, code_number, name, enrolled FROM players WHERE code_hash = ?";
        let row = self.db.one(sql, [code.hash()]).optional()?;
        Ok(row.map(|(player, code_number, name, is_student)| Player {
            login: Login {
                player,
                code_number,
            },
            name,
            is_student,
        }))
    }

    fn has_roster(&self) -> rusqlite::Result<bool> {
        self.db
            .exists("SELECT 1 FROM players WHERE enrolled AND NOT removed", [])
    }
}
