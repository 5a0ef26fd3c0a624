//! The commands, such as `/play` and `/range`, and how their arguments are read.
//!
//! The parser and `/help` both read one table, `COMMANDS`. So a command cannot be added to one and
//! forgotten in the other. This file only turns text into a `Command`, and the session carries it
//! out.

use std::str::FromStr;

use super::{Error, Prompts, TableName, number};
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

/// The result of reading a command's arguments.
///
/// `None` means that they do not have the right shape, and the player is shown the command's usage.
/// `Some(Err(..))` is for a slip that has a more helpful error of its own.
type Parsed = Option<Result<Command, Error>>;

/// One form of a command: its line in `/help`, and the function that reads its arguments.
#[derive(Debug)]
pub(crate) struct CommandSpec {
    /// The command's name, followed by its arguments.
    pub(crate) usage: &'static str,
    pub(crate) purpose: &'static str,
    parse: fn(arguments: &str) -> Parsed,
}

/// Each entry is one line of `/help`, in this order.
pub(crate) const COMMANDS: [CommandSpec; 20] = [
    CommandSpec {
        usage: "/play classic|numeric|casino|seek",
        purpose: "Switch to another game.",
        parse: play,
    },
    CommandSpec {
        usage: "/play duel [TABLE]",
        purpose: "Play a friend. You both type this.",
        parse: play,
    },
    CommandSpec {
        usage: "/play race [TABLE]",
        purpose: "Race everyone else who types this.",
        parse: play,
    },
    CommandSpec {
        usage: "/range MIN MAX",
        purpose: "Play with other numbers.",
        parse: range,
    },
    CommandSpec {
        usage: "/strategy random|bisect|safe-random",
        purpose: "Choose how the computer guesses.",
        parse: |text| setting(text, Setting::Strategy),
    },
    CommandSpec {
        usage: "/lies 0|1|2|3",
        purpose: "Choose how often you may lie in a round.",
        parse: lies,
    },
    CommandSpec {
        usage: "/opponent fair|adaptive",
        purpose: "In seek, adaptive is harder than fair.",
        parse: opponent,
    },
    CommandSpec {
        usage: "/seed N",
        purpose: "Make the random numbers repeatable.",
        parse: |text| setting(text, Setting::Seed),
    },
    CommandSpec {
        usage: "/prompts line|inline",
        purpose: "Answer below the prompt, or beside it.",
        parse: prompts,
    },
    CommandSpec {
        usage: "/undo",
        purpose: "Take back your last answer.",
        parse: |text| no_arguments(text, Command::Round(RoundCommand::Undo)),
    },
    CommandSpec {
        usage: "/secret N",
        purpose: "Tell me N, so I can check your answers.",
        parse: secret,
    },
    CommandSpec {
        usage: "/auto [N]",
        purpose: "Let the computer answer for you.",
        parse: auto,
    },
    CommandSpec {
        usage: "/stats",
        purpose: "Count your turns and wins.",
        parse: |text| no_arguments(text, Command::Stats),
    },
    CommandSpec {
        usage: "/name NAME",
        purpose: "Become a new player, with chips to bet.",
        parse: |text| any_text(text, Command::Name),
    },
    CommandSpec {
        usage: "/login CODE",
        purpose: "Play as the player with that code.",
        parse: |text| any_text(text, Command::Login),
    },
    CommandSpec {
        usage: "/who",
        purpose: "See who is here, and games to join.",
        parse: |text| no_arguments(text, Command::Who),
    },
    CommandSpec {
        usage: "/scores",
        purpose: "See who has won the most chips.",
        parse: |text| no_arguments(text, Command::Scores),
    },
    CommandSpec {
        usage: "/exam",
        purpose: "Start the exam for your client program.",
        parse: |text| no_arguments(text, Command::Exam),
    },
    CommandSpec {
        usage: "/help",
        purpose: "Show this list.",
        parse: |_| Some(Ok(Command::Help)),
    },
    CommandSpec {
        usage: "/quit",
        purpose: "Leave.",
        parse: |text| no_arguments(text, Command::Quit),
    },
];

impl Command {
    /// Whether it gets the player out of an exam, or out of a wait at a table.
    pub(crate) fn leaves(&self) -> bool {
        matches!(self, Self::Quit | Self::Set(Setting::Game(..)))
    }

    /// Whether it ends the round and starts another, even at a table.
    pub(crate) fn restarts(&self) -> bool {
        matches!(self, Self::Name(_) | Self::Login(_) | Self::Exam)
    }

