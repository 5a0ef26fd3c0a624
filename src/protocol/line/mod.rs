//! Every line that the server sends.
//!
//! A session says what it means with a `Line`, and this module turns that into text. With all the
//! wording in one place, two rules are easy to check:
//!
//! - Only a prompt ends in `:` or `?`, because a client stops reading at such a line.
//! - No line starts or ends with a player's name, so a name cannot pass for the server's own words.

mod exam;
pub(crate) mod table;

use std::io::{self, Write};

pub(crate) use exam::ExamLine;
pub(crate) use table::TableLine;

use super::accusation::Accusation;
use super::command::CommandSpec;
use super::phrase::{Count, Quote, write_list};
use super::{Dialect, Error, Goodbye, Prompt, Prompts};
use crate::game::casino::Balances;
use crate::game::{Answer, Answering, Cheat, Game, Range, Turn};

// The client looks for these words in a reply, so it shares them with the code that writes them.
pub(crate) const GUESS: &str = "Computer guesses: ";
pub(crate) const ANSWER: &str = "Computer responds, this is: ";
pub(crate) const CAUGHT: &str = "Computer says: That cannot be right.";
pub(crate) const GOOD_GAME: &str = "Computer says: Good game, ";
pub(crate) const MAY_LIE: &str = "Computer says: You may tell ";
pub(crate) const BETWEEN: &str = " a number between ";
pub(crate) const OPENINGS: [&str; 4] = [PLAYER_THINKS, CHOOSE, COMPUTER_THINKS, YOU_GUESS];
pub(crate) const AND: &str = " and ";
pub(crate) const ERROR: &str = "Error [";
pub(crate) const GOODBYE: &str = "Goodbye [";
pub(crate) const THANKS: &str = "Thanks for playing!";
const PLAYER_THINKS: &str = "Player is thinking of";
const CHOOSE: &str = "Choose";
const COMPUTER_THINKS: &str = "Computer is thinking of";
const YOU_GUESS: &str = "You guess";

/// Each line ends in CR and LF, as is usual on a network.
pub(crate) const LINE_END: &[u8] = b"\r\n";

/// The computer calls a player this if they have no name.
const DEFAULT_NAME: &str = "Dave";
/// The width of the first column of `/help`, which holds each command's usage.
const USAGE_WIDTH: usize = 37;

