//! What a roster says of a student.

use crate::store::Name;

// Places in `Student::ids`, best first.
pub(crate) const CANVAS: usize = 0;
pub(crate) const SCHOOL: usize = 1;
pub(crate) const LOGIN: usize = 2;
pub(crate) const EMAIL: usize = 3;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Student {
    pub(crate) name: Name,
    pub(crate) ids: [Option<String>; 4],
    pub(crate) section: Option<String>,
}

impl From<Name> for Student {
    fn from(name: Name) -> Self {
        Self {
            name,
            ids: Default::default(),
            section: None,
        }
    }
}

impl Student {
    pub(crate) fn id(&self, kind: usize) -> &str {
        self.ids[kind].as_deref().unwrap_or_default()
    }

    /// The ID that stands for the student in what the teacher reads.
    pub(crate) fn shown_id(&self) -> &str {
        self.ids.iter().flatten().next().map_or("", String::as_str)
    }

    /// The username, or else the e-mail address.
    pub(crate) fn login(&self) -> &str {
        self.ids[LOGIN].as_deref().unwrap_or(self.id(EMAIL))
    }

    pub(crate) fn section(&self) -> &str {
        self.section.as_deref().unwrap_or_default()
    }

    /// Canvas joins a student's sections as `A and B`, or `A, B, and C`.
    pub(crate) fn is_in_section(&self, wanted: &str) -> bool {
        let parts = |text: &str| {
            format!(
                ", {}, ",
                text.trim()
                    .to_lowercase()
                    .replace(", and ", ", ")
                    .replace(" and ", ", ")
            )
        };
        self.section
            .as_deref()
            .is_some_and(|all| parts(all).contains(&parts(wanted)))
    }
}
