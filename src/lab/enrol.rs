//! Enrols students and issues their codes.
//!
//! A code is shown once, so it is written out before it is stored. No lock is held meanwhile, so
//! a slow reader of the codes holds up no game.

use std::io::Write;

use anyhow::{Context, Result, ensure};
use rusqlite::{Connection, TransactionBehavior, params};

use super::matching;
use super::roster::{Entry, Student};
use super::sheet::Sheet;
use crate::house::{Sql, players};
use crate::protocol::{Code, Name};

#[derive(Debug)]
pub(crate) struct Imported {
    pub(crate) new: usize,
    pub(crate) known: usize,
    /// Old and new names of students who were known by their ID.
    pub(crate) renamed: Vec<(Name, Name)>,
}

pub(crate) fn import(
    db: &mut Connection,
    roster: &[Entry],
    output: impl Write,
) -> Result<Imported> {
    let (rows, enrolled): (Vec<_>, Vec<_>) = students(db)?.into_iter().unzip();
    let plan = matching::plan(&enrolled, roster)?;
    let codes: Vec<_> = plan.new.iter().map(|_| Code::random()).collect();
    let issued = plan.new.iter().zip(&codes);
    write_codes(
        output,
        issued.clone().map(|(student, &code)| (student.name.as_str(), student.shown_id(), code)),
    )?;

    let mut store = || -> Result<()> {
        let db = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let (count,): (i64,) = db.one("SELECT count(*) FROM players WHERE enrolled", [])?;
        ensure!(count == enrolled.len() as i64, "another import ran at the same time");
        for (student, &code) in issued.clone() {
            describe(&db, players::add(&db, &student.name, code, true)?, student)?;
        }
        for (place, student) in &plan.changed {
            describe(&db, rows[*place], student)?;
            let sql = "UPDATE players SET name = ?, name_key = ? WHERE id = ?";
            db.run(sql, params![student.name.as_str(), student.name.key(), rows[*place]])?;
        }
        Ok(db.commit()?)
    };
    store().context("the codes above are void; import again")?;

    let names =
        plan.changed.into_iter().map(|(place, now)| (enrolled[place].name.clone(), now.name));
    let renamed = names.filter(|(old, new)| old.key() != new.key()).collect();
    Ok(Imported { new: plan.new.len(), known: plan.known, renamed })
}

pub(crate) fn reset(db: &Connection, who: &str, output: impl Write) -> Result<()> {
    let (player, code) = (super::find(db, who)?, Code::random());
    write_codes(output, [(&*player.name, &*player.id, code)])?;
    let sql = "UPDATE players SET code_hash = ?, code_number = code_number + 1 WHERE id = ?";
    db.run(sql, params![code.hash(), player.row])
        .context("the code above is void, and the old one stands")?;
    Ok(())
}

fn students(db: &Connection) -> rusqlite::Result<Vec<(i64, Student)>> {
    let sql =
        "SELECT id, name, canvas_id, school_id, login_id, section FROM players WHERE enrolled";
    db.rows(sql, [], |row| {
        let (id, name, canvas_id, school_id, login_id, section) = row.try_into()?;
        Ok((id, Student { name: Name::stored(name), canvas_id, school_id, login_id, section }))
    })
}

fn describe(db: &Connection, row: i64, student: &Student) -> rusqlite::Result<usize> {
    db.run(
        "UPDATE players SET canvas_id = ?, school_id = ?, login_id = ?, section = ? WHERE id = ?",
        params![student.canvas_id, student.school_id, student.login_id, student.section, row],
    )
}

fn write_codes<'a>(
    output: impl Write,
    issued: impl IntoIterator<Item = (&'a str, &'a str, Code)>,
) -> Result<()> {
    let mut sheet = Sheet::new(output);
    sheet
        .row(&["name", "id", "code"])
        .and_then(|()| {
            issued
                .into_iter()
                .try_for_each(|(name, id, code)| sheet.row(&[name, id, &code.to_string()]))
        })
        .and_then(|()| sheet.finish())
        .context("the codes could not be written out, so nothing was changed")
}
