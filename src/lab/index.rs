//! Finds the student whom a row of a roster stands for.
//!
//! It tries the strongest evidence first: the Canvas ID, then the school ID, then the name with
//! some other ID, and last the name alone. `matching` then decides whether that evidence is enough.
//! A roster may have 250,000 rows, so the students are kept in hash maps and are never searched one
//! by one.

use std::collections::HashMap;

use anyhow::{Result, bail, ensure};

use super::identity::Identity;
use crate::store::lab::{CANVAS, SCHOOL};

/// Two students with the same name and the same kinds of ID are enough to show that a row is
/// ambiguous. To keep more would only make the search slow.
const MAX_NAMESAKES: usize = 2;

/// What a row has in common with the student whom it stands for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Evidence {
    CanvasId,
    NameAndId,
    /// The school ID is the same, but the name, the login or the e-mail address is not.
    SchoolIdOnly,
    /// The name and the login are the same, but the Canvas ID or the school ID is not.
    OtherNumber,
    NameOnly,
}

#[derive(Clone, Copy)]
pub(super) struct Found {
    /// The position with which the student was added to the index.
    pub(super) position: usize,
    pub(super) evidence: Evidence,
}

#[derive(Clone, Copy)]
struct Known<'a> {
    position: usize,
    identity: &'a Identity,
}

/// A Canvas ID or a school ID.
#[derive(PartialEq, Eq, Hash)]
struct NumberKey<'a> {
    kind: usize,
    id: &'a str,
}

impl<'a> NumberKey<'a> {
    fn of(identity: &'a Identity, kind: usize) -> Option<Self> {
        let id = identity.ids[kind].as_deref()?;
        Some(Self { kind, id })
    }
}

/// A name, either alone or with one ID of any kind.
#[derive(PartialEq, Eq, Hash)]
struct NameKey<'a> {
    name: &'a str,
    id: Option<&'a str>,
}

impl<'a> NameKey<'a> {
    /// All the keys of a student. The name alone comes last, because it is the weakest evidence.
    fn all_of(identity: &'a Identity) -> Vec<Self> {
        let name = identity.name.as_str();
        let mut keys = Vec::new();
        for id in identity.ids.iter().flatten() {
            keys.push(Self { name, id: Some(id) });
        }
        keys.push(Self { name, id: None });
        keys
    }
}

#[derive(Default)]
pub(super) struct Index<'a> {
    by_number: HashMap<NumberKey<'a>, Known<'a>>,
    by_name: HashMap<NameKey<'a>, Vec<Known<'a>>>,
}

impl<'a> Index<'a> {
    /// Adds a student. If `school_id_is_free`, a row with that school ID may be somebody else.
    pub(super) fn add(&mut self, position: usize, identity: &'a Identity, school_id_is_free: bool) {
        let student = Known { position, identity };
        if let Some(key) = NumberKey::of(identity, CANVAS) {
            self.by_number.insert(key, student);
        }
        if !school_id_is_free && let Some(key) = NumberKey::of(identity, SCHOOL) {
            self.by_number.insert(key, student);
        }
        for key in NameKey::all_of(identity) {
            let namesakes = self.by_name.entry(key).or_default();
            let with_same_kinds = namesakes
                .iter()
                .filter(|namesake| namesake.identity.kinds() == identity.kinds())
                .count();
            if with_same_kinds < MAX_NAMESAKES {
                namesakes.push(student);
            }
        }
    }

    /// Returns `None` if the row is a new student, and an error if it fits more than one student.
    pub(super) fn find(&self, row: &'a Identity) -> Result<Option<Found>> {
        match self.find_by_number(row)? {
            Some(found) => Ok(Some(found)),
            None => self.find_by_name(row),
        }
    }

    fn find_by_number(&self, row: &'a Identity) -> Result<Option<Found>> {
        let look_up = |kind| self.by_number.get(&NumberKey::of(row, kind)?);
        match (look_up(CANVAS), look_up(SCHOOL)) {
            (Some(one), Some(other)) if one.position != other.position => {
                bail!("its Canvas ID is one student's and its school ID another's; correct it")
            }
            (Some(student), _) => Ok(Some(Found {
                position: student.position,
                evidence: Evidence::CanvasId,
            })),
            (None, Some(student)) => {
                // Canvas may give a student a new ID, so a different Canvas ID is not held against
                // the match. A different name or login is.
                let known = student.identity;
                let evidence = if known.name == row.name && !known.has_other_login_than(row) {
                    Evidence::NameAndId
                } else {
                    Evidence::SchoolIdOnly
                };
                Ok(Some(Found {
                    position: student.position,
                    evidence,
                }))
            }
            (None, None) => Ok(None),
        }
    }

    fn find_by_name(&self, row: &'a Identity) -> Result<Option<Found>> {
        for key in NameKey::all_of(row) {
            let Some(namesakes) = self.by_name.get(&key) else {
                continue;
            };
            let evidence = match key.id {
                Some(_) => Evidence::NameAndId,
                None => Evidence::NameOnly,
            };
            let fits = |known: &Identity| {
                // No number has matched. So if both have one, a name in common is only chance.
                let both_have_numbers = known.has_number() && row.has_number();
                let is_chance = evidence == Evidence::NameOnly && both_have_numbers;
                known.may_be(row) && !is_chance
            };
            let mut fitting = namesakes.iter().filter(|student| fits(student.identity));
            let Some(first) = fitting.next() else {
                continue;
            };
            // One student can be listed twice, under their old details and their new ones.
            ensure!(
                fitting.all(|other| other.position == first.position),
                "this name fits several students; add the student's ID to the row"
            );
            return Ok(Some(Found {
                position: first.position,
                evidence,
            }));
        }
        Ok(None)
    }
}
