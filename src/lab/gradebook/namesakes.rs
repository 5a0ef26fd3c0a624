//! Finds the names and IDs that more than one student has.
//!
//! An upload must not point to a student by one of those, or the grade could go to the other. The
//! whole class is looked at, because the other student may have no row in the upload.

use std::collections::HashMap;

use crate::lab::identity::plain;
use crate::store::lab::{Standing, Student};

#[derive(Default)]
pub(super) struct Namesakes {
    /// How many students have each name.
    names: HashMap<String, u32>,
    /// How many students have each ID.
    ids: HashMap<(usize, String), u32>,
}

impl Namesakes {
    pub(super) fn among(everyone: &[Standing]) -> Self {
        let mut namesakes = Self::default();
        for player in everyone.iter().filter(|player| player.enrolled) {
            let student = &player.student;
            // A student who has left the class is often still listed in Canvas.
            let name = student.name.sorted_words();
            *namesakes.names.entry(name).or_default() += 1;
            // A removed student's IDs are not counted. Removing is how a teacher gets rid of a
            // student who was enrolled twice by mistake, and the two have the same IDs.
            if player.removed {
                continue;
            }
            for (kind, id) in student.ids.iter().enumerate() {
                if let Some(id) = id {
                    *namesakes.ids.entry(key(kind, id)).or_default() += 1;
                }
            }
        }
        namesakes
    }

    pub(super) fn shares_name(&self, student: &Student) -> bool {
        let holders = self.names.get(&student.name.sorted_words());
        holders.is_some_and(|&count| count > 1)
    }

    /// The student's ID of this kind, if they have one and no other student has it too.
    pub(super) fn own_id<'a>(&self, student: &'a Student, kind: usize) -> Option<&'a str> {
        let id = student.ids[kind].as_deref()?;
        let holders = self.ids.get(&key(kind, id));
        let is_shared = holders.is_some_and(|&count| count > 1);
        (!is_shared).then_some(id)
    }
}

fn key(kind: usize, id: &str) -> (usize, String) {
    (kind, plain(id))
}
