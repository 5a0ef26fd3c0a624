//! What a school's system adds to a roster: its own titles, staff, withdrawals and a heading.

use crate::support::*;

/// Imports into a new folder. It returns each student as `name=id/login/section`, and the notes.
pub(crate) fn import_with(flags: &[&str], roster: impl AsRef<[u8]>) -> (String, String) {
    let folder = Folder::new();
    let mut import = folder.program(GUESSD, &["roster", "import", "-"]);
    let (_, codes, notes) = outputs(import.args(flags), roster);
    let describe = |row: &Row| {
        let text = format!(
            "{}={}/{}/{}",
            row["name"], row["id"], row["login"], row["section"]
        );
        text.trim_end_matches(['/', '=']).to_owned()
    };
    let students: Vec<String> = rows(&codes).iter().map(describe).collect();
    (students.join(" | "), notes)
}

fn assert_imports(cases: &[(&str, &str)]) {
    for (roster, expected) in cases {
        let (class, notes) = import_with(&[], roster);
        assert_eq!(class, *expected, "{roster}{notes}");
    }
}

#[test]
fn a_title_matches_whatever_its_case_accents_and_punctuation() {
    assert_imports(&[
        ("NAZWISKO;imie\nKoł;Ola\n", "Koł, Ola"),
        ("Prenom,Nom,Numero etudiant\nLéa,Roy,7\n", "Roy, Léa=7"),
        ("Pre\u{301}nom,Nom\nLéa,Roy\n", "Roy, Léa"),
        ("last_name,first_name,campus_id\nNg,Jo,7\n", "Ng, Jo=7"),
        ("Last Name,Preferred/First Name\nNg,Jo\n", "Ng, Jo"),
        // In Latin letters this name is spelled as the Chinese title for "name" is.
        ("Xing Ming\nJo Ng\n", "Xing Ming | Jo Ng"),
    ]);
}

#[test]
fn a_profiles_nickname_is_never_taken_for_a_name() {
    let roster =
        "identifier,github_username,github_id,name\nJo Ng,jo-n,4400123,the_real_jo\nAl Poe,,,\n";
    assert_imports(&[(roster, "Jo Ng | Al Poe")]);
}

#[test]
fn sections_are_found_under_other_titles() {
    assert_imports(&[
        ("Name,Lab Section\nJo Ng,L01\n", "Jo Ng=//L01"),
        ("Name,Group,Section\nJo Ng,Red,A\n", "Jo Ng=//A"),
        (
            "Name,Groups\nJo Ng,\"Lab A, Team 2\"\n",
            "Jo Ng=//Lab A and Team 2",
        ),
        (
            "Name,Group\nJo Ng,\"Lab A, evening\"\n",
            "Jo Ng=//Lab A, evening",
        ),
    ]);
}

#[test]
fn staff_and_students_who_have_left_are_skipped_by_name() {
    for (columns, student, other, reason) in [
        ("Role", "Student", "Professor", "is staff"),
        ("Status", "autor", "dozent", "is staff"),
        (
            "Registration Status",
            "**Registered**",
            "Withdrawn",
            "has withdrawn",
        ),
        (
            "Status,Reg Status",
            "Active,Enrolled",
            "Active,Web Drop",
            "has withdrawn",
        ),
        ("skreslony,rezygnacja", "0,0", "0,1", "has withdrawn"),
        ("Dropped?", "no", "Yes", "has withdrawn"),
        ("Dropped", "-", "2027-01-03", "has withdrawn"),
        ("Enrolled", "Enrolled", "Dropped", "has withdrawn"),
        ("Dropped", "FALSCH", "WAHR", "has withdrawn"),
        ("Availability", "Yes", "No", "has withdrawn"),
        ("Status", "Not withdrawn", "Not enrolled", "has withdrawn"),
        ("Status", "Reinstated after drop", "Drop", "has withdrawn"),
        ("Estado", "Baja California", "Baja", "has withdrawn"),
        ("Role,Status", "Student,Staff", "TA,Active", "is staff"),
    ] {
        let roster = format!("Name,{columns}\nJo Ng,{student}\nAl Poe,{other}\n");
        let (class, notes) = import_with(&[], &roster);
        assert_eq!(class, "Jo Ng", "{roster}");
        assert!(
            notes.contains(&format!("row 3 (\"Al Poe\" {reason})")),
            "{notes}"
        );
    }
    let (class, notes) = import_with(&[], "Name,Status\nJo Ng,Audit\n");
    assert!(
        class == "Jo Ng" && notes.contains("whose status is \"Audit\""),
        "{notes}"
    );
}

