//! Decides which rows of a roster are new, and which are students who are already enrolled.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};

use super::roster::{Entry, Student};

#[derive(Debug, Default)]
pub(super) struct Plan {
    pub(super) new: Vec<Student>,
    /// Enrolled students whose details the roster changes: their place in `enrolled`, and those.
    pub(super) changed: Vec<(usize, Student)>,
    pub(super) known: usize,
}

/// A way to recognise a student.
#[derive(Debug, PartialEq, Eq, Hash)]
enum Key<'a> {
    Canvas(&'a str),
    School(&'a str),
    /// With the name, since siblings may share an address.
    Login(String, &'a str),
    /// The name with any ID, less leading zeros: the same row, after a trip through a spreadsheet.
    Resaved(String, &'a str),
    Name(String),
    NameWithoutId(String),
}

impl Student {
    fn ids(&self) -> impl Iterator<Item = &str> {
        [&self.canvas_id, &self.school_id, &self.login_id].into_iter().flatten().map(String::as_str)
    }

    pub(super) fn shown_id(&self) -> &str {
        self.ids().next().unwrap_or_default()
    }

    /// The keys that need an ID, best first.
    fn id_keys(&self) -> Vec<Key<'_>> {
        let name = self.name.key();
        let numbers = [&self.canvas_id, &self.school_id].into_iter().flatten();
        let canvas = self.canvas_id.as_deref().map(Key::Canvas);
        let school = self.school_id.as_deref().map(Key::School);
        let login = self.login_id.as_deref().map(|id| Key::Login(name.clone(), id));
        let resaved = numbers.map(|id| Key::Resaved(name.clone(), id.trim_start_matches('0')));
        [canvas, school, login].into_iter().flatten().chain(resaved).collect()
    }

    fn updated_by(&self, row: &Self) -> Self {
        let newer = |new: &Option<String>, old: &Option<String>| {
            let is_old_id =
                |new: &String| self.ids().any(|id| id == new || id.trim_start_matches('0') == new);
            new.clone().filter(|new| !is_old_id(new)).or_else(|| old.clone())
        };
        Self {
            name: row.name.clone(),
            canvas_id: row.canvas_id.clone().or_else(|| self.canvas_id.clone()),
            school_id: newer(&row.school_id, &self.school_id),
            login_id: row.login_id.clone().or_else(|| self.login_id.clone()),
            section: row.section.clone().or_else(|| self.section.clone()),
        }
    }
}

pub(super) fn plan(enrolled: &[Student], roster: &[Entry]) -> Result<Plan> {
    let mut index: HashMap<Key<'_>, Vec<usize>> = HashMap::new();
    for (place, student) in enrolled.iter().enumerate() {
        let without_id =
            student.shown_id().is_empty().then(|| Key::NameWithoutId(student.name.key()));
        let keys = student.id_keys().into_iter().chain(without_id);
        for key in keys.chain([Key::Name(student.name.key())]) {
            index.entry(key).or_default().push(place);
        }
    }
    let rows = distinct(roster)?;
    let (mut plan, mut claims) = (Plan::default(), HashMap::new());
    for (line, row) in rows {
        let Some(place) = recognise(row, &index).with_context(|| format!("row {line}"))? else {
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

fn recognise(row: &Student, index: &HashMap<Key<'_>, Vec<usize>>) -> Result<Option<usize>> {
    let by_name = if row.shown_id().is_empty() { Key::Name } else { Key::NameWithoutId };
    let mut keys = row.id_keys().into_iter().chain([by_name(row.name.key())]);
    let Some(places) = keys.find_map(|key| index.get(&key)) else { return Ok(None) };
    ensure!(
        places.iter().all(|&place| place == places[0]),
        "{:?} fits several enrolled students; give the row its ID",
        row.name.as_str()
    );
    Ok(Some(places[0]))
}

/// Drops a student's second row, such as one for a second section.
fn distinct(roster: &[Entry]) -> Result<Vec<&Entry>> {
    let mut seen: HashMap<Key<'_>, &Entry> = HashMap::new();
    let mut rows = Vec::new();
    for entry @ (line, row) in roster {
        let mut keys = row.id_keys();
        keys.retain(|key| !matches!(key, Key::Resaved(..)));
        if let Some((earlier, twin)) = keys.iter().find_map(|key| seen.get(key)) {
            ensure!(
                twin.name.key() == row.name.key() && twin.shown_id() == row.shown_id(),
                "rows {earlier} and {line} share an ID but are not the same student; correct one"
            );
            continue;
        }
        if let Some((earlier, twin)) = seen.insert(Key::Name(row.name.key()), entry) {
            ensure!(
                !twin.shown_id().is_empty() && !row.shown_id().is_empty(),
                "rows {earlier} and {line} are both {:?}; give each an ID, or delete one",
                row.name.as_str()
            );
        }
        seen.extend(keys.into_iter().map(|key| (key, entry)));
        rows.push(entry);
    }
    Ok(rows)
}