/// One line from the server, before it is put into words.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Line<'a> {
    Prompt(Prompt, Prompts),
    Error(Error),
    Goodbye(Goodbye),
    Thanks,
    NoNewline,

    // These are for classic and numeric.
    PlayerThinks(Dialect, Range),
    YourNumber(i64),
    ComputerGuesses(i64),
    GoodGame(Option<&'a str>),
    Steps(u32),
    Caught {
        dialect: Dialect,
        round: &'a Answering,
        cheat: &'a Cheat,
        can_undo: bool,
    },
    Meaning(Dialect),
    TakenBack(Dialect, Turn),
    SecretKept(i64),
    SecretDropped,
    AutoAbout(i64),
    AutoAnswer(Dialect, Answer),

    // These are for a round in which the player may lie.
    LiesAllowed {
        lies: u8,
        turns: u32,
    },
    LiesProven {
        proven: u8,
        allowed: u8,
    },
    LiesTold {
        told: u8,
        secret: i64,
    },
    Lie(Dialect, Turn),

    // These are for a round in which the player seeks a number.
    ComputerThinks(Range),
    ComputerResponds(Answer),
    Wasted(Range),
    Sought {
        name: Option<&'a str>,
        turns: u32,
        ideal: u32,
    },

    // These are for the casino.
    GuessBetween(Range),
    ComputersNumber(i64),
    Winner {
        player: bool,
    },
    Balances(Balances),
    Granted(i64),

    Exam(ExamLine<'a>),
    Table(TableLine<'a>),

    // These are for `/help`, `/stats` and the settings.
    HowToPlay(Game),
    Help(&'a CommandSpec),
    SettingIsFor(&'a [Game]),
    RoundStats {
        this: u32,
        last: Option<u32>,
    },
    IdealStats {
        range: Range,
        lies: u8,
        turns: u32,
    },
    TotalStats {
        rounds: u32,
        turns: u64,
        contradictions: u32,
    },

    // These are for logins, `/who` and `/scores`.
    Welcome(&'a str),
    YourCode(&'a str),
    KeepYourCode,
    Headcount {
        players: usize,
        guests: usize,
    },
    Present {
        name: &'a str,
        game: Game,
    },
    MorePresent(usize),
    GuestsIn(Game, usize),
    NoScores,
    ScoresTitle,
    Score {
        rank: usize,
        name: &'a str,
        won: i64,
    },
}

impl Line<'_> {
    /// Writes the line and its end. An inline prompt ends in a space instead.
    pub(crate) fn write(&self, output: &mut Vec<u8>) {
        self.words(output).expect("writing to memory cannot fail");
        match self {
            Self::Prompt(_, Prompts::Inline) => output.push(b' '),
            _ => output.extend_from_slice(LINE_END),
        }
    }

    fn words(&self, out: &mut Vec<u8>) -> io::Result<()> {
        match *self {
            Self::Prompt(prompt, _) => join(out, [prompt.as_str()]),
            Self::Error(error) => write!(out, "{ERROR}{}]: {error}", error.code()),
            Self::Goodbye(goodbye) => write!(out, "{GOODBYE}{}]: {goodbye}", goodbye.code()),
            Self::Thanks => join(out, [THANKS]),
            Self::NoNewline => write!(
                out,
                "The server is waiting for a newline. Send one at the end of each line."
            ),

            Self::PlayerThinks(Dialect::Classic, range) => between(out, PLAYER_THINKS, range),
            Self::PlayerThinks(Dialect::Numeric, range) => between(out, CHOOSE, range),
            Self::YourNumber(secret) => write!(out, "Your number is {secret}."),
            Self::ComputerGuesses(guess) => join(out, [GUESS, itoa::Buffer::new().format(guess)]),
            Self::GoodGame(name) => {
                let name = name.unwrap_or(DEFAULT_NAME);
                join(out, [GOOD_GAME, name, "!"])
            }
            Self::Steps(steps) => {
                write!(
                    out,
                    "It took {} to guess your number.",
                    Count(steps, "step")
                )
            }
            Self::Caught {
                dialect,
                round,
                cheat,
                can_undo,
            } => {
                let accusation = Accusation {
                    speaker: "You",
                    dialect,
                    range: round.range(),
                    lies_allowed: round.lies_allowed(),
                    cheat,
                };
                join(out, [CAUGHT, " "])?;
                accusation.write(out)?;
                if can_undo {
                    join(out, [" If that was a slip, type /undo."])?;
                }
                Ok(())
            }
            Self::Meaning(dialect) => {
                write!(out, "In case they were swapped, {}.", dialect.meaning())
            }
            Self::TakenBack(dialect, turn) => {
                write!(out, "You take back that {}.", Quote { dialect, turn })
            }
            Self::SecretKept(secret) => {
                write!(
                    out,
                    "Your answers are checked against {secret}. The guesser will not peek."
                )
            }
            Self::SecretDropped => {
                write!(
                    out,
                    "Your declared number still does not fit, so it is dropped."
                )
            }
            Self::AutoAbout(secret) => write!(out, "Answering for you, about {secret}."),
            Self::AutoAnswer(dialect, answer) => {
                write!(out, "{} {}", dialect.prompt(), dialect.word(answer))
            }

            Self::LiesAllowed { lies, turns } => write!(
                out,
                "{MAY_LIE}{}. I will still find it within {turns} turns.",
                Count(lies, "lie")
            ),
            Self::LiesProven { proven, allowed } if proven == allowed => {
                write!(
                    out,
                    "Computer says: Aha! Your lies are used up. Only the truth from here on.",
                )
            }
            Self::LiesProven { proven, .. } => {
                let lies = Count(proven, "lie");
                write!(
                    out,
                    "Computer says: Aha! That makes at least {lies} so far."
                )
            }
            Self::LiesTold { told: 0, .. } => {
                write!(out, "Computer says: And you never lied once.")
            }
            Self::LiesTold { told, secret } => {
                write!(
                    out,
                    "Computer says: So it was {secret}, and you told {}.",
                    Count(told, "lie")
                )
            }
            Self::Lie(dialect, turn) => {
                write!(out, "You lied when you said {}.", Quote { dialect, turn })
            }

            Self::ComputerThinks(range) => between(out, COMPUTER_THINKS, range),
            Self::ComputerResponds(answer) => join(out, [ANSWER, answer.as_str()]),
            Self::Wasted(open) if open.size() == 1 => {
                write!(
                    out,
                    "That guess was wasted; earlier answers left only {}.",
                    open.min()
                )
            }
            Self::Wasted(open) => {
                write!(
                    out,
                    "That guess was wasted; earlier answers left only {open}."
                )
            }
            Self::Sought { name, turns, ideal } => {
                Self::GoodGame(name).words(out)?;
                let are = if ideal == 1 { "is" } else { "are" };
                write!(
                    out,
                    " That took {}; {ideal} {are} always enough.",
                    Count(turns, "turn")
                )
            }

            Self::GuessBetween(range) => between(out, YOU_GUESS, range),
            Self::ComputersNumber(number) => write!(out, "Computer's number: {number}"),
            Self::Winner { player: true } => write!(out, "Player WINS"),
            Self::Winner { player: false } => write!(out, "Computer WINS"),
            Self::Balances(Balances { chips, pool }) => {
                write!(
                    out,
                    "You have {}. The pool holds {pool}.",
                    Count(chips, "chip")
                )
            }
            Self::Granted(chips) => {
                write!(
                    out,
                    "That was your last chip, so the house gives you {chips} more."
                )
            }

            Self::Exam(line) => line.words(out),
            Self::Table(line) => line.words(out),

            Self::HowToPlay(game) => join(out, [how_to_play(game)]),
            Self::Help(spec) => write!(out, "  {:<USAGE_WIDTH$}{}", spec.usage, spec.purpose),
            Self::SettingIsFor(games) => {
                write!(out, "That is set, but it is used only in ")?;
                write_list(out, games)?;
                write!(out, "; see /play.")
            }
            Self::RoundStats { this, last } => {
                write!(out, "This round: {}. ", Count(this, "turn"))?;
                match last {
                    Some(last) => write!(out, "Last round: {}.", Count(last, "turn")),
                    None => write!(out, "Last round: none."),
                }
            }
            Self::IdealStats { range, lies, turns } => {
                write!(out, "Ideal for {range}")?;
                if lies > 0 {
                    write!(out, " with {}", Count(lies, "lie"))?;
                }
                write!(out, ": at most {}.", Count(turns, "turn"))
            }
            Self::TotalStats {
                rounds,
                turns,
                contradictions,
            } => {
                let rounds = Count(rounds, "round");
                let turns = Count(turns, "turn");
                let contradictions = Count(contradictions, "contradiction");
                write!(out, "This connection: {rounds}, {turns}, {contradictions}.")
            }

            Self::Welcome(name) => write!(out, "Welcome, {name}!"),
            Self::YourCode(code) => write!(out, "Your code is {code}."),
            Self::KeepYourCode => write!(out, "Keep it for /login; it cannot be shown again."),
            Self::Headcount { players, guests } => {
                write!(
                    out,
                    "Here now: {} and {}.",
                    Count(players, "player"),
                    Count(guests, "guest")
                )
            }
            Self::Present { name, game } => write!(out, "- {name} in {game}"),
            Self::MorePresent(more) => write!(out, "- and {more} more"),
            Self::GuestsIn(game, guests) => write!(out, "- {} in {game}", Count(guests, "guest")),
            Self::NoScores => {
                write!(
                    out,
                    "Nobody has bet yet. Players with a name bet in /play casino."
                )
            }
            Self::ScoresTitle => write!(out, "Most chips won. Free chips do not count."),
            Self::Score { rank, name, won } => write!(out, "{rank:>2}. {name} ({won:+})"),
        }
    }
}

fn how_to_play(game: Game) -> &'static str {
    match game {
        Game::Classic => {
            "Think of a number. Type high if my guess is above it, or low if it is below."
        }
        Game::Numeric => "Think of a number. Type 2 if it is above my guess, or 3 if it is below.",
        Game::Casino => {
            "You win if your guess is at most 10 from my number. To bet, type /name NAME."
        }
        Game::Seek => "Guess my number. High means that your guess is above it.",
        Game::Race => {
            "Guess my number in fewer turns than the others. High means your guess is above."
        }
        Game::Duel => "You each guess the other's number. High means that the guess is above it.",
    }
}

/// Writes the line that opens a round, such as `Choose a number between 1 and 100.`
fn between(out: &mut Vec<u8>, opening: &str, range: Range) -> io::Result<()> {
    let mut min_digits = itoa::Buffer::new();
    let mut max_digits = itoa::Buffer::new();
    let min = min_digits.format(range.min());
    let max = max_digits.format(range.max());
    join(out, [opening, BETWEEN, min, AND, max, "."])
}

/// Writes the pieces one after another, without any formatting.
///
/// The lines that are sent in every turn and round use this, with `itoa` for their numbers. If they
/// used `write!`, formatting would be a fifth of the server's work.
#[inline(always)]
fn join<const N: usize>(out: &mut Vec<u8>, pieces: [&str; N]) -> io::Result<()> {
    for piece in pieces {
        out.write_all(piece.as_bytes())?;
    }
    Ok(())
}
