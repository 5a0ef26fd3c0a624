//! The lines of the race and the duel, which are the games played at a table.
//!
//! The turns themselves use the lines of seek and classic, so a client that can play those games
//! can play these too. The lines here tell of waiting, of the other players and of the result.

use std::io::{self, Write};
use std::time::Duration;

use humantime::format_duration;

use crate::game::duel::Ending;
use crate::game::race::PATIENCE;
use crate::game::{Game, Outcome, Range};
use crate::protocol::accusation::Accusation;
use crate::protocol::phrase::{Count, Seconds, whole_seconds};
use crate::protocol::{Dialect, TableName};

// The bot looks for these words in a reply, so it shares them with the code that writes them.
pub(crate) const RACE_RESULT: &str = "Race result: ";
pub(crate) const DUEL_RESULT: &str = "Duel result: ";
pub(crate) const YOU_SIT: &str = "You sit down for a ";
pub(crate) const NOBODY_CAME: &str = "Nobody came.";

#[derive(Clone, Copy, Debug)]
pub(crate) enum TableLine<'a> {
    YouSit(Game, &'a TableName),
    HowToJoin(Game, &'a TableName),
    Alone(Duration),
    HowToLeave,
    LineKept,
    /// A player's name, and how many are at the table now that they have come.
    SatDown(&'a str, usize),
    /// A player's name, and how many are at the table now that they have left.
    StoodUp(&'a str, usize),
    /// The time until the race starts, and how many racers it has so far.
    StartsIn(Duration, usize),
    NobodyCame,
    /// A table in the list of `/who`, and how many are waiting at it.
    Open(Game, &'a TableName, usize),
    /// A table in that list whose race can still be joined.
    Running(Game, &'a TableName),
    Invitation,
    /// Each pair is how many the player has won, and how many they have played.
    Wins {
        races: (u32, u32),
        duels: (u32, u32),
    },

    /// The player's number, counted from 1, and how many racers there are.
    YouAreRacer(usize, usize),
    UnderWay,
    NoLuck,
    KeepGuessing,
    /// The time that is left.
    RaceRules(Duration),
    YouFinished {
        turns: u32,
        place: usize,
        others: usize,
    },
    Finished {
        racer: usize,
        name: &'a str,
        turns: u32,
    },
    RaceOver {
        /// The number, if it was the same for everyone.
        secret: Option<i64>,
        timed_out: bool,
    },
    Standing {
        place: usize,
        racer: usize,
        name: &'a str,
        turns: u32,
        time: Duration,
    },
    LeftEarly,
    NotWaitedFor,
    /// The player's place, if they found the number, and how many racers there were.
    RaceResult(Option<usize>, usize),

    /// The opponent's name, and the time that is allowed for each move.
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
        /// How many turns this player took, and how many the opponent took.
        turns: (usize, usize),
    },
    DuelResult(Outcome),
}

impl TableLine<'_> {
    pub(super) fn words(self, out: &mut Vec<u8>) -> io::Result<()> {
        match self {
            Self::YouSit(game, table) => write!(out, "{YOU_SIT}{game} at table {table}."),
            Self::HowToJoin(game, table) => {
                write!(out, "A friend can join you by typing /play {game} {table}")
            }
            Self::Alone(wait) => {
                write!(out, "Waiting up to {} for company.", format_duration(wait))
            }
            Self::HowToLeave => write!(out, "To leave the table, type /play classic or /quit."),
            Self::LineKept => write!(out, "That line is kept for your next prompt."),
            Self::SatDown(name, count) => write!(out, "- {name} sat down, which makes {count}."),
            Self::StoodUp(name, count) => write!(out, "- {name} left, which makes {count}."),
            Self::StartsIn(time, racers) => {
                let seconds = Count(whole_seconds(time), "second");
                write!(
                    out,
                    "The race starts in {seconds}, with {racers} racers so far."
                )
            }
            Self::NobodyCame => write!(out, "{NOBODY_CAME}"),
            Self::Open(game, table, count) => {
                write!(out, "- {count} waiting at /play {game} {table}")
            }
            Self::Running(game, table) => {
                write!(
                    out,
                    "- a {game} is under way; join it with /play {game} {table}"
                )
            }
            Self::Invitation => {
                write!(
                    out,
                    "Meet a friend with /play duel, or everyone with /play race."
                )
            }
            Self::Wins { races, duels } => {
                let (races_won, races_played) = races;
                let (duels_won, duels_played) = duels;
                let races = Count(races_played, "race");
                let duels = Count(duels_played, "duel");
                write!(out, "Won: {races_won} of {races}, {duels_won} of {duels}.")
            }

            Self::YouAreRacer(racer, racers) => write!(out, "You are racer {racer} of {racers}."),
            Self::UnderWay => write!(out, "The race is under way, and your own clock starts now."),
            Self::NoLuck => write!(
                out,
                "Each racer has a different number, and luck cannot help you."
            ),
            Self::KeepGuessing => {
                let seconds = PATIENCE.as_secs();
                write!(
                    out,
                    "If you pause for {seconds} seconds, the race may end without you."
                )
            }
            Self::RaceRules(time) => {
                let time = format_duration(Duration::from_secs(whole_seconds(time)));
                write!(
                    out,
                    "Fewest turns wins, then the quickest. You have {time}. Go!"
                )
            }
            Self::YouFinished {
                turns,
                place,
                others,
            } => {
                let turns = Count(turns, "turn");
                let others = Count(others, "more racer");
                write!(
                    out,
                    "You found it in {turns}! That is place {place} so far. Waiting for {others}."
                )
            }
            Self::Finished { racer, name, turns } => {
                let turns = Count(turns, "turn");
                write!(out, "- Racer {racer} ({name}) found it in {turns}.")
            }
            Self::RaceOver { secret, timed_out } => {
                let ending = if timed_out {
                    "Time is up."
                } else {
                    "The race is over."
                };
                match secret {
                    Some(secret) => write!(out, "{ending} The number was {secret}."),
                    None => write!(out, "{ending}"),
                }
            }
            Self::Standing {
                place,
                racer,
                name,
                turns,
                time,
            } => {
                let turns = Count(turns, "turn");
                write!(
                    out,
                    "{place:>2}. Racer {racer} ({name}), {turns} in {}",
                    Seconds(time)
                )
            }
            Self::NotWaitedFor => {
                let seconds = PATIENCE.as_secs();
                write!(
                    out,
                    "You had not guessed for {seconds} seconds, so the race did not wait."
                )
            }
            Self::LeftEarly => write!(out, "You keep your place, but leave before it is known."),
            Self::RaceResult(Some(place), racers) => {
                write!(out, "{RACE_RESULT}place {place} of {racers}.")
            }
            Self::RaceResult(None, _) => write!(out, "{RACE_RESULT}not found."),

            Self::YouFace(name, time) => {
                write!(
                    out,
                    "You face {name}. Fewer turns wins, with {} a move.",
                    format_duration(time)
                )
            }
            Self::ComputerRelays => {
                write!(
                    out,
                    "The computer is the referee, and speaks for your opponent."
                )
            }
            Self::YouHold => write!(
                out,
                "You hold the number. Think of your own, or take this one."
            ),
            Self::YouSeek { to_beat: None } => {
                write!(out, "You seek first, and your opponent holds the number.")
            }
            Self::YouSeek {
                to_beat: Some(count),
            } => {
                write!(
                    out,
                    "You seek now, and the score to beat is {}.",
                    Count(count, "turn")
                )
            }
            Self::AwaitingGuess => write!(out, "Waiting for your opponent to guess."),
            Self::AwaitingAnswer => write!(out, "Waiting for your opponent to answer."),
            Self::Found { by_you, turns } => {
                let turns = Count(turns, "turn");
                write!(out, "{} found it in {turns}.", duellist(by_you))
            }
            Self::DuelEnded {
                ending,
                you_lost,
                range,
                turns: (yours, theirs),
            } => {
                let loser = duellist(you_lost);
                match ending {
                    Ending::Found => {
                        write!(
                            out,
                            "You took {}, and your opponent {theirs}.",
                            Count(yours, "turn")
                        )
                    }
                    Ending::Cheated(cheat) => {
                        let accusation = Accusation {
                            speaker: loser,
                            dialect: Dialect::Classic,
                            range,
                            lies_allowed: 0,
                            cheat,
                        };
                        write!(out, "{} ", super::CAUGHT)?;
                        accusation.write(out)
                    }
                    Ending::TooManyGuesses => write!(out, "{loser} ran out of guesses."),
                    Ending::Left => write!(out, "{loser} left the table."),
                    Ending::OutOfTime => write!(out, "{loser} ran out of time."),
                }
            }
            Self::DuelResult(outcome) => write!(out, "{DUEL_RESULT}{outcome}."),
        }
    }
}

/// How a sentence that starts with one of the two players of a duel names them.
fn duellist(is_you: bool) -> &'static str {
    if is_you { "You" } else { "Your opponent" }
}
