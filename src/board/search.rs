//! The search of the class table. It finds students by the words of their name, IDs and section.
//!
//! A teacher types quickly and may not know a spelling. So the words may come in any order, and
//! case, accents and apostrophes make no difference.

use crate::store::lab::{Standing, Student};
use crate::store::spelling;

/// A shorter word fits only the start of a word, since it would be found inside too many names.
const MIN_LETTERS_INSIDE_WORD: usize = 3;

/// Splits `text` into words of lower-case ASCII letters and digits.
pub(super) fn words(text: &str) -> Vec<String> {
    spelling::words(&deunicode::deunicode(text))
}

pub(super) fn filter<'a>(players: &'a [Standing], search: &str) -> Vec<&'a Standing> {
    let wanted = words(search);
    if wanted.is_empty() {
        return players.iter().collect();
    }
    // "Lab A" means that section. It does not mean everyone in a lab who has an A in their name.
    // But "mon" must find Monica as well as a section called Mon, so names are always searched.
    let names_a_section = players
        .iter()
        .any(|player| is_in_section(&player.student, &wanted));
    let fits = |student: &Student| {
        let mut own: Vec<String> = student.name_and_ids().flat_map(words).collect();
        if !names_a_section {
            own.extend(words(student.section()));
        }
        is_in_section(student, &wanted) || are_parts_of(&wanted, &own)
    };
    players
        .iter()
        .filter(|player| fits(&player.student))
        .collect()
}

/// Whether each wanted word is part of one of the student's own.
fn are_parts_of(wanted: &[String], own: &[String]) -> bool {
    wanted
        .iter()
        .all(|part| own.iter().any(|word| is_part_of(part, word)))
}

/// Whether the name of the student's section has the wanted words, together and in their order.
fn is_in_section(student: &Student, wanted: &[String]) -> bool {
    words(student.section())
        .windows(wanted.len())
        .any(|run| run == wanted)
}

fn is_part_of(part: &str, word: &str) -> bool {
    if part.len() < MIN_LETTERS_INSIDE_WORD {
        word.starts_with(part)
    } else {
        word.contains(part)
    }
}
