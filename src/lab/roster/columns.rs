//! Recognises a roster's header, by the titles that teachers' files have.

use csv::StringRecord;

// Titles are in lower case, with only their letters and digits. In each list the best comes first.
const WHOLE_NAME: &str = "\
    student studentname fullname studentfullname name sortablename displayname legalname \
    preferredname namelastfirst studentnamelastfirst lastfirst lastnamefirstname students \
    studentnames studentsname names pupil pupils pupilname learner learnername participant \
    participants nombre nom";
const FIRST_NAME: &str = "\
    firstname first givenname givennames forename studentfirstname fname vorname prénom";
const LAST_NAME: &str = "\
    lastname last surname familyname studentlastname lname nachname apellido apellidos";
const SCHOOL_ID: &str = "\
    sisuserid sisid studentid studentidnumber studentnumber studentno studentnum idnumber idno \
    orgdefinedid matriculationnumber matrikelnummer rollnumber rollno emplid sid uid userid \
    pupilid learnerid id schoolid";
const LOGIN_ID: &str = "\
    sisloginid loginid login username netid email emailaddress";

const NOT_A_STUDENTS: [&str; 8] =
    ["course", "class", "section", "group", "term", "teacher", "instructor", "integration"];

/// Where a roster keeps each thing, counted from 0.
#[derive(Clone, Copy, Debug)]
pub(super) struct Columns {
    /// The whole name, or the last name if `first_name` is there too.
    pub(super) name: usize,
    pub(super) first_name: Option<usize>,
    /// One of those two has a title such as "Name", and so may hold the other's part as well.
    pub(super) may_overlap: bool,
    pub(super) canvas_id: Option<usize>,
    pub(super) school_id: Option<usize>,
    pub(super) login_id: Option<usize>,
    pub(super) section: Option<usize>,
    /// A title that is needed and stands twice, so that neither column can be trusted.
    pub(super) doubled: Option<usize>,
}

impl Columns {
    /// `None` if `header` has no column of names. `has_points_row` is one of the marks of Canvas.
    pub(super) fn find(header: &StringRecord, has_points_row: bool) -> Option<Self> {
        let mut titles: Vec<String> = header.iter().map(simplify).collect();
        // A bare "ID" is Canvas's own only in a file from Canvas. Elsewhere it is the school's.
        let from_canvas = position(&titles, "section").is_some()
            && (has_points_row || position(&titles, "sisuserid sisloginid").is_some());
        let canvas_id = position(&titles, "id").filter(|_| from_canvas);
        if let Some(column) = canvas_id {
            titles[column].clear();
        }
        let find = |wanted| position(&titles, wanted);
        let (name, first_name) = match (find(WHOLE_NAME), find(FIRST_NAME), find(LAST_NAME)) {
            (_, Some(first), Some(last)) | (Some(first), None, Some(last)) => (last, Some(first)),
            (Some(name), first, None) => (name, first),
            (None, Some(only), None) | (None, None, Some(only)) => (only, None),
            (None, None, None) => return None,
        };
        let may_overlap = find(FIRST_NAME).is_none() || find(LAST_NAME).is_none();
        let (login_id, section) = (find(LOGIN_ID), find("section"));
        // A school's own, such as "Banner ID".
        let is_other_id = |&column: &usize| {
            header[column].to_lowercase().ends_with(" id")
                && Some(column) != login_id
                && !NOT_A_STUDENTS.iter().any(|word| titles[column].contains(word))
        };
        let school_id = find(SCHOOL_ID).or_else(|| (0..titles.len()).find(is_other_id));
        let is_doubled = |&column: &usize| titles[column + 1..].contains(&titles[column]);
        let doubled = [Some(name), first_name, school_id].into_iter().flatten().find(is_doubled);
        Some(Self {
            name,
            first_name,
            may_overlap,
            canvas_id,
            school_id,
            login_id,
            section,
            doubled,
        })
    }

    /// How many columns were recognised.
    pub(super) fn count(&self) -> usize {
        let others = [self.first_name, self.canvas_id, self.school_id, self.login_id, self.section];
        1 + others.iter().flatten().count()
    }
}

pub(super) fn simplify(title: &str) -> String {
    let title = title.trim().to_lowercase();
    // "Student #" is a number, where "Student" is a name.
    let title = title.strip_suffix('#').map_or(title.clone(), |stem| format!("{stem}number"));
    title.chars().filter(|c| c.is_alphanumeric()).collect()
}

fn position(titles: &[String], wanted: &str) -> Option<usize> {
    wanted.split(' ').find_map(|wanted| titles.iter().position(|title| title == wanted))
}
