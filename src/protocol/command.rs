//! The commands: one table, which both the parser and `/help` read.

use std::str::FromStr;

use super::{Code, Error, Name, Prompts, input};
use crate::game::{Game, MAX_LIES, Opponent, Range, Strategy};

#[derive(Debug, PartialEq)]
pub(crate) enum Command {
    Help,
    Quit,
    Set(Setting),
    Prompts(Prompts),
    Undo,
    Secret(i64),
    Auto(Option<i64>),
    Stats,
    Name(Name),
    /// `None` for text that cannot be anyone's code.
    Login(Option<Code>),
    Who,
    Scores,
    Exam,
}

/// A change that starts a new round.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Setting {
    Game(Game),
    Range(Range),
    Strategy(Strategy),
    Lies(u8),
    Opponent(Opponent),
    Seed(u64),
}

#[derive(Debug)]
pub(crate) struct Entry {
    /// The name, then its arguments.
    pub(crate) usage: &'static str,
    pub(crate) purpose: &'static str,
    /// `None` if the arguments do not have the shape that `usage` shows.
    parse: fn(&str) -> Option<Result<Command, Error>>,
}

pub(crate) const COMMANDS: [Entry; 18] = [
    Entry {
        usage: "/play classic|numeric|casino|seek",
        purpose: "Switch games; see /lies for one more.",
        parse: |text| setting(text, Setting::Game),
    },
    Entry {
        usage: "/range MIN MAX",
        purpose: "Play with other numbers.",
        parse: |text| {
            let (min, max) = text.split_once(char::is_whitespace)?;
            Some(range(min, max.trim_start()).map(|range| Command::Set(Setting::Range(range))))
        },
    },
    Entry {
        usage: "/strategy random|bisect|safe-random",
        purpose: "Choose how the computer guesses.",
        parse: |text| setting(text, Setting::Strategy),
    },
    Entry {
        usage: "/lies 0|1|2|3",
        purpose: "Lie that often, and still be found out.",
        parse: |text| {
            let lies = text.parse().ok().filter(|&lies| lies <= MAX_LIES)?;
            Some(Ok(Command::Set(Setting::Lies(lies))))
        },
    },
    Entry {
        usage: "/opponent fair|adaptive",
        purpose: "Choose who hides the number in seek.",
        parse: |text| setting(text, Setting::Opponent),
    },
    Entry {
        usage: "/seed N",
        purpose: "Make play repeatable; N is 0 to 2^64-1.",
        parse: |text| setting(text, Setting::Seed),
    },
    Entry {
        usage: "/prompts line|inline",
        purpose: "Answer below the prompt, or beside it.",
        parse: |text| Some(Ok(Command::Prompts(text.parse().ok()?))),
    },
    Entry {
        usage: "/undo",
        purpose: "Take back your last answer.",
        parse: |text| bare(text, Command::Undo),
    },
    Entry {
        usage: "/secret N",
        purpose: "Have your answers checked against N.",
        parse: |text| Some(any_number(given(text)?).map(Command::Secret)),
    },
    Entry {
        usage: "/auto [N]",
        purpose: "Let the computer answer for you.",
        parse: |text| Some(given(text).map(any_number).transpose().map(Command::Auto)),
    },
    Entry {
        usage: "/stats",
        purpose: "Count your turns.",
        parse: |text| bare(text, Command::Stats),
    },
    Entry {
        usage: "/name NAME",
        purpose: "Become a new player, with chips to bet.",
        parse: |text| Some(Name::chosen(given(text)?).map(Command::Name)),
    },
    Entry {
        usage: "/login CODE",
        purpose: "Play as the player with that code.",
        parse: |text| Some(Ok(Command::Login(Code::parse(given(text)?)))),
    },
    Entry { usage: "/who", purpose: "See who is here.", parse: |text| bare(text, Command::Who) },
    Entry {
        usage: "/scores",
        purpose: "See who has won the most chips.",
        parse: |text| bare(text, Command::Scores),
    },
    Entry {
        usage: "/exam",
        purpose: "Have your program graded.",
        parse: |text| bare(text, Command::Exam),
    },
    Entry { usage: "/help", purpose: "Show this list.", parse: |_| Some(Ok(Command::Help)) },
    Entry { usage: "/quit", purpose: "Leave.", parse: |text| bare(text, Command::Quit) },
];

impl Command {
    /// `None` if the trimmed `line` is not meant as a command.
    pub(crate) fn parse(line: &str) -> Option<Result<Self, Error>> {
        let unslashed = line.strip_prefix('/');
        let is = |word: &str| unslashed.unwrap_or(line).eq_ignore_ascii_case(word);
        if is("help") {
            return Some(Ok(Self::Help));
        }
        if is("quit") || is("exit") {
            return Some(Ok(Self::Quit));
        }
        unslashed?;
        let (name, arguments) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let Some(entry) = COMMANDS.iter().find(|entry| entry.name().eq_ignore_ascii_case(name))
        else {
            return Some(Err(Error::UnknownCommand));
        };
        let misused = Error::Usage { usage: entry.usage, purpose: entry.purpose };
        Some((entry.parse)(arguments.trim_start()).unwrap_or(Err(misused)))
    }
}

impl Entry {
    fn name(&self) -> &'static str {
        self.usage.split_once(' ').map_or(self.usage, |(name, _)| name)
    }
}

fn given(text: &str) -> Option<&str> {
    (!text.is_empty()).then_some(text)
}

fn bare(text: &str, command: Command) -> Option<Result<Command, Error>> {
    text.is_empty().then_some(Ok(command))
}

fn setting<T: FromStr>(text: &str, wrap: fn(T) -> Setting) -> Option<Result<Command, Error>> {
    Some(Ok(Command::Set(wrap(text.parse().ok()?))))
}

fn any_number(text: &str) -> Result<i64, Error> {
    input::number(text, Range::of(i64::MIN, i64::MAX))
}

fn range(min: &str, max: &str) -> Result<Range, Error> {
    let (min, max) = (any_number(min)?, any_number(max)?);
    Range::new(min, max).ok_or(Error::MinAboveMax { min, max })
}