    /// If the first word of `line` is a command without its slash, this is that command's name,
    /// with the slash.
    pub(super) fn named_in(line: &str) -> Option<&'static str> {
        let word = line.split_whitespace().next()?;
        COMMANDS
            .iter()
            .map(CommandSpec::name)
            .find(|name| name[1..].eq_ignore_ascii_case(word))
    }

    /// Reads a command. The caller has trimmed `line`, and has checked that it starts with a slash.
    pub(super) fn parse(line: &str) -> Result<Self, Error> {
        let (name, arguments) = split_first_word(line);
        let spec = COMMANDS
            .iter()
            .find(|spec| spec.name().eq_ignore_ascii_case(name))
            .ok_or(Error::UnknownCommand)?;
        let parsed = (spec.parse)(arguments.trim_start());
        parsed.unwrap_or(Err(Error::Usage(spec.usage)))
    }
}

impl CommandSpec {
    fn name(&self) -> &'static str {
        let (name, _arguments) = split_first_word(self.usage);
        name
    }
}

/// If `line` is a command without its slash, this rewords `error` to say so. The error keeps its
/// code, so that a program sees no difference.
pub(super) fn with_slash_hint(line: &str, error: Error) -> Error {
    match Command::named_in(line) {
        Some(name) => Error::NeedsSlash {
            name,
            code: error.code(),
        },
        None => error,
    }
}

fn split_first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).unwrap_or((text, ""))
}

fn play(text: &str) -> Parsed {
    Some(game_and_table(text).map(Command::Set))
}

fn game_and_table(text: &str) -> Result<Setting, Error> {
    let (game, table) = split_first_word(text);
    let game: Game = game.parse().map_err(|_| no_such_game(game))?;
    if !game.has_table() && !table.is_empty() {
        return Err(Error::NotAGame);
    }
    let table = TableName::parse(table.trim())?;
    Ok(Setting::Game(game, table))
}

/// People look for the liar's game under names such as `liar`, `liar's` and `lies`.
fn no_such_game(name: &str) -> Error {
    let name = name.to_lowercase();
    if name.starts_with("liar") || name.starts_with("lie") {
        Error::LiarIsASetting
    } else {
        Error::NotAGame
    }
}

fn range(text: &str) -> Parsed {
    let (min, max) = text.split_once(char::is_whitespace)?;
    let setting = range_between(min, max.trim_start()).map(Setting::Range);
    Some(setting.map(Command::Set))
}

fn range_between(min: &str, max: &str) -> Result<Range, Error> {
    let min = any_number(min)?;
    let max = any_number(max)?;
    Range::new(min, max).ok_or(Error::MinAboveMax { min, max })
}

fn lies(text: &str) -> Parsed {
    let lies: u8 = text.parse().ok()?;
    if lies > MAX_LIES {
        return None;
    }
    Some(Ok(Command::Set(Setting::Lies(lies))))
}

fn opponent(text: &str) -> Parsed {
    // A player who types a friend's name here wants a duel, so the error points to that.
    setting(text, Setting::Opponent).or(Some(Err(Error::NotAnOpponent)))
}

fn prompts(text: &str) -> Parsed {
    let prompts = text.parse().ok()?;
    Some(Ok(Command::Prompts(prompts)))
}

fn secret(text: &str) -> Parsed {
    if text.is_empty() {
        return None;
    }
    let command = any_number(text).map(RoundCommand::Secret);
    Some(command.map(Command::Round))
}

fn auto(text: &str) -> Parsed {
    let secret = if text.is_empty() {
        Ok(None)
    } else {
        any_number(text).map(Some)
    };
    let command = secret.map(RoundCommand::Auto);
    Some(command.map(Command::Round))
}

/// Reads a command that takes nothing after its name.
fn no_arguments(text: &str, command: Command) -> Parsed {
    text.is_empty().then_some(Ok(command))
}

/// Reads a command that takes the rest of the line, which must not be empty.
fn any_text(text: &str, make_command: fn(String) -> Command) -> Parsed {
    if text.is_empty() {
        return None;
    }
    Some(Ok(make_command(text.to_owned())))
}

/// Reads a command whose one argument is the new value of a setting.
fn setting<T: FromStr>(text: &str, make_setting: fn(T) -> Setting) -> Parsed {
    let value = text.parse().ok()?;
    Some(Ok(Command::Set(make_setting(value))))
}

fn any_number(text: &str) -> Result<i64, Error> {
    number::parse(text, Range::WHOLE)
}
