//! The lists of words that the roster reader knows, such as the titles of columns.
//!
//! The words are in `titles.txt`, which is built into the program. So to support a new title or a
//! new language, it is enough to add words there.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::store::spelling;

/// Each list by its name. The words have been through `simplify`.
static LISTS: LazyLock<HashMap<&str, Vec<String>>> = LazyLock::new(|| {
    let mut lists: HashMap<&str, Vec<String>> = HashMap::new();
    for line in include_str!("titles.txt").lines() {
        if let Some((name, words)) = line.split_once(": ") {
            let list = lists.entry(name).or_default();
            list.extend(words.split(',').map(simplify));
        }
    }
    lists
});

/// The simplified words of a list, in the order of the file.
pub(super) fn list(name: &str) -> &'static [String] {
    &LISTS[name]
}

/// Whether `text` is one of the words of a list, once both are simplified.
pub(super) fn is_in(list_name: &str, text: &str) -> bool {
    list(list_name).contains(&simplify(text))
}

/// Keeps only the letters and digits of `text`, in lower case and without accents.
pub(super) fn simplify(text: &str) -> String {
    let text = spelling::fold(text.trim());
    let mut simple: String = text.chars().filter(|c| c.is_alphanumeric()).collect();
    // The column "Student #" holds numbers and "Student" holds names, so the sign must not be lost.
    if text.ends_with('#') {
        simple.push_str("number");
    }
    simple
}
