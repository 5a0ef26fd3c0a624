//! Players and their chips, as sessions ask for them through the [`Accounts`] trait.
//!
//! A teacher's command can replace a player's code at any time, from another process. So every
//! request checks its login against the database again. A bet only moves chips between a player and
//! the pool, and both are written in the same transaction.

use rusqlite::{Connection, OptionalExtension, params};

use super::{LoginCode, Name, Sql, Store, now};
use crate::game::casino::{Balances, GRANT, Settlement};
use crate::protocol::{Error, store_errors};
use crate::session::{Accounts, Login, Player, Response};

/// How many players `/name` may make, so that a client in a loop cannot fill the disk. After that,
/// each new player takes the place of the oldest one who never played.
const MAX_CHOSEN_NAMES: i64 = 10_000;
/// How many players the list of scores shows.
const MAX_RANKED: i64 = 10;

impl Accounts for Store {
    fn register(&self, name: &str) -> Response<(Player, String)> {
        let name = Name::chosen(name)?;
        let db = self.writing()?;
        if self.has_roster()? {
            return Err(store_errors::CLASS_CLOSED.into());
        }
        self.check_name_is_free(&name)?;
        self.make_room_for_player()?;

        let code = LoginCode::random();
        // SQLite may give this player the id of one who was deleted. The code number is random so
        // that a login of the deleted player does not fit the new one. The shift halves it, which
        // leaves room to add to it.
        db.run(
            "INSERT INTO players
                 (name, name_key, name_words, enrolled, code_hash, code_number, chips, grants)
             VALUES (?1, ?2, ?3, 0, ?4, random() >> 1, ?5, ?5)",
            params![
                name.as_str(),
                name.key(),
                name.sorted_words(),
                code.hash(),
                GRANT
            ],
        )?;
        let code = code.to_string();
        let player = self.log_in(&code)?.ok_or("a new player is missing")?;
        Ok((player, code))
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

    fn check_login(&self, login: Login) -> Response<()> {
        if self.is_valid(login)? {
            Ok(())
        } else {
            Err(Error::LOGGED_OUT.into())
        }
    }

    fn lapsed_among(&self, viewer: Option<Login>, logins: &[Login]) -> Response<Vec<Login>> {
        self.check_may_see_names(viewer)?;
        let mut lapsed = Vec::new();
        for &login in logins {
            if !self.is_valid(login)? {
                lapsed.push(login);
            }
        }
        Ok(lapsed)
    }

    fn scores(&self, viewer: Option<Login>) -> Response<Vec<(String, i64)>> {
        self.check_may_see_names(viewer)?;
        // Chips that were granted were not won, so they do not count.
        let sql = "SELECT name, chips - grants FROM players WHERE has_bet AND NOT removed
                   ORDER BY grants - chips, id LIMIT ?";
        Ok(self.db.rows(sql, [MAX_RANKED])?)
    }

    fn balances(&self, login: Login) -> Response<Balances> {
        self.check_login(login)?;
        let sql = "SELECT chips, pool FROM players, house WHERE id = ?";
        let (chips, pool) = self.db.one(sql, [login.player])?;
        Ok(Balances { chips, pool })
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
    /// Begins a write for a player. It takes the write lock before it checks the login, so that
    /// the login cannot lapse between the check and the write.
    pub(super) fn writing_as(&self, login: Login) -> Response<&Connection> {
        let db = self.writing()?;
        self.check_login(login)?;
        Ok(db)
    }

    /// A login lapses when the player is removed or gets a new code.
    pub(crate) fn is_valid(&self, login: Login) -> rusqlite::Result<bool> {
        let sql = "SELECT 1 FROM players WHERE id = ? AND code_number = ?";
        self.db.exists(sql, [login.player, login.code_number])
    }

    fn check_name_is_free(&self, name: &Name) -> Response<()> {
        // Names are shown and logged. A player who types `/name` instead of `/login` must not turn
        // their secret code into a name.
        for code in LoginCode::hidden_in(name.as_str()) {
            if self.owner_of(code)?.is_some() {
                return Err(store_errors::NAME_IS_CODE.into());
            }
        }
        // The key decides. The words are given only because they have an index.
        let sql = "SELECT 1 FROM players WHERE name_words = ? AND name_key = ? AND NOT removed";
        if self.db.exists(sql, [name.sorted_words(), name.key()])? {
            return Err(store_errors::NAME_TAKEN.into());
        }
        Ok(())
    }

    fn make_room_for_player(&self) -> Response<()> {
        let sql = "SELECT count(*) FROM players WHERE NOT enrolled";
        if self.db.number(sql)? < MAX_CHOSEN_NAMES {
            return Ok(());
        }
        // The test for "never played" is spelled as in the index `chosen_names`, so that SQLite
        // can use that index.
        let sql = "DELETE FROM players WHERE id = (
            SELECT min(id) FROM players
            WHERE NOT enrolled AND (rounds_written + exam_attempts > 0) = 0
        )";
        let deleted = self.db.run(sql, [])?;
        if deleted == 0 {
            return Err(store_errors::TOO_MANY_PLAYERS.into());
        }
        Ok(())
    }

    /// On a server with a roster the names are those of real students, so guests may not see them.
    fn check_may_see_names(&self, viewer: Option<Login>) -> Response<()> {
        match viewer {
            Some(login) => self.check_login(login),
            None if self.has_roster()? => Err(store_errors::LOGIN_REQUIRED.into()),
            None => Ok(()),
        }
    }

    fn owner_of(&self, code: LoginCode) -> rusqlite::Result<Option<Player>> {
        let sql = "SELECT id, code_number, name, enrolled FROM players WHERE code_hash = ?";
        let row = self.db.one(sql, [code.hash()]).optional()?;
        let Some((player, code_number, name, is_student)) = row else {
            return Ok(None);
        };
        let login = Login {
            player,
            code_number,
        };
        Ok(Some(Player {
            login,
            name,
            is_student,
        }))
    }

    fn has_roster(&self) -> rusqlite::Result<bool> {
        let sql = "SELECT 1 FROM players WHERE enrolled AND NOT removed";
        self.db.exists(sql, [])
    }
}
