//! A round as stored JSON. Whatever a release wrote here must stay readable.

use serde::{Deserialize, Serialize};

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
    /// The numbers of the turns that cannot all stand.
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

/// An enum, stored as its name.
#[derive(PartialEq)]
struct Named<T>(T);

impl<T: Copy + Into<&'static str>> Serialize for Named<T> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.0.into())
    }
}

impl<'a, T: std::str::FromStr<Err: std::fmt::Display>> Deserialize<'a> for Named<T> {
    fn deserialize<D: serde::Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        <&str>::deserialize(deserializer)?
            .parse()
            .map(Self)
            .map_err(serde::de::Error::custom)
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl From<&Record> for StoredRound {
    fn from(round: &Record) -> Self {
        let turn = |&Turn {
                        number,
                        guess,
                        answer,
                    }| StoredTurn {
            number,
            guess,
            answer: Named(answer),
        };
        Self {
            game: Named(round.game),
            range: StoredRange {
                min: round.range.min(),
                max: round.range.max(),
            },
            outcome: Named(round.outcome),
            turn_count: round.turn_count,
            turns: round.turns.iter().map(turn).collect(),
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
        let turn = |StoredTurn {
                        number,
                        guess,
                        answer,
                    }| Turn {
            number,
            guess,
            answer: answer.0,
        };
        let turns: Vec<_> = round.turns.into_iter().map(turn).collect();
        Ok(Self {
            game: round.game.0,
            range: Range::new(round.range.min, round.range.max).ok_or("a stored range is empty")?,
            outcome: round.outcome.0,
            turn_count: round.turn_count,
            clashing: turns
                .iter()
                .copied()
                .filter(|it| round.clashing.contains(&it.number))
                .collect(),
            turns,
            lies: round.lies,
            secret: round.secret,
            stake: round.stake,
            mistake: round.mistake.map(|mistake| mistake.0),
            resumed: round.resumed,
            line: round.line,
            automatic: false,
        })
    }
}