#[test]
fn a_broken_row_is_refused_and_never_hides_a_student() {
    for (rows, said) in [
        ("Jo Ng,1,Dropped,\"left\nAl Poe,2,,\n", "swallows"),
        ("Jo Ng,1,,\"late\nAl Poe,2\n", "swallows"),
        ("Jo Ng,1,,\"late\n\"Poe\",2\n", "swallows"),
        ("Ng, Jo,1,,x\n", "does not fit the header"),
        ("#N/A,1,,\n", "error of a formula"),
    ] {
        let (class, notes) = import_with(&[], format!("Name,ID,Dropped,Notes\n{rows}"));
        assert!(class.is_empty() && notes.contains(said), "{rows}{notes}");
    }
    let (class, notes) = import_with(&[], "Name,Section\nJo Ng,#REF!\n");
    assert!(class.is_empty() && notes.contains("error of a formula"));
    assert_imports(&[
        (
            "Name,ID,Notes\nAl Poe,#N/A,\nJo Ng,1,\"said \"\"hi\"\"\ntwice\"\n",
            "Al Poe | Jo Ng=1",
        ),
        ("Name,ID,Login\nJo Ng,1,\nJo Ng,1,jng\n", "Jo Ng=1/jng"),
    ]);
}

#[test]
fn a_student_above_the_header_stops_the_import() {
    for (roster, row) in [
        ("Ada Alder\nBob Birch\nName\nCy Cedar\n", 3),
        ("Alder, Ada\nStudent\n", 2),
        ("student1\nName\nstudent2\n", 2),
        ("Ada Alder,1001\nName,ID\nZed Yew,1002\n", 2),
        ("Ada Alder,1.2E+11\nName,ID\nZed Yew,1002\n", 2),
        ("Ada Alder,ada\nName,Login\nZed Yew,zy1\n", 2),
        ("Ada Alder,\nName,ID\nZed Yew,\n", 2),
        ("Alder,Ada\nLast name,First name\nYew,Zed\n", 2),
    ] {
        let (class, notes) = import_with(&[], roster);
        let named = format!("row {row} reads as the header");
        assert!(
            class.is_empty() && notes.contains(&named),
            "{roster}{notes}"
        );
    }
    // This follows the advice for a student who really is called Name.
    assert_imports(&[("Name\nAda\nName\nCy\n", "Ada | Name | Cy")]);
    assert!(
        import_with(&[], "Students\nName\nAda\n")
            .1
            .contains("row 2 may be a second header")
    );
}

#[test]
fn a_heading_above_the_header_is_skipped() {
    for heading in [
        "Computer Networks,\n",
        "Computer Networks,CS4410\n",
        "Name:,Networks,Group:,3\n",
        "Course Title,Networks 1\nCRN,20001\nEnrollment,24\n\n",
        "Dates,01/11/2027 - 05/07/2027\nTaught by,Pat Roy\n",
    ] {
        assert_imports(&[(&format!("{heading}Name,ID\nJo Ng,10007\n"), "Jo Ng=10007")]);
    }
    for heading in ["Monday lab\n\n", "CS 340\n", "Class list\n", "Group,A\n"] {
        assert_imports(&[(&format!("{heading}Name\nJo Ng\n"), "Jo Ng")]);
    }
}

#[test]
fn a_refusal_names_the_flags_and_following_it_enrols_the_right_names() {
    let roster = "Name,Person,Konto,Kurs\nthe_real_jo,Jo Ng,jn2027,Mo\n";
    let (_, refusal) = import_with(&[], roster);
    for part in [
        "--login-column",
        "\"the_real_jo\" is not this student's name, add --name-column",
    ] {
        assert!(refusal.contains(part), "{refusal}");
    }
    let flags = [
        "--name-column",
        "person",
        "--login-column",
        "Konto",
        "--section-column",
        "Kurs",
    ];
    assert_eq!(import_with(&flags, roster).0, "Jo Ng=jn2027/jn2027/Mo");

    let (_, refusal) = import_with(&["--section-column", "Kurz"], roster);
    assert!(
        refusal.contains("\"Kurz\"") && refusal.contains("\"Kurs\""),
        "{refusal}"
    );
    let (class, _) = import_with(
        &["--section-column", "Slot ID"],
        "Name,Slot ID\nAda,1\nBob,1\n",
    );
    assert_eq!(class, "Ada=//1 | Bob=//1");
}

#[test]
fn no_flag_turns_the_first_student_into_a_header() {
    for roster in [
        "Ada,1001\nBob,1002\n",
        "Ada,ada@example.org\nBob,bob@example.org\n",
    ] {
        for flags in [&[][..], &["--name-column", "Ada"]] {
            let (class, refusal) = import_with(flags, roster);
            assert!(
                class.is_empty() && refusal.contains("add a header"),
                "{refusal}"
            );
            assert!(!refusal.contains("--name-column"), "{refusal}");
        }
    }
}

#[test]
fn a_subheading_or_a_formulas_error_is_never_enrolled() {
    for (roster, cause) in [
        (
            "Name,ID\nLab A,\nAda,1\n",
            "row 2: \"Lab A\" looks like a title",
        ),
        (
            "Name,ID\nAda,#REF!\n",
            "row 2: \"#REF!\" is the error of a formula",
        ),
        ("Name,ID\n#NAME?,1\n", "the error of a formula"),
    ] {
        let (class, refusal) = import_with(&[], roster);
        assert!(class.is_empty() && refusal.contains(cause), "{refusal}");
    }
}
