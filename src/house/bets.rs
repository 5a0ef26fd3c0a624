//! Chips. All balances plus the pool always equal all grants plus the pool's first 10,000.

use rusqlite::Connection;

use super::{Failure, Sql, players, results};
use crate::game::Dice;
use crate::game::casino::{Draw, Purse};
use crate::protocol::Error;
use crate::session::{Login, Response, RoundRecord};

const MAX_RANKED: i64 = 10;

pub(super) fn purse(db: &Connection, login: Login) -> rusqlite::Result<Purse> {
    let (chips, pool) =
        db.one("SELECT chips, pool FROM players, house WHERE id = ?", [login.player])?;
    Ok(Purse { chips, pool })
}

pub(super) fn bet(
    db: &Connection,
    login: Login,
    stake: i64,
    guess: i64,
) -> Result<Response, Failure> {
    let draw = Draw::new(guess, &mut Dice::unpredictable());
    let settlement = purse(db, login)?.settle(stake, draw).map_err(Error::from)?;
    db.run("UPDATE house SET pool = ?", [settlement.purse.pool])?;
    db.run(
        "UPDATE players SET chips = ?, grants = grants + ?, has_bet = 1 WHERE id = ?",
        [settlement.purse.chips, settlement.granted, login.player],
    )?;
    results::save_round(db, login, &RoundRecord::of_bet(draw, stake))?;
    Ok(Response::Settled(settlement))
}

pub(super) fn scores(db: &Connection, asker: Option<Login>) -> Result<Response, Failure> {
    players::check_may_see_others(db, asker)?;
    let sql = "SELECT name, chips - grants FROM players WHERE has_bet
               ORDER BY grants - chips, id LIMIT ?";
    Ok(Response::Scores(db.rows(sql, [MAX_RANKED], |row| row.try_into())?))
}
