//! Decides which rows of a roster are new, and which are students who are already enrolled.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};

use super::roster::RosterRow;
use crate::store::Name;
use crate::store::lab::{Standing, Student};

#[derive(Debug, Default)]
pub(super) struct Plan {
    pub(super) new: Vec<Student>,
    /// Enrolled students whose details the roster changes: their place in `enrolled`, and those.
    pub(super) changed: Vec<(usize, Student)>,
    pub(super) known: usize,
}

/// A way to find the enrolled students whom a row may stand for.
#[derive(Debug, PartialEq, Eq, Hash)]
enum Key<'a> {
    Canvas(&'a str),
    School(&'a str),
    /// With the name, since siblings may share an address.
    Login(String, String),
    /// The name with an ID less its leading zeros: the same row, after a trip through a spreadsheet.
    Resaved(String, &'a str),
    Name(String),
    NameWithoutNumber(String),
}

fn unpadded(id: &str) -> &str {
    id.trim_start_matches('0')
}

impl Student {
    pub(crate) fn shown_id(&self) -> &str {
        self.numbers().next().or(self.login_id.as_deref()).unwrap_or_default()
    }

    fn numbers(&self) -> impl Iterator<Item = &str> {
        [&self.canvas_id, &self.school_id].into_iter().flatten().map(String::as_str)
    }

    /// Best first.
    fn keys(&self) -> Vec<Key<'_>> {
        let name = self.name.key();
        let mut keys = Vec::from_iter(self.canvas_id.as_deref().map(Key::Canvas));
        keys.extend(self.school_id.as_deref().map(Key::School));
        keys.extend(self.login_id.as_ref().map(|id| Key::Login(name.clone(), id.to_lowercase())));
        keys.extend(self.numbers().map(|id| Key::Resaved(name.clone(), unpadded(id))));
        keys
    }

    /// Whether `row` has no Canvas ID, and gives this student's in the column for another. Our own
    /// exports do, with their single `id` column.
    fn has_canvas_id_in(&self, row: &Self) -> bool {
        row.canvas_id.is_none() && row.school_id.is_some() && row.school_id == self.canvas_id
    }

    /// Whether the best kind of ID that both have tells them apart.
    fn differs_from(&self, row: &Self) -> bool {
        let differ = |ours: &Option<String>, theirs: &Option<String>| {
            Some(!unpadded(ours.as_ref()?).eq_ignore_ascii_case(unpadded(theirs.as_ref()?)))
        };
        let verdict = differ(&self.canvas_id, &row.canvas_id)
            .or_else(|| differ(&self.school_id, &row.school_id))
            .or_else(|| differ(&self.login_id, &row.login_id));
        verdict == Some(true) && !self.has_canvas_id_in(row)
    }

    fn updated_by(&self, row: &Self) -> Self {
        let newer =
            |new: &Option<String>, old: &Option<String>| new.as_ref().or(old.as_ref()).cloned();
        let is_resaved = self.school_id.as_deref().map(unpadded) == row.school_id.as_deref();
        let school_id =
            if is_resaved || self.has_canvas_id_in(row) { &None } else { &row.school_id };
        Self {
            name: row.name.clone(),
            canvas_id: newer(&row.canvas_id, &self.canvas_id),
            school_id: newer(school_id, &self.school_id),
            login_id: newer(&row.login_id, &self.login_id),
            section: newer(&row.section, &self.section),
        }
    }
}

pub(super) fn plan(enrolled: &[Student], roster: &[RosterRow]) -> Result<Plan> {
    let mut index: HashMap<Key<'_>, Vec<usize>> = HashMap::new();
    for (place, student) in enrolled.iter().enumerate() {
        let name = student.name.key();
        let unnumbered =
            student.numbers().next().is_none().then(|| Key::NameWithoutNumber(name.clone()));
        for key in student.keys().into_iter().chain(unnumbered).chain([Key::Name(name)]) {
            index.entry(key).or_default().push(place);
        }
    }
    let rows = distinct(roster)?;
    let (mut plan, mut claims) = (Plan::default(), HashMap::new());
    for (line, row) in rows {
        let Some(place) =
            recognise(row, enrolled, &index).with_context(|| format!("row {line}"))?
        else {
            plan.new.push(row.clone());
            continue;
        };
        let student = &enrolled[place];
        if let Some(earlier) = claims.insert(place, line) {
            let name = student.name.as_str();
            bail!(
                "rows {earlier} and {line} could each be the {name:?} who is enrolled; import the right one alone first"
            );
        }
        plan.known += 1;
        let updated = student.updated_by(row);
        if updated != *student {
            plan.changed.push((place, updated));
        }
    }
    Ok(plan)
}

fn recognise(
    row: &Student,
    enrolled: &[Student],
    index: &HashMap<Key<'_>, Vec<usize>>,
) -> Result<Option<usize>> {
    let name = row.name.as_str();
    let by_name = if row.numbers().next().is_none() { Key::Name } else { Key::NameWithoutNumber };
    for key in row.keys().into_iter().chain([by_name(row.name.key())]) {
        let places = index.get(&key).into_iter().flatten().copied();
        let mut fitting = places
            .filter(|&place| matches!(key, Key::School(_)) || !enrolled[place].differs_from(row));
        let Some(place) = fitting.next() else { continue };
        ensure!(
            fitting.all(|other| other == place),
            "{name:?} fits several enrolled students; give the row its ID"
        );
        // Canvas may renumber a student, but not rename them at the same time.
        let student = &enrolled[place];
        ensure!(
            !student.differs_from(row) || student.name.key() == row.name.key(),
            "{name:?} has the school ID of {:?}, who is enrolled; correct it",
            student.name.as_str()
        );
        return Ok(Some(place));
    }
    Ok(None)
}

/// Drops a student's second row, such as one for a second section.
fn distinct(roster: &[RosterRow]) -> Result<Vec<&RosterRow>> {
    let mut seen: HashMap<Key<'_>, &RosterRow> = HashMap::new();
    let mut rows = Vec::new();
    'rows: for entry @ (line, row) in roster {
        let name = row.name.key();
        for key in row.keys().into_iter().chain([Key::Name(name.clone())]) {
            let is_unique = matches!(key, Key::Canvas(_) | Key::School(_));
            let by_name = matches!(key, Key::Name(_));
            let Some((earlier, twin)) =
                seen.insert(key, entry).filter(|(earlier, _)| earlier != line)
            else {
                continue;
            };
            let same_id = twin.shown_id() == row.shown_id();
            if is_unique {
                ensure!(
                    same_id && twin.name.key() == name,
                    "rows {earlier} and {line} share an ID but are not the same student; correct one"
                );
            }
            if same_id && !by_name {
                continue 'rows;
            }
            ensure!(
                !twin.shown_id().is_empty() && !row.shown_id().is_empty(),
                "rows {earlier} and {line} are both {:?}; give each an ID, or delete one",
                row.name.as_str()
            );
        }
        rows.push(entry);
    }
    Ok(rows)
}

/// Finds the one player whom `who`, a name or a roster ID, stands for.
pub(super) fn find(players: Vec<Standing>, who: &str) -> Result<Standing> {
    let (id, key) = (Some(who.trim().to_owned()), Name::new(who).map(|name| name.key()));
    // A student comes before a player who merely chose the same name.
    let rank = |Standing { student, enrolled, .. }: &Standing| {
        let login = student.login_id.as_ref().is_some_and(|it| it.eq_ignore_ascii_case(who.trim()));
        let name = Some(student.name.key()) == key;
        let fits =
            [student.canvas_id == id, student.school_id == id, login, name && *enrolled, name];
        fits.iter().position(|&fits| fits)
    };
    let best = players.iter().filter_map(rank).min();
    ensure!(best.is_some(), "no player has that name or ID; `guessd gradebook` lists them all");
    let mut found: Vec<_> = players.into_iter().filter(|player| rank(player) == best).collect();
    let ids: Vec<_> = found.iter().map(|player| player.student.shown_id()).collect();
    let (count, ids) = (ids.len(), ids.join(", "));
    ensure!(count == 1, "{who:?} fits {count} students; give one of their IDs: {ids}");
    Ok(found.remove(0))
}
