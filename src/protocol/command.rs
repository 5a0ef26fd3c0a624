//! The commands: one table, which both the parser and `/help` read.

use std::str::FromStr;

use super::{Error, Prompts, TableName, input};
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
#[derive(Debug, PartialEq)]
pub(crate) enum Setting {
    Game(Game, TableName),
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

/// A line of `/help` each.
pub(crate) const COMMANDS: [CommandSpec; 20] = [
    CommandSpec {
        usage: "/play classic|numeric|casino|seek",
        purpose: "Switch games; see /lies for one more.",
        parse: play,
    },
    CommandSpec {
        usage: "/play duel [TABLE]",
        purpose: "Play a friend who types the same.",
        parse: play,
    },
    CommandSpec {
        usage: "/play race [TABLE]",
        purpose: "Race everyone who sits down with you.",
        parse: play,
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
        parse: |text| setting(text, Setting::Opponent).or(Some(Err(Error::NotAnOpponent))),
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
        parse: |text| {
            Some(
                any_number(given(text)?)
                    .map(RoundCommand::Secret)
                    .map(Command::Round),
            )
        },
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
        purpose: "Count your turns and wins.",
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
        purpose: "See who is here, and the open tables.",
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
    CommandSpec {
        usage: "/help",
        purpose: "Show this list.",
        parse: |_| Some(Ok(Command::Help)),
    },
    CommandSpec {
        usage: "/quit",
        purpose: "Leave.",
        parse: |text| bare(text, Command::Quit),
    },
];

impl Command {
    /// Whether it gets the player out of an exam, or out of a wait at a table.
    pub(crate) fn leaves(&self) -> bool {
        matches!(self, Self::Quit | Self::Set(Setting::Game(..)))
    }

    /// Whether it ends the round and starts another.
    pub(crate) fn restarts(&self) -> bool {
        matches!(
            self,
            Self::Set(_) | Self::Name(_) | Self::Login(_) | Self::Exam
        )
    }

    /// The name, with its slash, of the command that is the first word of `line`.
    pub(super) fn named_in(line: &str) -> Option<&'static str> {
        let word = line.split_whitespace().next()?;
        COMMANDS
            .iter()
            .map(CommandSpec::name)
            .find(|name| name[1..].eq_ignore_ascii_case(word))
    }

    /// `line` is trimmed, and starts with a slash.
    pub(super) fn parse(line: &str) -> Result<Self, Error> {
        let (name, arguments) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let spec = COMMANDS
            .iter()
            .find(|spec| spec.name().eq_ignore_ascii_case(name));
        let &CommandSpec { usage, parse, .. } = spec.ok_or(Error::UnknownCommand)?;
        parse(arguments.trim_start()).unwrap_or(Err(Error::Usage(usage)))
    }
}

impl CommandSpec {
    fn name(&self) -> &'static str {
        self.usage
            .split_once(' ')
            .map_or(self.usage, |(name, _)| name)
    }
}

fn play(text: &str) -> Option<Result<Command, Error>> {
    let (game, table) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    let game = game
        .parse()
        .ok()
        .filter(|game: &Game| game.has_table() || table.is_empty());
    let setting = game
        .ok_or(Error::NotAGame)
        .and_then(|game| Ok(Setting::Game(game, TableName::parse(table.trim())?)));
    Some(setting.map(Command::Set))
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
    input::number(text, Range::WHOLE)
}

fn range(min: &str, max: &str) -> Result<Range, Error> {
    let (min, max) = (any_number(min)?, any_number(max)?);
    Range::new(min, max).ok_or(Error::MinAboveMax { min, max })
}
