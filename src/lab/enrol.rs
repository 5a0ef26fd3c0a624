//! Enrols students and issues their codes.
//!
//! A code is shown once, so it is written out before it is stored. No lock is held meanwhile, so
//! a slow reader of the codes holds up no game.

use std::io::Write;

use anyhow::{Context, Result, ensure};

use super::matching;
use super::roster::RosterRow;
use super::sheet::Sheet;
use crate::store::{LoginCode, Name, Store};

#[derive(Debug)]
pub(crate) struct Imported {
    pub(crate) new: usize,
    pub(crate) known: usize,
    /// Old and new names of students who were known by their ID.
    pub(crate) renamed: Vec<(Name, Name)>,
}

pub(crate) fn import(store: &Store, roster: &[RosterRow], output: impl Write) -> Result<Imported> {
    let (rows, enrolled): (Vec<_>, Vec<_>) = (store.standings()?.into_iter())
        .filter_map(|it| it.enrolled.then_some((it.login.player, it.student)))
        .unzip();
    let plan = matching::plan(&enrolled, roster)?;
    let codes: Vec<_> = plan.new.iter().map(|_| LoginCode::random()).collect();
    let issued = plan.new.iter().zip(&codes);
    write_codes(
        output,
        issued.clone().map(|(student, &code)| (student.name.as_str(), student.shown_id(), code)),
    )?;

    let save = || -> Result<()> {
        ensure!(
            store.count_students()? == rows.len() as i64,
            "another import ran at the same time"
        );
        issued.clone().try_for_each(|(student, &code)| store.add_student(student, code))?;
        plan.changed
            .iter()
            .try_for_each(|(at, student)| store.update_student(rows[*at], student))?;
        Ok(store.commit()?)
    };
    save().context("the codes above are void; import again")?;

    let names =
        plan.changed.into_iter().map(|(place, now)| (enrolled[place].name.clone(), now.name));
    let renamed = names.filter(|(old, new)| old.key() != new.key()).collect();
    Ok(Imported { new: plan.new.len(), known: plan.known, renamed })
}

pub(crate) fn reset(store: &Store, who: &str, output: impl Write) -> Result<()> {
    let (player, code) = (matching::find(store.standings()?, who)?, LoginCode::random());
    write_codes(output, [(player.student.name.as_str(), player.student.shown_id(), code)])?;
    let saved = store.replace_code(player.login.player, code).and_then(|()| store.commit());
    saved.context("the code above is void, and the old one stands")
}

fn write_codes<'a>(
    output: impl Write,
    issued: impl IntoIterator<Item = (&'a str, &'a str, LoginCode)>,
) -> Result<()> {
    let write = || {
        let mut sheet = Sheet::new(output);
        sheet.row(&["name", "id", "code"])?;
        issued
            .into_iter()
            .try_for_each(|(name, id, code)| sheet.row(&[name, id, &code.to_string()]))?;
        sheet.finish()
    };
    write().context("the codes could not be written out, so nothing was changed")
}
