//! Compares the names and IDs of two students, to tell whether they may be one person.
//!
//! The same student looks a little different in each file. A spreadsheet drops the zeros at the
//! start of an ID, and people type letters in either case. So students are compared as an
//! `Identity`, from which those differences have been removed.

use crate::store::lab::{CANVAS, LOGIN, SCHOOL, Student};

/// A student's name and IDs, in lower case and without leading zeros in the IDs.
#[derive(PartialEq)]
pub(super) struct Identity {
    pub(super) name: String,
    /// These are in the order of `Student::ids`, so the most reliable kind of ID comes first.
    pub(super) ids: [Option<String>; 4],
}

/// The form in which IDs are compared. The database indexes them in this form too.
pub(super) fn plain(id: &str) -> String {
    id.trim().trim_start_matches('0').to_lowercase()
}

impl Identity {
    pub(super) fn of(student: &Student) -> Self {
        Self {
            name: student.name.key(),
            ids: student.ids.each_ref().map(|id| id.as_deref().map(plain)),
        }
    }

    /// For each kind of ID, whether the student has one.
    pub(super) fn kinds(&self) -> [bool; 4] {
        self.ids.each_ref().map(Option::is_some)
    }

    /// Whether the student has a Canvas ID or a school ID. These two are called numbers here, and
    /// each belongs to only one student.
    pub(super) fn has_number(&self) -> bool {
        self.ids[CANVAS].is_some() || self.ids[SCHOOL].is_some()
    }

    /// The name together with the login, or with the e-mail address if there is no login.
    pub(super) fn name_and_login(&self) -> Option<(String, String)> {
        let login = self.ids[LOGIN..].iter().flatten().next()?;
        Some((self.name.clone(), login.clone()))
    }

    /// Whether the logins tell the two apart. If either has no login, the e-mail addresses decide.
    pub(super) fn has_other_login_than(&self, other: &Self) -> bool {
        self.differs(other, LOGIN)
    }

    /// Whether nothing in their IDs shows that the two are different people.
    pub(super) fn may_be(&self, other: &Self) -> bool {
        let share_number = self.has_canvas_id_of(other) || other.has_canvas_id_of(self);
        let ids_agree = share_number || !self.differs(other, CANVAS);
        ids_agree && !self.has_other_login_than(other)
    }

    /// Whether the two differ in the most reliable kind of ID that both have. The kinds before
    /// `first_kind` are not looked at.
    fn differs(&self, other: &Self, first_kind: usize) -> bool {
        for kind in first_kind..self.ids.len() {
            if let (Some(mine), Some(theirs)) = (&self.ids[kind], &other.ids[kind]) {
                return mine != theirs;
            }
        }
        false
    }

    /// Whether what was read as this student's school ID is really the Canvas ID of `other`.
    ///
    /// That happens with a file that has only one column of IDs, as guessd's own files do.
    fn has_canvas_id_of(&self, other: &Self) -> bool {
        let has_only_school_id = self.ids[CANVAS].is_none() && self.ids[SCHOOL].is_some();
        has_only_school_id && self.ids[SCHOOL] == other.ids[CANVAS]
    }
}

/// The IDs of `old`, updated with those of `new`.
///
/// Canvas and Moodle need an ID exactly as the school spells it, so the latest spelling is taken.
/// But zeros at the start are usually lost by a spreadsheet, so they go only with `may_drop_zeros`.
pub(super) fn merge_ids(old: &Student, new: &Student, may_drop_zeros: bool) -> [Option<String>; 4] {
    let mut given = new.ids.clone();
    if Identity::of(new).has_canvas_id_of(&Identity::of(old)) {
        given[SCHOOL] = None;
    }
    let mut merged = old.ids.clone();
    for (kind, id) in given.into_iter().enumerate() {
        if let Some(id) = id
            && (may_drop_zeros || !drops_zeros(old.id(kind), &id))
        {
            merged[kind] = Some(id);
        }
    }
    merged
}

/// Whether `new` is the same ID as `old`, with fewer zeros at its start.
pub(super) fn drops_zeros(old: &str, new: &str) -> bool {
    let zeros = |id: &str| id.len() - id.trim_start_matches('0').len();
    zeros(new) < zeros(old) && plain(new) == plain(old)
}
