//! The commands: one table, which both the parser and `/help` read.

use std::str::FromStr;

use super::{Error, Prompts, input};
use crate::game::{Game, MAX_LIES, Opponent, Range, Strategy};

#[derive(Debug, PartialEq)]
pub(crate) enum Command {
    Help,
    Stats,
    Who,
    Scores,
    Round(RoundCommand),
    Set(Setting),
    Prompts(Prompts),
    Name(String),
    Login(String),
    Exam,
    Quit,
}

/// A command to the round in progress.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum RoundCommand {
    Undo,
    Secret(i64),
    Auto(Option<i64>),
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
pub(crate) struct CommandSpec {
    /// The name, then its arguments.
    pub(crate) usage: &'static str,
    pub(crate) purpose: &'static str,
    /// `None` if the arguments do not have the shape that `usage` shows.
    parse: fn(&str) -> Option<Result<Command, Error>>,
}

pub(crate) const COMMANDS: [CommandSpec; 18] = [
    CommandSpec {
        usage: "/play classic|numeric|casino|seek",
        purpose: "Switch games; see /lies for one more.",
        parse: |text| setting(text, Setting::Game),
    },
    CommandSpec {
        usage: "/range MIN MAX",
        purpose: "Play with other numbers.",
        parse: |text| {
            let (min, max) = text.split_once(char::is_whitespace)?;
            Some(range(min, max.trim_start()).map(|range| Command::Set(Setting::Range(range))))
        },
    },
    CommandSpec {
        usage: "/strategy random|bisect|safe-random",
        purpose: "Choose how the computer guesses.",
        parse: |text| setting(text, Setting::Strategy),
    },
    CommandSpec {
        usage: "/lies 0|1|2|3",
        purpose: "Lie that often, and still be found out.",
        parse: |text| {
            let lies = text.parse().ok().filter(|&lies| lies <= MAX_LIES)?;
            Some(Ok(Command::Set(Setting::Lies(lies))))
        },
    },
    CommandSpec {
        usage: "/opponent fair|adaptive",
        purpose: "Choose who hides the number in seek.",
        parse: |text| setting(text, Setting::Opponent),
    },
    CommandSpec {
        usage: "/seed N",
        purpose: "Make play repeatable; N is 0 to 2^64-1.",
        parse: |text| setting(text, Setting::Seed),
    },
    CommandSpec {
        usage: "/prompts line|inline",
        purpose: "Answer below the prompt, or beside it.",
        parse: |text| Some(Ok(Command::Prompts(text.parse().ok()?))),
    },
    CommandSpec {
        usage: "/undo",
        purpose: "Take back your last answer.",
        parse: |text| bare(text, Command::Round(RoundCommand::Undo)),
    },
    CommandSpec {
        usage: "/secret N",
        purpose: "Have your answers checked against N.",
        parse: |text| Some(any_number(given(text)?).map(RoundCommand::Secret).map(Command::Round)),
    },
    CommandSpec {
        usage: "/auto [N]",
        purpose: "Let the computer answer for you.",
        parse: |text| {
            let about = given(text).map(any_number).transpose();
            Some(about.map(RoundCommand::Auto).map(Command::Round))
        },
    },
    CommandSpec {
        usage: "/stats",
        purpose: "Count your turns.",
        parse: |text| bare(text, Command::Stats),
    },
    CommandSpec {
        usage: "/name NAME",
        purpose: "Become a new player, with chips to bet.",
        parse: |text| Some(Ok(Command::Name(given(text)?.into()))),
    },
    CommandSpec {
        usage: "/login CODE",
        purpose: "Play as the player with that code.",
        parse: |text| Some(Ok(Command::Login(given(text)?.into()))),
    },
    CommandSpec {
        usage: "/who",
        purpose: "See who is here.",
        parse: |text| bare(text, Command::Who),
    },
    CommandSpec {
        usage: "/scores",
        purpose: "See who has won the most chips.",
        parse: |text| bare(text, Command::Scores),
    },
    CommandSpec {
        usage: "/exam",
        purpose: "Have your program graded.",
        parse: |text| bare(text, Command::Exam),
    },
    CommandSpec { usage: "/help", purpose: "Show this list.", parse: |_| Some(Ok(Command::Help)) },
    CommandSpec { usage: "/quit", purpose: "Leave.", parse: |text| bare(text, Command::Quit) },
];

impl Command {
    /// The name, with its slash, of the command that is the first word of `line`.
    pub(super) fn named_in(line: &str) -> Option<&'static str> {
        let word = line.split_whitespace().next()?;
        COMMANDS.iter().map(CommandSpec::name).find(|name| name[1..].eq_ignore_ascii_case(word))
    }

    /// `line` is trimmed, and starts with a slash.
    pub(super) fn parse(line: &str) -> Result<Self, Error> {
        let (name, arguments) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let spec = COMMANDS.iter().find(|spec| spec.name().eq_ignore_ascii_case(name));
        let &CommandSpec { usage, purpose, parse } = spec.ok_or(Error::UnknownCommand)?;
        parse(arguments.trim_start()).unwrap_or(Err(Error::Usage { usage, purpose }))
    }
}

impl CommandSpec {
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
