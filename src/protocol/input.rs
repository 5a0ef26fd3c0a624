//! Reads what a player types in reply to a prompt.

use std::num::IntErrorKind;

use super::{Command, Dialect, Error, Unreadable};
use crate::game::Answer::{self, Correct, TooHigh, TooLow};
use crate::game::Range;

/// Each word, less its spaces, with its meaning in classic and in numeric. `None` is a word that real people read
/// both ways there: classic speaks of the guess, and numeric of the player's number.
const WORDS: [(&str, Option<Answer>, Option<Answer>); 10] = [
    ("high", Some(TooHigh), None),
    ("low", Some(TooLow), None),
    ("correct", Some(Correct), Some(Correct)),
    ("h", Some(TooHigh), None),
    ("l", Some(TooLow), None),
    ("c", Some(Correct), Some(Correct)),
    ("toohigh", Some(TooHigh), Some(TooHigh)),
    ("toolow", Some(TooLow), Some(TooLow)),
    ("higher", None, Some(TooLow)),
    ("lower", None, Some(TooHigh)),
];

/// A line, or the reason why it is not text.
pub(crate) type Received = Result<String, Unreadable>;

/// What kind of line the player sent.
#[derive(Debug)]
pub(crate) enum Input<'a> {
    Blank,
    Command(Result<Command, Error>),
    /// Meant for the prompt. A line that could not be read comes as its error.
    Text(Result<&'a str, Error>),
}

impl<'a> Input<'a> {
    pub(crate) fn new(line: &'a Received) -> Self {
        let line = match line {
            Ok(line) => line.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}'),
            Err(error) => return Self::Text(Err((*error).into())),
        };
        let is = |word: &str| {
            line.strip_prefix('/')
                .unwrap_or(line)
                .eq_ignore_ascii_case(word)
        };
        match line {
            "" => Self::Blank,
            _ if is("help") => Self::Command(Ok(Command::Help)),
            _ if is("quit") || is("exit") => Self::Command(Ok(Command::Quit)),
            _ if line.starts_with('/') => Self::Command(Command::parse(line)),
            _ => Self::Text(Ok(line)),
        }
    }
}

pub(crate) fn answer(line: &str, dialect: Dialect) -> Result<Answer, Error> {
    let typed = line.trim_end_matches(['.', '!', ' ']);
    let find = |typed: &str| {
        WORDS
            .iter()
            .find(|(word, ..)| word.eq_ignore_ascii_case(typed))
    };
    let word = find(typed).or_else(|| find(&typed.replace(char::is_whitespace, "")));
    match (word, dialect) {
        (Some(&(_, meaning, _)), Dialect::Classic) | (Some(&(_, _, meaning)), Dialect::Numeric) => {
            meaning.ok_or(Error::Ambiguous(dialect))
        }
        (None, _) => [Correct, TooLow, TooHigh]
            .into_iter()
            .find(|&answer| dialect.word(answer) == typed)
            .ok_or_else(|| with_hint(line, Error::NotAnAnswer(dialect))),
    }
}

pub(crate) fn is_yes(line: &str) -> Result<bool, Error> {
    match line.as_bytes().first() {
        Some(b'y' | b'Y') => Ok(true),
        // `name Ada` is no way to say no.
        Some(b'n' | b'N') if Command::named_in(line).is_none() => Ok(false),
        _ => Err(with_hint(line, Error::NotYesOrNo)),
    }
}

pub(crate) fn number(line: &str, range: Range) -> Result<i64, Error> {
    match line.parse::<i64>().map_err(|error| *error.kind()) {
        Ok(number) => within(number, range),
        Err(IntErrorKind::PosOverflow | IntErrorKind::NegOverflow) => Err(Error::OutOfRange(range)),
        Err(_) => Err(with_hint(line, Error::NotANumber(range))),
    }
}

pub(crate) fn within(number: i64, range: Range) -> Result<i64, Error> {
    if range.contains(number) {
        Ok(number)
    } else {
        Err(Error::OutOfRange(range))
    }
}

/// Rewords `error` if the line is a command without its slash.
fn with_hint(line: &str, error: Error) -> Error {
    Command::named_in(line).map_or(error, |name| Error::NeedsSlash {
        name,
        code: error.code(),
    })
}
