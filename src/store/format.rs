//! A round as the JSON that is stored in the database.
//!
//! Whatever a release has written must stay readable. So the stored form has types of its own, and
//! [`Record`] can change without changing it. A field that is left out takes its default, which
//! keeps the JSON short and lets an old round be read after a new field has been added.

use std::fmt::Display;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::game::{Answer, Game, Mistake, Outcome, Range, Record, Turn};

#[derive(Serialize, Deserialize)]
pub(super) struct StoredRound {
    game: Named<Game>,
    range: StoredRange,
    outcome: Named<Outcome>,
    turn_count: u32,
    turns: Vec<StoredTurn>,
    #[serde(default, skip_serializing_if = "is_default")]
    lies: u8,
    #[serde(default, skip_serializing_if = "is_default")]
    secret: Option<i64>,
    #[serde(default, skip_serializing_if = "is_default")]
    stake: Option<i64>,
    /// The numbers of the turns that are marked as wrong, such as answers that contradict.
    #[serde(default, skip_serializing_if = "is_default")]
    clashing: Vec<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    mistake: Option<Named<Mistake>>,
    #[serde(default, skip_serializing_if = "is_default")]
    resumed: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    line: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct StoredRange {
    min: i64,
    max: i64,
}

#[derive(Serialize, Deserialize)]
struct StoredTurn {
    number: u32,
    guess: i64,
    answer: Named<Answer>,
}

/// An enum that is stored as its name. With this wrapper, the rules of the game need no serde.
#[derive(PartialEq)]
struct Named<T>(T);

impl<T> Named<T> {
    fn into_inner(self) -> T {
        let Self(value) = self;
        value
    }
}

impl<T: Copy + Into<&'static str>> Serialize for Named<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(value) = *self;
        serializer.serialize_str(value.into())
    }
}

impl<'a, T: FromStr<Err: Display>> Deserialize<'a> for Named<T> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        let name = <&str>::deserialize(deserializer)?;
        let value = name.parse().map_err(serde::de::Error::custom)?;
        Ok(Self(value))
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl From<&Turn> for StoredTurn {
    fn from(turn: &Turn) -> Self {
        Self {
            number: turn.number,
            guess: turn.guess,
            answer: Named(turn.answer),
        }
    }
}

impl From<StoredTurn> for Turn {
    fn from(turn: StoredTurn) -> Self {
        Self {
            number: turn.number,
            guess: turn.guess,
            answer: turn.answer.into_inner(),
        }
    }
}

impl From<&Record> for StoredRound {
    fn from(round: &Record) -> Self {
        Self {
            game: Named(round.game),
            range: StoredRange {
                min: round.range.min(),
                max: round.range.max(),
            },
            outcome: Named(round.outcome),
            turn_count: round.turn_count,
            turns: round.turns.iter().map(StoredTurn::from).collect(),
            lies: round.lies,
            secret: round.secret,
            stake: round.stake,
            clashing: round.clashing.iter().map(|turn| turn.number).collect(),
            mistake: round.mistake.map(Named),
            resumed: round.resumed,
            line: round.line.clone(),
        }
    }
}

impl TryFrom<StoredRound> for Record {
    type Error = &'static str;

    fn try_from(round: StoredRound) -> Result<Self, Self::Error> {
        let range =
            Range::new(round.range.min, round.range.max).ok_or("a stored range is empty")?;
        let turns: Vec<_> = round.turns.into_iter().map(Turn::from).collect();
        let clashing = turns
            .iter()
            .copied()
            .filter(|turn| round.clashing.contains(&turn.number))
            .collect();
        Ok(Self {
            game: round.game.into_inner(),
            range,
            outcome: round.outcome.into_inner(),
            turn_count: round.turn_count,
            turns,
            clashing,
            lies: round.lies,
            secret: round.secret,
            stake: round.stake,
            mistake: round.mistake.map(Named::into_inner),
            resumed: round.resumed,
            line: round.line,
            automatic: false,
        })
    }
}
