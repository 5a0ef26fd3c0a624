//! What a roster says of a student: a name, some IDs, and a section.
//!
//! Canvas and Moodle know a student by different IDs, and a roster may have any of them. All are
//! kept, so that an upload of grades can use the ones that its system expects.

use crate::store::Name;

// These are the places in `Student::ids`. An ID in an earlier place is preferred.
pub(crate) const CANVAS: usize = 0;
pub(crate) const SCHOOL: usize = 1;
pub(crate) const LOGIN: usize = 2;
pub(crate) const EMAIL: usize = 3;

/// This joins the names of a student's sections, as in Canvas.
pub(crate) const BETWEEN_SECTIONS: &str = " and ";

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
    /// The ID of one kind, such as [`CANVAS`]. It is empty if the student has none of that kind.
    pub(crate) fn id(&self, kind: usize) -> &str {
        self.ids[kind].as_deref().unwrap_or_default()
    }

    /// The ID that the teacher sees beside the student's name. It is the first one that they have.
    pub(crate) fn shown_id(&self) -> &str {
        self.ids.iter().flatten().next().map_or("", String::as_str)
    }

    /// The username, or else the e-mail address.
    pub(crate) fn login(&self) -> &str {
        self.ids[LOGIN].as_deref().unwrap_or(self.id(EMAIL))
    }

    /// All that a teacher might type in order to find the student.
    pub(crate) fn name_and_ids(&self) -> impl Iterator<Item = &str> {
        let ids = self.ids.iter().flatten().map(String::as_str);
        std::iter::once(self.name.as_str()).chain(ids)
    }

    pub(crate) fn section(&self) -> &str {
        self.section.as_deref().unwrap_or_default()
    }

    /// Whether `wanted` is one of the student's sections, or several of them in their order.
    ///
    /// Canvas joins a student's sections as `A and B`, or as `A, B, and C`. So a comma separates
    /// sections only in the second form. In `Lab A, evening` it is part of the name.
    pub(crate) fn is_in_section(&self, wanted: &str) -> bool {
        let Some(sections) = &self.section else {
            return false;
        };
        let sections = sections.to_lowercase();
        let wanted = wanted.trim().to_lowercase();
        let separators: &[&str] = if sections.contains(", and ") {
            &[", ", BETWEEN_SECTIONS]
        } else {
            &[BETWEEN_SECTIONS]
        };
        // A whole name has an end of the text or a separator on each side. That is why `Lab 1` is
        // not found in `Lab 10`.
        sections.match_indices(&wanted).any(|(start, _)| {
            let before = &sections[..start];
            let after = &sections[start + wanted.len()..];
            let starts_name =
                before.is_empty() || separators.iter().any(|text| before.ends_with(text));
            let ends_name =
                after.is_empty() || separators.iter().any(|text| after.starts_with(text));
            starts_name && ends_name
        })
    }
}
