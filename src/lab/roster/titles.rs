//! What the titles of a header mean, by the words in `titles.txt`.

use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

use super::{Hints, Row};

pub(super) const KINDS: [&str; 9] = [
    "name", "first", "last", "canvas", "school", "login", "email", "section", "role",
];

static LISTS: LazyLock<HashMap<&str, Vec<String>>> = LazyLock::new(|| {
    let mut lists = HashMap::<_, Vec<_>>::new();
    for (list, words) in include_str!("titles.txt")
        .lines()
        .filter_map(|it| it.split_once(": "))
    {
        lists
            .entry(list)
            .or_default()
            .extend(words.split(',').map(simplify));
    }
    lists
});

/// The column of each kind that was found.
pub(super) type Columns = BTreeMap<&'static str, usize>;

pub(super) fn is_in(list: &str, text: &str) -> bool {
    LISTS[list].contains(&simplify(text))
}

/// "Student #" is a number, where "Student" is a name.
pub(super) fn simplify(text: &str) -> String {
    let text = text.trim().to_lowercase();
    let text = text
        .strip_suffix('#')
        .map_or(text.clone(), |stem| format!("{stem}number"));
    text.chars().filter(|c| c.is_alphanumeric()).collect()
}

/// `None` if `header` lacks a title that the teacher gave. `labels` open the rows around it.
pub(super) fn columns(header: &Row, labels: &[String], hints: &Hints) -> Option<Columns> {
    let given = Vec::from_iter(header.cells.iter().map(simplify));
    let mut titles = given.clone();
    for rule in LISTS["means"].chunks(4) {
        if rule[2..]
            .iter()
            .all(|word| given.contains(word) || labels.contains(word))
        {
            titles
                .iter_mut()
                .filter(|it| **it == rule[0])
                .for_each(|it| it.clone_from(&rule[1]));
        }
    }
    for (title, cell) in titles.iter_mut().zip(&header.cells) {
        let is_known = KINDS.iter().any(|kind| LISTS[kind].contains(title));
        let is_other = LISTS["not an id"].iter().any(|word| title.contains(word));
        if cell.trim().to_lowercase().ends_with(" id") && !is_known && !is_other {
            *title = "ownid".into();
        }
    }
    let at = |titles: &[String], title: &String| titles.iter().position(|it| it == title);
    let find = |kind| {
        Some((
            kind,
            LISTS[kind].iter().find_map(|title| at(&titles, title))?,
        ))
    };
    let mut columns = Columns::from_iter(KINDS.into_iter().filter_map(find));
    if !hints.name_columns.is_empty() {
        columns.retain(|kind, _| !KINDS[..3].contains(kind));
    }
    let kinds = if hints.name_columns.len() == 1 {
        ["name"; 2]
    } else {
        ["last", "first"]
    };
    let id_column = hints.id_column.iter().map(|title| ("school", title));
    for (kind, title) in kinds.into_iter().zip(&hints.name_columns).chain(id_column) {
        let column = at(&given, &simplify(title))?;
        columns.extend((columns.get("canvas") != Some(&column)).then_some((kind, column)));
    }
    Some(columns)
}
