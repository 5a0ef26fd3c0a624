//! Decides who a student is: when two names and sets of IDs are one person's.

use std::collections::HashMap;

use anyhow::{Result, bail, ensure};

use crate::store::lab::{CANVAS, LOGIN, SCHOOL, Student};
use Evidence::*;

/// A name and IDs, less what spreadsheets and typists change: letter case and leading zeros.
#[derive(PartialEq)]
pub(super) struct Identity {
    pub(super) name: String,
    pub(super) ids: [Option<String>; 4],
}

/// What a row has in common with the student whom it stands for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Evidence {
    CanvasId,
    NameAndId,
    /// The school ID is the same, but the name, the login or the e-mail address is not.
    SchoolIdOnly,
    NameOnly,
}

pub(super) fn plain(id: &str) -> String {
    id.trim().trim_start_matches('0').to_lowercase()
}

impl Identity {
    pub(super) fn of(student: &Student) -> Self {
        let ids = student.ids.each_ref().map(|id| id.as_deref().map(plain));
        Self {
            name: student.name.key(),
            ids,
        }
    }

    fn kinds(&self) -> [bool; 4] {
        self.ids.each_ref().map(Option::is_some)
    }

    fn has_number(&self) -> bool {
        self.kinds()[..=SCHOOL].contains(&true)
    }

    /// Whether the best kind of ID that both have, from `kind` down, tells them apart.
    fn differs(&self, other: &Self, kind: usize) -> bool {
        let mut pairs = self.ids.iter().zip(&other.ids).skip(kind);
        pairs.find_map(|(a, b)| Some(a.as_ref()? != b.as_ref()?)) == Some(true)
    }

    /// A file with one column of IDs, as our own are, may hold Canvas's in it.
    fn has_canvas_id_of(&self, other: &Self) -> bool {
        self.ids[CANVAS].is_none() && self.has_number() && self.ids[SCHOOL] == other.ids[CANVAS]
    }

    fn may_be(&self, other: &Self) -> bool {
        let share_number = self.has_canvas_id_of(other) || other.has_canvas_id_of(self);
        !self.differs(other, LOGIN) && (share_number || !self.differs(other, CANVAS))
    }
}

/// The IDs of both. One that has only lost its zeros or its capitals stays as it was.
pub(super) fn merge_ids(old: &Student, new: &Student) -> [Option<String>; 4] {
    let (known, mut given) = (Identity::of(old), Identity::of(new));
    if given.has_canvas_id_of(&known) {
        given.ids[SCHOOL] = None;
    }
    let is_new = |kind: usize| given.ids[kind].is_some() && given.ids[kind] != known.ids[kind];
    std::array::from_fn(|kind| if is_new(kind) { new } else { old }.ids[kind].clone())
}

type Indexed<'a> = (usize, &'a Identity);

#[derive(Default)]
pub(super) struct Index<'a> {
    by_number: HashMap<(usize, &'a str), Indexed<'a>>,
    by_name: HashMap<(&'a str, Option<&'a str>), Vec<Indexed<'a>>>,
}

impl<'a> Index<'a> {
    /// A `free` school ID, that of a student who was removed with no grade, may go to another.
    pub(super) fn add(&mut self, student: usize, identity: &'a Identity, free: bool) {
        for kind in [CANVAS, SCHOOL]
            .into_iter()
            .filter(|&kind| kind == CANVAS || !free)
        {
            let key = identity.ids[kind].as_deref().map(|id| (kind, id));
            self.by_number
                .extend(key.map(|key| (key, (student, identity))));
        }
        for key in Self::keys(identity) {
            // Two with the same kinds of ID show that a row is ambiguous; more would only slow it.
            let namesakes = self.by_name.entry(key).or_default();
            if namesakes
                .iter()
                .filter(|it| it.1.kinds() == identity.kinds())
                .count()
                < 2
            {
                namesakes.push((student, identity));
            }
        }
    }

    fn keys(identity: &Identity) -> impl Iterator<Item = (&str, Option<&str>)> {
        let ids = identity.ids.iter().flatten().map(|id| Some(&**id));
        ids.chain([None]).map(|id| (&*identity.name, id))
    }

    pub(super) fn find(&self, row: &'a Identity) -> Result<Option<(usize, Evidence)>> {
        let by_number = |kind: usize| self.by_number.get(&(kind, row.ids[kind].as_deref()?));
        match (by_number(CANVAS), by_number(SCHOOL)) {
            (Some(one), Some(other)) if one.0 != other.0 => {
                bail!("its Canvas ID is one student's and its school ID another's; correct it")
            }
            (Some(&(student, _)), _) => return Ok(Some((student, CanvasId))),
            (None, Some(&(student, known))) => {
                // Canvas may renumber a student, so only the logins count against the match.
                let agrees = known.name == row.name && !known.differs(row, LOGIN);
                return Ok(Some((
                    student,
                    if agrees { NameAndId } else { SchoolIdOnly },
                )));
            }
            (None, None) => {}
        }
        for key @ (_, id) in Self::keys(row) {
            // Two with numbers that do not agree are namesakes.
            let is_open =
                |known: &Identity| id.is_some() || !known.has_number() || !row.has_number();
            let all = self.by_name.get(&key).into_iter().flatten();
            let mut fitting = all.filter(|(_, known)| known.may_be(row) && is_open(known));
            let Some(&(student, _)) = fitting.next() else {
                continue;
            };
            ensure!(
                fitting.all(|it| it.0 == student),
                "it fits several students; give it its ID"
            );
            return Ok(Some((student, id.map_or(NameOnly, |_| NameAndId))));
        }
        Ok(None)
    }
}
