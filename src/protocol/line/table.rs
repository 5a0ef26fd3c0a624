//! The lines of the race and the duel.

use std::io::{self, Write};
use std::time::Duration;

use humantime::format_duration;

use crate::game::duel::Ending;
use crate::game::{Game, Outcome, Range};
use crate::protocol::phrase::{Count, accuse, whole_seconds};
use crate::protocol::{Dialect, TableName};

// The words that the bot looks for.
pub(crate) const RACE_RESULT: &str = "Race result: ";
pub(crate) const DUEL_RESULT: &str = "Duel result: ";
pub(crate) const NOBODY_CAME: &str = "Nobody came.";

#[derive(Clone, Copy, Debug)]
pub(crate) enum TableLine<'a> {
    YouSit(Game, &'a TableName),
    HowToJoin(Game, &'a TableName),
    Alone(Duration),
    HowToLeave,
    LineKept,
    SatDown(&'a str, usize),
    StoodUp(&'a str, usize),
    StartsIn(Duration, usize),
    NobodyCame,
    Open(Game, &'a TableName, usize),
    Invitation,
    Wins {
        races: (u32, u32),
        duels: (u32, u32),
    },

    YouAreRacer(usize, usize),
    RaceRules(Duration),
    YouFinished {
        turns: u32,
        others: usize,
    },
    Finished {
        racer: usize,
        name: &'a str,
        turns: u32,
    },
    NumberWas {
        secret: i64,
        timed_out: bool,
    },
    Standing {
        place: usize,
        racer: usize,
        name: &'a str,
        turns: u32,
    },
    LeftEarly,
    RaceResult(Option<usize>, usize),

    YouFace(&'a str, Duration),
    ComputerRelays,
    YouHold,
    YouSeek {
        to_beat: Option<usize>,
    },
    AwaitingGuess,
    AwaitingAnswer,
    Found {
        by_you: bool,
        turns: u32,
    },
    DuelEnded {
        ending: &'a Ending,
        you_lost: bool,
        range: Range,
        turns: (usize, usize),
    },
    DuelResult(Outcome),
}

impl TableLine<'_> {
    pub(super) fn words(self, f: &mut Vec<u8>) -> io::Result<()> {
        let turns = |count: u32| Count(count, "turn");
        match self {
            Self::YouSit(game, table) => write!(f, "You sit down for a {game} at table {table}."),
            Self::HowToJoin(game, table) => {
                write!(f, "A friend can join you by typing /play {game} {table}")
            }
            Self::Alone(wait) => write!(f, "Waiting up to {} for company.", format_duration(wait)),
            Self::HowToLeave => write!(f, "To leave the table, type /play classic or /quit."),
            Self::LineKept => write!(f, "That line is kept for your next prompt."),
            Self::SatDown(name, count) => write!(f, "- {name} sat down, which makes {count}."),
            Self::StoodUp(name, count) => write!(f, "- {name} left, which makes {count}."),
            Self::StartsIn(time, racers) => {
                let seconds = Count(whole_seconds(time), "second");
                write!(
                    f,
                    "The race starts in {seconds}, with {racers} racers so far."
                )
            }
            Self::NobodyCame => write!(f, "{NOBODY_CAME}"),
            Self::Open(game, table, count) => {
                write!(f, "- {count} waiting at /play {game} {table}")
            }
            Self::Invitation => {
                write!(
                    f,
                    "Meet a friend with /play duel, or everyone with /play race."
                )
            }
            Self::Wins { races, duels } => {
                let (race_count, duel_count) = (Count(races.1, "race"), Count(duels.1, "duel"));
                write!(
                    f,
                    "Won: {} of {race_count}, {} of {duel_count}.",
                    races.0, duels.0
                )
            }

            Self::YouAreRacer(racer, racers) => write!(f, "You are racer {racer} of {racers}."),
            Self::RaceRules(time) => {
                write!(
                    f,
                    "Fewest turns wins, then the earliest. You have {}. Go!",
                    format_duration(time)
                )
            }
            Self::YouFinished {
                turns: count,
                others,
            } => {
                write!(
                    f,
                    "You found it in {}! Waiting for {}.",
                    turns(count),
                    Count(others, "more racer")
                )
            }
            Self::Finished {
                racer,
                name,
                turns: count,
            } => {
                write!(f, "- Racer {racer} ({name}) found it in {}.", turns(count))
            }
            Self::NumberWas {
                secret,
                timed_out: true,
            } => {
                write!(f, "Time is up. The number was {secret}.")
            }
            Self::NumberWas { secret, .. } => {
                write!(f, "The race is over. The number was {secret}.")
            }
            Self::Standing {
                place,
                racer,
                name,
                turns: count,
            } => {
                write!(f, "{place:>2}. Racer {racer} ({name}), {}", turns(count))
            }
            Self::LeftEarly => write!(f, "You keep your place, but leave before it is known."),
            Self::RaceResult(Some(place), racers) => {
                write!(f, "{RACE_RESULT}place {place} of {racers}.")
            }
            Self::RaceResult(None, _) => write!(f, "{RACE_RESULT}not found."),

            Self::YouFace(name, time) => {
                write!(
                    f,
                    "You face {name}. Fewer turns wins, with {} a move.",
                    format_duration(time)
                )
            }
            Self::ComputerRelays => {
                write!(
                    f,
                    "The computer is the referee, and speaks for your opponent."
                )
            }
            Self::YouHold => write!(
                f,
                "You hold the number. Think of your own, or take this one."
            ),
            Self::YouSeek { to_beat: None } => {
                write!(f, "You seek first, and your opponent holds the number.")
            }
            Self::YouSeek {
                to_beat: Some(count),
            } => {
                write!(
                    f,
                    "You seek now, and the score to beat is {}.",
                    Count(count, "turn")
                )
            }
            Self::AwaitingGuess => write!(f, "Waiting for your opponent to guess."),
            Self::AwaitingAnswer => write!(f, "Waiting for your opponent to answer."),
            Self::Found {
                by_you,
                turns: count,
            } => {
                write!(
                    f,
                    "{} found it in {}.",
                    if by_you { "You" } else { "Your opponent" },
                    turns(count)
                )
            }
            Self::DuelEnded {
                ending,
                you_lost,
                range,
                turns: (yours, theirs),
            } => {
                let loser = if you_lost { "You" } else { "Your opponent" };
                match ending {
                    Ending::Found => {
                        write!(
                            f,
                            "You took {}, and your opponent {theirs}.",
                            Count(yours, "turn")
                        )
                    }
                    Ending::Cheated(cheat) => {
                        write!(f, "{} ", super::CAUGHT)?;
                        accuse(f, loser, Dialect::Classic, (range, 0), cheat)
                    }
                    Ending::TooManyGuesses => write!(f, "{loser} ran out of guesses."),
                    Ending::Left => write!(f, "{loser} left the table."),
                    Ending::OutOfTime => write!(f, "{loser} ran out of time."),
                }
            }
            Self::DuelResult(outcome) => write!(f, "{DUEL_RESULT}{outcome}."),
        }
    }
}
