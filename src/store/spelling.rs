//! Compares text as a person would, for whom capitals and accents make no difference.
//!
//! Teachers type `Emile Doe` for `Doe, Émile`, and one school system writes `imię` where another
//! writes `imie`. Other scripts are not turned into Latin letters, because that would make different
//! names equal. For example, both 王芳 and 汪芳 would become `wang fang`.
//!
//! The database stores the result of `sorted_words`, so a change here needs a migration.

use std::ops::RangeInclusive;

use unicode_normalization::UnicodeNormalization;

/// Unicode's accents, which follow their letter once the text is decomposed.
const ACCENTS: RangeInclusive<char> = '\u{300}'..='\u{36f}';
/// This range holds the Latin letters that cannot be decomposed, such as `ł`, `ø` and `ß`.
const LATIN_LETTERS: RangeInclusive<char> = 'À'..='ʯ';
const APOSTROPHES: [char; 3] = ['\'', '’', '`'];

/// Returns `text` in lower case and without accents.
pub(crate) fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let mut bare = String::new();
    for letter in text.nfkd().filter(|letter| !ACCENTS.contains(letter)) {
        match deunicode::deunicode_char(letter) {
            Some(plain) if LATIN_LETTERS.contains(&letter) => bare.push_str(plain),
            _ => bare.push(letter),
        }
    }
    // Going through upper case makes the two small Greek sigmas equal.
    bare.to_uppercase().to_lowercase()
}

/// Splits `text` into folded words of letters and digits. `O'Neil` is one word.
pub(crate) fn words(text: &str) -> Vec<String> {
    fold(text)
        .replace(APOSTROPHES, "")
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(String::from)
        .collect()
}

/// A form of a name that is the same whatever the order of its words.
pub(crate) fn sorted_words(name: &str) -> String {
    let mut words = words(name);
    words.sort();
    words.join(" ")
}

#[test]
fn a_name_has_one_form_however_it_is_typed() {
    for (name, stored) in [
        ("Doe, Émile", "doe emile"),
        ("E\u{301}MILE  doe", "doe emile"),
        ("Łucja Wróbel-Weiß", "lucja weiss wrobel"),
        ("Nguyễn Đức", "duc nguyen"),
        ("Søren O’Neil", "oneil soren"),
        ("ΝΊΚΟΣ", "νικος"),
        ("王芳", "王芳"),
    ] {
        assert_eq!(sorted_words(name), stored);
    }
}
