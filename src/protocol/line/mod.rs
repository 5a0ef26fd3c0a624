//! Every line that the server sends. None but a prompt ends in `:` or `?`, and none starts or
//! ends with a name, so no name can pass for the server's own words.

mod exam;
pub(crate) mod table;

use std::io::{self, Write};

pub(crate) use exam::ExamLine;
pub(crate) use table::TableLine;

use super::command::CommandSpec;
use super::phrase::{Count, Quote, accuse, write_list};
use super::{Dialect, Error, Goodbye, Prompt, Prompts};
use crate::game::casino::Balances;
use crate::game::{Answer, Answering, Cheat, Game, Range, Turn};

// The words that the client looks for.
pub(crate) const GUESS: &str = "Computer guesses: ";
pub(crate) const ANSWER: &str = "Computer responds, this is: ";
pub(crate) const CAUGHT: &str = "Computer says: That cannot be right.";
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

#[derive(Clone, Copy, Debug)]
pub(crate) enum Line<'a> {
    Prompt(Prompt, Prompts),
    Error(Error),
    Goodbye(Goodbye),
    Thanks,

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

    ComputerThinks(Range),
    ComputerResponds(Answer),
    Wasted(Range),
    Sought {
        name: Option<&'a str>,
        turns: u32,
        ideal: u32,
    },

    GuessBetween(Range),
    ComputersNumber(i64),
    Winner {
        player: bool,
    },
    Balances(Balances),
    Granted(i64),

    Exam(ExamLine<'a>),
    Table(TableLine<'a>),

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
    /// Writes the line and what follows it: `line_end`, or a space after an inline prompt.
    pub(crate) fn write(&self, output: &mut Vec<u8>, line_end: &str) {
        let end = if matches!(self, Self::Prompt(_, Prompts::Inline)) {
            " "
        } else {
            line_end
        };
        self.words(output)
            .and_then(|()| join(output, [end]))
            .expect("writing to memory cannot fail");
    }

    fn words(&self, f: &mut Vec<u8>) -> io::Result<()> {
        match *self {
            Self::Prompt(prompt, _) => join(f, [prompt.as_str()]),
            Self::Error(error) => write!(f, "{ERROR}{}]: {error}", error.code()),
            Self::Goodbye(goodbye) => write!(f, "{GOODBYE}{}]: {goodbye}", goodbye.code()),
            Self::Thanks => join(f, [THANKS]),

            Self::PlayerThinks(Dialect::Classic, range) => between(f, PLAYER_THINKS, range),
            Self::PlayerThinks(Dialect::Numeric, range) => between(f, CHOOSE, range),
            Self::YourNumber(secret) => write!(f, "Your number is {secret}."),
            Self::ComputerGuesses(guess) => join(f, [GUESS, itoa::Buffer::new().format(guess)]),
            Self::GoodGame(name) => join(
                f,
                ["Computer says: Good game, ", name.unwrap_or("Dave"), "!"],
            ),
            Self::Steps(steps) => {
                write!(f, "It took {} to guess your number.", Count(steps, "step"))
            }
            Self::Caught {
                dialect,
                round,
                cheat,
                can_undo,
            } => {
                join(f, [CAUGHT, " "])?;
                accuse(
                    f,
                    "You",
                    dialect,
                    (round.range(), round.lies_allowed()),
                    cheat,
                )?;
                join(
                    f,
                    [if can_undo {
                        " If that was a slip, type /undo."
                    } else {
                        ""
                    }],
                )
            }
            Self::Meaning(dialect) => {
                write!(f, "In case they were swapped, {}.", dialect.meaning())
            }
            Self::TakenBack(dialect, turn) => {
                write!(f, "You take back that {}.", Quote(dialect, turn))
            }
            Self::SecretKept(secret) => {
                write!(
                    f,
                    "Your answers are checked against {secret}. The guesser will not peek."
                )
            }
            Self::SecretDropped => {
                write!(
                    f,
                    "Your declared number still does not fit, so it is dropped."
                )
            }
            Self::AutoAbout(secret) => write!(f, "Answering for you, about {secret}."),
            Self::AutoAnswer(dialect, answer) => {
                write!(f, "{} {}", dialect.prompt(), dialect.word(answer))
            }

            Self::LiesAllowed { lies, turns } => write!(
                f,
                "Computer says: You may tell {}. I will still find it within {turns} turns.",
                Count(lies, "lie")
            ),
            Self::LiesProven { proven, allowed } if proven == allowed => {
                write!(
                    f,
                    "Computer says: Aha! Your lies are used up. Only the truth from here on.",
                )
            }
            Self::LiesProven { proven, .. } => {
                let lies = Count(proven, "lie");
                write!(f, "Computer says: Aha! That makes at least {lies} so far.")
            }
            Self::LiesTold { told: 0, .. } => {
                write!(f, "Computer says: And you never lied once.")
            }
            Self::LiesTold { told, secret } => {
                write!(
                    f,
                    "Computer says: So it was {secret}, and you told {}.",
                    Count(told, "lie")
                )
            }
            Self::Lie(dialect, turn) => {
                write!(f, "You lied when you said {}.", Quote(dialect, turn))
            }

            Self::ComputerThinks(range) => between(f, COMPUTER_THINKS, range),
            Self::ComputerResponds(answer) => join(f, [ANSWER, answer.as_str()]),
            Self::Wasted(open) if open.size() == 1 => {
                write!(
                    f,
                    "That guess was wasted; earlier answers left only {}.",
                    open.min()
                )
            }
            Self::Wasted(open) => {
                write!(
                    f,
                    "That guess was wasted; earlier answers left only {open}."
                )
            }
            Self::Sought { name, turns, ideal } => {
                Self::GoodGame(name).words(f)?;
                let are = if ideal == 1 { "is" } else { "are" };
                write!(
                    f,
                    " That took {}; {ideal} {are} always enough.",
                    Count(turns, "turn")
                )
            }

            Self::GuessBetween(range) => between(f, YOU_GUESS, range),
            Self::ComputersNumber(number) => write!(f, "Computer's number: {number}"),
            Self::Winner { player: true } => write!(f, "Player WINS"),
            Self::Winner { player: false } => write!(f, "Computer WINS"),
            Self::Balances(Balances { chips, pool }) => {
                write!(
                    f,
                    "You have {}. The pool holds {pool}.",
                    Count(chips, "chip")
                )
            }
            Self::Granted(chips) => {
                write!(
                    f,
                    "That was your last chip, so the house gives you {chips} more."
                )
            }

            Self::Exam(line) => line.words(f),
            Self::Table(line) => line.words(f),

            Self::HowToPlay(game) => join(f, [how_to_play(game)]),
            Self::Help(spec) => write!(f, "  {:<37}{}", spec.usage, spec.purpose),
            Self::SettingIsFor(games) => {
                write!(f, "That is set, but matters only in ")?;
                write_list(f, games.iter())?;
                write!(f, "; see /play.")
            }
            Self::RoundStats { this, last } => {
                write!(f, "This round: {}. ", Count(this, "turn"))?;
                match last {
                    Some(last) => write!(f, "Last round: {}.", Count(last, "turn")),
                    None => write!(f, "Last round: none."),
                }
            }
            Self::IdealStats { range, lies, turns } => {
                write!(f, "Ideal for {range}")?;
                if lies > 0 {
                    write!(f, " with {}", Count(lies, "lie"))?;
                }
                write!(f, ": at most {}.", Count(turns, "turn"))
            }
            Self::TotalStats {
                rounds,
                turns,
                contradictions: caught,
            } => {
                let (rounds, turns) = (Count(rounds, "round"), Count(turns, "turn"));
                write!(
                    f,
                    "This connection: {rounds}, {turns}, {}.",
                    Count(caught, "contradiction")
                )
            }

            Self::Welcome(name) => write!(f, "Welcome, {name}!"),
            Self::YourCode(code) => write!(f, "Your code is {code}."),
            Self::KeepYourCode => write!(f, "Keep it for /login; it cannot be shown again."),
            Self::Headcount { players, guests } => {
                write!(
                    f,
                    "Here now: {} and {}.",
                    Count(players, "player"),
                    Count(guests, "guest")
                )
            }
            Self::Present { name, game } => write!(f, "- {name} in {game}"),
            Self::MorePresent(more) => write!(f, "- and {more} more"),
            Self::GuestsIn(game, guests) => write!(f, "- {} in {game}", Count(guests, "guest")),
            Self::NoScores => {
                write!(
                    f,
                    "Nobody has bet yet. Players with a name bet in /play casino."
                )
            }
            Self::ScoresTitle => write!(f, "Most chips won, after grants."),
            Self::Score { rank, name, won } => write!(f, "{rank:>2}. {name} ({won:+})"),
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
            "Guess within 10 of my number to win. Players with a name bet, and win 4 for 1."
        }
        Game::Seek => "Guess my number. High means that your guess is above it.",
        Game::Race => {
            "Guess my number in fewer turns than the others. High means your guess is above."
        }
        Game::Duel => "You each seek the other's number. High means that the guess is above it.",
    }
}

fn between(f: &mut Vec<u8>, opening: &str, range: Range) -> io::Result<()> {
    let (mut min, mut max) = (itoa::Buffer::new(), itoa::Buffer::new());
    join(
        f,
        [
            opening,
            BETWEEN,
            min.format(range.min()),
            AND,
            max.format(range.max()),
            ".",
        ],
    )
}

/// For the lines of every turn and round, where `write!` would be a fifth of the server's work.
#[inline(always)]
fn join<const N: usize>(f: &mut Vec<u8>, pieces: [&str; N]) -> io::Result<()> {
    pieces
        .iter()
        .try_for_each(|piece| f.write_all(piece.as_bytes()))
}
