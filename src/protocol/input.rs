//! Reads what a player types in reply to a prompt.
//!
//! `Input::new` first sorts a line into a blank, a command or text. The round that asked the
//! question then reads the text with `answer`, `number` or `is_yes`, because only it knows what it
//! asked for. This runs on every turn, so the usual replies are read without allocating memory.

use super::command::with_slash_hint;
pub(crate) use super::number::within;
use super::{Command, Dialect, Error, Unreadable};
use crate::game::Answer::{self, Correct, TooHigh, TooLow};
use crate::game::Range;

/// Some programs put this invisible character before the first line that they send.
const BYTE_ORDER_MARK: char = '\u{feff}';

/// A word that answers a guess, with its meaning in each dialect.
///
/// Classic speaks about the guess, but numeric speaks about the player's number. So people read
/// some words both ways in one of the dialects. The meaning of such a word is `None` there.
struct Word {
    /// The word is written without its spaces.
    text: &'static str,
    classic: Option<Answer>,
    numeric: Option<Answer>,
}

const WORDS: [Word; 10] = [
    Word {
        text: "high",
        classic: Some(TooHigh),
        numeric: None,
    },
    Word {
        text: "low",
        classic: Some(TooLow),
        numeric: None,
    },
    Word {
        text: "correct",
        classic: Some(Correct),
        numeric: Some(Correct),
    },
    Word {
        text: "h",
        classic: Some(TooHigh),
        numeric: None,
    },
    Word {
        text: "l",
        classic: Some(TooLow),
        numeric: None,
    },
    Word {
        text: "c",
        classic: Some(Correct),
        numeric: Some(Correct),
    },
    Word {
        text: "toohigh",
        classic: Some(TooHigh),
        numeric: Some(TooHigh),
    },
    Word {
        text: "toolow",
        classic: Some(TooLow),
        numeric: Some(TooLow),
    },
    Word {
        text: "higher",
        classic: None,
        numeric: Some(TooLow),
    },
    Word {
        text: "lower",
        classic: None,
        numeric: Some(TooHigh),
    },
];

/// A line, or the reason why it is not text.
pub(crate) type Received = Result<String, Unreadable>;

/// What kind of line the player sent.
#[derive(Debug)]
pub(crate) enum Input<'a> {
    Blank,
    Command(Result<Command, Error>),
    /// A reply to the prompt. A line that could not be read is also here, as its error.
    Text(Result<&'a str, Error>),
}

impl<'a> Input<'a> {
    /// This runs for every line, and inlining it saves a copy of its large result.
    #[inline(always)]
    pub(crate) fn new(line: &'a Received) -> Self {
        let line = match line {
            Ok(line) => line.trim_matches(|c: char| c.is_whitespace() || c == BYTE_ORDER_MARK),
            Err(error) => return Self::Text(Err((*error).into())),
        };
        // These few commands work without their slash too, for a person who is lost.
        let without_slash = line.strip_prefix('/').unwrap_or(line);
        let says = |word: &str| without_slash.eq_ignore_ascii_case(word);
        if line.is_empty() {
            Self::Blank
        } else if says("help") {
            Self::Command(Ok(Command::Help))
        } else if says("quit") || says("exit") {
            Self::Command(Ok(Command::Quit))
        } else if line.starts_with('/') {
            Self::Command(Command::parse(line))
        } else {
            Self::Text(Ok(line))
        }
    }
}

/// Reads the player's answer to a guess.
pub(crate) fn answer(line: &str, dialect: Dialect) -> Result<Answer, Error> {
    let typed = line.trim_end_matches(['.', '!', ' ']);
    // To remove the spaces needs an allocation, so it is tried only if the first search fails.
    let word = find_word(typed).or_else(|| find_word(&typed.replace(char::is_whitespace, "")));
    if let Some(word) = word {
        let meaning = match dialect {
            Dialect::Classic => word.classic,
            Dialect::Numeric => word.numeric,
        };
        return meaning.ok_or(Error::Ambiguous(dialect));
    }
    // The digits of numeric are not in `WORDS`, because they are no answer at all in classic.
    for answer in [Correct, TooLow, TooHigh] {
        if dialect.word(answer) == typed {
            return Ok(answer);
        }
    }
    Err(with_slash_hint(line, Error::NotAnAnswer(dialect)))
}

fn find_word(typed: &str) -> Option<&'static Word> {
    WORDS
        .iter()
        .find(|word| word.text.eq_ignore_ascii_case(typed))
}

/// Reads a reply to a yes-or-no question, by its first letter.
pub(crate) fn is_yes(line: &str) -> Result<bool, Error> {
    match line.as_bytes().first() {
        Some(b'y' | b'Y') => Ok(true),
        // A player who types `name Ada` has forgotten the slash, and does not mean "no".
        Some(b'n' | b'N') if Command::named_in(line).is_none() => Ok(false),
        _ => Err(with_slash_hint(line, Error::NotYesOrNo)),
    }
}

/// Reads a number that must be in `range`, such as a guess or a stake.
pub(crate) fn number(line: &str, range: Range) -> Result<i64, Error> {
    super::number::parse(line, range).map_err(|error| with_slash_hint(line, error))
}
