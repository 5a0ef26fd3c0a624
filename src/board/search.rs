//! Finds students by words in any order, whatever their accents and apostrophes.

use crate::store::lab::{Standing, Student};

/// In lower-case ASCII.
pub(super) fn words(text: &str) -> Vec<String> {
    let plain = deunicode::deunicode(text)
        .to_lowercase()
        .replace(['\'', '`'], "");
    plain
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|it| !it.is_empty())
        .map(Into::into)
        .collect()
}

pub(super) fn filter<'a>(players: &'a [Standing], search: &str) -> Vec<&'a Standing> {
    let wanted = words(search);
    if wanted.is_empty() {
        return players.iter().collect();
    }
    let section = |student: &Student| words(student.section());
    let is_in_section = |it: &Standing| {
        section(&it.student)
            .windows(wanted.len())
            .any(|run| run == wanted)
    };
    // "Lab A" means the section, and not everyone in a lab who has an A in their name.
    let names_a_section = players.iter().any(is_in_section);
    let fits = |player: &&Standing| {
        let Student { name, ids, .. } = &player.student;
        let mut own = Vec::from_iter(
            ids.iter()
                .flatten()
                .flat_map(|id| words(id))
                .chain(words(name.as_str())),
        );
        if names_a_section {
            return is_in_section(player) || wanted.iter().all(|word| own.contains(word));
        }
        own.extend(section(&player.student));
        let is_part = |word: &str, of: &str| {
            if word.len() < 3 {
                of.starts_with(word)
            } else {
                of.contains(word)
            }
        };
        wanted
            .iter()
            .all(|word| own.iter().any(|it| is_part(word, it)))
    };
    players.iter().filter(fits).collect()
}
